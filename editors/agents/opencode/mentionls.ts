// mentionls init writes this file, and replaces any change to it.
import { execFile } from "node:child_process";
import type { Plugin } from "@opencode-ai/plugin";

const program = "mentionls";
const timeout = 12_000;

interface Reply {
  context?: string[];
  receipt?: string;
  drop?: string[];
}

async function ask(event: object): Promise<Reply> {
  try {
    const stdout = await new Promise<string>((resolve, reject) => {
      const options = { timeout, killSignal: "SIGKILL" as const, maxBuffer: 64 << 20, windowsHide: true };
      const child = execFile(program, ["hook", "opencode"], options, (error, out) => (error ? reject(new Error(error.message.split("\n")[0])) : resolve(out)));
      // A program that ends before it has read this is reported above.
      child.stdin?.on("error", () => undefined).end(JSON.stringify(event));
    });
    return JSON.parse(stdout) as Reply;
  } catch (error) {
    return { receipt: `did not run, so nothing was attached or withheld (${String(error)})` };
  }
}

export const Mentionls: Plugin = ({ client, directory }) =>
  Promise.resolve({
    "chat.message": async ({ sessionID }, { message, parts }) => {
      // An image's bytes are of no use to mentionls, and may be very many.
      const sent = parts.map((part) => (part.type === "file" && part.url.startsWith("data:") ? { ...part, url: "data:" } : part));
      const reply = await ask({ cwd: directory, parts: sent });
      // Parts are ordered by their ids, so ours goes on from the last.
      const lastID = parts.map(({ id }) => id).sort().at(-1);
      parts.splice(0, parts.length, ...parts.filter(({ id }) => !reply.drop?.includes(id)));
      if (reply.context) parts.push({ id: `${lastID}m`, sessionID, messageID: message.id, type: "text", synthetic: true, text: reply.context.join("") });
      if (!reply.receipt) return;
      if (process.argv[2] === "run") console.error(`mentionls: ${reply.receipt}`);
      else client.tui.showToast({ body: { message: `mentionls: ${reply.receipt}`, variant: "info", duration: 8000 } }).catch(() => undefined);
    },
  });
