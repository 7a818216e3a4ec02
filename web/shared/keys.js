// The keyboard, and the sheet that lists it.

import { byId, make } from "./dom.js";
import { attempt } from "./notices.js";

/** @import { Action } from "./buttons.js" */

/** @type {Record<string, string>} */
const PUNCTUATION = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };

/**
 * As it is written on a keyboard.
 * @param {string} key
 */
export function keyName(key) {
  const plain = key
    .replace(/Arrow\w+/, "Arrows")
    .replace("Escape", "Esc")
    .replace(/^ $/, "Space");
  const control = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
  return plain
    .replace(/\b[a-z]$/, (letter) => letter.toUpperCase())
    .replace("Ctrl", control)
    .replace(/\+(?=.)/g, " ");
}

/**
 * Shift is left out where it only serves to type the character.
 * @param {KeyboardEvent} event
 */
function chordOf({ key: typed, code, ctrlKey, metaKey, shiftKey, altKey }) {
  // On a keyboard of another alphabet, a key stands for what it would be on an American one.
  const isForeign = /^\p{L}$/u.test(typed) && !/\p{Script=Latin}/u.test(typed);
  const key = (isForeign && (PUNCTUATION[code] ?? /^Key(.)$/.exec(code)?.[1])) || typed;
  const isCharacter = key.length === 1 && !/[a-z]/i.test(key);
  // AltGr, which many keyboards need for a bracket, comes as Ctrl and Alt or as Alt alone.
  if (altKey) return isCharacter ? key : "";
  return (
    (ctrlKey || metaKey ? "Ctrl+" : "") +
    (shiftKey && !isCharacter ? "Shift+" : "") +
    (key.length === 1 ? key.toLowerCase() : key)
  );
}

/**
 * Whether the browser has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken(event) {
  const { target, key } = event;
  const hasDialog = document.querySelector("dialog[open]") !== null;
  // A field has no use for these, and the browser would save or leave the page.
  if (!hasDialog && ["Ctrl+s", "Ctrl+o"].includes(chordOf(event))) return false;
  if (target instanceof HTMLInputElement && target.type === "range")
    return /^(Arrow|Home|End|Page)/.test(key);
  // A letter would choose an option unseen, and so change the board or the model.
  if (target instanceof HTMLSelectElement && !hasDialog)
    return key.length > 1 && !chordOf(event).startsWith("Ctrl+");
  return (
    hasDialog ||
    target instanceof HTMLInputElement ||
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLButtonElement && [" ", "Enter"].includes(key)) ||
    (target instanceof HTMLAnchorElement && key === "Enter") ||
    // Its paste event needs no permission.
    chordOf(event) === "Ctrl+v" ||
    (chordOf(event) === "Ctrl+c" && getSelection()?.isCollapsed === false)
  );
}

/**
 * @param {Record<string, Record<string, Action>>} groups By their titles in the sheet.
 * @param {object} [more]
 * @param {Record<string, string[][]>} [more.gestures] What the sheet says that no action does.
 * @param {(digit: number) => void} [more.onDigit]
 */
export function bindKeys(groups, { gestures = {}, onDigit } = {}) {
  addEventListener("keydown", (event) => {
    const { controls } = document.body.dataset;
    if (!event.key || isTaken(event) || controls === "none") return;
    // A key must not do what has no button to show or undo it.
    const usable = controls === "all" ? Object.values(groups) : [groups.Playing, groups.Looking];
    const [actions, chord] = [usable.flatMap((members) => Object.values(members)), chordOf(event)];
    const action = actions.find(({ keys }) => keys?.includes(chord));
    if (event.target instanceof HTMLSelectElement && /^(Shift\+)?.$/.test(chord))
      event.preventDefault();
    if (/^\d$/.test(chord) && controls === "all") onDigit?.(Number(chord));
    if (!action || action.isEnabled?.() === false) return;
    event.preventDefault();
    if (action.repeats || !event.repeat) attempt(action.run);
  });

  for (const [title, members] of Object.entries(groups)) {
    const rows = Object.values(members).flatMap(({ label, keys }) =>
      keys ? [[label, keyName(keys[0])]] : [],
    );
    const all = new Map([...rows, ...(gestures[title] ?? [])].map(([label, key]) => [label, key]));
    const lines = [...all].map(([label, key]) => make("p", {}, label, make("kbd", {}, key)));
    byId("shortcuts").append(make("section", {}, make("h3", {}, title), ...lines));
  }
}
