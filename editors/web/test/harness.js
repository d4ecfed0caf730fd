// Starts the real server and the real Chromium. editors/test.sh sets the environment.
import axe from "axe-core";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "playwright-core";

export const { SCRATCH, CHROMIUM, SCREENSHOTS } = process.env;
assert(CHROMIUM, "run this through editors/test.sh");
export const project = path.join(SCRATCH ?? "", "storefront");

/** Waits until read() gives a value, or text that matches a pattern. */
export async function expect(read, wanted) {
  for (const deadline = Date.now() + 30_000; ; await delay(25)) {
    try {
      return (wanted instanceof RegExp ? assert.match : assert.deepEqual)(await read(), wanted);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Starts mentionls serve, and returns its pairing code, the way to stop it, and a way to keep it from answering during some work. */
export async function serve(root, flags = [], program = "mentionls") {
  const child = spawn(program, ["serve", "--root", root, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const [code] = await once(createInterface({ input: child.stdout }), "line", { signal: AbortSignal.timeout(60_000) });
  const paused = (work) => (child.kill("SIGSTOP"), work().finally(() => child.kill("SIGCONT")));
  return { code, paused, stop: () => child.exitCode ?? (child.kill(), once(child, "exit")) };
}

/** Serves a folder's files on loopback, as an IDE's own site. */
export async function site(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = createServer(({ url }, response) => {
    const name = path.basename(url);
    readFile(path.join(folder, name)).then(
      (content) => response.setHeader("Content-Type", types[path.extname(name)]).end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}

/** Opens a browser. Whatever a page throws, and any alert, ends up in `faults`. */
export async function browse() {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });
  const tabs = await browser.newContext({ viewport: { width: 1180, height: 720 }, permissions: ["clipboard-read", "clipboard-write"] });
  const faults = [];
  tabs.on("weberror", (event) => faults.push(event.error().stack));
  tabs.on("dialog", (dialog) => (faults.push(dialog.message()), dialog.dismiss()));
  const page = await tabs.newPage();
  const options = () => page.locator(".mentionls-popup:popover-open .mentionls-label").allTextContents();
  return { page, tabs, faults, options, stop: () => browser.close() };
}

/** Ways to read and press the parts of the page of mentionls serve. */
export function partsOf(page) {
  return {
    row: (name) => page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) }),
    textOf: (selector) => () => page.locator(selector).innerText(),
    press: (name) => page.getByRole("button", { name, exact: true }).last().click(),
    draft: () => page.locator("#prompt").inputValue(),
    highlighted: () => page.locator('#tree [aria-selected="true"] .mentionls-label').allTextContents(),
  };
}

/** Checks the page against WCAG 2.1 AA in light and in dark, and leaves a screenshot of each. */
export async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: path.join(SCREENSHOTS, `web-${name}-${colorScheme}.png`) });
    const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] }));
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  }
}
