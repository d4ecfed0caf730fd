// The page of mentionls serve, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { SCRATCH, browse, expect, inspect, partsOf, project, serve } from "./harness.js";

const at = (name) => path.join(project, name);
const markup = "<img src=x onerror=alert(1)>.html";

describe("the page", () => {
  let server, browser, page, row, textOf, press;

  before(async () => {
    execFileSync("git", ["worktree", "add", "--quiet", "-b", "agent-1", path.join(SCRATCH, "agent-1")], { cwd: project });
    writeFileSync(path.join(SCRATCH, "agent-1/from-the-agent.md"), "Only here.\n");
    writeFileSync(at("AGENTS.md"), "Read @src/auth/password.ts first.\n");
    writeFileSync(at("README.md"), "# Storefront\n\nChanged.\n");
    writeFileSync(at(".env"), "KEY=hush\n");
    mkdirSync(path.join(SCRATCH, "money"));
    writeFileSync(path.join(SCRATCH, "money/package.json"), '{"name": "money", "version": "1.0.0"}');
    writeFileSync(at("package.json"), '{"name": "storefront", "dependencies": {"money": "file:../money"}}');
    writeFileSync(at(".npmrc"), "offline=true\naudit=false\n");
    server = await serve(project, ["--writable", "--allow-install"]);
    ({ page } = browser = await browse());
    ({ row, textOf, press } = partsOf(page));
    await page.goto(server.code);
  });
  after(async () => {
    await Promise.all([browser.stop(), server.stop()]);
    assert.deepEqual(browser.faults, []);
  });

  it("composes a prompt beside the tree and a preview, and copies it expanded", async () => {
    await row("README.md").getByRole("img", { name: "modified" }).waitFor();
    for (const name of ["src", "auth", "session.ts"]) await row(name).click();
    await expect(textOf("#content"), /function createSession/);
    await page.locator("#prompt").click();
    await page.keyboard.type("Users are signed out in the middle of @checkout\n");
    await expect(textOf("#tokens"), /^[1-9]\d* tokens/);
    await page.keyboard.type(".\nMake revokeSession wait for the order in @sess");
    await expect(async () => (await browser.options())[0], "session.ts");
    await inspect(page, "page");
    await page.keyboard.press("Enter");
    await expect(textOf("#receipts"), /checkout\.ts\s+session\.ts/);
    await press("Copy Expanded Prompt");
    await expect(() => page.evaluate(() => navigator.clipboard.readText()), /^Users are.*<attachment path="src\/auth\/session\.ts">/s);
  });

  it("keeps its pairing and its prompt when it is loaded again", async () => {
    await page.reload();
    await row("src").waitFor();
    await expect(() => page.locator("#prompt").inputValue(), /^Users are/);
  });

  it("shows a new file, and keeps names, HTML and SVG from running", async () => {
    writeFileSync(at(markup), "<script>alert(2)</script>");
    writeFileSync(at("logo.svg"), '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="9" onload="alert(3)"><script>alert(4)</script></svg>');
    await row(markup).click();
    await expect(textOf("#content"), "<script>alert(2)</script>");
    await row("logo.svg").click();
    await expect(() => page.locator("#content img").evaluate((image) => image.naturalWidth), 30);
    // Opened on its own, the picture is a document, in which a script would run.
    const address = await page.locator("#content img").getAttribute("src");
    await page.goto(address);
    await page.goBack();
    await row(".env").click();
    await expect(textOf("#content"), /withheld/);
  });

  it("shows an image and plays a video", async () => {
    writeFileSync(at("shot.png"), await page.screenshot());
    const recorded = await page.evaluate(async () => {
      const canvas = document.createElement("canvas");
      const painting = setInterval(() => canvas.getContext("2d").fillRect(Math.random() * 99, 0, 9, 9), 20);
      canvas.getContext("2d");
      const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
      recorder.start();
      setTimeout(() => recorder.stop(), 1500);
      const { data } = await new Promise((done) => (recorder.ondataavailable = done));
      clearInterval(painting);
      return [...new Uint8Array(await data.arrayBuffer())];
    });
    writeFileSync(at("clip.webm"), Buffer.from(recorded));
    await row("shot.png").click();
    await expect(() => page.locator("#content img").evaluate((image) => image.naturalWidth), 1180);
    await row("clip.webm").click();
    await expect(() => page.locator("#content video").evaluate((video) => video.videoWidth), 300);
  });

  it("renames by the keyboard, and rewrites the references", async () => {
    writeFileSync(at("src/auth/rules.ts"), 'import { MIN_LENGTH } from "./password";\n');
    for (const name of ["src", "auth", "password.ts"]) await row(name).click();
    await page.keyboard.press("F2");
    await inspect(page, "rename");
    await page.keyboard.type("passphrase\n");
    await row("passphrase.ts").waitFor();
    await expect(() => readFileSync(at("AGENTS.md"), "utf8"), "Read @src/auth/passphrase.ts first.\n");
    await page.locator("#toast", { hasText: "src/auth/rules.ts:1 (./password)" }).waitFor();
    await inspect(page, "moved");
  });

  it("moves by dragging, deletes, and undoes both", async () => {
    await row("passphrase.ts").dragTo(row("db"));
    await expect(() => existsSync(at("db/passphrase.ts")), true);
    await expect(textOf("#toast"), /to db\/passphrase/);
    // The tree is redrawn after the message, when the server reports the change.
    const levels = () => row("passphrase.ts").evaluateAll((rows) => rows.map((each) => each.ariaLevel));
    await expect(levels, ["2"]);
    await press("Undo");
    await expect(textOf("#toast"), /to src\/auth\/passphrase/);
    await expect(levels, ["3"]);
    await row("passphrase.ts").click();
    await page.keyboard.press("Delete");
    await row("passphrase.ts").waitFor({ state: "detached" });
    await expect(textOf("#toast"), /Deleted/);
    await press("Undo");
    await row("passphrase.ts").waitFor();
  });

  it("searches, and shows the line", async () => {
    await page.getByRole("searchbox").fill("exponential backoff");
    await press("src/billing/retry.ts");
    await expect(textOf("#content .line"), /exponential backoff/);
    await inspect(page, "search");
    await page.getByRole("searchbox").fill("");
  });

  it("installs a project", async () => {
    await press("Install");
    await page.locator("#projects").waitFor({ state: "hidden", timeout: 60_000 });
    assert(existsSync(at("node_modules/money/package.json")));
  });

  it("shows a worktree, and offers no change to it", async () => {
    await page.getByLabel("Worktree").selectOption({ label: "agent-1" });
    await row("from-the-agent.md").click();
    await expect(textOf("#content"), "Only here.");
    assert.equal(await page.locator("#actions").innerText(), "Mention");
    for (const key of ["F2", "Delete"]) {
      await page.locator("#tree").press(key);
      await expect(textOf("#toast"), /worktree's files are not changed/);
      await press("Dismiss");
    }
    writeFileSync(path.join(SCRATCH, "agent-1/later.md"), "");
    await row("later.md").waitFor();
  });

  it("says that a used code is used", async () => {
    await page.evaluate(() => localStorage.clear());
    await page.goto("about:blank");
    await page.goto(server.code);
    await expect(textOf("#connection"), /wrong, used or expired/);
  });
});
