import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default typescript.config(
  { ignores: ["dist", "build", "src/protocol.ts"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  {
    languageOptions: { globals: globals.node, parserOptions: { projectService: true } },
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "A file's name or content is only ever text." }))],
      "no-restricted-syntax": ["error", { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "A file's name or content is only ever text." }],
    },
  },
  // The tests and scripts have no types, and parts of them run in the browser.
  { files: ["**/*.js"], extends: [typescript.configs.disableTypeChecked], languageOptions: { globals: globals.browser } },
);
