// The status bar item: whether the server runs, how far indexing has come, and what was left out.
import * as vscode from "vscode";
import type { RootStatus } from "./protocol";
import type { Server } from "./server";
import { counted, messageOf, plain } from "./text";

/** A tooltip cannot hold more. The log has them all. */
const maxProblems = 10;
/** A problem can end with no event, as when a removed config file stops counting after a moment. */
const recheckMs = 3000;

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  private readonly subscription: vscode.Disposable;
  private logged = new Set<string>();
  private refreshing = false;
  private outdated = false;
  private recheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.item.name = "mentionls";
    this.item.command = "mentionls.showLog";
    this.subscription = server.onDidChange(() => this.refresh());
  }

  dispose(): void {
    clearTimeout(this.recheck);
    this.subscription.dispose();
    this.item.dispose();
  }

  /** Keeps one request in flight, however fast the changes come. */
  private async refresh(): Promise<void> {
    this.outdated = true;
    if (this.refreshing) return;
    this.refreshing = true;
    while (this.outdated) {
      this.outdated = false;
      await this.update().catch((error: unknown) => {
        this.show("$(error) mentionls", [messageOf(error)]);
      });
    }
    this.refreshing = false;
  }

  private async update(): Promise<void> {
    const { failure, running } = this.server;
    if (failure) throw new Error(failure);
    if (!running) {
      this.show("$(loading~spin) mentionls", ["Starting the server."]);
      return;
    }
    const { version, roots } = await this.server.request("status", {});
    const problems = [...new Set(roots.flatMap((root) => root.problems))]; // The user's own config is every folder's.
    for (const problem of problems) {
      if (!this.logged.has(problem)) this.log.warn(problem);
    }
    this.logged = new Set(problems);
    clearTimeout(this.recheck);
    if (problems.length > 0) this.recheck = setTimeout(() => void this.refresh(), recheckMs);
    this.show(summary(roots, problems.length), [
      `mentionls ${version}`,
      ...roots.map(({ root, files }) => `${root}: ${counted(files, "file")}`),
      ...problems.slice(0, maxProblems),
    ]);
  }

  private show(text: string, lines: string[]): void {
    const tooltip = new vscode.MarkdownString();
    tooltip.isTrusted = { enabledCommands: ["mentionls.restart", "mentionls.showLog"] };
    for (const line of lines) {
      tooltip.appendMarkdown(plain(line).replace(/[!-/:-@[-`{-~]/g, "\\$&") + "\n\n");
    }
    tooltip.appendMarkdown("[Restart Server](command:mentionls.restart) · [Show Log](command:mentionls.showLog)");
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.accessibilityInformation = { label: lines.join(" ") };
    this.item.show();
  }
}

function summary(roots: RootStatus[], problems: number): string {
  if (roots.some(({ paths, content }) => paths.state === "building" || content.state === "building")) {
    const done = roots.reduce(
      (sum, { content }) => sum + (content.state === "building" ? (content.progress ?? 0) : 1),
      0,
    );
    return `$(sync~spin) mentionls: indexing ${Math.floor((100 * done) / roots.length)}%`;
  }
  return problems > 0 ? `$(warning) mentionls: ${counted(problems, "problem")}` : "$(mention) mentionls";
}
