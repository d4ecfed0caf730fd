// The server's process and the connection to it.
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import {
  CloseAction,
  CompletionRequest,
  CompletionTriggerKind,
  type ErrorHandler,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import { registerAttach, resolveCompletionItem } from "./attach";
import { findBinary } from "./binary";
import { type Origin, documentSelector, openFiles } from "./documents";
import { Popup } from "./popup";
import { Problems } from "./problems";
import type { Protocol } from "./protocol";
import { Sharing } from "./share";
import { messageOf } from "./text";

type Methods = Required<Protocol>;
/** The name of a method, without "mention/". */
type Method = { [K in keyof Methods]: K extends `mention/${infer M}` ? M : never }[keyof Methods];
type Part<M extends Method, P extends string> = Methods[`mention/${M}`] extends Partial<Record<P, infer T>> ? T : never;

class Client extends LanguageClient {
  /** Replaces the standard message about a server that keeps crashing, which names no way out. */
  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const standard = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...details) => standard.error(...details),
      closed: async () => {
        const result = await standard.closed();
        if (result.action === CloseAction.Restart) return result;
        void offerRestart();
        return { ...result, handled: true };
      },
    };
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { mention: true };
    // The status bar item shows indexing. The standard progress would show it a second time.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}

async function offerRestart(): Promise<void> {
  const commands: Record<string, string> = { "Restart Server": "mentionls.restart", "Show Log": "mentionls.showLog" };
  const message = "mentionls: The server has crashed five times in three minutes. Run Restart Server to try again.";
  const command = commands[(await vscode.window.showErrorMessage(message, ...Object.keys(commands))) ?? ""];
  if (command) await vscode.commands.executeCommand(command);
}

/** Runs one server for the window. The language client starts it again if it dies. */
export class Server implements vscode.Disposable {
  private client: Client | undefined;
  /** The latest start or stop. Each waits for the one before it, and none rejects. */
  private turn: Promise<unknown> | undefined;
  private startError: string | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly problems = new Problems();
  private readonly attaching = registerAttach(() => this.started());
  private readonly popup = new Popup(this);
  private readonly sharing = new Sharing((params) => {
    if (this.running) this.client?.sendRequest("mention/share", params).catch(this.warn);
  });

  /** Fires when the server starts or stops, and when its files or indexes change. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  dispose(): void {
    this.popup.dispose();
    this.sharing.dispose();
    this.attaching.dispose();
    this.changed.dispose();
  }

  /** Whether the last start failed because there was no binary to run. */
  get lacksBinary(): boolean {
    return this.startError !== undefined && this.client === undefined;
  }

  /** Whether the server has ever been asked to start. */
  get wanted(): boolean {
    return this.turn !== undefined;
  }

  get running(): boolean {
    return this.client?.state === State.Running;
  }

  /** Why the server is neither running nor about to. */
  get failure(): string | undefined {
    const stopped = this.client?.state === State.Stopped || this.client?.state === State.StartFailed;
    return this.startError ?? (stopped ? "The server has stopped. Its log may say why." : undefined);
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.disconnect();
      await this.connect();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.disconnect());
  }

  /** Calls a mention method, starting the server if nothing has needed it yet. */
  async request<M extends Method>(
    method: M,
    params: Part<M, "params">,
    token = new vscode.CancellationTokenSource().token, // The client would send an undefined one as a parameter.
  ): Promise<Part<M, "result">> {
    return (await this.started()).sendRequest(`mention/${method}`, params, token);
  }

  /** Asks which root and worktree a document is written for. With no document, it is the first root. */
  async originOf(uri: vscode.Uri | undefined): Promise<Origin> {
    return (await this.started()).sendRequest("mentionls/origin", { uri: uri?.toString() ?? "" });
  }

  private async started(): Promise<Client> {
    await (this.turn ?? this.restart());
    if (!this.client) {
      throw new Error(this.failure ?? "The server is not running.");
    }
    return this.client;
  }

  /** Settings go as a change even at start-up, so that clearing one returns to the default and not to its first value. */
  sendSettings(): void {
    if (!this.running) return;
    const { dialect, diagnostics, inlayHints } = vscode.workspace.getConfiguration("mentionls") as Record<
      string,
      unknown
    >;
    const settings = { mentionls: { dialect, diagnostics, inlayHints } };
    this.client?.sendNotification("workspace/didChangeConfiguration", { settings }).catch(this.warn);
  }

  /** Tells the server which files are in the window's tabs, since those are the likeliest to be mentioned. */
  sendOpenFiles(): void {
    if (!this.running) return;
    const uris = openFiles().map((uri) => uri.toString());
    this.client?.sendNotification("mentionls/didChangeOpenFiles", { uris }).catch(this.warn);
  }

  /** Asks for the popup's list at a position. One that the user asked for has the guesses too. */
  async listAt(
    document: vscode.TextDocument,
    position: vscode.Position,
    isAskedFor: boolean,
  ): Promise<vscode.CompletionList | undefined> {
    const { client } = this;
    if (!client || !this.running) return undefined;
    const params = {
      ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
      context: isAskedFor ? undefined : { triggerKind: CompletionTriggerKind.Invoked },
    };
    const list = await client.sendRequest(CompletionRequest.type, params).catch(this.warn);
    return list && "items" in list ? client.protocol2CodeConverter.asCompletionResult(list) : undefined;
  }

  readonly warn = (error: unknown): void => {
    this.log.warn(messageOf(error));
  };

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = (this.turn ?? Promise.resolve()).then(step);
    this.turn = done.catch(() => undefined);
    return done;
  }

  private async connect(): Promise<void> {
    this.startError = undefined;
    try {
      this.client = this.newClient(findBinary(this.extensionPath));
      await this.client.start();
    } catch (error) {
      this.startError = messageOf(error);
      this.log.error(this.startError);
      throw error;
    } finally {
      this.changed.fire();
    }
  }

  private async disconnect(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs fails to stop in time. The client then kills it, so there is only this to say.
    await client?.dispose().catch(this.warn);
  }

  private newClient(command: string): Client {
    this.log.info(`Starting ${command}`);
    const client = new Client(
      "mentionls",
      { command, args: ["--stdio"], options: { cwd: workingDirectory() } },
      {
        documentSelector: documentSelector(),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: { triggerSuggest: true },
        middleware: {
          provideCompletionItem: this.popup.provideCompletionItem,
          resolveCompletionItem,
          handleDiagnostics: this.problems.handleDiagnostics,
        },
      },
    );
    client.onDidChangeState(() => {
      this.sendSettings();
      this.sendOpenFiles();
      this.sharing.sendAll();
      this.changed.fire();
    });
    client.onNotification("mention/didChangeIndex", () => {
      this.problems.refresh();
      this.changed.fire();
    });
    return client;
  }
}

/** With no folder open, the server takes its root from here. */
function workingDirectory(): string | undefined {
  if (vscode.workspace.workspaceFolders?.length) {
    return undefined;
  }
  const file = vscode.workspace.textDocuments.find((document) => document.uri.scheme === "file");
  return file ? path.dirname(file.uri.fsPath) : homedir();
}
