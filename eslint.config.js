import js from "@eslint/js";
import globals from "globals";

const fromText = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "A pattern's text must stay text: use make() or setText().",
}));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-restricted-properties": ["error", ...fromText] },
  },
  { files: ["bench/**", "**/tests/**"], languageOptions: { globals: globals.node } },
];
