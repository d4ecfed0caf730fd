// Takes a deleted file's errors out of the Problems view. VS Code keeps its document open, so the server cannot tell.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

type Publish = (uri: vscode.Uri, diagnostics: vscode.Diagnostic[]) => void;

export class Problems {
  /** The server's latest diagnostics for each document that has some. */
  private readonly latest = new Map<string, () => void>();

  readonly handleDiagnostics: Middleware["handleDiagnostics"] = (uri, diagnostics, publish: Publish) => {
    let shown: boolean | undefined;
    const update = () => {
      const show = !isGone(uri);
      if (show !== shown) publish(uri, show ? diagnostics : []);
      shown = show;
    };
    update();
    if (diagnostics.length > 0) this.latest.set(uri.toString(), update);
    else this.latest.delete(uri.toString());
  };

  /** Looks again at which files exist. */
  refresh(): void {
    for (const update of this.latest.values()) update();
  }
}

/** A deleted file with unsaved edits is still being written, so it is not gone. */
function isGone(uri: vscode.Uri): boolean {
  const isEdited = (document: vscode.TextDocument) => document.isDirty && document.uri.toString() === uri.toString();
  return uri.scheme === "file" && !existsSync(uri.fsPath) && !vscode.workspace.textDocuments.some(isEdited);
}
