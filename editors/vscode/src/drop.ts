// Turns files that are dropped into a document into mentions.
import * as vscode from "vscode";
import { documentSelector } from "./documents";
import { editFor, resolvePlace, textOf } from "./mentions";
import type { Server } from "./server";
import { messageOf } from "./text";

const uriList = "text/uri-list";

export function registerDrop(server: Server, log: vscode.LogOutputChannel): vscode.Disposable {
  const { Empty } = vscode.DocumentDropOrPasteEditKind;
  const kind = Empty.append("mention");

  const provider: vscode.DocumentDropEditProvider = {
    async provideDocumentDropEdits(document, position, data) {
      const uris = parseUriList((await data.get(uriList)?.asString()) ?? "");
      if (uris.length === 0 || uris.some((uri) => uri.scheme !== "file")) return undefined;
      try {
        const origin = await server.originOf(document.uri);
        const items = await Promise.all(uris.map((uri) => resolvePlace(server, origin, { path: uri.fsPath })));
        const placed = await editFor(server, document, new vscode.Range(position, position), textOf(items));
        const isInPlace = placed.range.isEmpty && placed.range.start.isEqual(position);
        const edit = new vscode.DocumentDropEdit(isInPlace ? placed.newText : "", "Insert Mention", kind);
        if (!isInPlace) {
          edit.additionalEdit = new vscode.WorkspaceEdit();
          edit.additionalEdit.set(document.uri, [placed]);
        }
        // A picture dropped into Markdown is more likely meant to be shown. The mention stays in the drop's menu.
        edit.yieldTo = [Empty.append("markdown", "link", "image")];
        return edit;
      } catch (error) {
        log.info(messageOf(error)); // VS Code then inserts the path, as it does without the extension.
        return undefined;
      }
    },
  };
  return vscode.languages.registerDocumentDropEditProvider(documentSelector(), provider, {
    dropMimeTypes: [uriList],
    providedDropEditKinds: [kind],
  });
}

function parseUriList(text: string): vscode.Uri[] {
  return text
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => vscode.Uri.parse(line));
}
