// Types whole paragraphs key by key, in a window with two folders, and compares the saved file.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { session } from "../../test/random.mjs";
import { Workbench, ask, expect, photographed, project } from "./workbench.mjs";

const code = new Workbench();
const test = (name, body) => it(name, photographed(code, body));
const shared = (name) => JSON.parse(readFileSync(new URL(`../../test/${name}`, import.meta.url), "utf8"));
const other = path.join(project, "../warehouse");
const workspace = path.join(project, "../two.code-workspace");
/** A popup that was going to open has done so within this time. */
const pauseMs = 500;

function configure(settings) {
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: project }, { path: other }], settings }));
}

/** Plays the keys of a row of typing.json. */
async function play(keys) {
  await code.reset();
  for (const step of keys) {
    if (step === "\n") {
      await delay(pauseMs);
      await code.press("Enter");
    } else if (typeof step === "string") {
      await code.page.keyboard.type(step, { delay: 40 });
    } else if (step.accept) {
      await delay(pauseMs);
      await code.accept(step.accept);
    } else {
      const key = step.backspace ? "Backspace" : step.left ? "ArrowLeft" : "ArrowRight";
      for (let i = 0; i < (step.backspace ?? step.left ?? step.right); i++) await code.page.keyboard.press(key, { delay: 40 });
    }
  }
}

describe("typing in VS Code", () => {
  before(async () => {
    mkdirSync(other);
    writeFileSync(path.join(other, "README.md"), "# Warehouse\n");
    writeFileSync(path.join(other, "stock.py"), "def count():\n    return 1\n");
    configure({});
    await code.start({ vsix: "plain.vsix", flags: ["--disable-workspace-trust"], workspace });
    await code.ready();
  });
  after(() => code.stop());

  for (const { name, keys, saved } of shared("typing.json")) {
    test(name, async () => {
      await play(keys);
      await code.expectPrompt(saved);
    });
  }

  test("a page of prose", async () => {
    const rows = shared("typing.json");
    await play(rows.flatMap(({ keys }) => [...keys, "\n"]));
    await code.expectPrompt(rows.map(({ saved }) => saved + "\n").join(""));
    await code.screenshot("page");
  });

  test("at random", async () => {
    const { keys, saved, picks } = session(20261, 40);
    await play(keys);
    await code.expectPrompt(saved);
    for (const [mention, file] of Object.entries(picks)) assert.equal(ask("resolve", mention).item.path, file);
  });

  test("an Enter that is faster than the server takes no outdated row", async () => {
    await play(["Thanks @retr"]);
    await expect(code.activeSuggestion, "retry.ts");
    const { pid } = code.languageServer();
    process.kill(pid, "SIGSTOP");
    try {
      await code.type("i\nEn");
      await expect(code.editorText, /retry\.tsEn/);
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await expect(code.editorText, /@retri/);
    await code.type("d");
    await code.expectPrompt("Thanks @retri\nEnd");
  });

  test("Ctrl+Space lists a guess", async () => {
    await play(["See @pasword"]);
    await delay(pauseMs);
    await expect(code.suggestions, []);
    await code.press("Control+Space");
    await code.accept("password.ts");
    await code.expectPrompt("See @src/auth/password.ts");
  });

  test("undo gives back what was typed", async () => {
    await play(["See @usrsvc", { accept: "userService.ts" }]);
    await code.press("Control+z");
    await code.expectPrompt("See @usrsvc");
  });

  test("@sym: opens a list at once", async () => {
    await play(["The session ends in @sym:"]);
    await expect(async () => (await code.suggestions()).includes("createSession"), true);
  });

  test("a file of the second folder, by its name and by the folder's", async () => {
    await play(["@stock", { accept: "stock.py" }, " @warehouse/READ", { accept: "README.md" }, ".", "\n"]);
    await code.expectPrompt(`@${other}/stock.py @${other}/README.md.\n`);
  });

  test("a copied mention names the same file in the other folder", async () => {
    await code.open("../warehouse/README.md");
    await code.run("Mentions: Copy Mention");
    await expect(code.clipboard, /README\.md$/);
    await code.reset();
    await code.press("Control+v");
    await code.expectPrompt(`@${other}/README.md`);
  });

  for (const [dialect, mention] of Object.entries(shared("dialects.json"))) {
    test(`the dialect ${dialect}`, async () => {
      configure({ "mentionls.dialect": dialect });
      // The setting reaches the server a moment after its file is written.
      await expect(async () => {
        await play(["See @releasepl", { accept: "Release Plan.md" }, ".", "\n", "End"]);
        return code.savedPrompt();
      }, `See ${mention.replace("PROJECT", project)}.\nEnd`);
    });
  }
});
