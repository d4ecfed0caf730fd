// Follows the commands that run in the window's terminals. VS Code reports them where shell integration is on.
import * as vscode from "vscode";
import type { ShareParams } from "./protocol";
import { wellFormed } from "./text";

/** How many characters of an output's end are kept. */
const maxOutputLength = 256 << 10;
const maxRuns = 4;

/** A program that asks for pastes or for the whole screen has an interface of its own. It may be the very agent that the prompt is for. */
// eslint-disable-next-line no-control-regex -- The sequences start with the escape character.
const takesOver = /\x1b\[\?(?:2004|1049)h/;

interface Run {
  execution: vscode.TerminalShellExecution;
  output: string;
  cut: boolean;
  exitCode?: number;
  isInteractive?: boolean;
}

export class Terminals implements vscode.Disposable {
  /** The commands that have printed something or have ended, the latest first. */
  private runs: Run[] = [];
  private readonly running = new WeakMap<vscode.TerminalShellExecution, Run>();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => void this.follow(execution)),
    vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
      const run = this.running.get(execution);
      if (!run || run.isInteractive || execution.commandLine.value.trim() === "") return;
      run.exitCode = exitCode;
      this.putFirst(run);
    }),
  );

  constructor(private readonly onChange: () => void) {}

  dispose(): void {
    this.listeners.dispose();
  }

  last(): ShareParams["terminal"] {
    const [run] = this.runs;
    if (!run) return {};
    return {
      command: wellFormed(run.execution.commandLine.value),
      directory: run.execution.cwd?.fsPath,
      output: wellFormed(run.output.slice(-maxOutputLength)),
      cut: run.cut || run.output.length > maxOutputLength,
      exitCode: run.exitCode,
    };
  }

  private putFirst(run: Run): void {
    this.runs = [run, ...this.runs.filter((other) => other !== run)].slice(0, maxRuns);
    this.onChange();
  }

  private async follow(execution: vscode.TerminalShellExecution): Promise<void> {
    const run: Run = { execution, output: "", cut: false };
    this.running.set(execution, run);
    let hasPrinted = false;
    for await (const data of execution.read()) {
      if (takesOver.test(data)) {
        run.isInteractive = true;
        this.runs = this.runs.filter((other) => other !== run);
        this.onChange();
        return;
      }
      run.output += data;
      if (run.output.length > 2 * maxOutputLength) {
        run.output = run.output.slice(-maxOutputLength);
        run.cut = true;
      }
      // A server that logs on in another terminal does not displace a later command.
      if (!hasPrinted && data.includes("\n")) {
        hasPrinted = true;
        this.putFirst(run);
      } else if (this.runs[0] === run) {
        this.onChange();
      }
    }
  }
}
