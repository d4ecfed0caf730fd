// Builds the page that the mentionls binary embeds. With --check, it fails if the embedded one is out of date.
import { build } from "esbuild";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";

const outdir = "../../server/internal/web/page";
const entryPoints = ["page/page.tsx", "page/page.css", "page/index.html"];
// Preact is in the bundle, and its licence asks to be passed on.
const banner = { js: `/*! Preact\n${await readFile("node_modules/preact/LICENSE", "utf8")}*/` };
const { outputFiles } = await build({ entryPoints, outdir, banner, bundle: true, minify: true, format: "esm", loader: { ".html": "copy" }, write: false });

await mkdir(outdir, { recursive: true });
for (const file of outputFiles) {
  if (!process.argv.includes("--check")) await writeFile(file.path, file.contents);
  else if ((await readFile(file.path, "utf8")) !== file.text) throw new Error(`${path.basename(file.path)} is out of date; run npm run build in editors/web`);
}
