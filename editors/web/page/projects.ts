// The projects whose dependencies are not installed.
import { element } from "../src/dom.js";
import type { Project } from "../src/protocol.js";
import { attempt, button, byId, client } from "./shared.js";

let asking: ReturnType<typeof setTimeout> | undefined;

/** Lists them after a pause, so that a burst of changes costs one request. */
export function refreshProjects(pauseMs = 1000): void {
  clearTimeout(asking);
  asking = setTimeout(() => void attempt(list), pauseMs);
}

async function list(): Promise<void> {
  const waiting = (await client.call("dependencies", {})).projects.filter(({ state }) => state !== "ready");
  byId("projects").hidden = waiting.length === 0;
  byId("projects").replaceChildren(element("h2", {}, "Needs installing"), ...waiting.map(rowOf));
  // Installed packages are ignored files, whose changes are not reported.
  if (waiting.some(({ state }) => state === "installing")) refreshProjects();
}

function rowOf({ dir, manager, command, state, missing, problem }: Project): HTMLElement {
  const install = async () => {
    await client.call("install", { dirs: [dir] });
    refreshProjects(0);
  };
  const remarks: Record<string, string> = { installing: "Installing…", unsupported: `${manager} is not on the PATH`, stale: `${missing} missing · ${command}` };
  const canInstall = client.grant?.allowInstall && (state === "needs-setup" || state === "stale");
  const about = element("span", {}, dir || "The root", element("small", { class: problem && "failed" }, problem ?? remarks[state] ?? command));
  return element("div", {}, about, canInstall && button("Install", install));
}
