// Finds the mention that is being typed, and decides whether a popup may show for it.
import type { PickerState } from "./picker.js";

export interface Typed {
  /** The mention so far, from its @. */
  text: string;
  query: string;
}

const partialMention = /(?<=^|[\s([{<"'*\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}、。，])@(?:"([^"\n]*)|([^\s"]*))$/u;

/** Returns the mention that a text ends in. */
export function typedIn(before: string): Typed | undefined {
  const line = before.slice(before.lastIndexOf("\n") + 1).slice(-1000);
  const match = partialMention.exec(line);
  const inCode = line.split("`").length % 2 === 0;
  return match && !inCode ? { text: match[0], query: match[1] ?? match[2] ?? "" } : undefined;
}

/** Whether Enter would be meant as a new line: after a whole mention, its sentence's punctuation, or a person's handle. */
export function isProse({ text, query }: Typed, { items: [best], trail, marked, error }: PickerState): boolean {
  if (trail.length > 0 || marked.length > 0 || error) return false;
  if (!best) return true;
  if (best.insertText === text) return best.kind !== "directory";
  if (best.via === "content") return !query.includes(" ");
  const opensSource = /^\w+:$/.test(query) && best.ref.source !== "files";
  return /[.,;:!?)\]}'"*]$/.test(query) && !opensSource && !best.path?.toLowerCase().includes(query.toLowerCase());
}
