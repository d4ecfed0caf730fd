// The mention protocol over any channel of messages. socket.ts and node.ts make the channels.
import type { FileChanges, Protocol } from "./protocol.js";

type Table = Required<Protocol>;
/** The name of a method, without "mention/". */
export type Method = { [K in keyof Table]: K extends `mention/${infer M}` ? ("result" extends keyof Table[K] ? M : never) : never }[keyof Table];
type Part<M extends Method, P extends string> = Table[`mention/${M}`] extends { [K in P]?: infer T } ? NonNullable<T> : never;
export type Params<M extends Method> = Part<M, "params">;
export type Result<M extends Method> = Part<M, "result">;

/** All that the picker needs of a client. */
export interface Caller {
  call<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>>;
}

/** A refusal. Its code is one of the protocol's, or "disconnected". */
export class MentionError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Channel {
  send(message: string): void;
  close(): void;
}

/** Opens a channel. If it fails with a MentionError, trying again is of no use. */
export type Dial = (onMessage: (message: string) => void, onClose: () => void) => Promise<Channel>;

export interface Reply {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string; data?: { code?: string } };
}

export const errorOf = ({ message, data }: NonNullable<Reply["error"]>) => new MentionError(data?.code ?? "internal", message);

/** The pauses before each new try. After the last, the waiting calls fail. The next call starts over, as does a watch. */
const retryDelaysMs = [100, 300, 1000, 2000, 2000, 2000, 2000];

const unreachable = new MentionError("disconnected", "mentionls cannot be reached. Is it still running?");

export class Client implements Caller {
  #channel: Promise<Channel> | undefined;
  #closed = false;
  #lastId = 0;
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  readonly #watchers = new Map<(changes: FileChanges) => void, Params<"watch">>();
  /** Told whenever the connection is made or lost, and why if the server refuses a new one. */
  onConnection: (connected: boolean, refusal?: MentionError) => void = () => undefined;

  constructor(private readonly dial: Dial) {}

  /** A call that is cut off by a lost connection fails and is not repeated, since it may have changed files. */
  call<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    return this.request(`mention/${method}`, params, signal);
  }

  protected request<T>(method: string, params: object, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++this.#lastId;
      const send = (message: object) => this.#connect().then((channel) => channel.send(JSON.stringify({ jsonrpc: "2.0", ...message })));
      const cancel = () => {
        call.reject(signal?.reason);
        send({ method: "$/cancelRequest", params: { id } }).catch(() => undefined); // With no connection, nothing is left to cancel.
      };
      const ending = (end: (value: never) => void) => (value: unknown) => {
        this.#pending.delete(id);
        signal?.removeEventListener("abort", cancel);
        end(value as never);
      };
      const call = { resolve: ending(resolve), reject: ending(reject) };
      this.#pending.set(id, call);
      signal?.addEventListener("abort", cancel);
      send({ id, method, params }).catch(call.reject);
    });
  }

  /** Reports changes to files until the returned function is called. After a lost connection it reports an overflow. */
  async watch(listener: (changes: FileChanges) => void, params: Params<"watch"> = {}): Promise<() => void> {
    await this.call("watch", params);
    this.#watchers.set(listener, params);
    return () => void this.#watchers.delete(listener);
  }

  close(): void {
    this.#closed = true;
    this.#channel?.then((channel) => channel.close()).catch(() => undefined); // One that never opened needs no closing.
  }

  #connect(): Promise<Channel> {
    this.#channel ??= this.#dialPatiently().catch((error: unknown) => {
      this.#channel = undefined;
      throw error;
    });
    return this.#channel;
  }

  async #dialPatiently(): Promise<Channel> {
    for (let tries = 0; ; tries++) {
      if (this.#closed) throw new MentionError("disconnected", "The client is closed.");
      try {
        const channel = await this.dial(this.#receive, this.#lose);
        this.onConnection(true);
        this.#watchAgain();
        return channel;
      } catch (error) {
        if (error instanceof MentionError) {
          this.onConnection(false, error);
          throw error;
        }
        if (tries === retryDelaysMs.length) throw unreachable;
        await new Promise((resume) => setTimeout(resume, retryDelaysMs[tries]));
      }
    }
  }

  readonly #receive = (message: string) => {
    const { id = 0, method, params, result, error } = JSON.parse(message) as Reply;
    if (method === "mention/didChangeFiles") {
      for (const listener of this.#watchers.keys()) listener(params as FileChanges);
    } else if (error) {
      this.#pending.get(id)?.reject(errorOf(error));
    } else {
      this.#pending.get(id)?.resolve(result);
    }
  };

  readonly #lose = () => {
    this.#channel = undefined;
    for (const call of this.#pending.values()) call.reject(new MentionError("disconnected", "The connection to mentionls was lost."));
    if (this.#closed) return;
    this.onConnection(false);
    this.#reconnectForWatchers();
  };

  #reconnectForWatchers(): void {
    if (this.#watchers.size > 0) this.#connect().catch((error: unknown) => error === unreachable && this.#reconnectForWatchers());
  }

  #watchAgain(): void {
    for (const [listener, params] of this.#watchers) {
      this.call("watch", params).then(
        () => listener({ root: params.root ?? "", scope: params.scope, changes: [], overflow: true }),
        () => undefined, // onConnection has told of it.
      );
    }
  }
}
