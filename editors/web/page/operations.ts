// Changes to files. The tree shows their outcome when the server reports it.
import type { Item } from "../src/protocol.js";
import { client, whyReadOnly } from "./connection.js";
import { editDraft } from "./draft.js";
import { isWithin, openFolder, parentOf } from "./folders.js";
import { refreshTrash } from "./lists.js";
import { dismiss, tell } from "./messages.js";
import { type Message, state, update } from "./store.js";

/** The Undo of each deletion that a message offers, by its token. */
const offers = new Map<string, Message>();

function requireWritable(): void {
  const refusal = whyReadOnly();
  if (refusal) throw new Error(refusal);
}

export function askForPath(item: Item): void {
  requireWritable();
  update({ renaming: item });
}

/** Moves an entry, and has the draft, the open folders and the highlight follow it. A slash at the end of `given` names the folder to go into. */
export async function move(path: string, given: string, isUndo = false): Promise<void> {
  const wanted = given.endsWith("/") && given !== `${path}/` ? given + path.slice(path.lastIndexOf("/") + 1) : given.replace(/\/$/, "");
  if (wanted === path) return;
  requireWritable();
  const opened = [...state.folders.keys()].filter((folder) => isWithin(folder, path));
  // If there is no plan for the draft, the move itself says why.
  const planning = client.call("planMove", { moves: [{ path, to: wanted }], open: [{ text: state.draft }] });
  const plan = await planning.catch(() => undefined);
  const { item, rewritten, problems = [], relinked = [], left = [] } = await client.call("move", { path, to: wanted });
  const to = item.path ?? wanted;
  const moved = (old: string) => (isWithin(old, path) ? to + old.slice(path.length) : old);
  editDraft(plan?.documents.find(({ open }) => open === 0)?.edits ?? []);
  for (const folder of [parentOf(to), ...opened.map(moved)]) openFolder(folder);
  if (state.choice) update({ choice: { ...state.choice, path: moved(state.choice.path) } });

  const changed = [...rewritten, ...relinked.map(({ file }) => file)];
  const references = changed.length > 0 ? `, and rewrote its references in ${changed.join(", ")}` : "";
  const places = left.map(({ file, lines, text }) => `${file}:${lines.join(",")} (${text})`);
  const warnings = [...problems, ...(left.length > 0 ? ["These may still refer to the old place:", ...places] : [])];
  const text = [`Moved ${path} to ${to}${references}.`, ...warnings].join("\n");
  tell({ text, failed: warnings.length > 0, undo: isUndo ? undefined : () => move(to, path, true) });
}

export async function remove({ path = "" }: Item): Promise<void> {
  requireWritable();
  const { undo } = await client.call("delete", { path });
  const message = { text: `Deleted ${path}.`, undo: () => restore(undo) };
  offers.set(undo, message);
  tell(message);
  if (state.choice && isWithin(state.choice.path, path)) update({ choice: undefined });
  refreshTrash();
}

export async function restore(undo: string): Promise<void> {
  const { path = "" } = (await client.call("restore", { undo })).item;
  const offer = offers.get(undo);
  if (offer) dismiss(offer);
  tell({ text: `Restored ${path}.` });
  if (!state.scope) {
    openFolder(parentOf(path));
    update({ choice: { path } });
  }
  refreshTrash();
}
