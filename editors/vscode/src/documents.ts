// Which documents hold mentions, and where their paths count from.
import * as vscode from "vscode";
import type { CompleteParams } from "./protocol";

/** Where a mention is being written. Both paths are absolute. */
export type Origin = Pick<CompleteParams, "root" | "from">;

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

export function rootOf(uri: vscode.Uri): string | undefined {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
}

export function originOf(document: vscode.TextDocument | undefined): Origin {
  return document?.uri.scheme === "file" ? { root: rootOf(document.uri), from: document.uri.fsPath } : {};
}

export function holdsMentions(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector(), document) > 0;
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    throw new Error("Open a text file first.");
  }
  return editor;
}

/** The text around the cursor, by which the server orders a picker's rows. What comes just before the cursor is last. */
export function promptOf(editor: vscode.TextEditor | undefined): string | undefined {
  if (!editor || !holdsMentions(editor.document)) return undefined;
  const { document, selection } = editor;
  const cursor = document.offsetAt(selection.end);
  const text = (from: number, to: number) =>
    document.getText(new vscode.Range(document.positionAt(Math.max(0, from)), document.positionAt(to)));
  // The limits may cut a character in two, which would not be valid text.
  return `${text(cursor, cursor + 1024)}\n\n${text(cursor - 4096, cursor)}`.replace(/\p{Surrogate}/gu, "");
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
