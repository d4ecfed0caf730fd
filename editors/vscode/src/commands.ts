// The commands that insert or copy mentions.
import * as vscode from "vscode";
import { copyMentions } from "./clipboard";
import { type Origin, activeEditor, originOf, promptOf, rootOf } from "./documents";
import { Listings } from "./listings";
import { type Place, prepare, recordUse, resolvePlace, showWarnings, textOf } from "./mentions";
import { pick } from "./picker";
import type { Item } from "./protocol";
import { searchListing } from "./search";
import type { Server } from "./server";

export async function insertMention(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const origin = originOf(editor?.document);
  const items = await pick(new Listings(server, origin, promptOf(editor)).everything());
  if (items.length > 0) {
    await deliver(server, editor, origin, await prepare(server, origin, items));
  }
}

export async function searchAndMention(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const origin = originOf(editor?.document);
  const places = await pick(searchListing(server, origin));
  if (places.length > 0) {
    await deliver(server, editor, origin, await resolveAll(server, origin, places));
  }
}

function resolveAll(server: Server, origin: Origin, places: Place[]): Promise<Item[]> {
  return Promise.all(places.map((place) => resolvePlace(server, origin, place)));
}

/** Writes mentions at the editor's cursors, or to the clipboard if no editor takes them. */
async function deliver(
  server: Server,
  editor: vscode.TextEditor | undefined,
  origin: Origin,
  items: Item[],
): Promise<void> {
  if (editor && vscode.window.visibleTextEditors.includes(editor) && (await insert(editor, textOf(items)))) {
    showWarnings(items);
  } else {
    await copyMentions(items);
  }
  await recordUse(server, origin, items);
}

function insert(editor: vscode.TextEditor, text: string): Thenable<boolean> {
  return editor.edit((edit) => {
    for (const selection of editor.selections) {
      edit.delete(selection);
      edit.insert(selection.end, spaced(text, editor.document, selection));
    }
  });
}

/** Sets a mention off from the words around it, which would otherwise become part of it. */
export function spaced(text: string, document: vscode.TextDocument, { start, end }: vscode.Range): string {
  const before = document.lineAt(start).text.slice(0, start.character);
  const after = document.lineAt(end).text.slice(end.character);
  return (/[^\s([{]$/.test(before) ? " " : "") + text + (/^[.,;:!?)\]}]*(\s|$)/.test(after) ? "" : " ");
}

export async function copySelection(server: Server): Promise<void> {
  const editor = activeEditor();
  const { document } = editor;
  if (document.uri.scheme !== "file") {
    throw new Error("Only a file on disk can be mentioned. Save it first.");
  }
  const selected = () => editor.selections.filter((selection) => !selection.isEmpty);
  if (document.isDirty && selected().length > 0 && !(await saveFirst(document))) return;
  // Saving may format the file, which moves the selection, so its lines are read only now.
  const ranges = selected().length > 0 ? selected().map(linesOf) : [undefined];
  const places = ranges.map((lines) => ({ path: document.uri.fsPath, lines }));
  await copyMentions(await resolveAll(server, { root: rootOf(document.uri) }, places), places);
}

/** An agent reads the file on disk, where the selected lines may have other numbers and other text. */
async function saveFirst(document: vscode.TextDocument): Promise<boolean> {
  const detail = "An agent reads the saved file, where these may be other lines.";
  const choice = await vscode.window.showWarningMessage(
    "Save the file before mentioning its lines?",
    { modal: true, detail },
    "Save and Copy",
  );
  return choice !== undefined && document.save();
}

/** A selection that ends at the start of a line does not take that line. */
function linesOf({ start, end }: vscode.Range): Place["lines"] {
  return [start.line + 1, end.character === 0 ? end.line : end.line + 1];
}

export async function copyFiles(server: Server, uris: vscode.Uri[]): Promise<void> {
  const places = uris.map((uri) => ({ path: uri.fsPath }));
  await copyMentions(await resolveAll(server, { root: uris[0] && rootOf(uris[0]) }, places), places);
}
