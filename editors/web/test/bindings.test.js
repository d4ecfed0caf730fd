// Both bindings in Chromium. The textarea's page is the one in docs/embedding.md, built from the packed package in a new project.
import { build } from "esbuild";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { SCRATCH, browse, expect, inspect, project, serve, site } from "./harness.js";

const folder = path.join(SCRATCH, "new-project");
const manual = readFileSync("../../docs/embedding.md", "utf8");
const example = (language) => new RegExp("```" + language + "\n(.*?)```", "s").exec(manual.slice(manual.indexOf("## In a web page")))[1];

const tiptapPage = `
  import { Editor } from "@tiptap/core";
  import Document from "@tiptap/extension-document";
  import Paragraph from "@tiptap/extension-paragraph";
  import Text from "@tiptap/extension-text";
  import { UndoRedo } from "@tiptap/extensions";
  import { PageClient } from "./dist/index.js";
  import { mentions } from "./dist/tiptap.js";
  import "./dist/picker.css";
  document.querySelector("textarea").remove();
  window.editor = new Editor({
    element: document.body.appendChild(document.createElement("div")),
    editorProps: { attributes: { "aria-label": "Prompt" } },
    extensions: [Document, Paragraph, Text, UndoRedo, mentions(new PageClient(decodeURIComponent(location.hash.slice(1))))],
  });`;

const bindings = {
  textarea: {
    field: "textarea",
    text: () => document.querySelector("textarea").value,
    bundle() {
      const npm = (cwd, ...args) => execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" }).trim();
      const packed = npm(".", "pack", "--ignore-scripts", "--pack-destination", folder);
      writeFileSync(path.join(folder, "package.json"), "{}");
      npm(folder, "install", "--offline", "./" + packed);
      return { contents: example("js"), resolveDir: folder };
    },
  },
  tiptap: {
    field: ".tiptap",
    text: () => window.editor.getText({ blockSeparator: "\n" }),
    bundle: () => ({ contents: tiptapPage, resolveDir: "." }),
  },
};

