// Reads the chosen entry, and a text file a page at a time.
import { MentionError } from "../src/client.js";
import type { Item } from "../src/protocol.js";
import { client, common } from "./connection.js";
import { follow } from "./follower.js";
import { type Choice, type Preview, type Start, type TextPage, state, update } from "./store.js";

const pageLines = 2000;
const pageBytes = 128 << 10;
const linesBeforeHit = 200;
const gone = "This is no longer there.";

export const refreshPreview = follow({
  basis: () => state.choice,
  pauseMs: 100,
  async read(signal) {
    const { choice } = state;
    if (!choice) return { preview: undefined };
    let item: Item | undefined;
    try {
      item = (await client.call("locate", { ...common(), path: choice.path }, signal)).items.at(-1);
      return { preview: { choice, item, ...(await contentOf(choice, item, signal)) } };
    } catch (error) {
      if (!(error instanceof MentionError) || error.code === "disconnected") throw error;
      return { preview: { choice, item, note: error.code === "not_found" ? gone : error.message } };
    }
  },
});

async function contentOf(choice: Choice, item: Item | undefined, signal: AbortSignal): Promise<Pick<Preview, "note" | "media" | "text">> {
  const { path, line } = choice;
  if (item?.kind === "directory") return { note: `A folder with ${item.childCount ?? "some"} ${item.childCount === 1 ? "entry" : "entries"}.` };
  const head = await client.call("read", { ...common(), path, limit: 16 }, signal);
  if (!head.present) return { note: gone };
  const tag = /\.svg$/i.test(path) ? "img" : ({ image: "img", video: "video", audio: "audio" } as const)[head.mime?.split("/")[0] ?? ""];
  const media = tag && { tag, src: await client.mediaUrl({ ...common(), path }, signal) };
  if (head.binary) return media ? { media } : { note: `${head.size.toLocaleString("en")} bytes of ${head.mime ?? "binary data"}.` };
  let { text, note } = await pageAt(path, choice.start ?? { line: Math.max(1, (line ?? 1) - linesBeforeHit) }, signal);
  // Long lines may fill the page before the one that is wanted.
  if (line && !choice.start && text?.next && text.next.line <= line) ({ text, note } = await pageAt(path, { line }, signal));
  if (line && !choice.start && text && text.start.line + text.lines.length <= line) note = `The file has no line ${line}.`;
  return text?.lines.length ? { media, text, note } : { note: note ?? (head.size === 0 ? "This file is empty." : "The file ends before here.") };
}

/** A file whose only line end is CR counts its lines by that. */
const linesOf = (content: string) => content.split(content.includes("\n") ? /\r?\n/ : /\r(?!$)/);

async function pageAt(path: string, start: Start, signal: AbortSignal): Promise<Pick<Preview, "note" | "text">> {
  const from = start.offset === undefined ? { range: { startLine: start.line, endLine: start.line + pageLines - 1 } } : { offset: start.offset };
  const read = await client.call("read", { ...common(), path, limit: pageBytes, ...from }, signal);
  if (!read.present) return { note: gone };
  const all = linesOf(read.content);
  const end = read.offset + read.bytes;
  // The last piece is empty or cut short, and is then left to the next page, unless there is no other.
  const isLastLeft = all.at(-1) === "" || (end < read.size && all.length > 1);
  const lines = all.slice(0, Math.min(pageLines, all.length - Number(isLastLeft)));
  const next = all.length === 1 ? { line: start.line, offset: end } : { line: start.line + lines.length };
  const goesOn = end < read.size || lines.length < all.length - Number(isLastLeft);
  return { text: { start, offset: read.offset, lines, next: goesOn ? next : undefined }, note: read.warning };
}

/** Shows the page that ends where one starts. */
export async function turnBack(choice: Choice, { start, offset }: TextPage): Promise<void> {
  const from = Math.max(0, offset - pageBytes);
  const read = await client.call("read", { ...common(), path: choice.path, offset: from, limit: offset - from });
  if (!read.present || state.choice?.path !== choice.path) return;
  const lineEnds = linesOf(read.content).length - 1;
  const firstWhole = from === 0 ? 1 : start.line - lineEnds + 1;
  const holdsALineStart = firstWhole < start.line || (firstWhole === start.line && start.offset !== undefined);
  const earlier = holdsALineStart ? { line: Math.max(firstWhole, start.line - pageLines) } : { line: start.line - lineEnds, offset: read.offset };
  update({ choice: { ...choice, start: earlier } });
}
