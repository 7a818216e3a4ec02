// Everything that a button or a key can do on the ecology page.

import { pageActions, playAction } from "../shared/controls.js";
import { byId, find } from "../shared/dom.js";
import { attempt } from "../shared/notices.js";
import { changeSpeed } from "../shared/speed.js";

/** @import { Action } from "../shared/buttons.js" */
/** @import { Mobility } from "./mobility.js" */
/** @import { LatticeConnection } from "./protocol.js" */
/** @import { Settings } from "./settings.js" */

/**
 * @param {LatticeConnection} connection
 * @param {Settings} settings
 * @param {Mobility} mobility
 * @returns {Record<string, Record<string, Action>>}
 */
export function createActions(connection, settings, mobility) {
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
      reset: { label: "Restart", keys: ["r"], run: restart },
      soup: {
        label: "New seed",
        keys: ["s"],
        run: () => settings.set("seed", String(Math.floor(Math.random() * 1e9))),
      },
    },
    Mobility: {
      less: { label: "Lower", keys: ["-"], run: () => mobility.nudge(-2), repeats: true },
      more: { label: "Higher", keys: ["+", "="], run: () => mobility.nudge(2), repeats: true },
    },
    Page: {
      save: {
        label: "Save",
        keys: ["Ctrl+s"],
        run: () => find("save", HTMLDialogElement).showModal(),
      },
      ...pageActions,
    },
  };
}
