// Connects a Node program to "mentionls rpc".
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client, MentionError } from "./client.js";

/** Starts the server at the first call, and again if it dies. The arguments follow "rpc", as "--root" and a folder do. */
export function startClient(args: string[] = [], program = "mentionls"): Client {
  return new Client(async (onMessage, onClose) => {
    const child = spawn(program, ["rpc", ...args], { stdio: ["pipe", "pipe", "inherit"] });
    await once(child, "spawn").catch((error: Error) => {
      throw new MentionError("disconnected", `${program} cannot be started: ${error.message}`);
    });
    createInterface({ input: child.stdout }).on("line", onMessage);
    child.on("close", onClose);
    child.stdin.on("error", () => undefined); // The close event follows.
    return { send: (message) => child.stdin.write(message + "\n"), close: () => child.stdin.end() };
  });
}
