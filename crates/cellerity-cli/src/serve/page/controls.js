// The buttons, the speed and the counters, kept in step with the server.

import { actions, isRunning } from "./actions.js";
import { ask, latest, on } from "./connection.js";
import { byId, find, make, setText } from "./dom.js";
import { keyName } from "./keys.js";
import { attempt, notify, sentence } from "./notices.js";
import { readable } from "./numbers.js";
import { canvas } from "./stage.js";

const speed = find("speed", HTMLInputElement);
const buttons = [...document.querySelectorAll("button")].flatMap((button) => {
  const name = button.dataset.action;
  return name ? [{ button, name, action: actions[name] }] : [];
});
/** The changes of speed that are on their way, during which the server's is out of date. */
let speedsAsked = 0;
let failuresShown = 0;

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
  use.setAttribute("href", `page/icons.svg#${icon}`);
  svg.append(use);
  button.replaceChildren(svg, make("span", {}, label));
  Object.assign(button, { ariaLabel: label, title: key ? `${label} (${keyName(key)})` : label });
}

function refresh() {
  for (const { button, name, action } of buttons) {
    const [icon, label] =
      name !== "play" ? [name, action.label] : isRunning() ? ["pause", "Pause"] : ["play", "Play"];
    dress(button, icon, label, action.keys?.[0]);
    // The selection's buttons are hidden while there is none.
    button.disabled = !button.closest("#selection") && action.isEnabled?.() === false;
    if (action.isOn) button.ariaPressed = String(action.isOn());
  }
}

function showSpeed() {
  const name = latest.hello?.speeds[speed.valueAsNumber] ?? "";
  setText("speed-name", name);
  speed.ariaValueText = name;
}

for (const { button, action } of buttons)
  button.addEventListener("click", () => attempt(action.run));

// After a click, Space should play, and not press that button again.
addEventListener("click", ({ target, detail }) => {
  const button = target instanceof Element && target.closest("button");
  if (button && detail > 0 && document.activeElement === button) canvas.focus();
  // A dialog's own box is all covered by its parts, so this is its backdrop.
  if (target instanceof HTMLDialogElement) target.close();
});
document.querySelectorAll("dialog").forEach((dialog) => {
  dialog.addEventListener(
    "close",
    () => document.querySelector("button:focus-visible") || canvas.focus(),
  );
});

speed.addEventListener("input", async () => {
  showSpeed();
  speedsAsked++;
  await attempt(() => ask({ type: "speed", notch: speed.valueAsNumber }));
  speedsAsked--;
});

on("hello", ({ speeds }) => (speed.max = String(speeds.length - 1)));
on("reply", ({ error }) => error && notify(sentence(error), { isError: true }));
on("status", (status) => {
  for (const id of /** @type {const} */ (["generation", "population"])) {
    setText(id, readable(status[id]));
    byId(id).title = readable(status[id], 60);
  }
  if (speedsAsked === 0) speed.valueAsNumber = status.speed;
  showSpeed();
  refresh();
  if (status.failure && status.failures !== failuresShown)
    notify(sentence(status.failure), { isError: true });
  failuresShown = status.failures;
});
addEventListener("controls", refresh);
refresh();
