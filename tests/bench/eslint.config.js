import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".node/", "results/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    // The harness installs the packages, so it must start without them.
    files: ["run.js", "src/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "^(?!node:|\\.)" }] }] },
  },
];
