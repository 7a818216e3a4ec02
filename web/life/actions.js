// Everything that a button or a key can do. The buttons, the keys and the shortcut sheet are all made
// from this table.

import { hasAllControls, pageActions, playAction, undoActions } from "../shared/controls.js";
import { host } from "../shared/host.js";
import { notify, withProgress } from "../shared/notices.js";
import { changeSpeed } from "../shared/speed.js";
import { WAYS } from "../shared/viewport.js";

/** @import { Action } from "../shared/buttons.js" */
/** @import { Clipboard } from "./clipboard.js" */
/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { Files } from "./files.js" */
/** @import { Gallery } from "./gallery.js" */
/** @import { Panel } from "./panel.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Sharing } from "./sharing.js" */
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
 * @param {Toolbox} parts.toolbox
 * @param {Panel} parts.panel
 * @param {Files} parts.files
 * @param {Selection} parts.selection
 * @param {Clipboard} parts.clipboard
 * @param {Gallery} parts.gallery
 * @param {Sharing} parts.sharing
 * @returns {Record<string, Record<string, Action>>}
 */
export function createActions(
  connection,
  { stage, toolbox, panel, files, selection, clipboard, gallery, sharing },
) {
  const { received } = connection;
  const { marks, viewport, follower } = stage;
  const hasSelection = () => marks.selection !== null;

  /** @param {string} type */
  const command = (type) => () => connection.ask({ type });

  /** With Shift, an arrow moves the selection by a cell. */
  const nudges = Object.entries(WAYS).map(([way, [right, down]]) => [
    `nudge${way}`,
    {
      label: "Move the selection",
      keys: [`Shift+Arrow${way}`],
      run: () => selection.shift(({ x, y }) => [x + BigInt(right), y + BigInt(down)]),
      isEnabled: hasSelection,
      repeats: true,
    },
  ]);

  /** Parents are found on the infinite plane. */
  const canFindParent = () =>
    Boolean(received.hello?.findsParents && received.status?.box) &&
    received.scene?.board.every((side) => side === null);

  function offerParent() {
    async function run() {
      await withProgress("Looking for a parent…", connection.ask({ type: "parent" }));
      notify("This is a parent: one generation later, it is the pattern that you had.");
    }
    notify("This is the first generation.", { offers: [{ label: "Find a parent", run }] });
  }

  async function follow() {
    if (follower.motion()) return follower.setMotion(undefined);
    const selected = stage.selected();
    const { motion, longestPeriod } = await withProgress(
      "Looking for a ship…",
      follower.follow(selected),
    );
    if (motion) return selection.select(null);
    throw new Error(
      `${selected ? "The selection is" : "The cells are"} not one ship of period ${longestPeriod} or less. Select one, or use Keep fitted.`,
    );
  }

  /** @param {string} controls */
  function showControls(controls) {
    document.body.dataset.controls = controls;
    if (host.embedding) host.embedding.controls = controls;
    selection.select(null);
    toolbox.take({ tool: "pan" });
  }

  const switchControls = () => showControls(hasAllControls() ? "play" : "all");
  addEventListener("element-controls", () => showControls(host.embedding?.controls ?? "all"));

  return {
    Playing: {
      play: playAction(connection),
      step: { label: "Step", keys: ["."], run: command("step"), repeats: true },
      back: {
        label: "Step back",
        keys: [","],
        run: () => (received.status?.canGoBack ? connection.ask({ type: "back" }) : offerParent()),
        isEnabled: () => received.status?.canGoBack || canFindParent(),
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
        run: () => viewport.zoomBy(1),
        repeats: true,
      },
      zoomOut: { label: "Zoom out", keys: ["-"], run: () => viewport.zoomBy(-1), repeats: true },
      fit: { label: "Fit", keys: ["f"], run: viewport.fit },
      track: {
        label: "Keep fitted",
        keys: ["t"],
        run: () => follower.setTracking(!follower.isTracking()),
        isOn: follower.isTracking,
      },
      follow: {
        label: "Follow a ship",
        keys: ["Shift+t"],
        run: follow,
        isOn: () => Boolean(follower.motion()),
      },
      ...viewport.arrows,
      ...Object.fromEntries(nudges),
    },
    Tools: {
      draw: toolbox.action("draw", "Draw", "d"),
      line: toolbox.action("line", "Line", "Shift+d"),
      box: toolbox.action("box", "Box", "b"),
      erase: toolbox.action("erase", "Erase", "e"),
      select: toolbox.action("select", "Select and move", "s"),
      pan: toolbox.action("pan", "Pan", "h"),
      ...undoActions(connection, selection.revert),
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
      fill: {
        label: "Fill at random",
        keys: ["Shift+u"],
        run: () => selection.fill(panel.soup()),
        isEnabled: hasSelection,
      },
      advance: {
        label: "Step only the selection",
        keys: ["a"],
        run: selection.advance,
        isEnabled: hasSelection,
        repeats: true,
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
      link: { label: "Copy a link", run: sharing.copyLink },
      rule: { label: "Change the rule", keys: ["/"], run: () => panel.focusField("rule") },
    },
    Page: {
      panel: {
        label: "Details",
        keys: ["p"],
        run: () => panel.setPanel(!panel.isPanelOpen()),
        isOn: panel.isPanelOpen,
      },
      controls: { label: "All controls", run: switchControls, isOn: hasAllControls },
      ...pageActions,
    },
  };
}
