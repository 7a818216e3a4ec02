// Light or dark: the system's, until the user chooses.

import { host } from "./host.js";
import { recall, remember } from "./storage.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {(() => void)[]} */
const listeners = [];
/** @type {"light" | "dark" | undefined} */
let chosen = host.embedding?.theme ?? host.start?.theme ?? recall("localStorage", "theme");

export const theme = () => chosen ?? (systemIsDark.matches ? "dark" : "light");

/** @param {() => void} listener */
export function onTheme(listener) {
  listeners.push(listener);
}

export function switchTheme() {
  chosen = theme() === "dark" ? "light" : "dark";
  remember("localStorage", "theme", chosen);
  apply();
}

function apply() {
  document.documentElement.dataset.theme = theme();
  listeners.forEach((listener) => listener());
}

addEventListener("element-theme", () => {
  chosen = host.embedding?.theme ?? host.start?.theme;
  apply();
});
systemIsDark.addEventListener("change", apply);
apply();
