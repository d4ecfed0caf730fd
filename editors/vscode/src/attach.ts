// Adds a diff or another source's text to the end of an agent's prompt, once its row has been accepted.
//
// VS Code would make that edit before the row's own. At the end of the document it then moves the cursor, and the row lands after it.
import * as vscode from "vscode";
import type { LanguageClient, Middleware } from "vscode-languageclient/node";
import { messageOf, plain } from "./text";

const command = "mentionls.attach";

/** Has accepting a row run the command, if the server has text to add for it. Only such a row's data is an object. */
export function attachOnAccept(document: vscode.TextDocument, item: vscode.CompletionItem): void {
  if ("data" in item && typeof item.data === "object") {
    item.command = { title: "Attach", command, arguments: [document, item.data] };
  }
}

export const resolveCompletionItem: Middleware["resolveCompletionItem"] = async (item, token, next) => {
  const resolved = await next(item, token);
  return resolved && Object.assign(resolved, { additionalTextEdits: undefined, command: item.command });
};

export function registerAttach(started: () => Promise<LanguageClient>): vscode.Disposable {
  return vscode.commands.registerCommand(command, async (document: vscode.TextDocument, data: unknown) => {
    try {
      const client = await started();
      const row = await client.sendRequest<{ additionalTextEdits?: { newText: string }[] }>("completionItem/resolve", { label: "", data });
      await append(document, row.additionalTextEdits?.[0]?.newText ?? "");
    } catch (error) {
      void vscode.window.showErrorMessage(`mentionls: Nothing was attached: ${plain(messageOf(error))}`);
    }
  });
}

/** An edit fails if the user types while it is on its way, and is then made again. */
async function append(document: vscode.TextDocument, text: string): Promise<void> {
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  for (let tries = 0; editor && tries < 20; tries++) {
    const { end } = document.lineAt(document.lineCount - 1).range;
    // Only a snippet leaves the cursor before what is inserted there. The types of VS Code 1.97 lack keepWhitespace.
    const options = { undoStopBefore: false, undoStopAfter: true, keepWhitespace: true };
    const insert = (edit: vscode.TextEditorEdit) => {
      edit.insert(end, text);
    };
    const isAtEnd = editor.selection.start.isEqual(end);
    const snippet = new vscode.SnippetString().appendTabstop(0).appendText(text);
    if (await (isAtEnd ? editor.insertSnippet(snippet, undefined, options) : editor.edit(insert, options))) return;
  }
  throw new Error("the prompt could not be edited.");
}
