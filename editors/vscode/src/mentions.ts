// Asks the server for the text of mentions. The extension never writes one itself.
import * as vscode from "vscode";
import type { Origin } from "./documents";
import type { Item, Reference } from "./protocol";
import type { Server } from "./server";
import { plain } from "./text";

/** The absolute path of a file or folder, and perhaps the first and last of some lines, counted from 1. */
export interface Place {
  path: string;
  lines?: [number, number];
  /** The mention of a file in another source. Its path is then the one that the source gives. */
  mention?: string;
}

export async function resolvePlace(server: Server, origin: Origin, { path, lines, mention }: Place): Promise<Item> {
  const place = lines ? `#L${lines[0]}-${lines[1]}` : "";
  const reference = mention ? mention + place : `@"${(path + place).replace(/["\\]/g, "\\$&")}"`;
  const { item, exact, status, reason } = await server.request("resolve", { ...origin, reference, wait: true });
  // Anything but the path as it stands would be another file of the same name.
  if (!item || !exact) {
    const why = status === "outside" ? "it is outside the workspace" : (reason ?? "it is not in the workspace");
    throw new Error(`${path} cannot be mentioned: ${why}.`);
  }
  return item;
}

/** Checks the items against their sources now. It fails if any one is gone. */
export async function prepare(server: Server, origin: Origin, items: Item[]): Promise<Reference[]> {
  const { references } = await server.request("prepare", { ...origin, refs: items.map((item) => item.ref) });
  return references;
}

/** An item that is no file or folder has no place. */
export function placeOf({ path, uri, range }: Reference): Place | undefined {
  if (path === undefined || !uri.startsWith("file:")) return undefined;
  return { path: vscode.Uri.parse(uri).fsPath, lines: range && [range.startLine, range.endLine] };
}

/** Lifts the items' files in later lists. */
export async function recordUse(server: Server, origin: Origin, items: Item[]): Promise<void> {
  for (const root of new Set(items.map((item) => item.root))) {
    const paths = items.flatMap((item) => (item.root === root && item.path ? [item.path] : []));
    if (paths.length > 0) {
      await server.request("record", { root: root ?? origin.root, paths, action: "used" });
    }
  }
}

/** Tells the user of the items that the agent will not attach as they are written. */
export function showWarnings(items: Item[]): void {
  for (const warning of new Set(items.flatMap((item) => item.warning ?? []))) {
    void vscode.window.showWarningMessage(`mentionls: ${plain(warning)}`);
  }
}

/** Asks the server how mentions fit in at a selection. */
export async function editFor(
  server: Server,
  document: vscode.TextDocument,
  { start, end }: vscode.Range,
  insert: string,
): Promise<vscode.TextEdit> {
  const lines = new vscode.Range(start.with(undefined, 0), document.lineAt(end).range.end);
  const offset = document.offsetAt(lines.start);
  const span = { start: document.offsetAt(start) - offset, end: document.offsetAt(end) - offset };
  const placed = await server.request("place", { text: document.getText(lines), span, insert });
  const at = (units: number) => document.positionAt(offset + units);
  return new vscode.TextEdit(new vscode.Range(at(placed.span.start), at(placed.span.end)), placed.text);
}

export function textOf(items: Item[]): string {
  return items.map((item) => item.insertText).join(" ");
}
