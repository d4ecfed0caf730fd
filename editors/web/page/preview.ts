// Shows one file. Text, HTML included, is shown as text. An image is only ever loaded by an img element, where no script runs.
import { MentionError } from "../src/client.js";
import { element } from "../src/dom.js";
import type { Item } from "../src/protocol.js";
import { mention } from "./composer.js";
import { remove, rename } from "./operations.js";
import { button, byId, client, common, isWritable, latest } from "./shared.js";

const newRead = latest();
const linesShown = 2000;
let current: { item: Item; line?: number } | undefined;

const hint = (text: string) => element("p", { class: "hint" }, text);

export async function preview(item: Item, line?: number): Promise<void> {
  const isNew = current?.item !== item;
  current = { item, line };
  const signal = newRead();
  const changes = isWritable() ? [button("Rename", () => rename(item)), button("Delete", () => remove(item))] : [];
  byId("title").textContent = item.path ?? item.label;
  byId("actions").replaceChildren(button("Mention", () => mention(item.insertText)), ...changes);
  const content = byId("content");
  try {
    content.replaceChildren(...(await contentOf(item, line, signal)));
  } catch (error) {
    if (!(error instanceof MentionError)) throw error;
    content.replaceChildren(hint(error.message));
  }
  if (isNew) content.scrollTop = 0;
  if (isNew) content.querySelector(".line")?.scrollIntoView({ block: "center" });
}

/** Reads the file on show again, if it is among the paths or there are none. */
export async function refreshPreview(paths?: string[]): Promise<void> {
  const path = current?.item.path;
  if (current && (!paths || paths.some((changed) => `${path}/`.startsWith(`${changed}/`)))) await preview(current.item, current.line);
}

async function contentOf({ path = "", kind, label, childCount }: Item, line: number | undefined, signal: AbortSignal): Promise<Node[]> {
  if (kind === "directory") return [hint(`A folder with ${childCount ?? "some"} ${childCount === 1 ? "entry" : "entries"}.`)];
  const startLine = Math.max(1, (line ?? 1) - linesShown / 2);
  const start = await client.call("read", { ...common(), path, limit: 16 }, signal);
  if (!start.present) return [hint("This file is gone.")];
  if (start.binary) {
    const tag = ({ image: "img", video: "video", audio: "audio" } as const)[start.mime?.split("/")[0] ?? ""];
    if (!tag) return [hint(`${start.size.toLocaleString("en")} bytes of ${start.mime ?? "binary data"}.`)];
    const src = await client.mediaUrl({ ...common(), path }, signal);
    return [element(tag, tag === "img" ? { src, alt: label } : { src, controls: "", "aria-label": label })];
  }
  const picture = /\.svg$/i.test(path) ? [element("img", { src: await client.mediaUrl({ ...common(), path }, signal), alt: label })] : [];
  const read = await client.call("read", { ...common(), path, range: { startLine, endLine: startLine + linesShown - 1 } }, signal);
  if (!read.present) return [hint("This file is gone.")];
  const lines = read.content.replace(/\r?\n$/, "").split(/\r\n?|\n/);
  const list = element("ol", { start: startLine }, ...lines.map((text, i) => element("li", { class: startLine + i === line ? "line" : undefined }, text || " ")));
  const goesOn = read.offset + read.bytes < read.size;
  return [...picture, ...(read.warning ? [hint(read.warning)] : []), list, ...(goesOn ? [hint("The file goes on.")] : [])];
}
