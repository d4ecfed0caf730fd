// Changes to files. The tree shows their outcome when the server reports it.
import type { Item } from "../src/protocol.js";
import { byId, button, client, tell } from "./shared.js";

export async function move(path: string, to: string): Promise<void> {
  if (to === path) return;
  const { rewritten, problems, relinked = [], left = [] } = await client.call("move", { path, to });
  const changed = [...rewritten, ...relinked.map(({ file }) => file)];
  const references = changed.length > 0 ? `, and rewrote its references in ${changed.join(", ")}` : "";
  const places = left.map(({ file, lines, text }) => `${file}:${lines.join(",")} (${text})`);
  const warnings = [...(problems ?? []), ...(left.length > 0 ? ["These may still refer to the old place:", ...places] : [])];
  const undo = button("Undo", () => move(to, path));
  tell([`Moved ${path} to ${to}${references}.`, ...warnings].join("\n"), undo, warnings.length > 0);
}

/** Asks for a whole path, so that the keyboard can move an entry too. */
export async function rename({ path = "", label }: Item): Promise<void> {
  const [dialog, input] = [byId<HTMLDialogElement>("rename"), byId<HTMLInputElement>("path")];
  [dialog.returnValue, input.value] = ["", path];
  dialog.showModal();
  input.setSelectionRange(path.length - label.length, path.length - (/(?<=.)\.[^.]*$/.exec(label)?.[0].length ?? 0));
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (dialog.returnValue === "move") await move(path, input.value);
}

export async function remove({ path = "" }: Item): Promise<void> {
  const { undo } = await client.call("delete", { path });
  const restore = async () => {
    await client.call("restore", { undo });
    tell(`Restored ${path}.`);
  };
  tell(`Deleted ${path}.`, button("Undo", restore));
}
