// Supplies @editor:problems, @editor:selection and @editor:terminal. An event only notes that a part has changed, and it is sent a moment later.
import * as vscode from "vscode";
import { holdsMentions } from "./documents";
import type { ShareParams } from "./protocol";
import { Terminals } from "./terminals";
import { wellFormed } from "./text";

export const shareSetting = "mentionls.share";

type SharedProblems = NonNullable<ShareParams["problems"]>;
type FileProblems = NonNullable<SharedProblems["files"]>[number];
type Part = "problems" | "selection" | "terminal" | "focus";

const delaysMs: Record<Part, number> = { problems: 300, selection: 150, terminal: 500, focus: 0 };
const maxProblems = 1000;
const maxMessageLength = 4000;
/** Limits the unsaved text of one part, in characters. */
const maxUnsavedLength = 2 << 20;
const severities = ["error", "warning", "info", "hint"] as const;

export class Sharing implements vscode.Disposable {
  private readonly timers = new Map<Part, NodeJS.Timeout>();
  /** The selection of each document that has one, the latest last. */
  private readonly selections = new Map<vscode.TextDocument, vscode.Range>();
  private readonly terminals = new Terminals(() => {
    this.changed("terminal");
  });
  private readonly listeners = vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(() => {
      this.changed("problems");
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      this.noteSelection(textEditor);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (this.selections.has(document)) this.changed("selection");
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (this.selections.delete(document)) this.changed("selection");
    }),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) this.changed("focus");
    }),
  );

  constructor(private readonly send: (params: ShareParams) => void) {
    if (vscode.window.activeTextEditor) this.noteSelection(vscode.window.activeTextEditor);
  }

  dispose(): void {
    this.listeners.dispose();
    this.terminals.dispose();
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  /** Sends every part, for a server that has just started. */
  sendAll(): void {
    for (const part of ["problems", "selection", "terminal"] as const) this.changed(part);
  }

  private changed(part: Part): void {
    if (this.timers.has(part)) return;
    const send = () => {
      this.timers.delete(part);
      if (!vscode.workspace.getConfiguration().get<boolean>(shareSetting)) return;
      // Problems and output come by themselves too, as when an agent edits a file.
      const { focused, active } = vscode.window.state;
      this.send({
        editor: vscode.env.appName,
        background: !focused || !active,
        problems: part === "problems" ? problems() : undefined,
        selection: part === "selection" ? this.selection() : undefined,
        terminal: part === "terminal" ? this.terminals.last() : undefined,
      });
    };
    this.timers.set(part, setTimeout(send, delaysMs[part]));
  }

  /** A selection in code lasts while the user goes on to write the prompt, and to select in that. */
  private noteSelection({ document, selection }: vscode.TextEditor): void {
    const had = this.selections.delete(document);
    if (document.uri.scheme === "file" && !selection.isEmpty) {
      if (!holdsMentions(document)) this.selections.clear();
      this.selections.set(document, selection);
    }
    if (had || !selection.isEmpty) this.changed("selection");
  }

  private selection(): ShareParams["selection"] {
    for (const [document, range] of [...this.selections].reverse()) {
      if (holdsMentions(document) && document.getText(range).includes("@editor:")) continue;
      const { start, end } = range;
      return {
        path: document.uri.toString(),
        text: unsavedText(document, maxUnsavedLength),
        region: { line: start.line + 1, column: start.character + 1, endLine: end.line + 1, endColumn: end.character + 1 },
      };
    }
    return {};
  }
}

/** The text of a document that differs from its file. It is empty if it is too long, so that no lines of the file are taken for its own. */
function unsavedText(document: vscode.TextDocument | undefined, maxLength: number): string | undefined {
  if (!document?.isDirty) return undefined;
  return document.offsetAt(new vscode.Position(document.lineCount, 0)) > maxLength ? "" : wellFormed(document.getText());
}

/** What the Problems view lists for files, the gravest first. */
function problems(): SharedProblems {
  const all = vscode.languages
    .getDiagnostics()
    .filter(([uri]) => uri.scheme === "file")
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ uri, diagnostic })))
    .filter(({ diagnostic }) => diagnostic.severity !== vscode.DiagnosticSeverity.Hint)
    .sort((a, b) => a.diagnostic.severity - b.diagnostic.severity);
  const edited = new Map(vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map((each) => [each.uri.toString(), each]));
  const files = new Map<string, FileProblems>();
  let room = maxUnsavedLength;
  for (const { uri, diagnostic } of all.slice(0, maxProblems)) {
    const path = uri.toString();
    let file = files.get(path);
    if (!file) {
      file = { path, text: unsavedText(edited.get(path), room), problems: [] };
      room -= file.text?.length ?? 0;
      files.set(path, file);
    }
    const { range, severity, message, source, code } = diagnostic;
    file.problems.push({
      line: range.start.line + 1,
      column: range.start.character + 1,
      severity: severities[severity],
      message: wellFormed(message.slice(0, maxMessageLength)),
      source,
      code: (typeof code === "object" ? code.value : code)?.toString(),
    });
  }
  return { files: [...files.values()], omitted: Math.max(all.length - maxProblems, 0) };
}
