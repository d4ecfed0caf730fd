// The plain package, with the server on the PATH, in a trusted folder.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { Workbench, ask, eventually, expect, photographed, project } from "./workbench.mjs";

const code = new Workbench();
const test = (name, body) => it(name, photographed(code, body));
const odd = 'odd $(zap) %#<CR> "q" [a](b).md';
const oddMention = String.raw`@"docs/odd $(zap) %#<CR> \"q\" [a](b).md"`;

function ranking(query, limit) {
  return ask("complete", query, "--from", "prompt.md", "--limit", String(limit)).items.map((item) => item.label);
}

function create(file, text = "") {
  mkdirSync(path.dirname(path.join(project, file)), { recursive: true });
  writeFileSync(path.join(project, file), text);
  ask("resolve", file);
}

function workspaceSettings(settings) {
  create(".vscode/settings.json", JSON.stringify(settings));
}

describe("VS Code", () => {
  before(async () => {
    workspaceSettings({}); // VS Code may miss a settings file whose folder is new.
    await code.start({ vsix: "plain.vsix", flags: ["--disable-workspace-trust"] });
    await code.ready();
  });
  after(() => code.stop());

  describe("completion", () => {
    test("a bare @ offers the file that the prompt is about", async () => {
      await code.reset("# Payments fail too early\n\nA declined card should be tried again with a longer backoff.\nStart with ");
      await code.type("@");
      await expect(code.activeSuggestion, "retry.ts");
      await code.screenshot("prompt");
    });

    test("a name's markup stays text", async () => {
      await code.reset();
      await code.type("@oddzap");
      await expect(code.activeSuggestion, odd);
    });

    test("with a preview", async () => {
      await code.reset(
        "# Sessions end too early\n\nUsers are signed out in the middle of @src/api/routes/checkout.ts.\n" +
          'The rule is in @"docs/Release Plan.md". Start with\n',
      );
      await code.type("@session");
      await expect(code.activeSuggestion, "session.ts");
      // The key asks for the list again, instead of for the preview, while an answer is due.
      await eventually(async () => {
        if (!(await code.page.locator(".suggest-details").isVisible())) await code.press("Control+Space");
        await code.page.locator(".suggest-details", { hasText: "createSession" }).waitFor({ timeout: 5000 });
      });
      await expect(code.editorText, /checkout\.ts\s*~\d+ tokens/);
      await code.screenshot("completion");
      await code.press("Control+Space");
    });

    test("a fuzzy mention", async () => {
      await code.reset();
      await code.type("See @usrsvc");
      await code.accept("userService.ts");
      await code.expectPrompt("See @src/users/userService.ts");
    });

    test("a name with spaces", async () => {
      await code.reset();
      await code.type('@"release pl');
      await code.accept("Release Plan.md");
      await code.expectPrompt('@"docs/Release Plan.md"');
    });

    test("entering a folder", async () => {
      await code.reset();
      await code.type("@billing");
      await code.accept("billing/");
      await expect(code.suggestions, ["billing/", "invoice.ts", "retry.ts"]);
      await code.screenshot("folder");
      await code.type("ret");
      await code.accept("retry.ts");
      await code.expectPrompt("@src/billing/retry.ts");
    });

    test("a list of hundreds, in the server's order", async () => {
      await code.reset();
      await code.type("@invoice");
      await code.expectAllSuggestions(ranking("invoice", 50));
    });

    test("a file created while running", async () => {
      await code.reset();
      create("src/newcomer.ts");
      await code.type("@newcom");
      await code.accept("newcomer.ts");
      await code.expectPrompt("@src/newcomer.ts");
    });

    test("in an untitled buffer", async () => {
      await code.run("File: New Untitled Text File");
      await expect(code.activeTab, /Untitled/);
      await code.type("@usrsvc");
      await code.accept("userService.ts");
      await expect(code.editorText, /^@src\/users\/userService\.ts/);
    });

    test("in the commit message box", async () => {
      await code.run("Source Control: Focus on Changes View");
      await code.page.locator(".scm-editor .view-lines").click();
      await code.type("Fix @usrsvc");
      await code.accept("userService.ts");
      await expect(() => code.text(".scm-editor .view-lines"), /^Fix\s+@src\/users\/\s*userService\.ts/);
      await code.run("View: Show Explorer");
    });
  });

  describe("a written mention", () => {
    test("hover", async () => {
      await code.reset("@src/auth/session.ts#revokeSession");
      await code.press("ArrowLeft", "Control+k", "Control+i");
      await expect(() => code.text(".monaco-hover:visible"), /store\.delete\(token\)/);
      await code.screenshot("hover");
    });

    test("go to definition", async () => {
      await code.reset("@src/auth/session.ts#L6-10");
      await code.press("ArrowLeft", "F12");
      await expect(code.activeTab, "session.ts");
      await expect(() => code.text('[id="status.editor.selection"]'), /Ln 6,/);
    });

    test("a quick fix", async () => {
      await code.reset("@src/auth/sesion.ts");
      await code.page.locator(".editor-instance .squiggly-error").waitFor();
      // VS Code drops the request if its own one for the light bulb overtakes it.
      await eventually(async () => {
        await code.press("Escape", "Control+.");
        await code.page.locator(".action-widget .monaco-list-row.focused").waitFor({ timeout: 5000 });
      });
      await expect(() => code.text(".action-widget .monaco-list-row.focused"), /Change to @src\/auth\/session\.ts/);
      await code.screenshot("quick fix");
      await code.press("Enter");
      await code.expectPrompt("@src/auth/session.ts");
    });

    test("renaming a file rewrites it", async () => {
      create("draft.txt", "one\ntwo\n");
      await code.reset("Read @draft.txt#L2 first.");
      await code.explorerRow("draft.txt").click();
      await expect(code.activeTab, "draft.txt");
      await code.press("F2");
      await code.page.locator(".explorer-folders-view input").fill("final copy.txt");
      await code.press("Enter");
      await code.page.getByRole("button", { name: "OK", exact: true }).click();
      await code.explorerRow("final copy.txt").waitFor();
      await code.page.locator('.tab[data-resource-name="prompt.md"]').click();
      await code.expectPrompt('Read @"final copy.txt#L2" first.');
    });
  });

  describe("Insert Mention", () => {
    test("shortcuts, folders and several marks", async () => {
      await code.reset("See");
      await code.openPicker("Insert Mention");
      await expect(code.activePick, "Recent");
      await code.screenshot("picker");
      await code.type("billing");
      await code.press("Enter"); // Perhaps before the rows have come.
      await expect(code.picks, ["..", "billing/", "invoice.ts", "retry.ts"]);
      await expect(code.activePick, "billing/");
      await code.press("ArrowDown", "ArrowDown");
      await expect(code.activePick, "retry.ts");
      await code.press("Shift+Enter");
      await expect(async () => (await code.picks())[0], "Insert 1 marked");
      await code.screenshot("picker in a folder");
      await code.page.locator(".quick-input-list").getByText("..", { exact: true }).click();
      await expect(code.activePick, "Recent");
      await code.type("release plan");
      await expect(code.activePick, "Release Plan.md");
      await code.press("Shift+Enter");
      await expect(async () => (await code.picks())[0], "Insert 2 marked");
      await code.press("Enter");
      await expect(code.editorText, /Release Plan/);
      await code.expectPrompt('See @src/billing/retry.ts @"docs/Release Plan.md"');
    });

    test("further pages, in the server's order", async () => {
      await code.reset();
      await code.openPicker("Insert Mention");
      await code.page.keyboard.insertText("invoice"); // At once, so that no late answer moves the selection.
      const ranked = ranking("invoice", 110);
      await expect(async () => (await code.picks()).slice(0, 8), ranked.slice(0, 8));
      for (const label of ranked) {
        await expect(code.activePick, label);
        await code.press("ArrowDown");
      }
    });

    test("a name's markup stays text", async () => {
      await code.reset();
      await code.openPicker("Insert Mention");
      await code.type("odd zap");
      await expect(code.activePick, odd);
      await code.press("Enter");
      await expect(code.editorText, /zap/);
      await code.expectPrompt(oddMention);
    });

    test("nothing is inserted if a chosen file is gone", async () => {
      await code.reset();
      create("src/fleeting.ts");
      await code.openPicker("Insert Mention");
      await code.type("fleeting");
      await expect(code.activePick, "fleeting.ts");
      rmSync(path.join(project, "src/fleeting.ts"));
      await code.press("Enter");
      await expect(code.notifications, /fleeting\.ts/);
      await code.expectPrompt("");
      await code.run("Notifications: Clear All Notifications");
    });
  });

  describe("other commands", () => {
    test("Search and Mention", async () => {
      await code.reset();
      await code.openPicker("Search and Mention");
      await code.type("exponential backoff");
      await expect(async () => (await code.picks())[1] ?? "", /^1: \/\/ A declined card/);
      await code.screenshot("search");
      await code.page.locator(".quick-input-list").getByText("A declined card").click();
      await expect(code.editorText, /retry/);
      await code.expectPrompt("@src/billing/retry.ts#L1");
    });

    test("Search and Mention in a dependency", async () => {
      await code.reset();
      await code.openPicker("Search and Mention");
      await code.type("dep: franked");
      await expect(async () => (await code.picks())[1] ?? "", /^1: \/\/ A parcel/);
      await code.page.locator(".quick-input-list").getByText("A parcel").click();
      await expect(code.editorText, /postage/);
      await code.expectPrompt('@"dep:postage/lib/rate table.js#L1-1"');
    });

    test("Copy Mention of a selection", async () => {
      await code.open("src/auth/session.ts");
      await code.press("Control+Home", "ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown");
      await code.run("Mentions: Copy Mention");
      await expect(code.clipboard, "@src/auth/session.ts#L2-4");
    });

    test("Copy Mention in the Explorer", async () => {
      await code.explorerRow("docs").click({ button: "right" });
      const item = code.page.getByRole("menuitem", { name: "Copy Mention" });
      await item.hover();
      await code.screenshot("explorer menu");
      await code.press("Enter");
      await expect(code.clipboard, "@docs/");
    });

    test("dropping a file", async () => {
      await code.reset("See");
      await code.explorerRow("docs").click();
      await code.explorerRow(odd).hover();
      const { x, y } = await code.editor.boundingBox();
      await code.page.mouse.down();
      await code.page.mouse.move(x - 80, y + 10, { steps: 3 });
      await code.page.keyboard.down("Shift");
      await code.page.mouse.move(x + 200, y + 10, { steps: 5 });
      await code.page.mouse.up();
      await code.page.keyboard.up("Shift");
      await expect(code.editorText, /zap/);
      await code.screenshot("drop");
      await code.expectPrompt(`See ${oddMention}`);
    });

    test("Copy Expanded Prompt", async () => {
      await code.reset("Explain @src/billing/retry.ts and @src/gone.ts");
      await code.run("Mentions: Copy Expanded Prompt");
      await expect(code.notifications, /about \d+ tokens\. Not whole: @src\/gone\.ts \(missing\)/);
      await expect(code.clipboard, /^Explain .*exponential backoff/s);
      await code.screenshot("expand");
      await code.run("Notifications: Clear All Notifications");
    });
  });

  describe("the server", () => {
    test("carrying on after it and its daemon are killed", async () => {
      const { pid } = code.languageServer();
      process.kill(ask("status").pid, "SIGKILL");
      process.kill(pid, "SIGKILL");
      await eventually(() => assert.notEqual(code.languageServer().pid, pid));
      await code.reset("@README.md ");
      await expect(code.editorText, /~\d+ tokens/);
      await code.type("@usrsvc");
      await code.accept("userService.ts");
      await code.expectPrompt("@README.md @src/users/userService.ts");
    });

    test("Restart Server and Show Log", async () => {
      const { pid } = code.languageServer();
      await code.run("Mentions: Restart Server");
      await eventually(() => assert.notEqual(code.languageServer().pid, pid));
      await code.run("Mentions: Show Log");
      await expect(() => code.text(".part.panel .view-lines"), /Starting \S+\/bin\/mentionls/);
      await code.run("View: Toggle Panel Visibility");
    });

    test("the status bar shows problems", async () => {
      writeFileSync(path.join(project, ".mentionls.toml"), 'allow = ["*.pem"]\n');
      await expect(code.status, "mentionls: 1 problem");
      await code.statusItem.hover();
      await expect(() => code.text(".monaco-hover:visible"), /\.mentionls\.toml.*Restart Server/s);
      await code.screenshot("status");
      rmSync(path.join(project, ".mentionls.toml"));
      await expect(code.status, "mentionls");
    });

    test("settings for the dialect, the hints and more languages", async () => {
      await code.reset("@README.md ");
      await expect(code.editorText, /~\d+ tokens/);
      workspaceSettings({ "mentionls.dialect": "gemini", "mentionls.inlayHints": false });
      await expect(code.editorText, "@README.md ");
      await code.reset();
      await code.type("@releasepl");
      await code.accept("Release Plan.md");
      await code.expectPrompt(String.raw`@docs/Release\ Plan.md`);

      create("notes.rst", "@README.md ");
      await code.open("notes.rst");
      workspaceSettings({ "mentionls.additionalLanguages": ["restructuredtext"] });
      await expect(code.editorText, /~\d+ tokens/);
      await code.press("End");
      await code.type("@releasepl");
      await code.accept("Release Plan.md");
      await code.press("Control+s");
      await expect(() => readFileSync(path.join(project, "notes.rst"), "utf8"), '@README.md @"docs/Release Plan.md"');
    });
  });
});
