// Everything that a button or a key can do. The buttons, the keys and the shortcut sheet are all made
// from this table.

import { pageActions, playAction } from "../shared/controls.js";
import { changeSpeed } from "../shared/speed.js";

/** @import { Action } from "../shared/buttons.js" */
/** @import { Clipboard } from "./clipboard.js" */
/** @import { Editor, Tool } from "./editor.js" */
/** @import { Files } from "./files.js" */
/** @import { Gallery } from "./gallery.js" */
/** @import { Panel } from "./panel.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Stage } from "./stage.js" */

/** What the sheet says that no action does. */
export const GESTURES = {
  Looking: [
    ["Pan with any tool", "Right button"],
    ["Zoom at the pointer", "Wheel"],
  ],
  Tools: [["Draw in a state", "0 to 9"]],
};

/**
 * @param {LifeConnection} connection
 * @param {object} parts
 * @param {Stage} parts.stage
 * @param {Editor} parts.editor
 * @param {Panel} parts.panel
 * @param {Files} parts.files
 * @param {Selection} parts.selection
 * @param {Clipboard} parts.clipboard
 * @param {Gallery} parts.gallery
 * @returns {Record<string, Record<string, Action>>}
 */
export function createActions(
  connection,
  { stage, editor, panel, files, selection, clipboard, gallery },
) {
  const { received } = connection;
  const { marks } = stage;
  const hasSelection = () => marks.selection !== null;

  /** @param {string} type */
  const command = (type) => () => connection.ask({ type });

  /**
   * The selection may be of cells that are no longer there.
   * @param {string} type
   */
  const revert = (type) => () =>
    selection.inTurn(() => connection.ask({ type }).then(() => selection.select(null)));

  /**
   * @param {string} label
   * @param {string} key
   * @param {Tool} name
   * @returns {Action}
   */
  const toolAction = (label, key, name) => ({
    label,
    keys: [key],
    run: () => editor.take({ tool: name }),
    isOn: () => editor.tool() === name,
  });

  /**
   * An arrow pans, and with Shift moves the selection by a cell.
   * @param {string} way
   * @param {[number, number]} step
   * @returns {Record<string, Action>}
   */
  function arrows(way, [right, down]) {
    const nudge = () => selection.shift(({ x, y }) => [x + BigInt(right), y + BigInt(down)]);
    return {
      [`pan${way}`]: {
        label: "Pan",
        keys: [`Arrow${way}`],
        run: () => stage.aim().glideBy([70 * right, 70 * down]),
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

  return {
    Playing: {
      play: playAction(connection),
      step: { label: "Step", keys: ["."], run: command("step"), repeats: true },
      back: {
        label: "Step back",
        keys: [","],
        run: command("back"),
        isEnabled: () => received.status?.canGoBack,
        repeats: true,
      },
      reset: {
        label: "Reset",
        keys: ["Home"],
        run: command("reset"),
        isEnabled: () => received.status?.canGoBack,
      },
      faster: {
        label: "Faster",
        keys: ["]"],
        run: () => changeSpeed(connection, 1),
        repeats: true,
      },
      slower: {
        label: "Slower",
        keys: ["["],
        run: () => changeSpeed(connection, -1),
        repeats: true,
      },
      goTo: { label: "Go to a generation", keys: ["j"], run: () => panel.focusField("go") },
    },
    Looking: {
      zoomIn: {
        label: "Zoom in",
        keys: ["+", "="],
        run: () => stage.aim().zoomBy(1),
        repeats: true,
      },
      zoomOut: { label: "Zoom out", keys: ["-"], run: () => stage.aim().zoomBy(-1), repeats: true },
      fit: { label: "Fit", keys: ["f"], run: stage.fit },
      track: {
        label: "Keep fitted",
        keys: ["t"],
        run: () => stage.setTracking(!stage.isTracking()),
        isOn: stage.isTracking,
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
        isEnabled: () => received.status?.canUndo,
        repeats: true,
      },
      redo: {
        label: "Redo",
        keys: ["Ctrl+Shift+z", "Ctrl+y"],
        run: revert("redo"),
        isEnabled: () => received.status?.canRedo,
        repeats: true,
      },
    },
    Selection: {
      selectAll: { label: "Select all", keys: ["Ctrl+a"], run: selection.selectAll },
      selectNone: { label: "Select nothing", keys: ["Escape"], run: () => selection.select(null) },
      copy: {
        label: "Copy as RLE",
        keys: ["Ctrl+c"],
        run: () => clipboard.toClipboard("copy"),
        isEnabled: hasSelection,
      },
      cut: {
        label: "Cut",
        keys: ["Ctrl+x"],
        run: () => clipboard.toClipboard("cut"),
        isEnabled: hasSelection,
      },
      paste: { label: "Paste", keys: ["Ctrl+v"], run: () => clipboard.paste() },
      delete: {
        label: "Delete",
        keys: ["Delete", "Backspace"],
        run: selection.clear,
        isEnabled: hasSelection,
      },
      rotate: {
        label: "Rotate",
        keys: ["r"],
        run: () => selection.turn("clockwise"),
        isEnabled: hasSelection,
      },
      rotateBack: {
        label: "Rotate back",
        keys: ["Shift+r"],
        run: () => selection.turn("anticlockwise"),
        isEnabled: hasSelection,
      },
      flipAcross: {
        label: "Flip left to right",
        keys: ["x"],
        run: () => selection.turn("leftRight"),
        isEnabled: hasSelection,
      },
      flipDown: {
        label: "Flip top to bottom",
        keys: ["y"],
        run: () => selection.turn("topBottom"),
        isEnabled: hasSelection,
      },
      identify: { label: "Identify", keys: ["i"], run: selection.identify },
    },
    Patterns: {
      gallery: { label: "Gallery", keys: ["g"], run: gallery.showGallery },
      spirals: { label: "Rock-Paper-Scissors", run: () => gallery.show("313") },
      soup: { label: "Soup", keys: ["u"], run: panel.makeSoup },
      new: {
        label: "New",
        keys: ["n"],
        run: files.openNew,
      },
      open: { label: "Open", keys: ["Ctrl+o"], run: files.chooseFile },
      save: { label: "Save", keys: ["Ctrl+s"], run: files.chooseFormat },
      rule: { label: "Change the rule", keys: ["/"], run: () => panel.focusField("rule") },
    },
    Page: {
      panel: {
        label: "Details",
        keys: ["p"],
        run: () => panel.setPanel(!panel.isPanelOpen()),
        isOn: panel.isPanelOpen,
      },
      ...pageActions,
    },
  };
}
