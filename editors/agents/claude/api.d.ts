// The part of Claude Code's API that the module uses. Claude Code publishes no package of its types,
// so a test in e2e/agents has it check the module against the real ones too.
declare module "claude-code" {
  export interface PromptBox {
    text: string;
    cursor: number;
  }

  export interface EngineInterface {
    session: { cwd(): Promise<string>; id(): Promise<string> };
    process: { run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ exitCode: number; stdout: string; stderr: string }> };
    clock: { sleep(ms: number): Promise<void> };
    env: { set(name: string, value: string | undefined): Promise<unknown> };
    ui: { log(text: string): void };
  }

  type Handler<Event, Result> = ($: EngineInterface, event: Event, next: (event: Event) => Promise<Result>) => Promise<Result>;

  interface Handlers {
    "prompt.edit": Handler<PromptBox, PromptBox>;
    "prompt.mention": Handler<
      { mention: string; path: string; offset?: number; limit?: number; agentId?: string },
      { type: string | null; context?: string[] } | { deny: string }
    >;
    "prompt.submit": Handler<{ text: string; origin: { kind: string }; context?: string[]; turnId?: string }, object>;
    "turn.start": Handler<{ agentId?: string }, object>;
  }

  export type Register = (on: <Name extends keyof Handlers>(name: Name, handler: Handlers[Name]) => void) => void;
}
