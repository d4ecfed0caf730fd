// Copies mentions, and writes them anew for the document that they are pasted into.
//
// The same text can name another file there: in a second workspace folder, or beside a file of the same name.
import * as vscode from "vscode";
import { documentSelector, originOf } from "./documents";
import { type Place, resolvePlace, showWarnings, textOf } from "./mentions";
import type { Item } from "./protocol";
import type { Server } from "./server";
import { messageOf, plain } from "./text";

const plainText = "text/plain";

/** What was last copied, and the places that it stands for. */
let copied: { text: string; places: Place[] } | undefined;

export async function copyMentions(items: Item[], places: Place[] = []): Promise<void> {
  const text = textOf(items);
  await vscode.env.clipboard.writeText(text);
  copied = places.length > 0 ? { text, places } : undefined;
  vscode.window.setStatusBarMessage(`Copied ${plain(text)}`, 5000);
  showWarnings(items);
}

export function registerPaste(server: Server): vscode.Disposable {
  const kind = vscode.DocumentDropOrPasteEditKind.Empty.append("mention");
  const provider: vscode.DocumentPasteEditProvider = {
    // Text that is copied from a document is that document's, even if it reads the same.
    prepareDocumentPaste() {
      copied = undefined;
    },
    async provideDocumentPasteEdits(document, _ranges, data) {
      const last = copied;
      if (!last || (await data.get(plainText)?.asString()) !== last.text) return undefined;
      try {
        const text = textOf(
          await Promise.all(last.places.map((place) => resolvePlace(server, originOf(document), place))),
        );
        return text === last.text ? undefined : [new vscode.DocumentPasteEdit(text, "Insert Mention", kind)];
      } catch (error) {
        void vscode.window.showWarningMessage(`mentionls: ${plain(messageOf(error))}`);
        return undefined;
      }
    },
  };
  return vscode.languages.registerDocumentPasteEditProvider(documentSelector(), provider, {
    copyMimeTypes: [plainText],
    pasteMimeTypes: [plainText],
    providedPasteEditKinds: [kind],
  });
}
