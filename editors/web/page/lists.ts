// The search results, the projects and the trash.
import { MentionError } from "../src/client.js";
import type { Group, Project } from "../src/protocol.js";
import { client, common } from "./connection.js";
import { follow } from "./follower.js";
import { tell } from "./messages.js";
import { state, update } from "./store.js";

export const refreshResults = follow({
  basis: () => state.search,
  pauseMs: 500,
  async read(signal) {
    const [query, groups] = [state.search.query.trim(), [] as Group[]];
    if (!query) return { results: undefined };
    try {
      for (let page = 1, after: string | undefined; ; page++) {
        const found = await client.call("search", { ...common(), query, after, wait: false }, signal);
        groups.push(...found.groups);
        after = found.cursor;
        if (after && page < state.search.pages) continue;
        const isBehind = found.freshness.state !== "fresh";
        if (isBehind) refreshResults();
        const note = found.freshness.state === "building" ? "Still indexing, so there may be more." : groups.length === 0 ? "Nothing was found." : undefined;
        return { results: { groups, hasMore: !!after, note } };
      }
    } catch (error) {
      if (!(error instanceof MentionError)) throw error;
      return { results: { groups: [], hasMore: false, note: error.message } };
    }
  },
});

export const nameOf = ({ dir }: Project) => dir || "The root";

const isSame = (a: Project, b: Project) => a.dir === b.dir && a.ecosystem === b.ecosystem;

export const refreshProjects = follow({
  pauseMs: 1000,
  async read(signal) {
    const { projects } = await client.call("dependencies", common(), signal);
    for (const project of projects) {
      // Installed packages are ignored files, whose changes are not reported.
      if (project.state === "installing") refreshProjects();
      else if (state.projects.some((old) => isSame(old, project) && old.state === "installing")) tellOutcome(project);
    }
    return { projects };
  },
});

function tellOutcome(project: Project): void {
  const failure = project.problem?.split("\n")[0] ?? (project.state === "ready" ? undefined : "packages are still missing");
  tell({ text: `${nameOf(project)} ${failure ? `was not installed: ${failure}` : "is installed."}`, failed: !!failure });
}

export async function install(project: Project): Promise<void> {
  const { queued } = await client.call("install", { ...common(), dirs: [project.dir] });
  if (queued.length === 0) tell({ text: `${nameOf(project)} is installed already, or is being installed.` });
  else update({ projects: state.projects.map((each) => (isSame(each, project) ? { ...each, state: "installing", problem: undefined } : each)) });
  refreshProjects();
}

export const refreshTrash = follow({ pauseMs: 100, read: (signal) => client.call("trash", common(), signal) });
