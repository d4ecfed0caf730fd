// The rules of the picker, with no user interface. A view draws its state and calls its methods.
import type { Caller, Params } from "./client.js";
import { Pages, keyOf } from "./pages.js";
import type { Item, OfferResult, Reference } from "./protocol.js";

type Provenance = Params<"complete">["provenance"];

export interface PickerOptions {
  /** Limits the picker to these sources, each as a tab. Without it there is one tab, and a prefix such as "git:" names a source. */
  sources?: string[];
  /** Makes it choose one folder. */
  folderOnly?: boolean;
  /** Gives the parameters that every call shares. */
  common?: () => Pick<Params<"complete">, "root" | "scope" | "dialect" | "base">;
}

export interface PickerState {
  open: boolean;
  query: string;
  /** The source of the current tab. */
  tab?: string;
  /** The folders that were entered. It is empty in a ranked search. */
  trail: Item[];
  items: Item[];
  /** The server's count of a folder's entries. */
  total?: number;
  /** It is -1 while no row is selected, so that Enter is a new line. */
  active: number;
  /** The server's answer to `searchAt`: where the mention is in the text, and how its list is shown. */
  offer?: Partial<Pick<OfferResult, "typed" | "popup">>;
  marked: Item[];
  loading: boolean;
  /** Why the list is missing or partial, or why confirming failed. */
  error?: string;
}

/** The next page is asked for when the last row in view or in use is this near the end. */
const rowsAhead = 15;

