// The file tree: its rows, keys and dragging. Only the rows in view are drawn.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Item } from "../../src/protocol.js";
import { type Row, closeFolder, isWithin, openFolder, parentOf, rowsOf } from "../folders.js";
import { attempt } from "../messages.js";
import { askForPath, move, remove } from "../operations.js";
import { state, update } from "../store.js";
import { mention, mentionType } from "./composer.js";

const rowHeight = 26;
const spareRows = 4;

const toggle = (path: string) => (state.folders.has(path) ? closeFolder(path) : openFolder(path));

export function Tree() {
  const { folders, choice, search } = state;
  const tree = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => rowsOf(folders), [folders]);
  const active = useMemo(() => (choice ? rows.findIndex(({ item }) => item?.path === choice.path) : -1), [rows, choice]);
  const [scrollTop, setScrollTop] = useState(0);
  const [drag, setDrag] = useState<{ item: Item; over?: Item }>();
  /** Where the arrow keys go on from once the chosen entry has gone. */
  const lastActive = useRef(0);
  if (active >= 0) lastActive.current = active;

  useLayoutEffect(() => {
    const [view, top] = [tree.current, active * rowHeight];
    if (view && active >= 0) view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + rowHeight - view.clientHeight));
  }, [choice?.path, active >= 0, !search.query]);

  const choose = (row: number) => {
    const path = rows[Math.max(0, Math.min(row, rows.length - 1))]?.item?.path;
    if (path) update({ choice: { path } });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const item = rows[active]?.item;
    const path = item?.path ?? "";
    const isOpen = item?.kind === "directory" ? folders.has(path) : undefined;
    // A key that is held down changes one file, and no more.
    const once = (change: (item: Item) => unknown) => item && (() => event.repeat || change(item));
    const actions: Record<string, (() => unknown) | false | undefined> = {
      ArrowDown: () => choose(active < 0 ? lastActive.current : active + 1),
      ArrowUp: () => choose((active < 0 ? lastActive.current : active) - 1),
      Home: () => choose(0),
      End: () => choose(rows.length - 1),
      ArrowRight: isOpen !== undefined && (() => (isOpen ? choose(active + 1) : openFolder(path))),
      ArrowLeft: () => (isOpen ? closeFolder(path) : parentOf(path) && update({ choice: { path: parentOf(path) } })),
      Enter: once(({ insertText }) => mention(insertText)),
      F2: once(askForPath),
      Delete: once(remove),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    attempt(action);
  };

  const itemOf = ({ target }: Event) => rows[Number((target as Element).closest<HTMLElement>("[data-row]")?.dataset.row)]?.item;

  /** Returns the folder that the dragged entry would go into: the one under the pointer, that of a file, or the root. */
  const destination = (event: DragEvent) => {
    const [from, over] = [drag?.item.path, itemOf(event)];
    const folder = over?.kind === "directory" ? (over.path ?? "") : parentOf(over?.path ?? "");
    return from && folder !== parentOf(from) && !isWithin(folder, from) ? folder : undefined;
  };

  const first = Math.max(0, Math.floor(scrollTop / rowHeight) - spareRows);
  const inView = Array.from({ length: Math.ceil(screen.height / rowHeight) + 2 * spareRows }, (_, i) => first + i);
  // A screen reader is pointed at the active row, and a drag ends if its row goes.
  const dragged = drag ? rows.findIndex(({ item }) => item?.path === drag.item.path) : -1;
  const drawn = [...new Set([...inView, active, dragged])].sort((a, b) => a - b);
  return (
    <div
      ref={tree}
      id="tree"
      role="tree"
      aria-label="Files"
      aria-activedescendant={active >= 0 ? `row-${active}` : undefined}
      tabIndex={0}
      hidden={!!search.query.trim()}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
      onClick={(event) => {
        const { path, kind } = itemOf(event) ?? {};
        if (path) update({ choice: { path } });
        if (path && kind === "directory") toggle(path);
      }}
      onDragStart={(event) => {
        const item = itemOf(event);
        for (const type of [mentionType, "text/plain"]) event.dataTransfer?.setData(type, item?.insertText ?? "");
        setDrag(item && { item });
      }}
      onDragOver={(event) => {
        const over = destination(event) === undefined ? undefined : itemOf(event);
        if (destination(event) !== undefined) event.preventDefault();
        if (drag && drag.over !== over) setDrag({ ...drag, over });
      }}
      onDrop={(event) => {
        const [item, folder] = [drag?.item, destination(event)];
        event.preventDefault();
        if (item && folder !== undefined) attempt(() => move(item.path ?? "", folder ? `${folder}/` : item.label));
      }}
      onDragEnd={() => setDrag(undefined)}
    >
      <div role="presentation" class="mentionls-rows" style={{ height: `${rows.length * rowHeight}px` }}>
        {drawn.flatMap((at) => {
          const row = rows[at];
          return row ? <TreeRow key={row.item?.path ?? at} row={row} at={at} isActive={at === active} isTarget={!!drag?.over && drag.over.path === row.item?.path} /> : [];
        })}
      </div>
    </div>
  );
}

function TreeRow({ row, at, isActive, isTarget }: { row: Row; at: number; isActive: boolean; isTarget: boolean }) {
  const { depth, item, failure, position, siblings } = row;
  const isOpen = item?.kind === "directory" ? state.folders.has(item.path ?? "") : undefined;
  return (
    <div
      id={`row-${at}`}
      data-row={at}
      role="treeitem"
      class={isTarget ? "target" : undefined}
      aria-selected={isActive}
      aria-expanded={isOpen}
      aria-level={depth + 1}
      aria-posinset={position}
      aria-setsize={siblings}
      draggable={!!item}
      style={{ top: `${at * rowHeight}px`, height: `${rowHeight}px`, paddingLeft: `${6 + 14 * depth}px` }}
    >
      <span class="arrow" aria-hidden="true">{isOpen === undefined ? "" : isOpen ? "▾" : "▸"}</span>
      <span class={`mentionls-label ${failure ? "failed" : item?.ignored ? "ignored" : ""}`}>{item?.label ?? failure}</span>
      {item?.restricted && <small>withheld</small>}
      {item?.change && <span class={`change ${item.change}`} role="img" aria-label={item.change}>{item.change.charAt(0).toUpperCase()}</span>}
    </div>
  );
}
