// Connects a page to "mentionls serve".
import { Client, MentionError, type Reply, errorOf } from "./client.js";

/** What the server allows this page. */
export interface Grant {
  credential: string;
  /** A secret of the server's, by which the page knows that a later connection has reached the same one. */
  instance: string;
  writable: boolean;
  allowInstall: boolean;
}

/** What a page keeps of its pairing. The token is spent, and only tells its link from a new one. */
type Pairing = Partial<Pick<Grant, "credential" | "instance"> & { token: string }>;

export class PageClient extends Client {
  /** Known once the first call has been answered. */
  grant: Grant | undefined;
  readonly #origin: string;

  /**
   * @param code The pairing code that the server printed. It is good for one use.
   * @param storage Keeps the credential, so that the page may be loaded again. With localStorage, other tabs share it.
   */
  constructor(code: string, storage?: Pick<Storage, "getItem" | "setItem">) {
    if (!URL.canParse(code)) throw new MentionError("invalid_params", "A pairing code is the whole line that mentionls serve prints.");
    const { origin, host, hash } = new URL(code);
    const key = `mentionls ${origin}`;
    let unspent = hash.slice(1) || undefined;
    let known: Pairing = {};
    super(async (onMessage, onClose) => {
      // Another tab may have paired since.
      known = { ...known, ...(JSON.parse(storage?.getItem(key) ?? "{}") as Pairing) };
      const token = unspent === known.token ? undefined : unspent;
      const socket = await open(origin, `ws://${host}/rpc`);
      const grant = await pair(socket, { token, credential: known.credential });
      // Once the server has stopped, any program may take its port and say yes.
      if (!token && grant.instance !== known.instance) {
        socket.close();
        throw new MentionError("authorization_required", "Another program has taken the server's port. Start mentionls serve again for a new code.");
      }
      [this.grant, unspent, known] = [grant, undefined, { token: token ?? known.token, credential: grant.credential, instance: grant.instance }];
      storage?.setItem(key, JSON.stringify(known));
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

function connect(address: string): Promise<WebSocket> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(address);
    socket.onopen = () => resolve(socket);
    socket.onclose = () => reject(new Error("The server did not answer."));
  });
}

/** A browser hides why a socket failed. If the server answers a plain request and refuses the socket again, it is for the page's origin. */
async function open(origin: string, address: string): Promise<WebSocket> {
  try {
    return await connect(address);
  } catch (error) {
    if (typeof location === "undefined" || location.origin === origin) throw error;
    await fetch(origin, { method: "HEAD", mode: "no-cors" });
    return connect(address).catch(() => {
      throw new MentionError("authorization_required", `mentionls does not allow this page. Start it with: mentionls serve --origin ${location.origin}`);
    });
  }
}

function pair(socket: WebSocket, params: object): Promise<Grant> {
  return new Promise((resolve, reject) => {
    socket.send(JSON.stringify({ jsonrpc: "2.0", id: 0, method: "serve/pair", params }));
    socket.onclose = () => reject(new Error("The server did not answer."));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const { result, error } = JSON.parse(data) as Reply;
      if (error) reject(errorOf(error));
      else resolve(result as Grant);
    };
  });
}