export const canEnter = (item: Item) => item.kind === "directory" || item.kind === "group";

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export class Picker {
  state: PickerState;
  #asked: { query: string; context: string } | { text: string; caret: number } = { query: "", context: "" };
  /** The list that is on show. A reply for any other is late. */
  #pages: Pages | undefined;
  #loading: Promise<void> = Promise.resolve();
  /** Grows whenever the picker is closed or typed in, which overtakes a confirmation. */
  #turn = 0;
  readonly #requests = { search: new AbortController(), folder: new AbortController() };
  readonly #provenance = new Map<string | undefined, Provenance>();
  readonly #listeners = new Set<(state: PickerState) => void>();

  constructor(
    private readonly client: Caller,
    readonly options: PickerOptions = {},
  ) {
    this.state = { open: false, query: "", tab: options.sources?.[0], trail: [], items: [], active: 0, marked: [], loading: false };
  }

  subscribe(listener: (state: PickerState) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Opens the picker on its last list if it is closed, leaves any folder, and asks for the matches. */
  search(query: string, context = ""): void {
    this.#turn++;
    this.#asked = { query, context };
    this.#show({ open: true, query, trail: [], offer: undefined });
  }

  /** Like `search`, for whatever is being typed at a caret. The server finds the mention, and says whether Enter may take a row. */
  searchAt(text: string, caret: number): void {
    this.#turn++;
    this.#asked = { text, caret };
    this.#show({ open: true, trail: [] });
  }

  close(): void {
    this.#turn++;
    this.#pages = undefined;
    for (const request of Object.values(this.#requests)) request.abort();
    this.#update({ open: false, marked: [], loading: false, error: undefined, offer: undefined });
  }

  /** Goes into the active folder or group, and reports whether there was one. */
  enter(): boolean {
    const item = this.state.items[this.state.active];
    if (!item || !canEnter(item)) return false;
    this.#show({ trail: [...this.state.trail, item], items: [] });
    return true;
  }

  /** Leaves the folder, and reports whether it was in one. */
  back(): boolean {
    if (this.state.trail.length === 0) return false;
    this.#show({ trail: this.state.trail.slice(0, -1), items: [] });
    return true;
  }

  setTab(tab: string): void {
    this.#show({ tab, trail: [], items: [] });
  }

  /** Filters the current tab by who wrote a file. The other tabs keep their own filters. */
  setProvenance(provenance: Provenance): void {
    this.#provenance.set(this.state.tab, provenance);
    this.#show({ trail: [], items: [] });
  }

  activate(row: number): void {
    this.#update({ active: Math.max(0, Math.min(row, this.state.items.length - 1)) });
    this.reach(this.state.active);
  }

  /** Tells the picker that a row is in view, so that it loads the next page in time. */
  reach(row: number): void {
    const { loading, error, items } = this.state;
    if (this.#pages?.hasMore && !loading && !error && row >= items.length - rowsAhead) this.#load(this.#pages, this.state.active);
  }

  toggleMark(): void {
    const { items, active, marked } = this.state;
    const item = items[active];
    if (!item || this.options.folderOnly) return;
    const others = marked.filter((other) => keyOf(other) !== keyOf(item));
    this.#update({ marked: others.length < marked.length ? others : [...marked, item] });
  }

  /**
   * Checks the marked items, or else the active one, with their sources, and closes the picker.
   * It gives undefined and stays open if any fails, and an empty list if there was nothing to choose.
   *
   * @param orFirst Takes the first row if none is active, as Tab does and Enter does not.
   */
  async confirm(orFirst = true): Promise<Reference[] | undefined> {
    const turn = this.#turn;
    // A key that comes before the rows for what was typed is meant for those.
    await this.#loading;
    if (turn !== this.#turn) return undefined;
    const { items, active, marked } = this.state;
    const row = items[orFirst ? Math.max(active, 0) : active];
    const refs = (marked.length > 0 ? marked : row ? [row] : []).map((item) => item.ref);
    if (refs.length === 0) return [];
    const prepared = await this.#attempt(this.client.call("prepare", { ...this.options.common?.(), refs }));
    if (!prepared || turn !== this.#turn) return undefined;
    this.close();
    for (const { path, root } of prepared.references) {
      // The record only helps later rankings.
      if (path) this.client.call("record", { ...this.options.common?.(), ...(root && { root }), paths: [path], action: "used" }).catch(() => undefined);
    }
    return prepared.references;
  }

  /** Makes a folder in the one that is on show, or else in the root, and offers it. */
  async createFolder(name: string): Promise<void> {
    const turn = this.#turn;
    const parent = this.state.trail.at(-1)?.ref ?? "";
    const created = await this.#attempt(this.client.call("createDirectory", { ...this.options.common?.(), parent, name }));
    if (!created || turn !== this.#turn) return;
    this.#pages = undefined;
    this.#update({ items: [created.item], active: 0, loading: false, error: undefined });
  }

  async #attempt<T>(request: Promise<T>): Promise<T | undefined> {
    try {
      return await request;
    } catch (error) {
      this.#update({ error: messageOf(error) });
      return undefined;
    }
  }

  #show(change: Partial<PickerState>): void {
    const { tab, trail } = { ...this.state, ...change };
    const folder = trail.at(-1);
    const kind = folder ? "folder" : "search";
    this.#requests[kind].abort();
    const { signal } = (this.#requests[kind] = new AbortController());
    const shared = { ...this.options.common?.(), wait: false, kinds: this.options.folderOnly ? ["directory" as const] : undefined };
    const ranked = { ...shared, sources: tab ? [tab] : undefined, provenance: this.#provenance.get(tab) };
    const asked = this.#asked;
    this.#pages = new Pages((after) => {
      if (folder) return this.client.call("children", { ...shared, ref: folder.ref, after }, signal);
      if ("caret" in asked) return this.client.call("offer", { ...ranked, ...asked, after }, signal);
      return this.client.call("complete", { ...ranked, ...asked, after }, signal);
    });
    this.state = { ...this.state, ...change, active: Math.min(this.state.active, 0), total: undefined };
    this.#load(this.#pages);
  }

  /** Loads a page. Without a row to stay on, the first becomes active, unless the server says that none may be. */
  #load(pages: Pages, staying?: number): void {
    const finish = (failure?: string) => {
      if (pages !== this.#pages) return;
      const { items, first, last } = pages;
      const error = failure ?? last?.errors?.map(({ source, message }) => `${source}: ${message}`).join(" ");
      const offered = first?.popup ? { query: first.query, offer: { typed: first.typed, popup: first.popup } } : {};
      const firstActive = items.length > 0 && (first?.popup ?? "selected") === "selected" ? 0 : -1;
      const active = staying === undefined ? firstActive : Math.min(this.state.active, items.length - 1);
      this.#update({ ...offered, items, total: last?.total, active, loading: false, error: error || undefined });
    };
    this.#loading = pages.next().then(
      () => finish(),
      (error: unknown) => finish(messageOf(error)),
    );
    this.#update({ loading: true, error: undefined });
  }

  #update(change: Partial<PickerState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener(this.state);
  }
}
