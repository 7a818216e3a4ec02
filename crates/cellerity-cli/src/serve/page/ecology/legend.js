// The time, and how each species fares.

import { byId, css, make, setText } from "../dom.js";
import { onFrame } from "./lattice.js";

/** @import { Frame } from "./lattice.js" */

/** @param {number} time */
export const readableTime = (time) => time.toLocaleString("en", { maximumFractionDigits: 1 });

/** @param {Frame} frame */
function showSpecies({ names, colours, counts, extinctionTimes, bytes }) {
  const rows = [...names, "Empty"].map((name, species) => {
    const [state, end] = [(species + 1) % counts.length, extinctionTimes[species] ?? null];
    const swatch = make("i", {});
    swatch.style.background = css(colours[state]);
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, swatch, name),
      make("td", { className: "quiet" }, end === null ? "" : `died out at ${readableTime(end)}`),
      make("td", {}, (counts[state] / bytes.length).toFixed(3)),
    );
  });
  byId("legend").replaceChildren(...rows);
}

/**
 * Says why the time stands still.
 * @param {Frame} frame
 */
function showEnd({ names, counts, bytes }) {
  const state = counts.indexOf(bytes.length);
  byId("end").hidden = state < 0;
  setText(
    "winner",
    state > 0 ? `${names[state - 1]} has taken every site.` : "All sites are empty.",
  );
}

onFrame((frame) => {
  setText("time", readableTime(frame.time));
  showSpecies(frame);
  showEnd(frame);
});
