// Writes the protocol's types, from the JSON Schema that the Go types generate, to src/protocol.ts in the current folder.
// This package and the VS Code extension both run it, each with its own copy of the compiler.
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import schema from "../../../docs/protocol.schema.json" with { type: "json" };

const { compile } = createRequire(path.resolve("package.json"))("json-schema-to-typescript");
const types = await compile({ ...schema, title: "Protocol" }, "Protocol", {
  additionalProperties: false,
  bannerComment: "// Generated from docs/protocol.schema.json by editors/web/scripts/generate.js.",
  format: false,
});
await writeFile("src/protocol.ts", types);
