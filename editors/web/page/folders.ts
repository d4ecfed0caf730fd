// The open folders of the tree, and their entries.
import { Pages } from "../src/pages.js";
import { messageOf } from "../src/picker.js";
import type { FileChanges, Item } from "../src/protocol.js";
import { client, common } from "./connection.js";
import { type Folder, type State, state, update } from "./store.js";

/** A row is an entry, or says why a folder has none. */
export interface Row {
  depth: number;
  item?: Item;
  failure?: string;
  position: number;
  siblings: number;
}

/** The readings that are under way, and whether each folder has changed since its reading began. */
const readings = new Map<string, { isOutdated: boolean }>();

export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

export function rowsOf(folders: State["folders"], path = "", depth = 0, rows: Row[] = []): Row[] {
  const { items = [], total = 0, failure } = folders.get(path) ?? {};
  items.forEach((item, i) => {
    rows.push({ depth, item, position: i + 1, siblings: total });
    if (item.kind === "directory" && item.path && folders.has(item.path)) rowsOf(folders, item.path, depth + 1, rows);
  });
  if (failure) rows.push({ depth, failure, position: 1, siblings: 1 });
  return rows;
}

const set = (path: string, folder: Folder) => update({ folders: new Map(state.folders).set(path, folder) });

/** Opens a folder, and those above it. */
export function openFolder(path: string): void {
  if (path) openFolder(parentOf(path));
  if (state.folders.has(path)) return;
  set(path, { items: [], total: 0 });
  void read(path);
}

export function closeFolder(path: string): void {
  const folders = new Map(state.folders);
  readings.delete(path);
  if (folders.delete(path)) update({ folders });
}

/** Forgets all, and opens the root. */
export function resetFolders(): void {
  readings.clear();
  update({ folders: new Map() });
  openFolder("");
}

/** Reads the open folders again that the changes bear on. */
export function followChanges({ changes, overflow, git }: FileChanges): void {
  const touched = new Set(changes.flatMap(({ path }) => [path, parentOf(path), parentOf(parentOf(path))]));
  for (const { path, type } of changes) if (type === "deleted") closeFolder(path);
  for (const path of state.folders.keys()) if (overflow || git || touched.has(path)) void read(path);
}

/** Reads the open folders again whose changes the server does not report: those that are ignored, or behind a link. */
export function refreshUnwatched(): void {
  const unwatched = rowsOf(state.folders).flatMap(({ item }) => (item?.path && state.folders.has(item.path) && (item.ignored ?? item.link) ? item.path : []));
  for (const path of state.folders.keys()) if (unwatched.some((folder) => isWithin(path, folder))) void read(path);
}

/** One reading of a folder runs at a time, so that a folder which keeps changing is still shown. */
async function read(path: string): Promise<void> {
  const running = readings.get(path);
  if (running) return void (running.isOutdated = true);
  const reading = { isOutdated: true };
  readings.set(path, reading);
  const isWanted = () => readings.get(path) === reading;
  const shown = () => state.folders.get(path) ?? { items: [], total: 0 };
  while (reading.isOutdated && isWanted()) {
    reading.isOutdated = false;
    const pages = new Pages((after) => client.call("children", { ...common(), path, limit: 1000, after }));
    try {
      while (pages.hasMore && isWanted()) {
        await pages.next();
        // The old entries stay until the new ones reach as far, so the view does not jump.
        const rest = pages.hasMore ? shown().items.slice(pages.items.length) : [];
        if (isWanted()) set(path, { items: pages.items.concat(rest), total: pages.last?.total ?? 0 });
      }
    } catch (error) {
      if (isWanted() && !state.trouble) set(path, { ...shown(), failure: messageOf(error) });
    }
  }
  if (isWanted()) readings.delete(path);
}
