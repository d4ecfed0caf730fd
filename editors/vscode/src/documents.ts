// Which documents hold mentions, and where their paths count from.
import * as vscode from "vscode";
import type { CompleteParams } from "./protocol";
import { wellFormed } from "./text";

/** Where a mention is being written, as the server's requests take it. */
export type Origin = Pick<CompleteParams, "root" | "scope" | "base" | "dialect" | "from">;

export const languagesSetting = "mentionls.additionalLanguages";

const languages = ["markdown", "mdx", "plaintext", "git-commit", "prompt", "instructions", "chatagent", "skill"];

export function documentSelector(): { scheme: string; language?: string }[] {
  const configured = vscode.workspace.getConfiguration().get<unknown>(languagesSetting);
  const additional = Array.isArray(configured) ? configured.filter((each) => typeof each === "string") : [];
  return [
    ...[...languages, ...additional].map((language) => ({ scheme: "file", language })),
    { scheme: "untitled" },
    { scheme: "vscode-scm", language: "scminput" }, // The message box of the Source Control view.
  ];
}

export function isCommitBox(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "vscode-scm";
}

export function holdsMentions(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector(), document) > 0;
}

/** The text around the cursor, by which the server orders a picker's rows. Its first line and its end count most. */
export function promptOf(document: vscode.TextDocument, position: vscode.Position): string | undefined {
  if (!holdsMentions(document)) return undefined;
  const cursor = document.offsetAt(position);
  const text = (from: number, to: number) =>
    document.getText(new vscode.Range(document.positionAt(Math.max(0, from)), document.positionAt(to)));
  const before = text(cursor - 4096, cursor);
  const second = before.indexOf("\n") + 1;
  return wellFormed(`${before.slice(0, second)}${text(cursor, cursor + 1024)}\n\n${before.slice(second)}`);
}

/** Makes replacements as deletions and insertions, since a cursor moves past what is inserted and would keep a replacement selected. */
export function replaceIn(document: vscode.TextDocument, edits: vscode.TextEdit[]): Thenable<boolean> {
  const steps = edits.flatMap(({ range, newText }) => [vscode.TextEdit.delete(range), vscode.TextEdit.insert(range.end, newText)]);
  const change = new vscode.WorkspaceEdit();
  change.set(document.uri, steps);
  return vscode.workspace.applyEdit(change);
}

/** The files that have been shown in an editor, the latest first. */
const shownFiles: string[] = [];

/** The files in the window's tabs, the latest shown first. */
export function openFiles(): vscode.Uri[] {
  const active = vscode.window.activeTextEditor?.document.uri.toString();
  const tabs = new Map(
    vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .flatMap(({ input }) => (input instanceof vscode.TabInputText && input.uri.scheme === "file" ? [input.uri] : []))
      .map((uri) => [uri.toString(), uri]),
  );
  const order = new Set([active ?? "", ...shownFiles, ...tabs.keys()].filter((key) => tabs.has(key)));
  shownFiles.splice(0, Infinity, ...order);
  return shownFiles.flatMap((key) => tabs.get(key) ?? []);
}
