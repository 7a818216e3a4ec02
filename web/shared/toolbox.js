// The tool in hand, and the state that it draws in.

import { refreshButtons } from "./controls.js";
import { byId, css, isDark, make } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { Action } from "./buttons.js" */
/** @import { Rgb } from "./protocol.js" */
/** @typedef {ReturnType<typeof createToolbox>} Toolbox */
/** @typedef {"draw" | "line" | "box" | "erase" | "select" | "pan"} Tool */
/** @typedef {{ state: number, colour: Rgb, name: string }} Choice */

/** @type {Tool[]} */
const DRAWING_TOOLS = ["draw", "line", "box"];

/** @param {Tool} usualTool */
export function createToolbox(usualTool) {
  /** @type {{ tool: Tool, state: number }} */
  const held = recall("sessionStorage", "hand") ?? { tool: usualTool, state: 1 };
  /** @type {Choice[]} */
  let choices = [];

  /** @param {Partial<typeof held>} change */
  function take(change) {
    remember("sessionStorage", "hand", Object.assign(held, change));
    markStates();
    refreshButtons();
  }

  /** @param {number} state */
  function drawIn(state) {
    if (state === 0 || choices.some((choice) => choice.state === state))
      take({ tool: DRAWING_TOOLS.includes(held.tool) ? held.tool : "draw", state });
  }

  /** @param {Choice[]} states */
  function offerStates(states) {
    if (JSON.stringify(states) === JSON.stringify(choices)) return;
    choices = states;
    const buttons = states.map(({ state, colour, name }) => {
      const button = make(
        "button",
        { role: "radio", title: name, value: `${state}`, onclick: () => drawIn(state) },
        `${state}`,
      );
      Object.assign(button.style, {
        background: css(colour),
        color: isDark(colour) ? "white" : "black",
      });
      return button;
    });
    byId("states").replaceChildren(...buttons);
    if (!states.some(({ state }) => state === held.state)) held.state = 1;
    markStates();
  }

  function markStates() {
    const buttons = byId("states").querySelectorAll("button");
    buttons.forEach((button) => (button.ariaChecked = String(Number(button.value) === held.state)));
    byId("states").hidden = !DRAWING_TOOLS.includes(held.tool) || buttons.length < 2;
  }

  /**
   * The action that takes a tool.
   * @param {Tool} tool
   * @param {string} label
   * @param {string} key
   * @returns {Action}
   */
  const action = (tool, label, key) => ({
    label,
    keys: [key],
    run: () => take({ tool }),
    isOn: () => held.tool === tool,
  });

  return { tool: () => held.tool, state: () => held.state, take, drawIn, offerStates, action };
}
