// The open folders of the tree, and their entries.
import { Pages } from "../src/pages.js";
import { messageOf } from "../src/picker.js";
import type { FileChanges, Item } from "../src/protocol.js";
import { client, common } from "./shared.js";

/** A row is an entry, or says why a folder has none. */
export interface Row {
  depth: number;
  item?: Item;
  failure?: string;
  position: number;
  siblings: number;
}

interface Folder {
  items: Item[];
  total: number;
  failure?: string;
  /** Whether it has changed since the reading that is under way began. */
  isOutdated?: boolean;
  isReading?: boolean;
}

export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export class Folders {
  #open = new Map<string, Folder>();

  constructor(private readonly onChange: () => void) {}

  isOpen = (path: string) => this.#open.has(path);

  /** Forgets all, and opens the root. */
  reset(): void {
    this.#open = new Map();
    this.toggle("");
  }

  toggle(path: string): void {
    if (!this.#open.delete(path)) {
      this.#open.set(path, { items: [], total: 0 });
      void this.#read(path);
    }
    this.onChange();
  }

  /** Reads the open folders again that the changes bear on. */
  follow({ changes, overflow, git }: FileChanges): void {
    const touched = new Set(changes.flatMap(({ path }) => [path, parentOf(path), parentOf(parentOf(path))]));
    for (const { path, type } of changes) if (type === "deleted") this.#open.delete(path);
    for (const path of this.#open.keys()) if (overflow || git || touched.has(path)) void this.#read(path);
  }

  rows(path = "", depth = 0, rows: Row[] = []): Row[] {
    const { items = [], total = 0, failure } = this.#open.get(path) ?? {};
    items.forEach((item, i) => {
      rows.push({ depth, item, position: i + 1, siblings: total });
      if (item.kind === "directory" && item.path && this.#open.has(item.path)) this.rows(item.path, depth + 1, rows);
    });
    if (failure) rows.push({ depth, failure, position: 1, siblings: 1 });
    return rows;
  }

  /** One reading of a folder runs at a time, so that a folder which keeps changing is still shown. */
  async #read(path: string): Promise<void> {
    const folder = this.#open.get(path);
    if (!folder) return;
    folder.isOutdated = true;
    if (folder.isReading) return;
    folder.isReading = true;
    const isWanted = () => this.#open.get(path) === folder;
    while (folder.isOutdated && isWanted()) {
      folder.isOutdated = false;
      const pages = new Pages((after) => client.call("children", { ...common(), path, limit: 1000, after }));
      try {
        while (pages.hasMore && isWanted()) {
          await pages.next();
          // The old entries stay until the new ones reach as far, so the view does not jump.
          const rest = pages.hasMore ? folder.items.slice(pages.items.length) : [];
          Object.assign(folder, { items: pages.items.concat(rest), total: pages.last?.total ?? 0, failure: undefined });
          this.onChange();
        }
      } catch (error) {
        folder.failure = messageOf(error);
        this.onChange();
      }
    }
    folder.isReading = false;
  }
}
