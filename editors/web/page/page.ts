// The page of "mentionls serve". It joins the parts, and passes each change of files on to them.
import { element } from "../src/dom.js";
import type { FileChanges } from "../src/protocol.js";
import { recount } from "./composer.js";
import { refreshPreview } from "./preview.js";
import { refreshProjects } from "./projects.js";
import { search } from "./search.js";
import { attempt, byId, client, common } from "./shared.js";
import { folders } from "./tree.js";

const scope = byId<HTMLSelectElement>("scope");
let stopWatching: (() => void) | undefined;

function follow(batch: FileChanges): void {
  if (batch.scope !== common().scope) return;
  folders.follow(batch);
  recount();
  refreshProjects();
  void attempt(() => refreshPreview(batch.overflow ? undefined : batch.changes.map(({ path }) => path)));
}

/** Shows the root, or the chosen worktree. */
async function show(): Promise<void> {
  stopWatching?.();
  stopWatching = await client.watch(follow, common());
  folders.reset();
  recount();
  await Promise.all([search(), refreshPreview()]);
}

async function start(): Promise<void> {
  const [{ roots }, { scopes }] = await Promise.all([client.call("status", { wait: false }), client.call("scopes", {})]);
  const name = roots[0]?.root.split("/").at(-1) ?? "";
  [byId("project").textContent, document.title] = [name, `${name} · mentionls`];
  scope.append(element("option", { value: "" }, name), ...scopes.map(({ path, branch }) => element("option", { value: path }, branch ?? path)));
  byId("worktrees").hidden = scopes.length === 0;
  refreshProjects(0);
  await show();
}

client.onConnection = (connected) => (byId("connection").textContent = connected ? "" : "Not connected. Is mentionls serve still running?");
scope.addEventListener("change", () => void attempt(show));
void attempt(start);
