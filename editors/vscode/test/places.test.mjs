// Commands act on the document, the repository and the worktree that the user is in. The window has two repositories.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { Workbench, ask, expect, photographed, project } from "./workbench.mjs";

const code = new Workbench();
const test = (name, body) => it(name, photographed(code, body));
const beside = mkdtempSync(path.join(project, "../places-"));
const [depot, worktree] = [path.join(beside, "depot"), path.join(beside, "hotfix")];
const fromProject = (file) => path.relative(project, file);
const git = (cwd, ...args) => execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd, stdio: "pipe" });

function write(file, text = "") {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function insert(query, label) {
  await code.openPicker("Insert Mention");
  await code.type(query);
  await expect(code.activePick, label);
  await code.press("Enter");
}

async function rename(from, to) {
  await code.explorerRow(from).click();
  await code.explorerRow(from).click({ button: "right" });
  await code.page.getByRole("menuitem", { name: /^Rename/ }).hover();
  await code.press("Enter");
  await code.page.locator(".explorer-folders-view input").fill(to);
  await code.press("Enter");
  await code.page.getByRole("button", { name: "OK", exact: true }).click();
  await code.explorerRow(to).waitFor();
}

describe("where the user is", () => {
  before(async () => {
    write(path.join(depot, "README.md"), "# Depot\n");
    write(path.join(depot, "shelves.py"));
    write(path.join(depot, "area/AGENTS.md"), "Read @../shelves.py and @area/rules.txt first.\n");
    write(path.join(depot, "area/rules.txt"));
    for (const command of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git(depot, ...command);
    git(project, "worktree", "add", "-b", "hotfix", worktree);
    write(path.join(worktree, "src/onlyHere.ts"));
    write(path.join(worktree, "plan.md"));
    const workspace = path.join(beside, "two.code-workspace");
    write(workspace, JSON.stringify({ folders: [{ path: depot }, { path: project }] }));
    await code.start({ vsix: "plain.vsix", flags: ["--disable-workspace-trust"], workspace, settings: { "explorer.autoReveal": false } });
    await code.page.setViewportSize({ width: 1280, height: 1300 }); // Both commit boxes and all the picker's first rows fit.
    await code.ready();
  });
  after(() => code.stop());

  test("a rename after one that was undone leaves no stray file", async () => {
    await rename("area", "zone");
    await code.explorerRow("zone").click();
    await code.press("Control+z");
    await expect(() => existsSync(path.join(depot, "zone")), false);
    await code.run("File: Save All Files");
    await rename("shelves.py", "racks.py");
    await code.run("File: Save All Files");
    await expect(() => readFileSync(path.join(depot, "area/AGENTS.md"), "utf8"), "Read @../racks.py and @area/rules.txt first.\n");
    assert(!existsSync(path.join(depot, "zone")));
  });

  test("the second repository's commit box completes from it, and takes Insert Mention", async () => {
    await code.reset("Untouched");
    await code.run("Source Control: Focus on Changes View");
    const box = code.page.locator('.scm-editor [data-uri*="storefront"] .view-lines');
    const text = async () => (await box.innerText()).replace(/\s/g, "").replace(/~\d+tokens?/g, "");
    await box.click();
    await code.type("@usrsvc");
    await code.accept("userService.ts");
    await insert("package", "package.json");
    await expect(text, "@src/users/userService.ts@package.json");
    await code.type(".");
    await expect(text, "@src/users/userService.ts@package.json.");
    await code.screenshot("commit box");
    await code.run("Mentions: Copy Expanded Prompt");
    await expect(code.clipboard, /^@src\/users\/userService\.ts @package\.json\.\n.*findUser/s);
    await code.run("Notifications: Clear All Notifications");
    // With the box still on show, the file takes the next one.
    await code.reset("See @");
    await insert("retry", "retry.ts");
    await code.expectPrompt("See @src/billing/retry.ts");
    await code.run("View: Show Explorer");
  });

  test("a worktree's document completes from the worktree", async () => {
    await code.open(fromProject(path.join(worktree, "plan.md")));
    await code.type("@onlyH");
    await code.accept("onlyHere.ts");
    await insert("README", "README.md");
    await expect(code.editorText, /README/);
    await code.press("Control+s");
    await expect(() => readFileSync(path.join(worktree, "plan.md"), "utf8"), "@src/onlyHere.ts @README.md");
  });

  test("a diff is added to the end of an agent's prompt", async () => {
    const prompt = path.join(beside, "claude-prompt-1.md");
    write(prompt);
    write(path.join(depot, "README.md"), "# Depot\nA new line.\n\t$1 \\}\n");
    write(path.join(project, "README.md"), "# Storefront\nA new line.\n\t$1 \\}\n");
    await code.open(fromProject(prompt));
    await code.type("Review @git:chang");
    await code.accept("changes");
    await expect(code.editorText, /attachment/);
    await code.type(" today");
    await code.press("Control+s");
    await expect(() => readFileSync(prompt, "utf8"), /^Review git:changes today\n\n<attachment.*\+A new line\.\n\+\t\$1 \\\}\n/s);
  });

  test("Insert Mention has the root's folders near the top, and filters a group", async () => {
    write(path.join(project, "src/auth/sessionStore.ts"), "// changed\n");
    ask("status", "--wait");
    await code.reset("Each draft invoice is a fixture ");
    await code.openPicker("Insert Mention");
    await expect(async () => (await code.picks()).includes("db/"), true);
    await code.screenshot("picker with a prompt");
    await code.choose("Changed");
    await expect(() => code.text(".quick-input-title:visible"), "Changed");
    await code.type("session");
    await expect(code.picks, ["sessionStore.ts"]);
  });

  test("what a picker copied with no editor open names the same file in the other folder", async () => {
    await code.reset();
    await code.run("File: Save All Files");
    await code.run("View: Close All Editors");
    await insert("README", "README.md");
    await expect(code.clipboard, "@README.md");
    await code.open("prompt.md");
    await code.type("See");
    await code.press("Control+v");
    await code.expectPrompt(`See @${depot}/README.md`);
  });
});
