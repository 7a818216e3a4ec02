// The slider for speed.

import { ask } from "./connection.js";
import { find, setText } from "./dom.js";
import { attempt } from "./notices.js";

const slider = find("speed", HTMLInputElement);
/** @type {string[]} */
let names = [];
/** The changes that are on their way, during which the server's speed is out of date. */
let changesAsked = 0;

/**
 * @param {number} notch The server's.
 * @param {string[]} notchNames
 */
export function showSpeed(notch, notchNames) {
  names = notchNames;
  slider.max = String(names.length - 1);
  if (changesAsked === 0) slider.valueAsNumber = notch;
  showName();
}

function showName() {
  slider.ariaValueText = names[slider.valueAsNumber] ?? "";
  setText("speed-name", slider.ariaValueText);
}

slider.addEventListener("input", async () => {
  showName();
  changesAsked++;
  await attempt(() => ask({ type: "speed", notch: slider.valueAsNumber }));
  changesAsked--;
});
