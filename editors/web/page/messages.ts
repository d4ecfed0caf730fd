// Tells the user how each action came out.
import { messageOf } from "../src/picker.js";
import { type Message, state, update } from "./store.js";

export const counted = (count: number, noun: string) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A failure, or a message with an Undo, stays until it is dismissed. Only other messages with an Undo can crowd one out. */
export function tell(message: Message): void {
  const messages = [...state.messages.filter(({ text, undo }) => undo ?? text !== message.text), message];
  const latest = (count: number, isUndoable: boolean) => messages.filter(({ undo }) => !!undo === isUndoable).slice(-count);
  const kept = [...latest(4, true), ...latest(2, false)];
  update({ messages: messages.filter((each) => kept.includes(each)) });
  if (!message.undo && !message.failed) setTimeout(() => dismiss(message), 5000);
}

export function dismiss(message: Message): void {
  update({ messages: state.messages.filter((each) => each !== message) });
}

/** Runs what the user asked for, and shows its failure. */
export function attempt(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch((error: unknown) => tell({ text: messageOf(error), failed: true }));
}
