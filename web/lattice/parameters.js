// A field and a slider for each of the model's parameters.

import { byId, make } from "../shared/dom.js";
import { bindSlider } from "./slider.js";

/** @import { LatticeConnection, Parameter } from "./protocol.js" */
/** @import { Settings } from "./settings.js" */

const NOTCHES = 200;

/**
 * The ends of a slider whose model gives it none.
 * @param {number} value
 * @returns {[number, number]}
 */
function usualRange(value) {
  if (value > 0 && value < 0.01) return [value / 100, value * 100];
  const reach = Number((4 * Math.abs(value)).toPrecision(1)) || 1;
  return [value < 0 ? -reach : 0, reach];
}

/**
 * Between a value and its notch. A range of two powers of ten or more is logarithmic.
 * @param {[number, number]} range
 */
function scale([least, most]) {
  const isLogarithmic = least > 0 && most >= 100 * least;
  const [to, from] = isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
  const notch = (to(most) - to(least)) / NOTCHES;
  return {
    /** @param {number} value */
    place: (value) => (to(Math.max(value, least)) - to(least)) / notch,
    /** @param {number} place */
    value: (place) => Number(from(to(least) + place * notch).toPrecision(isLogarithmic ? 2 : 10)),
  };
}

/**
 * @param {LatticeConnection} connection
 * @param {Settings} settings
 */
export function bindParameters(connection, settings) {
  let layout = "";
  /** @type {((parameter: Parameter, text: string) => void)[]} */
  let showers = [];

  /** @param {Parameter} parameter */
  function row({ name, setting, value, range }) {
    const field = make("input", { name: setting, autocomplete: "off" });
    const slider = make("input", {
      className: "slider",
      type: "range",
      min: "0",
      max: `${NOTCHES}`,
      ariaLabel: name,
    });
    let ends = range ?? usualRange(value);
    const bound = bindSlider(
      slider,
      (place, continues) => settings.set(setting, String(scale(ends).value(place)), continues),
      show,
    );
    showers.push(({ value }, text) => {
      if (!range && (value < ends[0] || value > ends[1])) ends = usualRange(value);
      bound.show(scale(ends).place(value), text);
    });
    const title = setting.startsWith("start:")
      ? `${name}: a change starts the lattice again`
      : name;
    return make(
      "div",
      { className: "row parameter" },
      make("label", { title }, make("span", {}, name), field),
      slider,
    );
  }

  function show() {
    if (!connection.received.scene) return;
    const { parameters, settings: texts } = connection.received.scene;
    const wanted = JSON.stringify(parameters.map(({ setting, range }) => [setting, range]));
    if (layout !== wanted) {
      [layout, showers] = [wanted, []];
      byId("parameters").replaceChildren(...parameters.map(row));
      settings.refresh();
    }
    parameters.forEach((parameter, index) => showers[index](parameter, texts[parameter.setting]));
  }

  connection.on("scene", show);
}
