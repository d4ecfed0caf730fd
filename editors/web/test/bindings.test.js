// Both bindings in Chromium. Their pages are those of docs/embedding.md, and the textarea's is built from the packed package in a new project.
import { build } from "esbuild";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { session } from "../../test/random.mjs";
import { SCRATCH, browse, expect, inspect, project, serve, site } from "./harness.js";

const folder = path.join(SCRATCH, "new-project");
const manual = readFileSync("../../docs/embedding.md", "utf8");
const example = (language, heading = "## In a web page") => new RegExp("```" + language + "\n(.*?)```", "s").exec(manual.slice(manual.indexOf(heading)))[1];

const tiptapPage = `
  document.querySelector("textarea").replaceWith(Object.assign(document.createElement("div"), { id: "prompt" }));
  ${example("js", "### With Tiptap")}
  window.editor = editor;`;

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

    /** Plays the steps of typing.json. After an Enter that comes before the rows, an arrow key would find the text still to change. */
    const play = async (keys) => {
      await write("");
      for (const step of keys) {
        if (typeof step === "string") await page.keyboard.type(step);
        else if (step.accept) {
          await expect(first, step.accept);
          const before = await text();
          await press("Enter");
          await expect(async () => (await text()) !== before || (await first()) === undefined, true);
          await page.waitForTimeout(100);
        } else {
          await page.waitForTimeout(100);
          for (let i = 0; i < (step.backspace ?? step.left ?? step.right); i++) await press(step.backspace ? "Backspace" : step.left ? "ArrowLeft" : "ArrowRight");
        }
      }
    };

    for (const { name: title, keys, saved } of JSON.parse(readFileSync("../test/typing.json", "utf8"))) {
      // A chip's text is set off even from CJK letters and from emphasis.
      const apart = (text) => (name === "tiptap" ? text.replace(/ (?=[@を*])/g, "") : text);
      it(title, async () => {
        await play(keys);
        await expect(async () => apart(await text()), apart(saved));
      });
    }

    for (const seed of [104729, 1299709]) {
      it(`types at random, seed ${seed}`, async () => {
        const { keys, saved, picks } = session(seed, 40);
        await play(keys);
        await expect(text, saved);
        const { mentions } = JSON.parse(
          execFileSync("mentionls", ["rpc"], { cwd: project, input: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "mention/parse", params: { text: saved } }) }),
        ).result;
        for (const [mention, file] of Object.entries(picks)) assert.equal(mentions.find(({ text }) => text === mention)?.item.path, file);
      });
    }

    it("lists a guess with no row selected, and takes it by Tab", async () => {
      await write("See @pasword");
      // The rows for "@pas" start with the same file, and have it selected.
      await expect(async () => [await first(), await page.locator('[aria-selected="true"]').count()], ["password.ts", 0]);
      await inspect(page, `${name}-guess`);
      await press("Tab");
      await expect(text, "See @src/auth/password.ts");
    });

    it("offers nothing in a code block", async () => {
      await play(["```java\n@session\n```\n@session", { accept: "session.ts" }]);
      await expect(text, "```java\n@session\n```\n@src/auth/session.ts");
    });

    if (name === "tiptap") {
      it("sets a chip off from a word or a chip that touches it", async () => {
        await play(["see @passw", { accept: "password.ts" }, "@retry", { accept: "retry.ts" }, "now", { left: 7 }, { backspace: 1 }]);
        await expect(text, "see @src/auth/password.ts @src/billing/retry.ts now");
        assert.equal(await page.locator(binding.field).innerText(), "see@password.ts@retry.tsnow");
      });
    }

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

it("a page whose origin was not allowed is told so", async (context) => {
  await build({ stdin: { contents: 'export * from "./dist/index.js";', resolveDir: "." }, bundle: true, format: "esm", outfile: path.join(folder, "library.js") });
  writeFileSync(path.join(folder, "empty.html"), "");
  const [host, server, browser] = await Promise.all([site(folder), serve(project, ["--origin", "http://localhost:5173"]), browse()]);
  context.after(() => Promise.all([browser.stop(), server.stop(), host.stop()]));
  await browser.page.goto(`${host.origin}/empty.html`);
  const ask = async (code) => new (await import("./library.js")).PageClient(code).call("status", {}).catch(({ message }) => message);
  assert.equal(await browser.page.evaluate(ask, server.code), `mentionls does not allow this page. Start it with: mentionls serve --origin ${host.origin}`);
});
