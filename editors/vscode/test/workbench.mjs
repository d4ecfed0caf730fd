// Drives VS Code (code-server, in Chromium) as a user would. editors/test.sh sets the environment.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "playwright-core";

const { SCRATCH, CODE_SERVER, CHROMIUM, PACKAGES, SCREENSHOTS } = process.env;
assert(SCRATCH && CODE_SERVER && CHROMIUM && PACKAGES && SCREENSHOTS, "run these tests through editors/test.sh");

export const project = path.join(SCRATCH, "storefront");
const timeoutMs = 60_000;
/** How long a step may take if it is tried again. */
const attemptMs = 3000;

const userSettings = {
  "workbench.colorTheme": "Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "typescript.tsserver.useSyntaxServer": "always",
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

/** Repeats a check until it stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await delay(50);
    }
  }
}

/** Waits until read() gives a value, or text that matches a pattern. */
export function expect(read, wanted) {
  return eventually(async () => (wanted instanceof RegExp ? assert.match : assert.deepEqual)(await read(), wanted));
}

/** Runs a mentionls command in the project, and returns its JSON. */
export function ask(...args) {
  return JSON.parse(execFileSync("mentionls", [...args, "--json"], { cwd: project, encoding: "utf8" }));
}

export class Workbench {
  #home = mkdtempSync(path.join(SCRATCH, "vscode-"));
  #server;
  #browser;
  page;

  /** Installs a package, and opens the project, or a workspace file, with prompt.md in the editor. */
  async start({ vsix, flags = [], searchPath = process.env.PATH, workspace, settings }) {
    const env = {
      ...process.env,
      PATH: path.dirname(CODE_SERVER) + path.delimiter + searchPath, // conda's code-server needs its own node first.
      VSCODE_CLI: "1", // Otherwise the PATH is taken from a login shell.
      EXTENSIONS_GALLERY: "{}",
    };
    const folders = ["--user-data-dir", this.#home, "--extensions-dir", path.join(this.#home, "extensions")];
    mkdirSync(path.join(this.#home, "User"));
    writeFileSync(path.join(this.#home, "User/settings.json"), JSON.stringify({ ...userSettings, ...settings }));
    execFileSync(CODE_SERVER, [...folders, "--install-extension", path.join(PACKAGES, vsix)], { env });

    const offline = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    this.#server = spawn(CODE_SERVER, [...folders, ...offline, ...flags], { env, stdio: ["ignore", "pipe", "pipe"] });
    let log = "";
    for (const stream of [this.#server.stdout, this.#server.stderr]) stream.on("data", (data) => (log += data));
    const listening = /listening on http:\/\/([\d.:]+)\//;
    await expect(() => log, listening);
    const host = listening.exec(log)[1];

    this.#browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    this.page = await this.#browser.newPage({
      viewport: { width: 1280, height: 600 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.setDefaultTimeout(timeoutMs);
    await this.page.route(
      (url) => url.protocol.startsWith("http") && url.host !== host,
      (route) => route.abort(),
    );
    const payload = JSON.stringify([["openFile", `vscode-remote://${host}${project}/prompt.md`]]);
    await this.page.goto(`http://${host}/?${new URLSearchParams({ ...(workspace ? { workspace } : { folder: project }), payload })}`);
    await this.editor.waitFor();
  }

  async stop() {
    await this.#browser?.close();
    if (this.#server?.exitCode !== null || this.#server.signalCode) return;
    const exited = once(this.#server, "exit");
    for (const { pid } of this.processes()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
    }
    await exited;
  }

  /** code-server and all below it. */
  processes() {
    const all = execFileSync("ps", ["-eo", "pid=,ppid=,args="], { encoding: "utf8" })
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .map(([pid, parent, ...words]) => ({ pid: Number(pid), parent: Number(parent), command: words.join(" ") }));
    const found = all.filter(({ pid }) => pid === this.#server.pid);
    for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid));
    return found;
  }

  languageServer() {
    return this.processes().find(({ command }) => command.endsWith("/mentionls --stdio"));
  }

  get editor() {
    return this.page.locator(".editor-group-container.active .editor-instance .view-lines").first();
  }

  get statusItem() {
    return this.page.locator('[id="mentionls.mentionls.status"]');
  }

  /** Waits until the status bar says that the server is up, and has indexed all. */
  ready() {
    return expect(() => this.statusItem.innerHTML(), /codicon-mention/);
  }

  async text(selector) {
    return (await this.page.locator(selector).allInnerTexts())
      .join("\n")
      .replaceAll("\u00a0", " ")
      .replaceAll("\u200b", "");
  }

  editorText = () => this.text(".editor-group-container.active .editor-instance .view-lines");
  activeTab = () => this.text(".tab.active .label-name");
  notifications = () => this.text(".notification-list-item-message");
  status = async () => (await this.statusItem.innerText()).trim();
  clipboard = () => this.page.evaluate("navigator.clipboard.readText()");

  /** The position and label of each row that a list has on show, from the top. */
  async #rows(list) {
    const rows = await this.page
      .locator(`${list} .monaco-list-row:visible`)
      .evaluateAll((rows) =>
        rows.map((row) => [Number(row.dataset.index), row.querySelector(".label-name")?.textContent ?? ""]),
      );
    return rows.sort(([a], [b]) => a - b).map(([position, label]) => [position, label.replaceAll("\u200b", "")]);
  }

  async labels(list) {
    return (await this.#rows(list)).map(([, label]) => label);
  }

  /**
   * Scrolls through the suggestions until it has seen exactly these, each in its place. It cannot follow the
   * selection, which VS Code sends back to the top whenever any extension registers a completion provider.
   */
  expectAllSuggestions(labels) {
    const seen = [];
    return expect(async () => {
      for (const [position, label] of await this.#rows(".suggest-widget.visible")) seen[position] = label;
      await this.press("ArrowDown");
      return seen;
    }, labels);
  }

  suggestions = () => this.labels(".suggest-widget.visible");
  picks = () => this.labels(".quick-input-list");
  activeSuggestion = () => this.text(".suggest-widget.visible .monaco-list-row.focused .label-name");
  activePick = () => this.text(".quick-input-list .monaco-list-row.focused:visible .label-name >> nth=0");

  type(text) {
    return this.page.keyboard.type(text);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Runs a command from the palette. */
  async run(title) {
    const command = this.page.locator(".quick-input-list .label-name").getByText(title, { exact: true }).first();
    const input = this.page.locator(".quick-input-box input:focus");
    await eventually(async () => {
      // A view that opens late closes the palette, so each try opens it.
      await this.press("F1");
      // VS Code registers some commands late, and a palette that is still open looks again only when its text changes.
      await input.fill(">", { timeout: attemptMs });
      await input.fill(">" + title, { timeout: attemptMs });
      await command.click({ timeout: attemptMs });
    });
  }

  /** Clicks a row of the list that a command has opened. It gives up soon, so that the caller can begin again. */
  choose(label) {
    return this.page.locator(".quick-input-list .label-name").getByText(label).first().click({ timeout: attemptMs });
  }

  /** Runs one of the extension's pickers. */
  async openPicker(title) {
    await this.run(`Mentions: ${title}`);
    await expect(() => this.text(".quick-input-title:visible"), title);
  }

  async open(file) {
    await this.press("F1");
    await this.page.locator(".quick-input-box input:focus").fill(path.join(project, file));
    await expect(this.activePick, path.basename(file));
    await this.press("Enter");
    await this.#focus(file.replace("../", ""));
  }

  /** Clicks past the end of the top line in view, once the editor shows the file. */
  #focus(file) {
    return this.page
      .locator(`.editor-instance .monaco-editor[data-uri$="/${file}"] .view-lines`)
      .locator("xpath=ancestor::*[contains(@class, 'overflow-guard')][1]")
      .click({ position: { x: 700, y: 10 } });
  }

  /** Makes prompt.md the active editor, with this text, and the cursor at its end. */
  async reset(text = "") {
    await this.press("Escape", "Escape");
    await this.page.locator('.tab[data-resource-name="prompt.md"]').click();
    await this.#focus("prompt.md");
    await this.press("Control+a", "Delete");
    await this.page.keyboard.insertText(text);
    await this.press("Escape");
  }

  async accept(label) {
    await expect(this.activeSuggestion, label);
    await this.press("Enter");
  }

  savedPrompt = async () => {
    await this.press("Control+s");
    await this.page.locator('.tab[data-resource-name="prompt.md"]:not(.dirty)').waitFor({ timeout: 3000 });
    return readFileSync(path.join(project, "prompt.md"), "utf8");
  };

  /** Waits until saving gives prompt.md this text. */
  expectPrompt(text) {
    return expect(this.savedPrompt, text);
  }

  explorerRow(name) {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
  }

  screenshot(name) {
    return this.page.screenshot({ path: path.join(SCREENSHOTS, `${name.replace(/\W+/g, "-")}.png`) });
  }
}

/** Wraps a test's body, so that a failure leaves a screenshot. */
export function photographed(workbench, body) {
  return (context) =>
    body().catch(async (error) => {
      await workbench.screenshot(`failed ${context.name}`);
      throw error;
    });
}
