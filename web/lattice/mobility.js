// The slider for mobility, whose value is a power of ten.

import { byId, find, make, setText } from "../shared/dom.js";
import { bindSlider } from "./slider.js";

/** @import { LatticeConnection } from "./protocol.js" */
/** @import { Settings } from "./settings.js" */
/** @typedef {ReturnType<typeof createMobility>} Mobility */

/** Above it two species die out, on a large lattice (Reichenbach, Mobilia and Frey 2007). */
const CRITICAL = 4.5e-4;

/**
 * @param {LatticeConnection} connection
 * @param {Settings} settings
 */
export function createMobility(connection, settings) {
  const { received } = connection;
  const slider = find("mobility", HTMLInputElement);
  const [least, most] = [Number(slider.min), Number(slider.max)];
  const bound = bindSlider(
    slider,
    (power, continues) => settings.set("mobility", (10 ** power).toPrecision(2), continues),
    show,
  );

  /** @param {number} notches */
  function nudge(notches) {
    if (byId("movement").hidden) return;
    slider.stepUp(notches);
    return bound.send();
  }

  function show() {
    if (!received.scene) return;
    const {
      isAsInPaper,
      settings: { mobility },
    } = received.scene;
    const mobilities = mobility.split(":").map(Number);
    const highest = Math.max(...mobilities);
    bound.show(Math.log10(highest), mobility);
    const applies = isAsInPaper && mobilities.length === 1;
    const outlook = highest < CRITICAL ? "below critical" : "above critical";
    setText("outlook", applies ? outlook : "not the paper's model");
    byId("scale").classList.toggle("applies", applies);
  }

  /**
   * @param {number} mobility
   * @param {string} className
   */
  function mark(mobility, className = "") {
    const label = make("span", { className }, `${className} ${mobility.toExponential()}`.trim());
    label.style.left = `${(100 * (Math.log10(mobility) - least)) / (most - least)}%`;
    return label;
  }

  const powers = Array.from({ length: most - least + 1 }, (_, index) =>
    Number(`1e${least + index}`),
  );
  byId("scale").append(...powers.map((power) => mark(power)), mark(CRITICAL, "critical"));
  connection.on("scene", show);

  return { nudge };
}
