// Makes mentionls.vsix. With --server FILE, the package holds that binary and is marked for this platform,
// or for the one that --target names as VS Code does, such as win32-x64.
import { chmod, copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const { values: options } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string", default: "mentionls.vsix" },
  },
});

/** Joins this project's licence and those of the packages in the bundle, which ask to be passed on. */
async function licences(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const texts = [await readFile("../../LICENSE", "utf8")];
  for (const folder of [...packages].sort()) {
    const name = (await readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
    if (!name) throw new Error(`${folder} has no licence file`);
    texts.push(`${path.basename(folder)}\n\n${await readFile(path.join(folder, name), "utf8")}`);
  }
  return texts.join("\n\n---\n\n");
}

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
if (options.server) {
  const bundled = path.join("dist", options.target.startsWith("win32") ? "mentionls.exe" : "mentionls");
  await copyFile(options.server, bundled);
  await chmod(bundled, 0o755);
}
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  keepNames: true,
  metafile: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
});
await writeFile("dist/LICENSES.txt", await licences(Object.keys(metafile.inputs)));
await createVSIX({
  packagePath: options.out,
  target: options.server && options.target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
