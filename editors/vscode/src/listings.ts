// What Insert Mention lists: matches by name, and the children of a folder, group or source.
import type * as vscode from "vscode";
import { type Origin, openFiles } from "./documents";
import type { Entry, Listing, Page } from "./picker";
import type { ChildrenParams, CompleteResult, Freshness, Item, SourceInfo } from "./protocol";
import type { Server } from "./server";

type Token = vscode.CancellationToken;

/** A page of matches or of children. Only matches say how fresh they are. */
type ItemPage = Pick<CompleteResult, "items"> & Partial<CompleteResult>;

export const keys = "Shift+Enter marks several";

/** How many suggested files are listed before anything is typed. */
const maxSuggested = 5;

const icons: Record<string, string> = {
  file: "file",
  directory: "folder",
  symbol: "symbol-method",
  commit: "git-commit",
  group: "files",
};

export class Listings {
  constructor(
    private readonly server: Server,
    private readonly origin: Origin,
    /** The prompt as written so far. */
    private readonly context: string | undefined,
  ) {}

  /** All that can be mentioned. Until something is typed, that is the shortcuts, a few suggested files and the root's entries. */
  everything(): Listing<Item> {
    return {
      title: "Insert Mention",
      placeholder: `Type a name, or sym: for a symbol. ${keys}`,
      load: async (query, token) => {
        if (query) return this.matches(query, token);
        const [suggested, shortcuts, top] = await Promise.all([
          this.matches("", token),
          this.shortcuts(token),
          this.children({ source: "files" }, token),
        ]);
        const likeliest = suggested.entries.slice(0, maxSuggested);
        const others = top.entries.filter(({ key }) => !likeliest.some((entry) => entry.key === key));
        // What the prompt points at comes before the shortcuts, so that Enter takes it.
        const isLifted = likeliest.some((entry) => entry.value?.reason !== undefined);
        const first = isLifted ? [...likeliest, ...shortcuts] : [...shortcuts, ...likeliest];
        return { ...top, notes: suggested.notes, entries: [...first, ...others] };
      },
    };
  }

  private async shortcuts(token: Token): Promise<Entry<Item>[]> {
    const { root, scope } = this.origin;
    const [{ items }, { sources }] = await Promise.all([
      this.server.request("shortcuts", { root, scope, source: "files" }, token),
      this.server.request("sources", { root, scope }, token),
    ]);
    const others = sources.filter((source) => source.id !== "files" && source.capabilities.browse);
    return [...items.map((item) => this.entry(item)), ...others.map((source) => this.sourceEntry(source))];
  }

  private matches(query: string, token: Token, sources?: string[]): Promise<Page<Item>> {
    const open = openFiles().flatMap(({ fsPath }) => (fsPath === this.origin.from ? [] : [fsPath]));
    const params = { ...this.origin, query, sources, context: this.context, open };
    return this.page((after, token) => this.server.request("complete", { ...params, after }, token), token);
  }

  private children(parent: Pick<ChildrenParams, "source" | "ref" | "query">, token: Token): Promise<Page<Item>> {
    return this.page(
      (after, token) => this.server.request("children", { ...this.origin, ...parent, after }, token),
      token,
    );
  }

  private async page(
    fetch: (after: string | undefined, token: Token) => Promise<ItemPage>,
    token: Token,
    after?: string,
  ): Promise<Page<Item>> {
    const { items, cursor, errors = [], freshness } = await fetch(after, token);
    return {
      entries: items.map((item) => this.entry(item)),
      notes: [...errors.map((error) => `${error.source}: ${error.message}`), ...indexingNotes(freshness)],
      next: cursor ? (token) => this.page(fetch, token, cursor) : undefined,
    };
  }

  private entry(item: Item): Entry<Item> {
    const isFolder = item.kind === "directory";
    return {
      key: JSON.stringify(item.ref),
      icon: item.restricted ? "lock" : (icons[item.kind] ?? "link"),
      label: item.label + (isFolder ? "/" : ""),
      description: [item.detail, item.change, item.reason, item.ignored && "ignored", item.restricted && "restricted"]
        .filter(Boolean)
        .join(" · "),
      warning: item.warning,
      value: item,
      listing: isFolder || item.kind === "group" ? this.inside(item) : undefined,
    };
  }

  /** A folder or group: itself, so that it can be chosen too, then its children. */
  private inside(item: Item): Listing<Item> {
    const folder = item.kind === "directory" ? queryFor(item) : "";
    return {
      title: folder || item.label,
      placeholder: `Type a name. ${keys}`,
      load: async (query, token) => {
        if (query && folder) return this.matches(folder + query, token, [item.ref.source]);
        if (query) return this.children({ ref: item.ref, query }, token);
        const page = await this.children({ ref: item.ref }, token);
        const itself = { ...this.entry(item), description: "mention it as a whole", listing: undefined };
        return { ...page, entries: [itself, ...page.entries] };
      },
    };
  }

  private sourceEntry({ id, label }: SourceInfo): Entry<Item> {
    const load = (query: string, token: Token) =>
      query ? this.matches(query, token, [id]) : this.children({ source: id }, token);
    return { key: id, icon: "library", label, listing: { title: label, placeholder: `Type a name. ${keys}`, load } };
  }
}

/** The query that leads into a folder. One outside the workspace has no path, so its mention serves, unless that is quoted. */
function queryFor({ root, path, insertText }: Item): string {
  if (path) return `${root ? root + "/" : ""}${path}/`;
  return /^@([^"]+:.*\/)$/.exec(insertText)?.[1] ?? "";
}

export function indexingNotes(freshness: Freshness | undefined): string[] {
  return freshness?.state === "building" ? ["Still indexing, so there may be more."] : [];
}
