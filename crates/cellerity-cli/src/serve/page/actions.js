// Everything that a button or a key can do. The buttons, the keys and the shortcut sheet are all made
// from this table.

import { paste, toClipboard } from "./clipboard.js";
import { ask, latest } from "./connection.js";
import { find } from "./dom.js";
import { take, tool } from "./editor.js";
import { chooseFile, chooseFormat, openNew } from "./files.js";
import { show, showGallery } from "./gallery.js";
import { focusField, isPanelOpen, makeSoup, setPanel } from "./panel.js";
import { clear, identify, inTurn, select, selectAll, shift, turn } from "./selection.js";
import { aim, fit, isTracking, marks, setTracking } from "./stage.js";
import { switchTheme } from "./theme.js";

/** @import { Action } from "./buttons.js" */
/** @import { Tool } from "./editor.js" */

export const isRunning = () => Boolean(latest.status?.isPlaying || latest.status?.isTravelling);

const hasSelection = () => marks.selection !== null;

/** @param {string} type */
const command = (type) => () => ask({ type });

/**
 * The selection may be of cells that are no longer there.
 * @param {string} type
 */
const revert = (type) => () => inTurn(() => ask({ type }).then(() => select(null)));

/** @param {number} notches */
const changeSpeed = (notches) => () =>
  ask({ type: "speed", notch: Math.max(0, (latest.status?.speed ?? 0) + notches) });

/**
 * @param {string} label
 * @param {string} key
 * @param {Tool} name
 * @returns {Action}
 */
const toolAction = (label, key, name) => ({
  label,
  keys: [key],
  run: () => take({ tool: name }),
  isOn: () => tool() === name,
});

/**
 * An arrow pans, and with Shift moves the selection by a cell.
 * @param {string} way
 * @param {[number, number]} step
 * @returns {Record<string, Action>}
 */
function arrows(way, [right, down]) {
  const nudge = () => shift(({ x, y }) => [x + BigInt(right), y + BigInt(down)]);
  return {
    [`pan${way}`]: {
      label: "Pan",
      keys: [`Arrow${way}`],
      run: () => aim().glideBy([70 * right, 70 * down]),
      repeats: true,
    },
    [`nudge${way}`]: {
      label: "Move the selection",
      keys: [`Shift+Arrow${way}`],
      run: nudge,
      isEnabled: hasSelection,
      repeats: true,
    },
  };
}

/** @type {Record<string, Record<string, Action>>} */
export const groups = {
  Playing: {
    play: {
      label: "Play or pause",
      keys: [" ", "Enter"],
      run: () => ask({ type: isRunning() ? "pause" : "play" }),
    },
    step: { label: "Step", keys: ["."], run: command("step"), repeats: true },
    back: {
      label: "Step back",
      keys: [","],
      run: command("back"),
      isEnabled: () => latest.status?.canGoBack,
      repeats: true,
    },
    reset: {
      label: "Reset",
      keys: ["Home"],
      run: command("reset"),
      isEnabled: () => latest.status?.canGoBack,
    },
    faster: { label: "Faster", keys: ["]"], run: changeSpeed(1), repeats: true },
    slower: { label: "Slower", keys: ["["], run: changeSpeed(-1), repeats: true },
    goTo: { label: "Go to a generation", keys: ["j"], run: () => focusField("go") },
  },
  Looking: {
    zoomIn: { label: "Zoom in", keys: ["+", "="], run: () => aim().zoomBy(1), repeats: true },
    zoomOut: { label: "Zoom out", keys: ["-"], run: () => aim().zoomBy(-1), repeats: true },
    fit: { label: "Fit", keys: ["f"], run: fit },
    track: {
      label: "Keep fitted",
      keys: ["t"],
      run: () => setTracking(!isTracking()),
      isOn: isTracking,
    },
    ...arrows("Left", [-1, 0]),
    ...arrows("Right", [1, 0]),
    ...arrows("Up", [0, -1]),
    ...arrows("Down", [0, 1]),
  },
  Tools: {
    draw: toolAction("Draw", "d", "draw"),
    erase: toolAction("Erase", "e", "erase"),
    select: toolAction("Select and move", "s", "select"),
    pan: toolAction("Pan", "h", "pan"),
    undo: {
      label: "Undo",
      keys: ["Ctrl+z"],
      run: revert("undo"),
      isEnabled: () => latest.status?.canUndo,
      repeats: true,
    },
    redo: {
      label: "Redo",
      keys: ["Ctrl+Shift+z", "Ctrl+y"],
      run: revert("redo"),
      isEnabled: () => latest.status?.canRedo,
      repeats: true,
    },
  },
  Selection: {
    selectAll: { label: "Select all", keys: ["Ctrl+a"], run: selectAll },
    selectNone: { label: "Select nothing", keys: ["Escape"], run: () => select(null) },
    copy: {
      label: "Copy as RLE",
      keys: ["Ctrl+c"],
      run: () => toClipboard("copy"),
      isEnabled: hasSelection,
    },
    cut: { label: "Cut", keys: ["Ctrl+x"], run: () => toClipboard("cut"), isEnabled: hasSelection },
    paste: { label: "Paste", keys: ["Ctrl+v"], run: () => paste() },
    delete: { label: "Delete", keys: ["Delete", "Backspace"], run: clear, isEnabled: hasSelection },
    rotate: { label: "Rotate", keys: ["r"], run: () => turn("clockwise"), isEnabled: hasSelection },
    rotateBack: {
      label: "Rotate back",
      keys: ["Shift+r"],
      run: () => turn("anticlockwise"),
      isEnabled: hasSelection,
    },
    flipAcross: {
      label: "Flip left to right",
      keys: ["x"],
      run: () => turn("leftRight"),
      isEnabled: hasSelection,
    },
    flipDown: {
      label: "Flip top to bottom",
      keys: ["y"],
      run: () => turn("topBottom"),
      isEnabled: hasSelection,
    },
    identify: { label: "Identify", keys: ["i"], run: identify },
  },
  Patterns: {
    gallery: { label: "Gallery", keys: ["g"], run: showGallery },
    spirals: { label: "Rock-Paper-Scissors", run: () => show("313") },
    soup: { label: "Soup", keys: ["u"], run: makeSoup },
    new: {
      label: "New",
      keys: ["n"],
      run: openNew,
    },
    open: { label: "Open", keys: ["Ctrl+o"], run: chooseFile },
    save: { label: "Save", keys: ["Ctrl+s"], run: chooseFormat },
    rule: { label: "Change the rule", keys: ["/"], run: () => focusField("rule") },
  },
  Page: {
    panel: {
      label: "Details",
      keys: ["p"],
      run: () => setPanel(!isPanelOpen()),
      isOn: isPanelOpen,
    },
    theme: { label: "Light or dark", keys: ["l"], run: switchTheme },
    help: {
      label: "Shortcuts",
      keys: ["?"],
      run: () => find("help", HTMLDialogElement).showModal(),
    },
    close: { label: "Close", run: () => {} },
  },
};

/** @type {Record<string, Action>} */
export const actions = Object.assign({}, ...Object.values(groups));
