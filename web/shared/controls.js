// The buttons, the keys and the speed of either page, kept in step with its player.

import { bindButtons } from "./buttons.js";
import { find } from "./dom.js";
import { bindKeys } from "./keys.js";
import { notify, sentence } from "./notices.js";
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
 * The actions that end each page's table.
 * @type {Record<string, Action>}
 */
export const pageActions = {
  theme: { label: "Light or dark", keys: ["l"], run: switchTheme },
  help: { label: "Shortcuts", keys: ["?"], run: () => find("help", HTMLDialogElement).showModal() },
  close: { label: "Close", run: () => {} },
};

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

  let failuresShown = 0;
  connection.on("reply", ({ error }) => error && notify(sentence(error), { isError: true }));
  connection.on("status", ({ failure, failures }) => {
    refresh();
    if (failure && failures !== failuresShown) notify(sentence(failure), { isError: true });
    failuresShown = failures;
  });
}
