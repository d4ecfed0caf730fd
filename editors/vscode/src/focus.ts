// Finds the document that the user is in. VS Code names no editor for the commit box, and calls the file behind it active.
import * as vscode from "vscode";
import { isCommitBox } from "./documents";

/** A document, and the cursors in it. */
export interface Focus {
  document: vscode.TextDocument;
  selections: readonly vscode.Selection[];
}

const kind = vscode.CodeActionKind.Empty.append("mentionls.focus");
const foundCommand = "mentionls.focus.found";

export async function findFocus(): Promise<Focus | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!vscode.workspace.textDocuments.some(isCommitBox)) return editor;
  // No answer comes from an editor that cannot be written to. With a file behind the box, giving up early would write into that.
  const focused = await askForCodeAction(editor ? 3000 : 500);
  return focused && isCommitBox(focused.document) ? focused : editor;
}

/** VS Code asks for a code action where the focus is, so its request tells the place. */
async function askForCodeAction(timeoutMs: number): Promise<Focus | undefined> {
  const held: vscode.Disposable[] = [];
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve) => {
      let focus: Focus | undefined;
      const provider: vscode.CodeActionProvider = {
        provideCodeActions(document, { start, end }, { only }) {
          if (only?.value !== kind.value) return [];
          focus = { document, selections: [new vscode.Selection(start, end)] };
          const action = new vscode.CodeAction("Mention", kind);
          action.command = { title: action.title, command: foundCommand };
          return [action];
        },
      };
      const finish = () => {
        resolve(focus);
      };
      held.push(
        vscode.commands.registerCommand(foundCommand, finish),
        vscode.languages.registerCodeActionsProvider("*", provider, { providedCodeActionKinds: [kind] }),
      );
      timer = setTimeout(finish, timeoutMs);
      void vscode.commands.executeCommand("editor.action.codeAction", { kind: kind.value, apply: "first" });
    });
  } finally {
    clearTimeout(timer);
    vscode.Disposable.from(...held).dispose();
  }
}

export async function requireFocus(): Promise<Focus> {
  const focus = await findFocus();
  if (!focus) {
    throw new Error("Open a text file first.");
  }
  return focus;
}
