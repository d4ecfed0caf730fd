// What Search and Mention lists: the hits in every folder of the workspace, or in the source whose prefix starts the query.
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
  root?: string;
  /** The worktree to search in its place. */
  scope?: string;
  /** Its name, if the workspace has several. */
  name?: string;
  /** The source to search in place of the folder's files. */
  source?: string;
  after?: string;
}

export function searchListing(server: Server, origin: Origin): Listing<Place> {
  return {
    title: "Search and Mention",
    placeholder: `Type a name, a pattern or a question, after dep: for the dependencies. ${keys}`,
    load: async (typed, token) => {
      const { source, query } = await withoutPrefix(server, origin, typed, token);
      if (Array.from(query).length < minQueryLength) {
        return { entries: [], notes: typed ? [`Type at least ${minQueryLength} characters.`] : [] };
      }
      if (source) return searchPage(server, query, [{ root: origin.root, scope: origin.scope, source }], token);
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

async function withoutPrefix(
  server: Server,
  { root, scope }: Origin,
  typed: string,
  token: vscode.CancellationToken,
): Promise<{ source?: string; query: string }> {
  const [, prefix, query = ""] = /^([^\s:]+):\s*(.*)/s.exec(typed) ?? [];
  const { sources } = prefix ? await server.request("sources", { root, scope }, token) : { sources: [] };
  const source = sources.find((each) => each.prefix === prefix && each.capabilities.searchText);
  return source ? { source: source.id, query } : { query: typed };
}

/** Scores from two indexes cannot be compared, so the folders take turns, the document's own first. */
async function searchPage(
  server: Server,
  query: string,
  folders: Folder[],
  token: vscode.CancellationToken,
): Promise<Page<Place>> {
  const pages = await Promise.all(
    folders.map(async (folder) => {
      const { root, scope, source, after } = folder;
      return { folder, ...(await server.request("search", { root, scope, source, query, after }, token)) };
    }),
  );
  const files = pages
    .flatMap(({ folder, groups }) => groups.map((group, rank) => ({ rank, entries: groupEntries(folder, group) })))
    .sort((a, b) => a.rank - b.rank);
  const remaining = pages.flatMap(({ folder, cursor }) => (cursor ? [{ ...folder, after: cursor }] : []));
  return {
    entries: files.flatMap(({ entries }) => entries),
    notes: [...new Set(pages.flatMap(({ folder, freshness, note }) => (folder.source && note ? [note] : indexingNotes(freshness))))],
    next: remaining.length > 0 ? (token) => searchPage(server, query, remaining, token) : undefined,
  };
}

/** A matching file, then its matching lines. */
function groupEntries(folder: Folder, group: Group): Entry<Place>[] {
  const file = folder.source ? group.path : path.join(folder.scope ?? folder.root ?? "", group.path);
  const mention = folder.source ? group.insertText : undefined;
  const lines = group.hits.map(({ line, text, context }): Entry<Place> => ({
    key: `${line}:${file}`,
    icon: "blank",
    label: `${line}: ${text.trim()}`,
    description: context,
    value: { path: file, mention, lines: [line, line] },
  }));
  return [{ key: `:${file}`, icon: "file", label: group.path, description: folder.name, value: { path: file, mention } }, ...lines];
}
