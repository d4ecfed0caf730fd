// The page of mentionls serve, one step off the straight path. Each test has a project, a server and a browser of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { SCRATCH, browse, expect, inspect, partsOf, serve } from "./harness.js";

function test(name, files, body) {
  it(name, async (context) => {
    const root = path.join(mkdtempSync(path.join(SCRATCH, "day-")), "shop");
    const at = (file) => path.join(root, file);
    const write = (file, text = "") => (mkdirSync(path.dirname(at(file)), { recursive: true }), writeFileSync(at(file), text));
    const git = (...args) => execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: root, stdio: "pipe" });
    for (const [file, text] of Object.entries({ "README.md": "# Shop\n", ...files })) write(file, text);
    for (const command of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git(...command);
    const start = async (flags = ["--writable", "--allow-install"]) => {
      const server = await serve(root, flags);
      context.after(server.stop);
      return server;
    };
    const [server, browser] = await Promise.all([start(), browse()]);
    context.after(browser.stop);
    const { page } = browser;
    await page.goto(server.code);
    await partsOf(page).row("README.md").waitFor();
    await body({ ...browser, ...partsOf(page), root, at, write, git, server, start });
    assert.deepEqual(browser.faults, []);
  });
}

const numbered = (count, line) => Array.from({ length: count }, (_, i) => line(i + 1)).join("\n") + "\n";
const portOf = ({ code }) => new URL(code).port;

test("a new worktree is listed, installs in itself, stays through a reload, and is left when it goes", {}, async ({ page, at, write, git, row, textOf, press }) => {
  git("worktree", "add", "-b", "agent", at("../agent"));
  write("../money/package.json", '{"name": "money", "version": "1.0.0"}');
  for (const top of [".", "../agent"]) {
    write(`${top}/package.json`, '{"dependencies": {"money": "file:../money"}}');
    write(`${top}/.npmrc`, "offline=true\naudit=false\n");
  }
  write("../agent/tool/package.json", '{"dependencies": {"money": "file:../../money"}, "scripts": {"postinstall": "exit 3"}}');
  write("../agent/tool/.npmrc", "offline=true\naudit=false\n");
  await page.getByLabel("Worktree").selectOption({ label: "agent" });
  await expect(textOf("#projects"), /The root.*tool/s);
  await press("Install");
  await expect(textOf("#toast"), /tool was not installed: npm install failed/);
  await expect(textOf("#projects"), /tool\s+npm install failed/);
  await inspect(page, "failed-install");
  await page.getByRole("button", { name: "Install" }).first().click();
  await expect(textOf("#toast"), /The root is installed/);
  assert.deepEqual([existsSync(at("../agent/node_modules/money")), existsSync(at("node_modules"))], [true, false]);
  await page.reload();
  await row("tool").waitFor();
  git("worktree", "remove", "--force", at("../agent"));
  await expect(textOf("#toast"), /agent is gone/);
  await row("tool").waitFor({ state: "detached" });
});

test("the draft outlasts a closed tab and a restart, and a second tab shares it", {}, async ({ page, tabs, server, start, draft }) => {
  await page.locator("#prompt").pressSequentially("Fix the cart");
  const second = await tabs.newPage();
  await second.goto(new URL(server.code).origin);
  await expect(partsOf(second).draft, "Fix the cart");
  await second.locator("#prompt").press("End");
  await second.keyboard.type(" now");
  await expect(draft, "Fix the cart now");
  await Promise.all([page.close(), second.close()]);
  const third = await tabs.newPage();
  await third.goto(server.code);
  await expect(partsOf(third).draft, "Fix the cart now");
  await server.stop();
  await third.goto((await start()).code);
  await expect(partsOf(third).draft, "Fix the cart now");
});

test("a new link for the same port pairs the open tab, with what was typed meanwhile", {}, async ({ page, server, start, write, row, textOf, draft }) => {
  await page.locator("#prompt").pressSequentially("Before");
  await server.stop();
  await expect(textOf("#connection"), /Not connected/);
  await page.keyboard.type(" and after");
  await expect(textOf("#connection"), /in this tab only/);
  const next = await start(["--port", portOf(server)]);
  await expect(textOf("#connection"), /Not paired/);
  await inspect(page, "unpaired");
  await page.goto(next.code);
  await expect(async () => (await textOf("#connection")()).trim(), "");
  await expect(draft, "Before and after");
  write("new.md");
  await row("new.md").click();
  await page.keyboard.press("Delete");
  await expect(textOf("#toast"), /without --writable/);
});

test("what is typed into a page that is not paired yet is added to the draft", {}, async ({ page, tabs, start }) => {
  await page.locator("#prompt").pressSequentially("Kept. ");
  await page.close();
  const other = await start();
  const unpaired = await tabs.newPage();
  await unpaired.goto(new URL(other.code).origin);
  await expect(partsOf(unpaired).textOf("#connection"), /Not paired/);
  await unpaired.locator("#prompt").pressSequentially("Added.");
  await unpaired.goto(other.code);
  await expect(partsOf(unpaired).draft, "Kept. Added.");
});

