// Text for VS Code's own widgets.

/**
 * Keeps anyone's text, such as a file's name, from being read as markup: labels
 * turn `$(name)` into an icon, and notifications turn `[a](command:b)` into a
 * link. A zero-width space breaks both, and looks like nothing.
 */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(").replace(/\p{Cc}/gu, " ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Drops the halves of characters that were cut in two, which are not valid text. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "");
}
