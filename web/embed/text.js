// An element's text, as its author meant it.

import { withoutScripts } from "./script.js";

/**
 * An editor may have written each line's end as a `<br>` or as the end of a paragraph, with or without a newline.
 * @param {Node} node
 * @returns {string}
 */
export function textOf(node) {
  if (node instanceof Text) return node.data.replaceAll("\u00a0", " ");
  const parts = [...node.childNodes].map(textOf);
  const isAtEnd = ["BR", "P", "DIV"].includes(node.nodeName);
  const hasNewline = node.nextSibling instanceof Text && /^[ \t]*\n/.test(node.nextSibling.data);
  return parts.join("") + (isAtEnd && !hasNewline ? "\n" : "");
}

/**
 * Blanks are cells in some formats, so only the indent that the lines share goes. A line that follows the tag has none.
 * @param {string} text
 */
export function patternIn(text) {
  const [first, ...lines] = withoutScripts(text).split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const all = [first.trimStart(), ...lines.map((line) => line.slice(shared))];
  const firstWithText = all.findIndex((line) => line.trim());
  return all.slice(firstWithText).join("\n").trimEnd();
}
