// The time, and how each species fares.

import { byId, css, make, setText } from "../shared/dom.js";

/** @import { Moment } from "./stage.js" */

/** @param {number} time */
export const readableTime = (time) => time.toLocaleString("en", { maximumFractionDigits: 1 });

/** @param {Moment} moment */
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
 * @param {Moment} moment
 */
function showEnd({ names, counts, bytes }) {
  const state = counts.indexOf(bytes.length);
  byId("end").hidden = state < 0;
  setText(
    "winner",
    state > 0 ? `${names[state - 1]} has taken every site.` : "All sites are empty.",
  );
}

/** @param {Moment} moment */
export function showLegend(moment) {
  setText("time", readableTime(moment.time));
  showSpecies(moment);
  showEnd(moment);
}