test("after a long time without a connection the tree follows the disk again", {}, async ({ page, server, write, row, textOf }) => {
  let isCut = false;
  const open = [];
  await page.routeWebSocket(/rpc/, (socket) => (isCut ? socket.close() : (open.push(socket), socket.connectToServer())));
  await page.reload();
  await row("README.md").waitFor();
  isCut = true;
  await open[0].close();
  write("meanwhile.md");
  await delay(12_000); // The client's first round of tries is over by then.
  assert.match(await textOf("#connection")(), /Not connected/);
  isCut = false;
  await row("meanwhile.md").waitFor();
  write("later.md");
  await row("later.md").waitFor();
  await server.paused(() => expect(textOf("#connection"), /not answering/));
  await expect(async () => (await textOf("#connection")()).trim(), "");
});

test("a program that takes the port of a stopped server gets nothing but the dead credential", {}, async ({ page, server, textOf }) => {
  const heard = [];
  let isTaken = false;
  await page.routeWebSocket(/rpc/, (socket) => {
    if (!isTaken) return socket.connectToServer();
    socket.onMessage((message) => {
      heard.push(JSON.parse(message).method);
      socket.send(JSON.stringify({ id: 0, result: { credential: "yes", instance: "yes" } }));
    });
  });
  await page.reload();
  await page.locator("#prompt").pressSequentially("A private plan");
  await partsOf(page).row("README.md").waitFor();
  isTaken = true;
  await server.stop();
  await expect(textOf("#connection"), /Another program/);
  assert.deepEqual([...new Set(heard)], ["serve/pair"]);
});

test("a held Delete removes one file, and each deletion can be undone", { "a.md": "", "b.md": "", "c.md": "" }, async ({ page, root, row, textOf, press, highlighted }) => {
  const files = () => readdirSync(root).filter((name) => /^.\.md$/.test(name));
  await row("a.md").click();
  for (let i = 0; i < 12; i++) await Promise.all([page.keyboard.down("Delete"), delay(40)]);
  await page.keyboard.up("Delete");
  await row("a.md").waitFor({ state: "detached" });
  assert.deepEqual([files(), await highlighted(), await textOf("#title")()], [["b.md", "c.md"], [], "Preview"]);
  for (const [key, name] of [["ArrowDown", "b.md"], ["ArrowDown", "c.md"]]) {
    await page.keyboard.press(key);
    await expect(highlighted, [name]);
    await page.keyboard.press("Delete");
    await row(name).waitFor({ state: "detached" });
  }
  await press("Copy Expanded Prompt");
  await expect(textOf("#toast"), /Deleted c\.md.*Copied/s);
  await page.getByText("Trash (3)").click();
  await inspect(page, "trash");
  await press("Undo");
  await expect(files, ["c.md"]);
  await page.reload();
  await page.getByText("Trash (2)").click();
  await press("Restore a.md");
  await expect(highlighted, ["a.md"]);
  execFileSync("mentionls", ["restore", "b.md"], { cwd: root });
  await page.locator("#trash").waitFor({ state: "hidden" });
  assert.deepEqual(files(), ["a.md", "b.md", "c.md"]);
});

const wide = numbered(3000, (n) => `${n === 2600 ? "zebrafish" : "row"} ${"x ".repeat(600)}`);
test("a hit is reached and mentioned with its line", { "wide.txt": wide }, async ({ page, textOf, press, draft }) => {
  await page.locator("#prompt").fill("See");
  await page.getByRole("searchbox").fill("zebrafish");
  await page.getByRole("button", { name: /^2600/ }).click();
  await expect(textOf("#content .line"), /^zebrafish/);
  await press("Mention line 2600");
  await expect(draft, "See @wide.txt#L2600 ");
});

const long = numbered(4500, (n) => (n === 2001 ? "é".repeat(150_000) : `line ${n}`));
const utf16 = Buffer.from("\ufeff" + long.replaceAll("\n", "\r\n"), "utf16le");
test("a preview pages through all of a file, and back", { "long.txt": long, "windows.txt": utf16 }, async ({ page, row, textOf, press }) => {
  const turn = async (button) => {
    const shown = await textOf("#pager output")();
    await press(button);
    await expect(async () => (await textOf("#pager output")()) !== shown, true);
  };
  const canTurn = (name) => page.getByRole("button", { name }).isEnabled();
  for (const name of ["long.txt", "windows.txt"]) {
    await row(name).click();
    await expect(textOf("#title"), name);
    const lines = [];
    for (; ; await turn("Later")) {
      const [start, texts] = await page.locator("#content ol").evaluate((list) => [list.start, [...list.children].map((line) => line.textContent)]);
      texts.forEach((text, i) => (lines[start - 1 + i] = (lines[start - 1 + i] ?? "") + text));
      if (!(await canTurn("Later"))) break;
    }
    assert(lines.join("\n") + "\n" === long, `the pages of ${name} do not make up its text`);
    while (await canTurn("Earlier")) {
      await turn("Earlier");
      const [start, text] = await page.locator("#content ol").evaluate((list) => [list.start, list.firstChild.textContent]);
      assert.match(text, start === 2001 ? /^é/ : new RegExp(`^line ${start}$`));
    }
    await expect(textOf("#pager output"), /^Lines 1–/);
  }
  await page.getByLabel("Go to line").fill("4400");
  await page.keyboard.press("Enter");
  await expect(textOf("#content .line"), "line 4400");
  await inspect(page, "paged");
});

