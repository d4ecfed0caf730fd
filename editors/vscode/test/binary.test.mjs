// Where the server's binary comes from. The PATH has none here, and the folder is not trusted at first.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { Workbench, eventually, expect, photographed, project } from "./workbench.mjs";

const searchPath = process.env.PATH.split(path.delimiter)
  .filter((folder) => !existsSync(path.join(folder, "mentionls")))
  .join(path.delimiter);

describe("the plain package, in a folder that names its own binary", () => {
  const code = new Workbench();
  const folder = path.join(project, ".vscode");
  const own = path.join(folder, "mentionls");

  before(async () => {
    mkdirSync(folder, { recursive: true });
    symlinkSync(path.join(process.env.PACKAGES, "bin/mentionls"), own);
    writeFileSync(path.join(folder, "settings.json"), JSON.stringify({ "mentionls.server.path": own }));
    await code.start({ vsix: "plain.vsix", searchPath });
  });
  after(async () => {
    await code.stop();
    rmSync(folder, { recursive: true });
  });

  it(
    "does not run it while untrusted, and says how to get a server",
    photographed(code, async () => {
      await expect(code.notifications, /The server was not found\. Run "go install \."/);
      await code.statusItem.locator(".codicon-error").waitFor();
      assert.equal(code.languageServer(), undefined);
      await code.screenshot("no server");
    }),
  );

  it(
    "runs it once the folder is trusted",
    photographed(code, async () => {
      await code.run("Workspaces: Manage Workspace Trust");
      await code.page
        .locator(".workspace-trust-editor")
        .getByRole("button", { name: /^Trust(,|$)/ })
        .click();
      await expect(() => code.languageServer()?.command, `${own} --stdio`);
      await code.ready();
    }),
  );
});

describe("the package with a bundled server", () => {
  const code = new Workbench();
  before(() => code.start({ vsix: "bundled.vsix", searchPath }));
  after(() => code.stop());

  it(
    "runs its own binary",
    photographed(code, async () => {
      await code.ready();
      assert.match(code.languageServer().command, /extensions\/mentionls\.mentionls-.*\/dist\/mentionls --stdio$/);
      await code.reset();
      await code.type("@usrsvc");
      await expect(code.activeSuggestion, "userService.ts");
    }),
  );
});

describe("with the chat turned on", () => {
  const code = new Workbench();
  before(() => code.start({ vsix: "plain.vsix", flags: ["--disable-workspace-trust"], settings: { "chat.disableAIFeatures": false } }));
  after(() => code.stop());

  it(
    "offers the MCP server, whose tools VS Code finds",
    photographed(code, async () => {
      await code.ready();
      const tellServer = async (action) => {
        await code.run("MCP: List Servers");
        await code.choose("mentionls");
        await code.choose(action);
      };
      await eventually(() => tellServer("Start Server"));
      await expect(() => code.processes().some(({ command }) => command.endsWith(`/mentionls mcp --root ${project}`)), true);
      // The output view may open on another channel if the server's is still being made.
      await expect(async () => {
        const shown = await code.text(".output-view .view-lines");
        if (!shown.includes("Discovered")) await tellServer("Show Output");
        return shown;
      }, /Discovered 6 tools/);
    }),
  );
});
