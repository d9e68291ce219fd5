import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["examples/", "types/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // What players and game files say must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    // The SDK has no DOM, and knows nothing of the page.
    files: ["src/sdk/**"],
    languageOptions: { globals: globals["shared-node-browser"] },
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex: "^[^.]|/(game|admin|replay)/" }] }],
    },
  },
  {
    // The page uses the SDK as any other game would.
    files: ["src/**"],
    ignores: ["src/sdk/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex: "/sdk/(?!(index|art)\\.js$)" }] }],
    },
  },
  { files: ["test/**", "*.js"], languageOptions: { globals: globals.node } },
  { files: ["test/browser/**"], languageOptions: { globals: globals.browser } },
];
