// Keeps the prompt. The server stores it, the other tabs are told of it, and this tab holds what the server has not got yet.
import { MentionError } from "../src/client.js";
import type { Edit } from "../src/protocol.js";
import { client, common } from "./connection.js";
import { follow } from "./follower.js";
import { type State, state, update } from "./store.js";

const tabs = new BroadcastChannel("draft");

export const refreshReceipts = follow({
  pauseMs: 250,
  read: async (signal) => ({ attachments: (await client.call("expand", { ...common(), text: state.draft, wait: false }, signal)).attachments }),
});

async function store(scope?: string): Promise<Partial<State>> {
  const { draft, keptDraft } = state;
  await client.draft({ text: draft === keptDraft ? undefined : draft, scope });
  if (state.draft === draft) sessionStorage.removeItem("draft");
  return { keptDraft: draft };
}

const keep = follow({ pauseMs: 500, read: () => store(state.scope) });
// A closing tab does not wait for the pause to end. Without a connection, the user has been warned.
addEventListener("pagehide", () => state.keptDraft !== undefined && void store().catch(() => undefined));

let typing: ReturnType<typeof setTimeout> | undefined;

export function setDraft(draft: string): void {
  update({ draft });
  // Until the server's draft has come, this one is only an addition to it.
  if (state.keptDraft === undefined) return sessionStorage.setItem(sessionStorage.getItem("draft") === null ? "addition" : "draft", draft);
  tabs.postMessage(draft);
  keep();
  // Half a mention is not worth a receipt, and looking for it would slow its list.
  clearTimeout(typing);
  typing = setTimeout(refreshReceipts, 250);
  sessionStorage.setItem("draft", draft);
}

/** Brings back the draft, and returns the worktree that the page was left in. */
export async function restoreDraft(): Promise<string> {
  update({ draft: sessionStorage.getItem("draft") ?? sessionStorage.getItem("addition") ?? "" });
  // The page works without a place to store the draft. Trying to store it then says why it cannot.
  const { text, scope } = await client.draft({}).catch((error: unknown) => {
    if (error instanceof MentionError && error.code === "source_failed") return { text: "", scope: "" };
    throw error;
  });
  const draft = sessionStorage.getItem("draft") ?? text + (sessionStorage.getItem("addition") ?? "");
  sessionStorage.removeItem("addition");
  update({ keptDraft: text });
  if (draft === text) {
    update({ draft });
    tabs.postMessage(null);
  } else {
    setDraft(draft);
  }
  return sessionStorage.getItem("scope") ?? scope;
}

/** Makes edits that were worked out for an earlier draft, wherever their text still stands. */
export function editDraft(edits: Edit[]): void {
  const lines = state.draft.split("\n");
  for (const { line, column, old, new: renewed } of edits.toReversed()) {
    const text = lines[line - 1] ?? "";
    if (text.startsWith(old, column - 1)) lines[line - 1] = text.slice(0, column - 1) + renewed + text.slice(column - 1 + old.length);
  }
  setDraft(lines.join("\n"));
}

/** Whether leaving the page now would lose what was typed. */
export const isDraftAtRisk = () => !!state.trouble && state.draft !== (state.keptDraft ?? "");

// A new tab sends null, since another may have typed more than the server had.
tabs.onmessage = ({ data }: MessageEvent<string | null>) => {
  if (state.keptDraft === undefined) return;
  if (data === null) return void (state.trouble ?? tabs.postMessage(state.draft));
  if (data === state.draft) return;
  sessionStorage.removeItem("draft");
  update({ draft: data, keptDraft: data });
  refreshReceipts();
};
