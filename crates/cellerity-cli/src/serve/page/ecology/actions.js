// Everything that a button or a key can do on the ecology page.

import { ask, latest } from "../connection.js";
import { download, find } from "../dom.js";
import { patiently } from "../notices.js";
import { switchTheme, theme } from "../theme.js";
import { nudgeMobility } from "./mobility.js";
import { set } from "./settings.js";

/** @import { Action } from "../buttons.js" */

export const isRunning = () => latest.playing?.isRunning ?? false;

/** @param {string} type */
const command = (type) => () => ask({ type });

/** @param {string} id */
const showDialog = (id) => () => find(id, HTMLDialogElement).showModal();

/** @param {number} notches */
const changeSpeed = (notches) => () => {
  const notch = (latest.playing?.speed ?? 0) + notches;
  return latest.playing?.strides[notch] && ask({ type: "speed", notch });
};

/** @param {string} format */
export async function save(format) {
  find("save", HTMLDialogElement).close();
  const { time = 0, bytes } = await patiently(
    "Saving…",
    ask({ type: "save", format, theme: theme() }),
  );
  download(`lattice-at-${Number(time.toFixed(3))}.${format}`, bytes);
}

/** @type {Record<string, Record<string, Action>>} */
export const groups = {
  Playing: {
    play: {
      label: "Play or pause",
      keys: [" ", "Enter"],
      run: () => ask({ type: isRunning() ? "pause" : "play" }),
    },
    step: { label: "Step", keys: ["n", "."], run: command("step"), repeats: true },
    slower: { label: "Slower", keys: ["["], run: changeSpeed(-1) },
    faster: { label: "Faster", keys: ["]"], run: changeSpeed(1) },
    reset: { label: "Restart", keys: ["r"], run: command("restart") },
    soup: {
      label: "New seed",
      keys: ["s"],
      run: () => set("seed", String(Math.floor(Math.random() * 1e9))),
    },
  },
  Mobility: {
    less: { label: "Lower", keys: ["-"], run: () => nudgeMobility(-2), repeats: true },
    more: { label: "Higher", keys: ["+", "="], run: () => nudgeMobility(2), repeats: true },
  },
  Page: {
    save: { label: "Save", keys: ["Ctrl+s"], run: showDialog("save") },
    theme: { label: "Light or dark", keys: ["l"], run: switchTheme },
    help: { label: "Shortcuts", keys: ["?"], run: showDialog("help") },
    close: { label: "Close", run: () => {} },
  },
};

/** @type {Record<string, Action>} */
export const actions = Object.assign({}, ...Object.values(groups));
