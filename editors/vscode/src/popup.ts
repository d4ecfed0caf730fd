// Keeps VS Code's suggestions in step with the server's list while a mention is typed.
//
// The server sends an empty list whenever Enter should be a new line. Left alone, VS Code would then fill
// the popup with words and snippets, and would not ask the server again until the next trigger character.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { attachOnAccept } from "./attach";
import { holdsMentions, isCommitBox } from "./documents";
import type { Server } from "./server";
import { type TypedLine, takeBackIfStale } from "./stale";
import { plain } from "./text";

/** VS Code gets this long to ask for a list by itself. */
const reopenDelayMs = 50;

export class Popup implements vscode.Disposable {
  private readonly subscription = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((change) => {
      this.onChange(change);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
      this.noteCursor(document, selection.active);
    }),
    // VS Code does not tell a list that the user asked for from one that opens by itself, so its key is bound to this.
    vscode.commands.registerCommand("mentionls.suggest", () => {
      this.isAskedFor = true;
      return vscode.commands.executeCommand("editor.action.triggerSuggest");
    }),
  );
  private isAskedFor = false;
  private isInMention = false;
  /** Set while the last change was a key in a mention. */
  private typed: TypedLine | undefined;
  /** What the rows of the last two lists would insert. VS Code has one of those on show. */
  private rows: string[][] = [];
  private timer: NodeJS.Timeout | undefined;
  /** The text for which VS Code last got a list. */
  private listed: { document: vscode.TextDocument; version: number } | undefined;

  constructor(private readonly server: Server) {}

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
  }

  readonly provideCompletionItem: Middleware["provideCompletionItem"] = async (
    document,
    position,
    context,
    token,
    next,
  ) => {
    const { version } = document;
    const list = await (this.isAskedFor ? this.server.listAt(document, position, true) : next(document, position, context, token));
    if (!list || Array.isArray(list) || token.isCancellationRequested) return list;
    if (list.items.length > 0) {
      this.listed = { document, version };
      this.rows = [list.items.map(({ insertText }) => (typeof insertText === "string" ? insertText : "")), ...this.rows.slice(0, 1)];
      for (const item of list.items) {
        item.label = withoutIcons(item.label);
        attachOnAccept(document, item);
      }
      return list;
    }
    await vscode.commands.executeCommand("hideSuggestWidget");
    return context.triggerKind === vscode.CompletionTriggerKind.Invoke ? [invisibleItem(position)] : list;
  };

  private onChange({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const [change] = contentChanges;
    if (!change || !holdsMentions(document)) return;
    clearTimeout(this.timer);
    const { typed, isAskedFor } = this;
    [this.typed, this.isAskedFor] = [undefined, false];
    const isRow = reason === undefined && change.rangeLength > 0 && this.rows.some((rows) => rows.includes(change.text));
    const wasListed = this.wasListed(document, document.version - 1);
    if (typed && isRow && !wasListed && !isAskedFor && contentChanges.length === 1) {
      takeBackIfStale(this.server, document, typed, change).catch(this.server.warn);
    }
    if (reason !== undefined || !isKeystroke(change) || !hasFocus(document)) return;
    const cursor = change.range.start.translate(0, change.text.length);
    const enabled = vscode.workspace.getConfiguration("editor", document).get("suggestOnTriggerCharacters");
    if (this.noteCursor(document, cursor) && enabled) {
      const { version } = document;
      this.typed = { line: document.lineAt(cursor).text, caret: cursor.character };
      this.timer = setTimeout(() => void this.reopen(document, version, cursor), reopenDelayMs);
    }
  }

  /** Reports whether the cursor may be in a mention, and tells the key binding so. */
  private noteCursor(document: vscode.TextDocument, cursor: vscode.Position): boolean {
    const before = () => document.getText(new vscode.Range(cursor.with(undefined, Math.max(0, cursor.character - 4096)), cursor));
    const isInMention = holdsMentions(document) && /[@＠]("[^"]*"?)?\S*$/.test(before());
    if (isInMention !== this.isInMention) void vscode.commands.executeCommand("setContext", "mentionls.inMention", isInMention);
    this.isInMention = isInMention;
    return isInMention;
  }

  private wasListed(document: vscode.TextDocument, version: number): boolean {
    return this.listed?.document === document && this.listed.version === version;
  }

  private async reopen(document: vscode.TextDocument, version: number, cursor: vscode.Position): Promise<void> {
    const isDue = () => document.version === version && !this.wasListed(document, version);
    if (isDue() && (await this.server.listAt(document, cursor, false))?.items.length && isDue()) {
      await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    }
  }
}

/** VS Code would draw "$(name)" in a label as an icon. */
function withoutIcons(label: vscode.CompletionItem["label"]): vscode.CompletionItem["label"] {
  return typeof label === "string" ? plain(label) : { ...label, label: plain(label.label) };
}

/** An item that no text matches. While a provider has any item, VS Code does not fall back on the document's words. */
function invisibleItem(position: vscode.Position): vscode.CompletionItem {
  const item = new vscode.CompletionItem("\u0000");
  item.range = new vscode.Range(position.translate(0, -1), position);
  return item;
}

/** Whether one character was typed or deleted. Accepting, pasting and undoing do not open the popup. */
function isKeystroke({ text, rangeLength, range }: vscode.TextDocumentContentChangeEvent): boolean {
  return rangeLength === 0 ? /^[^\r\n]$/u.test(text) : text === "" && rangeLength <= 2 && range.isSingleLine;
}

function hasFocus(document: vscode.TextDocument): boolean {
  return vscode.window.activeTextEditor?.document === document || isCommitBox(document);
}
