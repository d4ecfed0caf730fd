// Writes src/protocol.ts, the protocol's types, from the JSON Schema that the Go types generate.
import { writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";
import schema from "../../../docs/protocol.schema.json" with { type: "json" };

const types = await compile({ ...schema, title: "Protocol" }, "Protocol", {
  additionalProperties: false,
  bannerComment: "// Generated from docs/protocol.schema.json by scripts/generate.js.",
  format: false,
});
await writeFile(new URL("../src/protocol.ts", import.meta.url), types);
