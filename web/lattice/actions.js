// Everything that a button or a key can do on the ecology page.

import { pageActions, playAction, undoActions } from "../shared/controls.js";
import { byId, find } from "../shared/dom.js";
import { attempt } from "../shared/notices.js";
import { changeSpeed } from "../shared/speed.js";

/** @import { Action } from "../shared/buttons.js" */
/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { Mobility } from "./mobility.js" */
/** @import { LatticeConnection } from "./protocol.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Sharing } from "./sharing.js" */
/** @import { Stage } from "./stage.js" */

/** What the sheet says that no action does. */
export const GESTURES = {
  Looking: [["Zoom at the pointer", "Wheel"]],
  Tools: [["Paint a state", "0 to 9"]],
};

/**
 * @param {LatticeConnection} connection
 * @param {object} parts
 * @param {Stage} parts.stage
 * @param {Toolbox} parts.toolbox
 * @param {Settings} parts.settings
 * @param {Mobility} parts.mobility
 * @param {Sharing} parts.sharing
 * @returns {Record<string, Record<string, Action>>}
 */
export function createActions(
  connection,
  { stage: { viewport }, toolbox, settings, mobility, sharing },
) {
  const restart = () => connection.ask({ type: "restart" });
  byId("again").onclick = () => attempt(restart);
  return {
    Playing: {
      play: playAction(connection),
      step: {
        label: "Step",
        keys: ["n", "."],
        run: () => connection.ask({ type: "step" }),
        repeats: true,
      },
      slower: { label: "Slower", keys: ["["], run: () => changeSpeed(connection, -1) },
      faster: { label: "Faster", keys: ["]"], run: () => changeSpeed(connection, 1) },
      // These end the run, so a stray letter must not do them.
      reset: { label: "Restart", keys: ["Shift+r"], run: restart },
      soup: {
        label: "New seed",
        keys: ["Shift+s"],
        run: () => settings.set("seed", String(Math.floor(Math.random() * 1e9))),
      },
    },
    Mobility: {
      less: { label: "Lower", keys: ["-"], run: () => mobility.nudge(-2), repeats: true },
      more: { label: "Higher", keys: ["+", "="], run: () => mobility.nudge(2), repeats: true },
    },
    Looking: {
      zoomIn: { label: "Zoom in", keys: ["z"], run: () => viewport.zoomBy(1), repeats: true },
      zoomOut: {
        label: "Zoom out",
        keys: ["Shift+z"],
        run: () => viewport.zoomBy(-1),
        repeats: true,
      },
      fit: { label: "Fit", keys: ["f"], run: viewport.fit },
      ...viewport.arrows,
    },
    Tools: {
      draw: toolbox.action("draw", "Paint", "d"),
      pan: toolbox.action("pan", "Pan", "h"),
      ...undoActions(connection, (type) => connection.ask({ type })),
    },
    Page: {
      save: {
        label: "Save",
        keys: ["Ctrl+s"],
        run: () => find("save", HTMLDialogElement).showModal(),
      },
      link: { label: "Copy a link", run: sharing.copyLink },
      ...pageActions,
    },
  };
}
