// Times the page of mentionls serve in Chromium, and prints samples in milliseconds as JSON. bench/run calls it:
//
//   node scripts/bench.js PROGRAM TREE SCRATCH-FOLDER WIDE-TREE WIDE-FOLDER QUERY...
import { writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { browse, expect, serve } from "../test/harness.js";

const [program, tree, scratch, wideTree, wideFolder, ...queries] = process.argv.slice(2);
const { page, stop } = await browse();
const row = (name) => page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });
const samples = { keys: [], files: [], clicks: [], receipts: [], frames: [] };

async function inPage(root, measure) {
  const server = await serve(root, [], program);
  try {
    await page.goto(server.code);
    await measure();
  } finally {
    await server.stop();
  }
}

/** Times clicks from their release to the painted highlight, and each write until the count of tokens has it. */
async function whileWriting() {
  const writtenAt = [];
  const write = () => {
    writtenAt.push(Date.now());
    writeFileSync(path.join(tree, scratch, "new-0.c"), "int x;\n".repeat(writtenAt.length));
  };
  await page.locator("#prompt").fill(`@${scratch}/new-0.c `);
  await page.evaluate(() => {
    const [tree, tokens] = ["tree", "tokens"].map((id) => document.getElementById(id));
    [window.clicks, window.counts] = [[], []];
    let released;
    addEventListener("mouseup", ({ timeStamp }) => (released = timeStamp), true);
    const painted = () => requestAnimationFrame(() => setTimeout(() => window.clicks.push(performance.now() - released)));
    new MutationObserver(painted).observe(tree, { attributeFilter: ["aria-activedescendant"] });
    new MutationObserver(() => window.counts.push([Date.now(), parseInt(tokens.textContent.replace(",", ""))])).observe(tokens, { subtree: true, characterData: true });
  });
  const [writing, clicks] = [setInterval(write, 100), 30];
  try {
    for (let i = 0; i < clicks; i++) await row(`new-${1 + (i % 2)}.c`).click({ delay: 150 });
  } finally {
    clearInterval(writing);
  }
  await delay(1000);
  const counts = await page.evaluate(() => window.counts);
  samples.clicks = await page.evaluate(() => window.clicks);
  if (samples.clicks.length !== clicks) throw new Error(`${samples.clicks.length} of ${clicks} clicks were taken`);
  const tokensPerWrite = counts.at(-1)[1] / writtenAt.length;
  samples.receipts = writtenAt.map((at, i) => counts.find(([shown, tokens]) => shown >= at && tokens >= (i + 0.5) * tokensPerWrite)[0] - at);
}

try {
  await inPage(tree, async () => {
    await row(scratch).click();
    // A key's time ends after the frame that follows the reply for its text.
    await page.evaluate(() => {
      window.painted = [];
      let pressed;
      addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), true);
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (message) {
        const { id, method } = JSON.parse(message);
        const start = pressed;
        const onReply = ({ data }) => {
          if (!data.slice(0, 40).includes(`"id":${id},`)) return;
          this.removeEventListener("message", onReply);
          requestAnimationFrame(() => setTimeout(() => window.painted.push(performance.now() - start)));
        };
        if (method === "mention/offer") this.addEventListener("message", onReply);
        send.call(this, message);
      };
    });
    for (const query of queries) {
      await page.locator("#prompt").fill("");
      await page.keyboard.type(query.includes(" ") ? `@"${query}` : `@${query}`, { delay: 80 });
    }
    samples.keys = await page.evaluate(() => window.painted);
    await page.locator("#prompt").fill("");
    await page.locator("#tree").press("Home");
    await row(scratch).scrollIntoViewIfNeeded();
    for (let i = 0; i < 10; i++) {
      await page.evaluate((name) => {
        const tree = document.getElementById("tree");
        window.shown = new Promise((done) => new MutationObserver(() => tree.textContent.includes(name) && done(Date.now())).observe(tree, { subtree: true, childList: true }));
      }, `new-${i}.c`);
      const start = Date.now();
      writeFileSync(path.join(tree, scratch, `new-${i}.c`), "int x;\n");
      samples.files.push((await page.evaluate(() => window.shown)) - start);
      await delay(300);
    }
    await whileWriting();
  });
  await inPage(wideTree, async () => {
    await row(wideFolder).click();
    const entries = () => page.locator('[aria-level="2"]').first().getAttribute("aria-setsize");
    await expect(async () => (await page.locator("#tree").evaluate((tree) => tree.scrollHeight)) >= 26 * Number(await entries()), true);
    samples.frames = await page.locator("#tree").evaluate(async (tree) => {
      const frames = [];
      for (let last = await new Promise(requestAnimationFrame); frames.length < 300; ) {
        tree.scrollTop += tree.scrollHeight / 300;
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
      }
      return frames;
    });
  });
} finally {
  await stop();
}
console.log(JSON.stringify(samples));
