// Wires the extension together. Ranking, parsing and resolving are the server's.
import * as vscode from "vscode";
import { findBinary, pathSetting } from "./binary";
import { ChatServer } from "./chat";
import { registerPaste } from "./clipboard";
import { copyFiles, copySelection, insertMention, searchAndMention } from "./commands";
import { holdsMentions, languagesSetting } from "./documents";
import { registerDrop } from "./drop";
import { copyExpanded } from "./expand";
import { Server } from "./server";
import { shareSetting } from "./share";
import { StatusBar } from "./status";
import { messageOf, plain } from "./text";

/** How often a missing binary is looked for again. */
const binaryCheckMs = 2000;

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("mentionls", { log: true });
  const server = new Server(context.extensionPath, log);
  active = server;
  const chat = new ChatServer(context.extensionPath);
  const registerEdits = () => vscode.Disposable.from(registerDrop(server, log), registerPaste(server));
  let edits = registerEdits();
  const sendOpenFiles = () => {
    server.sendOpenFiles();
  };

  // Renaming a file must rewrite its mentions whatever is open, so a folder is reason enough to start.
  const startIfNeeded = () => {
    const { workspaceFolders, textDocuments } = vscode.workspace;
    if (server.wanted) return;
    if (workspaceFolders?.length || textDocuments.some(holdsMentions)) void restart(server);
  };

  context.subscriptions.push(
    log,
    server,
    chat,
    startOnceInstalled(server, chat, context.extensionPath),
    new StatusBar(server, log),
    new vscode.Disposable(() => void edits.dispose()),
    command("insert", () => insertMention(server)),
    command("search", () => searchAndMention(server)),
    command("copySelection", () => copySelection(server)),
    command("copyFiles", (clicked: vscode.Uri, selected?: vscode.Uri[]) =>
      copyFiles(server, selected?.length ? selected : [clicked]),
    ),
    command("copyExpanded", () => copyExpanded(server)),
    command("restart", () => restart(server)),
    vscode.commands.registerCommand("mentionls.showLog", () => {
      log.show();
    }),
    vscode.window.onDidChangeActiveTextEditor(sendOpenFiles),
    vscode.window.tabGroups.onDidChangeTabs(sendOpenFiles),
    vscode.workspace.onDidOpenTextDocument(startIfNeeded),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("mentionls")) server.sendSettings();
      if (![pathSetting, languagesSetting, shareSetting].some((setting) => change.affectsConfiguration(setting))) return;
      edits.dispose();
      edits = registerEdits();
      if (server.wanted) void restart(server);
      else startIfNeeded();
    }),
  );
  startIfNeeded();
}

export function deactivate(): Promise<void> | undefined {
  return active?.stop();
}

function command(name: string, run: (...args: never[]) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(`mentionls.${name}`, (...args: never[]) =>
    run(...args).catch((error: unknown) => void showError(error)),
  );
}

async function restart(server: Server): Promise<void> {
  await server.restart().catch((error: unknown) => {
    void showError(error, "Open Setting").then((choice) => {
      // In a remote window, this setting is the remote machine's, and has a tab of its own.
      const open = vscode.env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
      if (choice) void vscode.commands.executeCommand(open, { query: pathSetting });
    });
  });
}

/** Starts the server as soon as a binary that was missing appears. */
function startOnceInstalled(server: Server, chat: ChatServer, extensionPath: string): vscode.Disposable {
  const timer = setInterval(() => {
    if (!server.lacksBinary) return;
    try {
      findBinary(extensionPath);
    } catch {
      return; // The user has been told once.
    }
    chat.refresh();
    void restart(server);
  }, binaryCheckMs);
  return new vscode.Disposable(() => {
    clearInterval(timer);
  });
}

function showError(error: unknown, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(`mentionls: ${plain(messageOf(error))}`, ...buttons);
}
