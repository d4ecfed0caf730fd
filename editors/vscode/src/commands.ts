// The commands that insert or copy mentions.
import * as vscode from "vscode";
import { copyMentions } from "./clipboard";
import { type Origin, isCommitBox, promptOf, replaceIn } from "./documents";
import { type Focus, findFocus, requireFocus } from "./focus";
import { Listings } from "./listings";
import { type Place, editFor, placeOf, prepare, recordUse, resolvePlace, showWarnings, textOf } from "./mentions";
import { pick } from "./picker";
import type { Item } from "./protocol";
import { searchListing } from "./search";
import type { Server } from "./server";

export async function insertMention(server: Server): Promise<void> {
  const focus = await findFocus();
  const origin = await server.originOf(focus?.document.uri);
  const prompt = focus?.selections[0] && promptOf(focus.document, focus.selections[0].end);
  const items = await pick(new Listings(server, origin, prompt).everything());
  if (items.length > 0) {
    const references = await prepare(server, origin, items);
    await deliver(server, focus, origin, references, references.map(placeOf));
  }
}

export async function searchAndMention(server: Server): Promise<void> {
  const focus = await findFocus();
  const origin = await server.originOf(focus?.document.uri);
  const places = await pick(searchListing(server, origin));
  if (places.length > 0) {
    await deliver(server, focus, origin, await resolveAll(server, origin, places), places);
  }
}

function resolveAll(server: Server, origin: Origin, places: Place[]): Promise<Item[]> {
  return Promise.all(places.map((place) => resolvePlace(server, origin, place)));
}

/** Writes mentions at the cursors, or to the clipboard if no document takes them. */
async function deliver(
  server: Server,
  focus: Focus | undefined,
  origin: Origin,
  items: Item[],
  places: (Place | undefined)[],
): Promise<void> {
  if (focus && (await insert(server, focus, textOf(items)))) {
    showWarnings(items);
  } else {
    await copyMentions(items, places);
  }
  await recordUse(server, origin, items);
}

async function insert(server: Server, { document, selections }: Focus, text: string): Promise<boolean> {
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  if (!editor && !isCommitBox(document)) return false;
  const { version } = document;
  const edits = await Promise.all(selections.map((selection) => editFor(server, document, selection, text)));
  return document.version === version && replaceIn(document, edits);
}

export async function copySelection(server: Server): Promise<void> {
  const editor = await requireFocus();
  const { document } = editor;
  if (document.uri.scheme !== "file") {
    throw new Error("Only a file on disk can be mentioned. Save it first.");
  }
  const selected = () => editor.selections.filter((selection) => !selection.isEmpty);
  if (document.isDirty && selected().length > 0 && !(await saveFirst(document))) return;
  // Saving may format the file, which moves the selection, so its lines are read only now.
  const ranges = selected().length > 0 ? selected().map(linesOf) : [undefined];
  const places = ranges.map((lines) => ({ path: document.uri.fsPath, lines }));
  await copyFrom(server, document.uri, places);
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
  await copyFrom(server, uris[0], places);
}

/** Copies mentions that count from the top of a file's checkout, since nobody knows yet where they will be pasted. */
async function copyFrom(server: Server, file: vscode.Uri | undefined, places: Place[]): Promise<void> {
  const { root, scope } = await server.originOf(file);
  await copyMentions(await resolveAll(server, { root, scope }, places), places);
}
