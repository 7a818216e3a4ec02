// The buttons that have a `data-action`, each of which gets its icon, label and tip from that action.

import { make } from "./dom.js";
import { keyName } from "./keys.js";
import { attempt } from "./notices.js";

/**
 * @typedef {object} Action Its name is also that of its icon.
 * @property {string} label
 * @property {string[]} [keys] As `KeyboardEvent.key` has them, perhaps after Ctrl+ and Shift+.
 * @property {() => unknown} run
 * @property {() => boolean | undefined} [isEnabled]
 * @property {() => boolean} [isOn]
 * @property {boolean} [repeats] Whether a key that is held does it again and again.
 */

/**
 * @param {HTMLButtonElement} button
 * @param {string} icon
 * @param {string} label
 * @param {string} [key]
 */
function dress(button, icon, label, key) {
  if (button.ariaLabel === label) return;
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#icon-${icon}`);
  svg.append(use);
  button.replaceChildren(svg, make("span", {}, label));
  Object.assign(button, { ariaLabel: label, title: key ? `${label} (${keyName(key)})` : label });
}

/**
 * Returns a function that brings the buttons up to date.
 * @param {Record<string, Action>} actions
 * @param {() => boolean} isRunning Whether Play has to be Pause.
 * @param {HTMLElement} canvas It takes the focus when a button or a dialog has done with it.
 */
export function bindButtons(actions, isRunning, canvas) {
  const buttons = [...document.querySelectorAll("button")].flatMap((button) => {
    const name = button.dataset.action;
    return name ? [{ button, name, action: actions[name] }] : [];
  });
  for (const { button, action } of buttons)
    button.addEventListener("click", () => attempt(action.run));

  const focusCanvas = () => canvas.focus({ preventScroll: true });
  // After a click, Space should play, and not press that button again.
  addEventListener("click", ({ target, detail }) => {
    const button = target instanceof Element && target.closest("button");
    if (button && detail > 0 && document.activeElement === button) focusCanvas();
    // A dialog's own box is all covered by its parts, so this is its backdrop.
    if (target instanceof HTMLDialogElement) target.close();
  });
  document.querySelectorAll("dialog").forEach((dialog) => {
    dialog.addEventListener(
      "close",
      () => document.querySelector("button:focus-visible") || focusCanvas(),
    );
  });

  function refresh() {
    for (const { button, name, action } of buttons) {
      const [icon, label] =
        name !== "play"
          ? [name, action.label]
          : isRunning()
            ? ["pause", "Pause"]
            : ["play", "Play"];
      dress(button, icon, label, action.keys?.[0]);
      // The selection's buttons are hidden while there is none.
      button.disabled = !button.closest("#selection") && action.isEnabled?.() === false;
      if (action.isOn) button.ariaPressed = String(action.isOn());
    }
  }
  refresh();
  return refresh;
}
