// Copies mentions, and writes them anew for the document that they are pasted into.
//
// The same text can name another file there: in a second workspace folder, or beside a file of the same name.
import * as vscode from "vscode";
import { documentSelector } from "./documents";
import { type Place, editFor, resolvePlace, showWarnings, textOf } from "./mentions";
import type { Item } from "./protocol";
import type { Server } from "./server";
import { messageOf, plain } from "./text";

const plainText = "text/plain";

/** What was last copied, and the place of each item that has one. */
let copied: { text: string; items: Item[]; places: (Place | undefined)[] } | undefined;

export async function copyMentions(items: Item[], places: (Place | undefined)[]): Promise<void> {
  const text = textOf(items);
  await vscode.env.clipboard.writeText(text);
  copied = { text, items, places };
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
    async provideDocumentPasteEdits(document, [range, ...others], data) {
      const last = copied;
      if (!last || (await data.get(plainText)?.asString()) !== last.text) return undefined;
      try {
        const origin = await server.originOf(document.uri);
        const anew = async (item: Item, place?: Place) => (place ? resolvePlace(server, origin, place) : item);
        const mentions = textOf(await Promise.all(last.items.map((item, i) => anew(item, last.places[i]))));
        // A paste can only be set off from its neighbours. It cannot take their place, or differ from cursor to cursor.
        const placed = range && others.length === 0 ? await editFor(server, document, range, mentions) : undefined;
        const text = range && placed?.range.isEqual(range) ? placed.newText : mentions;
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
