// Takes back an Enter that accepted a row of an outdated list.
//
// VS Code keeps the last list on show until the next one comes. In a remote window a quick Enter is faster than that,
// and would replace a handle or a whole mention with a match of its first letters.
import * as vscode from "vscode";
import { replaceIn } from "./documents";
import type { Server } from "./server";

/** The line as the last key left it, and the cursor in it. */
export interface TypedLine {
  line: string;
  caret: number;
}

/** If no row was to be selected for the line, it puts back what an accepted row replaced, and adds the new line. */
export async function takeBackIfStale(
  server: Pick<Server, "originOf" | "request">,
  document: vscode.TextDocument,
  { line, caret }: TypedLine,
  { range, text }: vscode.TextDocumentContentChangeEvent,
): Promise<void> {
  const above = document.getText(new vscode.Range(0, 0, range.start.line, 0));
  const origin = await server.originOf(document.uri);
  const { popup, query } = await server.request("offer", { ...origin, text: above + line, caret: above.length + caret });
  // A folder that has been entered keeps its list.
  if (popup === "selected" || query.endsWith("/")) return;
  const accepted = new vscode.Range(range.start, range.start.translate(0, text.length));
  const typed = `${line.slice(range.start.character, caret)}\n${line.slice(caret, range.end.character)}`;
  // An edit fails if the user types while it is on its way.
  for (let tries = 0; tries < 50 && document.getText(accepted) === text; tries++) {
    if (await replaceIn(document, [new vscode.TextEdit(accepted, typed)])) return;
  }
}
