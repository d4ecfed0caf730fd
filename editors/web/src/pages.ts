// Reads a list a page at a time.
import { MentionError } from "./client.js";
import type { Item, OfferResult, SourceError } from "./protocol.js";

export interface Page extends Partial<Pick<OfferResult, "popup" | "typed" | "query">> {
  items: Item[];
  cursor?: string;
  total?: number;
  errors?: SourceError[];
}

export const keyOf = ({ ref }: Item) => `${ref.source}:${ref.id}`;

/** The pages so far, in the server's order and without repeats. */
export class Pages {
  items: Item[] = [];
  first: Page | undefined;
  last: Page | undefined;
  #keys = new Set<string>();
  #cursors = new Set<string>();

  constructor(private readonly fetch: (after: string | undefined) => Promise<Page>) {}

  get hasMore(): boolean {
    return !this.last || this.last.cursor !== undefined;
  }

  /** Adds the next page. If the cursor has expired, the first page takes the place of all. */
  async next(): Promise<void> {
    const after = this.last?.cursor;
    let page: Page;
    try {
      page = await this.fetch(after);
    } catch (error) {
      if (after === undefined || !(error instanceof MentionError) || error.code !== "cursor_expired") throw error;
      page = await this.fetch(undefined);
      [this.items, this.#keys, this.#cursors] = [[], new Set(), new Set()];
    }
    this.first ??= page;
    this.items = this.items.concat(page.items.filter((item) => !this.#keys.has(keyOf(item)) && this.#keys.add(keyOf(item))));
    const repeats = page.cursor !== undefined && this.#cursors.has(page.cursor);
    this.last = repeats ? { ...page, cursor: undefined } : page;
    if (repeats) throw new MentionError("cursor_invalid", "The list stops here, because its source repeats a page.");
    if (page.cursor !== undefined) this.#cursors.add(page.cursor);
  }
}