test("the preview, the results, the draft and the highlight follow a move", { "src/cart.ts": "zebrafish\n", "lib/a.ts": "" }, async (parts) => {
  const { page, at, row, textOf, press, draft, highlighted } = parts;
  await page.locator("#prompt").fill("Fix @src/cart.ts#L1, and @src/.");
  for (const name of ["src", "cart.ts"]) await row(name).click();
  await page.keyboard.press("F2");
  await page.locator("#path").fill("lib/");
  await page.keyboard.press("Enter");
  await expect(draft, "Fix @lib/cart.ts#L1, and @src/.");
  await expect(highlighted, ["cart.ts"]);
  await expect(textOf("#title"), "lib/cart.ts");
  await page.getByRole("searchbox").fill("zebrafish");
  await expect(textOf("#results"), /^lib\/cart\.ts/);
  await press("Undo");
  await expect(textOf("#results"), /^src\/cart\.ts/);
  await expect(draft, "Fix @src/cart.ts#L1, and @src/.");
  rmSync(at("src/cart.ts"));
  await expect(textOf("#results"), "Nothing was found.");
  await expect(textOf("#content"), /no longer there/);
  await expect(textOf("#receipts"), /@src\/cart\.ts#L1 · missing/);
  assert.deepEqual(await highlighted(), []);
});

test("a folder that git ignores is kept current", { ".gitignore": "out\n", "out/a.log": "one\n" }, async ({ write, row, textOf }) => {
  for (const name of ["out", "a.log"]) await row(name).click();
  await expect(textOf("#content"), "one");
  write("out/a.log", "two\n");
  write("out/b.log");
  await row("b.log").waitFor();
  await expect(textOf("#content"), "two");
});

const eight = Object.fromEntries([..."abcdefgh"].map((name) => [`${name}.md`, name]));
test("clicks and receipts keep up with a file that is being written", { ...eight, "build.txt": "" }, async ({ page, write, row, textOf, highlighted }) => {
  await page.locator("#prompt").fill("@build.txt ");
  let writes = 0;
  const writing = setInterval(() => write("build.txt", "a line of output\n".repeat(++writes)), 100);
  try {
    for (const name of Object.keys(eight)) {
      const { x, y } = await row(name).boundingBox();
      await page.mouse.click(x + 35, y + 12, { delay: 250 });
      assert.deepEqual(await highlighted(), [name]);
    }
    const tokens = async () => parseInt((await textOf("#tokens")()).replace(",", ""));
    const before = await tokens();
    await expect(async () => (await tokens()) > before + 20, true);
  } finally {
    clearInterval(writing);
  }
});

test("what is not attached is named first, and again on copying", { ...eight, "i.md": "i", ".env": "KEY=1\n" }, async ({ page, textOf, press }) => {
  await page.locator("#prompt").fill("A long prompt with nothing attached. ".repeat(20));
  await press("Copy Expanded Prompt");
  await expect(textOf("#toast"), /with 0 tokens attached/);
  await page.locator("#prompt").fill([..."abcdefghi"].map((name) => `@${name}.md `).join("") + "@.env @gone.md ");
  await expect(() => page.locator("#receipts .absent").allTextContents(), ["@.env · withheld", "@gone.md · missing"]);
  await expect(textOf("#receipts"), /^@\.env.*and 1 more$/s);
  await press("Copy Expanded Prompt");
  await expect(textOf("#toast"), /Not whole: @\.env \(withheld\), @gone\.md \(missing\)/);
  await inspect(page, "receipts");
  await page.setViewportSize({ width: 390, height: 800 });
  const { x, width } = await page.locator("#copy").boundingBox();
  assert.deepEqual([x + width <= 378, await page.evaluate(() => document.documentElement.scrollWidth)], [true, 390]);
  await inspect(page, "narrow");
});

test("an entry that is dropped or mentioned keeps off its neighbours", { "a.md": "" }, async ({ page, row, draft }) => {
  await page.locator("#prompt").fill("Read");
  await row("a.md").dragTo(page.locator("#prompt"));
  await expect(draft, "Read @a.md ");
  await page.locator("#prompt").fill("Read @");
  await row("README.md").click();
  await page.keyboard.press("Enter");
  await expect(draft, "Read @README.md ");
  await page.locator("#prompt").fill("Read (), now");
  await page.locator("#prompt").evaluate((field) => field.setSelectionRange(6, 6));
  await row("a.md").click();
  await page.keyboard.press("Enter");
  await expect(draft, "Read (@a.md), now");
});
