// What the window shows reaches a prompt that another process expands, as an agent's hook does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { Workbench, expect, photographed, project } from "./workbench.mjs";

const code = new Workbench();
const test = (name, body) => it(name, photographed(code, body));
const made = { "broken.json": '{\n  "rate": 8,\n  "fee" 2\n}\n', "token.js": "const first = 1;\n", ".env.shared": "GREETING=open sesame\n" };
const expanded = (mention) => () => execFileSync("mentionls", ["expand"], { cwd: project, input: mention, encoding: "utf8", stdio: "pipe" });
const [problems, selection, terminal] = ["problems", "selection", "terminal"].map((part) => expanded(`@editor:${part}`));

async function run(command) {
  await code.type(command);
  await code.press("Enter");
}

describe("what the editor shares", () => {
  before(async () => {
    for (const [name, text] of Object.entries(made)) writeFileSync(path.join(project, name), text);
    const settings = {
      "terminal.integrated.gpuAcceleration": "off",
      "terminal.integrated.profiles.linux": { bash: { path: "bash" } },
      "terminal.integrated.defaultProfile.linux": "bash",
    };
    await code.start({ vsix: "plain.vsix", flags: ["--disable-workspace-trust"], settings });
    await code.ready();
    await code.run("View: Close All Editors");
  });
  after(async () => {
    await code.stop();
    for (const name of Object.keys(made)) rmSync(path.join(project, name));
  });

  test("problems, with only code open", async () => {
    await code.open("broken.json");
    await expect(problems, /broken\.json:3:9: error: Colon expected \(json \d+\)\n2: {3}"rate": 8,\n3: {3}"fee" 2\n/);
    await code.press("Control+Home");
    await code.page.keyboard.insertText("\n");
    await expect(problems, /broken\.json:4:9: .*\n3: {3}"rate": 8,\n4: {3}"fee" 2\n/);
    await code.run("File: Revert File");
  });

  test("the selection, which lasts while the prompt is written", async () => {
    await expect(selection, /nothing is selected/);
    await code.open("src/auth/session.ts");
    await code.press("Control+End", "Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowUp");
    const selected = /session\.ts, lines 12-14\nexport function revokeSession.*\n.*\n}\n<\//;
    await expect(selection, selected);
    await code.open("prompt.md");
    await code.page.keyboard.insertText("Explain @editor:selection ");
    await code.press("Escape", "Control+a");
    await code.run("Mentions: Copy Expanded Prompt");
    await expect(code.clipboard, selected);
    await code.run("File: Revert File");
  });

  test("a selected part of a secret that is not saved, and a restricted file", async () => {
    await code.open("token.js");
    await code.press("Control+End");
    await code.page.keyboard.insertText(`// ghp_${"k3Vq8ZpL1x".repeat(3)}T7bN2c`);
    await code.press("Escape", ...Array(12).fill("Shift+ArrowLeft"));
    await expect(selection, /with unsaved changes\n\*{12}\n/);
    await code.run("File: Revert File");
    await code.open(".env.shared");
    await code.press("Control+a");
    await expect(selection, /status="restricted"/);
  });

  test("the terminal's last command, which is not a program with an interface of its own", async () => {
    await expect(terminal, /no command has run/);
    await code.run("Terminal: Create New Terminal");
    await code.page.locator(".terminal-command-decoration").first().waitFor();
    await run("printf '\\033[31mred\\033[0m\\n'; grep -r GREETING .; (exit 3)");
    await expect(terminal, /which exited with 3:\n\$ printf .*\nred\n\.\/\.env\.shared:\*+\n<\//);
    await run("yes 'a line of a very long log' | head -c 3000000; echo; echo the end");
    await expect(terminal, /its start is left out[^]*\nthe end\n<\//);
    await run("printf 'an agent\\n'; sleep 1; printf '\\033[?2004hready\\n'; sleep 100");
    await expect(() => code.text(".xterm-rows"), /^ready/m);
    await expect(terminal, /\nthe end\n<\//);
    await code.press("Control+c");
  });

  test("all of it goes with the window", async () => {
    assert.match(problems(), /Problems in/);
    await code.stop();
    await expect(problems, /no editor has this project open/);
  });
});
