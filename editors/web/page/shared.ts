// What the parts of the page share: the connection, the chosen worktree, and the line for messages.
import { element } from "../src/dom.js";
import { messageOf } from "../src/picker.js";
import { PageClient } from "../src/socket.js";

export const client = new PageClient(location.href, sessionStorage);
// The token is spent, and need not stay in the history.
history.replaceState(null, "", location.pathname);

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function common(): { scope?: string; strictScope?: boolean } {
  const scope = byId<HTMLSelectElement>("scope").value;
  return scope ? { scope, strictScope: true } : {};
}

export const isWritable = () => client.grant?.writable === true && !common().scope;

export function button(label: string, action: () => unknown): HTMLButtonElement {
  const made = element("button", {}, label);
  made.addEventListener("click", () => void attempt(action));
  return made;
}

let hiding: ReturnType<typeof setTimeout> | undefined;

/** A message with an action stays until the next one. */
export function tell(message: string, action?: HTMLElement, failed = false): void {
  clearTimeout(hiding);
  const toast = byId("toast");
  const dismiss = button("Dismiss", () => toast.replaceChildren());
  toast.replaceChildren(element("span", { class: failed ? "failed" : undefined }, message), ...(action ? [action] : []), dismiss);
  if (!action && !failed) hiding = setTimeout(() => toast.replaceChildren(), 5000);
}

/** Runs an action, and shows its failure, unless a newer one took its place. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) tell(messageOf(error), undefined, true);
  }
}

/** Returns a function that gives a signal, and aborts the one that it gave before. */
export function latest(): () => AbortSignal {
  let request = new AbortController();
  return () => {
    request.abort();
    request = new AbortController();
    return request.signal;
  };
}
