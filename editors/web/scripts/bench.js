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
const samples = { keys: [], files: [], frames: [] };

async function inPage(root, measure) {
  const server = await serve(root, [], program);
  try {
    await page.goto(server.code);
    await measure();
  } finally {
    await server.stop();
  }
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
        if (method === "mention/complete") this.addEventListener("message", onReply);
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
