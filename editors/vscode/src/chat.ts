// Offers the MCP server to VS Code's chat, whose box asks no extension for completions.
import * as vscode from "vscode";
import { findBinary, pathSetting } from "./binary";

/** The part of the API that came with VS Code 1.101. The extension also runs in earlier versions, without this. */
interface McpApi {
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => object;
  lm: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
}

export class ChatServer implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly held: vscode.Disposable;

  constructor(private readonly extensionPath: string) {
    const provider = (vscode as McpApi).lm.registerMcpServerDefinitionProvider?.("mentionls", {
      onDidChangeMcpServerDefinitions: this.changed.event,
      provideMcpServerDefinitions: () => this.definitions(),
    });
    this.held = vscode.Disposable.from(
      this.changed,
      ...(provider ? [provider] : []),
      vscode.workspace.onDidChangeWorkspaceFolders(this.refresh),
      vscode.workspace.onDidGrantWorkspaceTrust(this.refresh),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration(pathSetting)) this.refresh();
      }),
    );
  }

  /** Has VS Code ask for the server's command again. */
  readonly refresh = (): void => {
    this.changed.fire();
  };

  dispose(): void {
    this.held.dispose();
  }

  private definitions(): object[] {
    const Definition = (vscode as McpApi).McpStdioServerDefinition;
    const roots = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) => ["--root", folder.uri.fsPath]);
    // With no folder open, the server would take the folder that it is started in for its root.
    if (!Definition || roots.length === 0) return [];
    try {
      return [new Definition("mentionls", findBinary(this.extensionPath), ["mcp", ...roots])];
    } catch {
      return []; // Starting the language server tells the user of a missing binary.
    }
  }
}
