const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["verify/**/*.js", "web/page/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["web/engine/*.js"], languageOptions: { globals: { ...globals.worker, createSkep: "readonly" } } },
  { files: ["tests/**/*.cjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // The user's data must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