for (const [name, binding] of Object.entries(bindings)) {
  describe(name, () => {
    let host, server, browser, page;
    const text = () => page.evaluate(binding.text);
    const first = async () => (await browser.options())[0];
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const write = async (typed) => {
      await page.locator(binding.field).click({ position: { x: 5, y: 5 } });
      await press("Control+a", "Backspace");
      await page.keyboard.type(typed);
    };

    before(async () => {
      mkdirSync(folder, { recursive: true });
      await build({ stdin: binding.bundle(), bundle: true, format: "esm", outfile: path.join(folder, "main.js") });
      writeFileSync(path.join(folder, "index.html"), example("html"));
      host = await site(folder);
      server = await serve(project, ["--origin", host.origin]);
      execFileSync("mentionls", ["status", "--wait"], { cwd: project });
      ({ page } = browser = await browse());
      await page.goto(`${host.origin}/index.html#${encodeURIComponent(server.code)}`);
    });
    after(async () => {
      await Promise.all([browser.stop(), server.stop(), host.stop()]);
      assert.deepEqual(browser.faults, []);
    });

    it("reads the prompt, and has the roles of a combobox", async () => {
      await write("A declined card needs a longer backoff in @");
      await expect(first, "retry.ts");
      const field = page.getByRole("combobox", { name: "Prompt", expanded: true });
      assert.match(await page.locator("#" + (await field.getAttribute("aria-activedescendant"))).textContent(), /^retry\.ts/);
      await inspect(page, name);
      await press("Enter");
      await expect(text, "A declined card needs a longer backoff in @src/billing/retry.ts");
      assert.equal(await page.getByRole("combobox").count(), 0);
    });

    it("takes an Enter that comes before the rows", async () => {
      await write("@usrsvc\n");
      await expect(text, "@src/users/userService.ts");
    });

    it("leaves Enter as a new line after a mention, a full stop or a handle", async () => {
      await write("@usrsvc\n");
      await expect(text, "@src/users/userService.ts");
      let wanted = await text();
      for (const line of [".", "@README.md.", "@README.md", "Ask @exponential", "a@b.c"]) {
        await page.keyboard.type(line + "\n");
        await expect(text, (wanted += line + "\n"));
      }
    });

    for (const [keys, wanted] of [
      ["See @README.md.\nThen", "See @README.md.\nThen|"],
      ["@nothinglikeit\n\nThen", "@nothinglikeit\n\nThen|"],
      ["@usrsvc\n is slow", "@src/users/userService.ts is slow|"],
      ["@usrsvc\n\nThen", "@src/users/userService.ts\nThen|"],
    ]) {
      it(`keeps every key of ${JSON.stringify(keys)} when the server is slower than the typing`, async () => {
        await server.paused(() => write(keys));
        await expect(text, wanted.replace("|", ""));
        await page.keyboard.type("|");
        await expect(text, wanted);
      });
    }

    it("keeps a late choice, and the caret, when the caret has moved away", async () => {
      await server.paused(async () => {
        await write("See @usrsvc\n now");
        await page.locator(binding.field).click({ position: { x: 2, y: 8 } });
        await press("Home");
      });
      await expect(text, "See @src/users/userService.ts now");
      await page.keyboard.type("|");
      await expect(text, "|See @src/users/userService.ts now");
    });

    it("opens for a mention that was begun while the one before waited", async () => {
      await server.paused(() => write("@usrsvc\n and @retry"));
      await expect(text, "@src/users/userService.ts and @retry");
      await expect(browser.options, ["retry.ts"]);
      await press("Enter");
      await expect(text, "@src/users/userService.ts and @src/billing/retry.ts");
    });

    it("drops a late choice when its text has been changed", async () => {
      await server.paused(async () => {
        await write("@retryx\n");
        await press("Backspace");
      });
      await expect(browser.options, ["retry.ts"]);
      assert.equal(await text(), "@retry");
    });

    it("enters and leaves a folder, and marks several", async () => {
      await write("@billing");
      await expect(first, "billing/");
      await press("ArrowRight");
      await expect(browser.options, ["invoice.ts", "retry.ts"]);
      await press("ArrowLeft");
      await expect(first, "billing/");
      await press("ArrowRight");
      await expect(first, "invoice.ts");
      await press("Shift+Enter", "ArrowDown", "Shift+Enter", "Enter");
      await expect(text, "@src/billing/invoice.ts @src/billing/retry.ts");
    });

    it("draws only the rows in view, and loads pages as they are reached", async () => {
      await write("@draft");
      await expect(first, /^draft-invoice/);
      await expect(async () => (await press("PageDown"), page.locator('[aria-selected="true"]').getAttribute("aria-posinset")), "300");
      assert((await browser.options()).length < 40);
      await press("Escape");
      await expect(browser.options, []);
    });

    it("leaves its keys to an input method", async () => {
      await write("@re");
      await expect(async () => (await first()) !== undefined, true);
      const input = await page.context().newCDPSession(page);
      await input.send("Input.imeSetComposition", { text: "try", selectionStart: 3, selectionEnd: 3 });
      await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
      await input.send("Input.insertText", { text: "try" });
      await expect(browser.options, ["retry.ts"]);
      assert.equal(await text(), "@retry");
    });

    it("keeps a name with markup through undo, copy and paste", async () => {
      await write("@oddzap");
      await expect(first, 'odd $(zap) %#<CR> "q" [a](b).md');
      await press("Enter");
      await expect(text, /^@"docs\/odd/);
      const mention = await text();
      await press("Control+z");
      await expect(text, "@oddzap");
      await press("Control+Shift+z");
      await expect(text, mention);
      await press("Control+a", "Control+x");
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), mention);
      await press("Control+v");
      await expect(text, mention);
      assert.equal(await page.locator(".mentionls-chip").count(), name === "tiptap" ? 1 : 0);
    });
  });
}
