// Run from `cli`, or from the root for `determinism`, since the sources lie outside this folder.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { files: ["web-tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["determinism/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["src/view/page/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names from files must reach the page as text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"].map((property) => ({ property })),
      ],
    },
  },
];
