// mentionls init writes this file, and replaces any change to it.
import { execFile } from "node:child_process";
import type { AutocompleteProviderFactory, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const program = "mentionls";
const timeout = 12_000;
const maxMessages = 20;

interface Reply {
  context?: string[];
  receipt?: string;
  text?: string;
  rows?: { value: string; label: string; description?: string }[];
}

async function ask(event: object, signal?: AbortSignal): Promise<Reply> {
  try {
    const stdout = await new Promise<string>((resolve, reject) => {
      const options = { timeout, signal, killSignal: "SIGKILL" as const, maxBuffer: 64 << 20, windowsHide: true };
      const child = execFile(program, ["hook", "pi"], options, (error, out) => (error ? reject(new Error(error.message.split("\n")[0])) : resolve(out)));
      // A program that ends before it has read this is reported above.
      child.stdin?.on("error", () => undefined).end(JSON.stringify(event));
    });
    return JSON.parse(stdout) as Reply;
  } catch (error) {
    return { receipt: `did not run, so nothing was attached or withheld (${String(error)})` };
  }
}

function conversation(ctx: ExtensionContext): string {
  const said: unknown[] = [];
  for (const entry of ctx.sessionManager.getBranch().slice(-maxMessages)) {
    if (entry.type !== "message" || (entry.message.role !== "user" && entry.message.role !== "assistant")) continue;
    const { content } = entry.message;
    if (typeof content === "string") said.push(content);
    else said.push(...content.map((block) => (block.type === "text" ? block.text : block.type === "toolCall" ? block.arguments.path : undefined)));
  }
  return said.filter((text) => typeof text === "string").join("\n");
}

function popup(ctx: ExtensionContext): AutocompleteProviderFactory {
  return (own) => ({
    triggerCharacters: own.triggerCharacters,
    async getSuggestions(lines, row, column, options) {
      const line = lines[row] ?? "";
      const prefix = /(?<![\w@])@("[^"]*|[^\s"]*)$/.exec(line.slice(0, column))?.[0];
      if (prefix === undefined) return own.getSuggestions(lines, row, column, options);
      const draft = lines.with(row, line.slice(0, column - prefix.length) + line.slice(column)).join("\n");
      const event = { event: "complete", cwd: ctx.cwd, text: prefix.replace(/^@"?/, ""), draft, conversation: conversation(ctx) };
      const reply = await ask(event, options.signal);
      // Only a failure has a receipt here.
      if (reply.receipt && !options.signal.aborted) return own.getSuggestions(lines, row, column, options);
      return reply.rows ? { items: reply.rows, prefix } : null;
    },
    applyCompletion: (...args) => own.applyCompletion(...args),
    shouldTriggerFileCompletion: (...args) => own.shouldTriggerFileCompletion?.(...args) ?? true,
  });
}

export default function (pi: ExtensionAPI): void {
  // This holds a prompt's attachments until its turn starts.
  let pending: string | undefined;

  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode === "tui") ctx.ui.addAutocompleteProvider(popup(ctx));
  });

  pi.on("input", async (event, ctx) => {
    pending = undefined;
    if (event.source === "extension") return { action: "continue" };
    const reply = await ask({ event: "submit", cwd: ctx.cwd, text: event.text });
    if (reply.receipt && ctx.hasUI) ctx.ui.notify(`mentionls: ${reply.receipt}`, "info");
    else if (reply.receipt) console.error(`mentionls: ${reply.receipt}`);
    let text = reply.text ?? event.text;
    // A prompt that joins a running turn starts none, so its attachments travel in it.
    if (event.streamingBehavior && reply.context) text += `\n\n${reply.context.join("")}`;
    else pending = reply.context?.join("");
    return text === event.text ? { action: "continue" } : { action: "transform", text, images: event.images };
  });

  pi.on("before_agent_start", () => {
    const content = pending;
    pending = undefined;
    return content === undefined ? undefined : { message: { customType: "mentionls", content, display: false } };
  });
}
