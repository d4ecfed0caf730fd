// What Search and Mention lists: the hits in every folder of the workspace.
import * as path from "node:path";
import type * as vscode from "vscode";
import type { Origin } from "./documents";
import { indexingNotes, keys } from "./listings";
import type { Place } from "./mentions";
import type { Entry, Listing, Page } from "./picker";
import type { Group } from "./protocol";
import type { Server } from "./server";

/** The server refuses a shorter query. */
const minQueryLength = 2;

/** A folder to search, and where its last page ended. */
interface Folder {
  root: string;
  /** The worktree to search in its place. */
  scope?: string;
  /** Its name, if the workspace has several. */
  name?: string;
  after?: string;
}

export function searchListing(server: Server, origin: Origin): Listing<Place> {
  return {
    title: "Search and Mention",
    placeholder: `Type a name, a pattern or a question. ${keys}`,
    load: async (query, token) => {
      if (Array.from(query).length < minQueryLength) {
        return { entries: [], notes: query ? [`Type at least ${minQueryLength} characters.`] : [] };
      }
      const roots = (await server.request("status", {}, token)).roots.map(({ root }) => path.normalize(root));
      roots.sort((a, b) => Number(b === origin.root) - Number(a === origin.root));
      const folders = roots.map((root) => {
        const scope = root === origin.root ? origin.scope : undefined;
        return { root, scope, name: roots.length > 1 ? path.basename(scope ?? root) : undefined };
      });
      return searchPage(server, query, folders, token);
    },
  };
}

/** Scores from two indexes cannot be compared, so the folders take turns, the document's own first. */
async function searchPage(
  server: Server,
  query: string,
  folders: Folder[],
  token: vscode.CancellationToken,
): Promise<Page<Place>> {
  const pages = await Promise.all(
    folders.map(async (folder) => ({
      folder,
      ...(await server.request("search", { root: folder.root, scope: folder.scope, query, after: folder.after }, token)),
    })),
  );
  const files = pages
    .flatMap(({ folder, groups }) => groups.map((group, rank) => ({ rank, entries: groupEntries(folder, group) })))
    .sort((a, b) => a.rank - b.rank);
  const remaining = pages.flatMap(({ folder, cursor }) => (cursor ? [{ ...folder, after: cursor }] : []));
  return {
    entries: files.flatMap(({ entries }) => entries),
    notes: [...new Set(pages.flatMap(({ freshness }) => indexingNotes(freshness)))],
    next: remaining.length > 0 ? (token) => searchPage(server, query, remaining, token) : undefined,
  };
}

/** A matching file, then its matching lines. */
function groupEntries(folder: Folder, group: Group): Entry<Place>[] {
  const file = path.join(folder.scope ?? folder.root, group.path);
  const lines = group.hits.map(({ line, text, context }): Entry<Place> => ({
    key: `${line}:${file}`,
    icon: "blank",
    label: `${line}: ${text.trim()}`,
    description: context,
    value: { path: file, lines: [line, line] },
  }));
  return [{ key: `:${file}`, icon: "file", label: group.path, description: folder.name, value: { path: file } }, ...lines];
}
