// The client over stdio, and the size of what a page loads.
import { build } from "esbuild";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { startClient } from "../dist/node.js";
import { expect, project } from "./harness.js";

test("it answers, refuses with a code, cancels, and goes on watching after its server is killed", async (t) => {
  const client = startClient(["--root", project]);
  t.after(() => client.close());
  assert.equal((await client.call("complete", { query: "usrsvc" })).items[0].path, "src/users/userService.ts");
  await assert.rejects(client.call("read", { path: "../elsewhere" }), { code: "outside_workspace" });
  const request = new AbortController();
  const cancelled = client.call("search", { query: "session" }, request.signal);
  request.abort();
  await assert.rejects(cancelled, { name: "AbortError" });

  const heard = [];
  await client.watch(({ overflow, changes }) => heard.push(overflow ? "overflow" : changes[0]?.path));
  process.kill(Number(execFileSync("pgrep", ["-P", String(process.pid), "-x", "mentionls"])), "SIGKILL");
  await expect(() => heard.includes("overflow"), true);
  writeFileSync(path.join(project, "heard.txt"), "");
  await expect(() => heard.includes("heard.txt"), true);
  rmSync(path.join(project, "heard.txt"));
});

test("a program that is missing is named", () => assert.rejects(startClient([], "no-such-program").call("status", {}), /no-such-program/));

test("the client, the controller and the textarea binding are under 25 KB gzipped", async (t) => {
  const { outputFiles } = await build({ entryPoints: ["dist/index.js"], bundle: true, minify: true, format: "esm", write: false });
  const bytes = gzipSync(outputFiles[0].contents).length;
  t.diagnostic(`${bytes} bytes`);
  assert(bytes < 25_000);
});
