import js from "@eslint/js";
import globals from "globals";

const fromText = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "A pattern's text must stay text: use make() or setText().",
}));

/** What web/build/bundle.rs does not know. */
const unbundled = [
  "ImportDefaultSpecifier",
  "ImportNamespaceSpecifier",
  "ImportExpression:not(AwaitExpression > *)",
  "ExportDefaultDeclaration",
  "ExportAllDeclaration",
  "ExportNamedDeclaration[declaration=null]",
  "ExportNamedDeclaration > VariableDeclaration[kind!='const']",
  "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator > :matches(ArrayPattern, ObjectPattern).id",
].map((selector) => ({
  selector,
  message: "The bundler knows only named imports and exported declarations.",
}));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-restricted-properties": ["error", ...fromText] },
  },
  {
    files: ["web/**"],
    ignores: ["web/tests/**"],
    languageOptions: { globals: { bundle: "readonly" } },
    rules: { "no-restricted-syntax": ["error", ...unbundled] },
  },
  { files: ["bench/**", "**/tests/**"], languageOptions: { globals: globals.node } },
];
