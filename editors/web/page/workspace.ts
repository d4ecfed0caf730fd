// Starts the page, and passes each change on disk to the parts of the state that it bears on.
import type { FileChanges } from "../src/protocol.js";
import { client, common } from "./connection.js";
import { isDraftAtRisk, refreshReceipts, restoreDraft } from "./draft.js";
import { followChanges, isWithin, refreshUnwatched, resetFolders } from "./folders.js";
import { follow, refreshAll } from "./follower.js";
import { refreshProjects, refreshResults, refreshTrash } from "./lists.js";
import { attempt, tell } from "./messages.js";
import { refreshPreview } from "./preview.js";
import { state, update } from "./store.js";

/** How often the page looks at what the server does not report. */
const pollMs = 2000;
const silent = "mentionls is not answering.";

function onChanges(batch: FileChanges): void {
  if (batch.scope !== common().scope) return;
  followChanges(batch);
  if (batch.overflow) return refreshAll();
  for (const refresh of [refreshReceipts, refreshResults, refreshProjects]) refresh();
  const shown = state.choice?.path;
  if (shown && batch.changes.some(({ path }) => isWithin(shown, path) || isWithin(path, shown))) refreshPreview();
}

/** Shows a worktree, or for "" the root. */
export async function showScope(scope: string): Promise<void> {
  sessionStorage.setItem("scope", scope);
  update({ scope, projects: [], deletions: [], results: undefined, preview: undefined });
  resetFolders();
  await client.watch(onChanges, common());
  // Whatever changed before the watch began is not reported.
  onChanges({ root: "", scope: common().scope, changes: [], overflow: true });
}

function fallBack(gone: string): string {
  tell({ text: `The worktree ${gone} is gone, so the page shows ${state.name} itself.`, failed: true });
  return "";
}

/** This also tells whether the server still answers. */
const refreshScopes = follow({
  pauseMs: 0,
  async read(signal) {
    const waiting = setTimeout(() => update({ trouble: state.trouble ?? silent }), 5000);
    const { scopes } = await client.call("scopes", {}, signal).finally(() => clearTimeout(waiting));
    const { scope } = state;
    if (scope && !scopes.some(({ path }) => path === scope)) attempt(() => showScope(fallBack(scope)));
    return { scopes, trouble: undefined };
  },
});

function poll(): void {
  if (document.hidden) return;
  for (const refresh of [refreshScopes, refreshTrash, refreshUnwatched]) refresh();
  if (state.trouble) return;
  const { item, text } = state.preview ?? {};
  if (item?.ignored && text) refreshPreview();
  if (state.attachments.length > 0) refreshReceipts();
}

async function open(): Promise<void> {
  const [left, { roots }, { scopes }] = await Promise.all([restoreDraft(), client.call("status", { wait: false }), client.call("scopes", {})]);
  const name = roots[0]?.root.split("/").at(-1) ?? "";
  update({ name, scopes });
  document.title = `${name} · mentionls`;
  await showScope(!left || scopes.some(({ path }) => path === left) ? left : fallBack(left));
}

/** A page that is not paired yet goes on trying, since another tab may be given a new link. */
function openWhenPaired(): void {
  attempt(() =>
    open().catch((error: unknown) => {
      if (!state.trouble) throw error;
      setTimeout(openWhenPaired, pollMs);
    }),
  );
}

export function start(): void {
  let isReloading = false;
  // A new link for the same port differs only after its #, for which a browser loads nothing.
  addEventListener("hashchange", () => {
    isReloading = true;
    location.reload();
  });
  addEventListener("beforeunload", (event) => !isReloading && isDraftAtRisk() && event.preventDefault());
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, pollMs);
  openWhenPaired();
}
