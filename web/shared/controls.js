// The buttons, the keys and the speed of either page, kept in step with its player.

import { bindButtons } from "./buttons.js";
import { find } from "./dom.js";
import { bindKeys } from "./keys.js";
import { notify, offerToStop, sentence, withdrawErrors } from "./notices.js";
import { bindSpeed } from "./speed.js";
import { switchTheme } from "./theme.js";

/** @import { Action } from "./buttons.js" */
/** @import { Connection } from "./connection.js" */

/** @param {Connection} connection */
const isRunning = ({ received: { status } }) => Boolean(status?.isPlaying || status?.isTravelling);

/**
 * @param {Connection} connection
 * @returns {Action}
 */
export const playAction = (connection) => ({
  label: "Play or pause",
  keys: [" ", "Enter"],
  run: () => connection.ask({ type: isRunning(connection) ? "pause" : "play" }),
});

/**
 * @param {Connection} connection
 * @param {(type: "undo" | "redo") => unknown} revert
 * @returns {Record<string, Action>}
 */
export const undoActions = ({ received }, revert) => ({
  undo: {
    label: "Undo",
    keys: ["Ctrl+z"],
    run: () => revert("undo"),
    isEnabled: () => received.status?.canUndo,
    repeats: true,
  },
  redo: {
    label: "Redo",
    keys: ["Ctrl+Shift+z", "Ctrl+y"],
    run: () => revert("redo"),
    isEnabled: () => received.status?.canRedo,
    repeats: true,
  },
});

/**
 * The actions that end each page's table.
 * @type {Record<string, Action>}
 */
export const pageActions = {
  theme: { label: "Light or dark", keys: ["l"], run: switchTheme },
  help: { label: "Shortcuts", keys: ["?"], run: () => find("help", HTMLDialogElement).showModal() },
  close: { label: "Close", run: () => {} },
};

/** An element shows only those for playing, until its reader asks for the rest. */
export const hasAllControls = () => document.body.dataset.controls === "all";

/** For a part of the page that has changed what a button should show. */
export const refreshButtons = () => dispatchEvent(new Event("controls"));

/**
 * @param {Connection} connection
 * @param {Record<string, Record<string, Action>>} groups The actions, by their titles in the sheet.
 * @param {HTMLElement} canvas It takes the focus when a button or a dialog has done with it.
 * @param {Parameters<typeof bindKeys>[1]} [moreKeys]
 */
export function bindControls(connection, groups, canvas, moreKeys) {
  const actions = Object.assign({}, ...Object.values(groups));
  const refresh = bindButtons(actions, () => isRunning(connection), canvas);
  addEventListener("controls", refresh);
  bindKeys(groups, moreKeys);
  bindSpeed(connection);

  offerToStop(connection.transport.stopping);
  connection.onAsking(withdrawErrors);

  let failuresShown = 0;
  connection.on("reply", ({ error }) => error && notify(sentence(error), { isError: true }));
  connection.on("status", ({ failure, failures }) => {
    refresh();
    if (failure && failures !== failuresShown) notify(sentence(failure), { isError: true });
    failuresShown = failures;
  });
}
