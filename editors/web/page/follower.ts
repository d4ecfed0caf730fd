// Keeps one part of the state current.
import { MentionError } from "../src/client.js";
import { messageOf } from "../src/picker.js";
import { tell } from "./messages.js";
import { type State, state, subscribe, update } from "./store.js";

interface Part {
  /** What it is read for, beside the worktree. When that changes it is read at once, and a reading that is under way is dropped. */
  basis?: () => unknown;
  read(signal: AbortSignal): Promise<Partial<State>>;
  /** The least time between two readings that `refresh` asks for. */
  pauseMs: number;
}

const refreshers: (() => void)[] = [];

export function refreshAll(): void {
  for (const refresh of refreshers) refresh();
}

/** Returns `refresh`. Readings follow one another and are never put off, so a part that keeps changing is still shown. */
export function follow(part: Part): () => void {
  let basis: string | undefined;
  let running: AbortController | undefined;
  let isOutdated = false;
  let lastFailure: string | undefined;

  async function run(): Promise<void> {
    const { signal } = (running = new AbortController());
    while (isOutdated && !signal.aborted) {
      isOutdated = false;
      try {
        const change = await part.read(signal);
        if (!signal.aborted) update(change);
        lastFailure = undefined;
      } catch (error) {
        // The header tells of the connection, and all is read again when that is back.
        const isTold = signal.aborted || (error instanceof MentionError && ["disconnected", "authorization_required"].includes(error.code));
        if (!isTold && messageOf(error) !== lastFailure) tell({ text: (lastFailure = messageOf(error)), failed: true });
      }
      await new Promise((resume) => setTimeout(resume, part.pauseMs));
    }
    if (!signal.aborted) running = undefined;
  }

  function refresh(): void {
    isOutdated = true;
    if (!running && state.scope !== undefined) void run();
  }

  subscribe(() => {
    const now = JSON.stringify([state.scope, part.basis?.()]);
    if (now === basis) return;
    running?.abort();
    [basis, running] = [now, undefined];
    refresh();
  });
  refreshers.push(refresh);
  return refresh;
}
