// The connection to the server, and what it allows.
import { PageClient } from "../src/socket.js";
import { state, update } from "./store.js";

/** The prompt that the server keeps for its own page, and the worktree that it is written for. */
interface Draft {
  text: string;
  scope: string;
}

class OwnClient extends PageClient {
  /** Stores the parts that are given, and returns all. */
  draft(parts: Partial<Draft>): Promise<Draft> {
    return this.request("serve/draft", parts);
  }
}

// A credential ends with its server, and until then nobody else can serve this origin. So other tabs may share it.
export const client = new OwnClient(location.href, localStorage);
// The token is spent, and need not stay in the history.
history.replaceState(null, "", location.pathname);

client.onConnection = (connected, refusal) => {
  const cause = refusal ? `Not paired: ${refusal.message}` : "Not connected. If mentionls serve was started again, open its new link.";
  update({ trouble: connected ? undefined : cause });
};

export function common(): { scope?: string; strictScope?: boolean } {
  return state.scope ? { scope: state.scope, strictScope: true } : {};
}

/** Says why files cannot be changed, if they cannot. */
export function whyReadOnly(): string | undefined {
  if (state.scope) return "A worktree's files are not changed from here. Run mentionls serve --writable in the worktree itself.";
  return client.grant?.writable ? undefined : "Files cannot be changed, because the server was started without --writable.";
}
