// Connects a page to "mentionls serve".
import { Client, MentionError, type Reply, errorOf } from "./client.js";

/** What the server allows this page. */
export interface Grant {
  credential: string;
  writable: boolean;
  allowInstall: boolean;
}

export class PageClient extends Client {
  /** Known once the first call has been answered. */
  grant: Grant | undefined;
  readonly #origin: string;

  /**
   * @param code The pairing code that the server printed. It is good for one use.
   * @param storage Keeps the credential, so that the page may be loaded again. sessionStorage suits it.
   */
  constructor(code: string, storage?: Pick<Storage, "getItem" | "setItem">) {
    if (!URL.canParse(code)) throw new MentionError("invalid_params", "A pairing code is the whole line that mentionls serve prints.");
    const { origin, host, hash } = new URL(code);
    const key = `mentionls ${origin}`;
    const stored = JSON.parse(storage?.getItem(key) ?? "{}") as { token?: string; credential?: string };
    const token = hash.slice(1) || stored.token;
    let credential = token === stored.token ? stored.credential : undefined;
    super(async (onMessage, onClose) => {
      const socket = new WebSocket(`ws://${host}/rpc`);
      this.grant = await pair(socket, credential ? { credential } : { token });
      credential = this.grant.credential;
      storage?.setItem(key, JSON.stringify({ token, credential }));
      socket.onmessage = ({ data }: MessageEvent<string>) => onMessage(data);
      socket.onclose = onClose;
      return socket;
    });
    this.#origin = origin;
  }

  /** Returns an address from which an img, video or audio element may load one file for a while. */
  async mediaUrl(params: { path: string; root?: string; scope?: string }, signal?: AbortSignal): Promise<string> {
    const { ticket } = await this.call("mediaTicket", params, signal);
    return `${this.#origin}/media?${new URLSearchParams({ ticket }).toString()}`;
  }
}

function pair(socket: WebSocket, params: object): Promise<Grant> {
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify({ jsonrpc: "2.0", id: 0, method: "serve/pair", params }));
    socket.onclose = () => reject(new Error("The server did not answer."));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const { result, error } = JSON.parse(data) as Reply;
      if (error) reject(errorOf(error));
      else resolve(result as Grant);
    };
  });
}
