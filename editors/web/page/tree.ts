// The file tree: its rows, keys and dragging.
import { element, setAttributes } from "../src/dom.js";
import type { Item } from "../src/protocol.js";
import { Rows } from "../src/rows.js";
import { mention } from "./composer.js";
import { Folders, type Row, parentOf } from "./folders.js";
import { move, remove, rename } from "./operations.js";
import { preview } from "./preview.js";
import { attempt, byId, isWritable } from "./shared.js";

const tree = byId("tree");
const view = new Rows(tree, 26, drawRow);
let rows: Row[] = [];
let active = -1;
let dragged: Item | undefined;
let isDue = false;

export const folders = new Folders(() => {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    const path = rows[active]?.item?.path;
    rows = folders.rows();
    const stays = rows[active]?.item?.path === path ? active : rows.findIndex(({ item }) => item?.path === path);
    activate(stays >= 0 ? stays : Math.min(active, rows.length - 1), false);
  });
});

function activate(row: number, reveal: boolean): void {
  active = row;
  // Drawing would replace the element that is being dragged, and so end the drag.
  if (!dragged) view.update(rows.length, active, reveal);
  setAttributes(tree, { "aria-activedescendant": rows[active] ? `row-${active}` : undefined });
}

function drawRow(row: number): HTMLElement {
  const { depth = 0, item, failure, position, siblings } = rows[row] ?? {};
  const isOpen = item?.kind === "directory" ? folders.isOpen(item.path ?? "") : undefined;
  const place = { "aria-level": depth + 1, "aria-posinset": position, "aria-setsize": siblings };
  const drawn = element(
    "div",
    { id: `row-${row}`, role: "treeitem", "aria-selected": row === active, "aria-expanded": isOpen, draggable: !!item, ...place },
    element("span", { class: "arrow", "aria-hidden": true }, isOpen === undefined ? "" : isOpen ? "▾" : "▸"),
    element("span", { class: `mentionls-label ${failure ? "failed" : item?.ignored ? "ignored" : ""}` }, item?.label ?? failure),
    item?.restricted && element("small", {}, "withheld"),
    item?.change && element("span", { class: `change ${item.change}`, role: "img", "aria-label": item.change }, item.change.charAt(0).toUpperCase()),
  );
  drawn.style.paddingLeft = `${6 + 14 * depth}px`;
  return drawn;
}

function choose(row: number): void {
  activate(Math.max(0, Math.min(row, rows.length - 1)), true);
  const item = rows[active]?.item;
  if (item) void attempt(() => preview(item));
}

const itemOf = (event: Event) => rows[view.rowOf(event) ?? -1]?.item;

tree.addEventListener("click", (event) => {
  const [row, item] = [view.rowOf(event), itemOf(event)];
  if (row === undefined) return;
  choose(row);
  if (item?.kind === "directory") folders.toggle(item.path ?? "");
});

tree.addEventListener("keydown", (event) => {
  const item = rows[active]?.item;
  const path = item?.path ?? "";
  const isFolder = item?.kind === "directory";
  const toParent = () => parentOf(path) && choose(rows.findIndex((row) => row.item?.path === parentOf(path)));
  const actions: Record<string, (() => unknown) | false | undefined> = {
    ArrowDown: () => choose(active + 1),
    ArrowUp: () => choose(active - 1),
    Home: () => choose(0),
    End: () => choose(rows.length - 1),
    ArrowRight: isFolder && (() => (folders.isOpen(path) ? choose(active + 1) : folders.toggle(path))),
    ArrowLeft: () => (isFolder && folders.isOpen(path) ? folders.toggle(path) : toParent()),
    Enter: item && (() => mention(item.insertText)),
    F2: item && isWritable() && (() => rename(item)),
    Delete: item && isWritable() && (() => remove(item)),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  void attempt(action);
});

/** Returns where the dragged entry would go: into a folder, beside a file, or into the root. */
function destination(event: DragEvent): string | undefined {
  const over = itemOf(event);
  const folder = over?.kind === "directory" ? (over.path ?? "") : parentOf(over?.path ?? "");
  if (!dragged?.path || !isWritable() || folder === parentOf(dragged.path) || `${folder}/`.startsWith(`${dragged.path}/`)) return undefined;
  return folder ? `${folder}/${dragged.label}` : dragged.label;
}

function endDrag(): void {
  dragged = undefined;
  activate(active, false);
}

tree.addEventListener("dragstart", (event) => {
  dragged = itemOf(event);
  // Dropped into the prompt, it is its mention.
  event.dataTransfer?.setData("text/plain", dragged?.insertText ?? "");
});
tree.addEventListener("dragover", (event) => {
  tree.querySelector(".target")?.classList.remove("target");
  if (destination(event) === undefined) return;
  event.preventDefault();
  (event.target as Element).closest("[data-row]")?.classList.add("target");
});
tree.addEventListener("drop", (event) => {
  const [from, to] = [dragged?.path, destination(event)];
  event.preventDefault();
  endDrag();
  if (from && to) void attempt(() => move(from, to));
});
tree.addEventListener("dragend", endDrag);
// Scrolling may have taken the dragged element away, and its dragend with it. No pointer moves during a drag.
document.addEventListener("pointermove", ({ buttons }) => dragged && buttons === 0 && endDrag());
