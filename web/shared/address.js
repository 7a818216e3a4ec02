// The static site's address, whose fragment holds a start. A browser never sends that part to the host.

import { host } from "./host.js";
import { notify } from "./notices.js";
import { paced } from "./pacing.js";
import { recall, remember } from "./storage.js";

/** @import { Start } from "./start.js" */

/** @typedef {ReturnType<typeof createAddress>} Address */

/** Every browser takes this much. */
const LONGEST_ADDRESS = 250_000;

/** Safari refuses more than about three changes a second. */
const BETWEEN_CHANGES = 500;

/** Enough for a reload that takes eight seconds, at one change in `BETWEEN_CHANGES`. */
const STARTS_REMEMBERED = 16;

/** @returns {Start | undefined} */
export function startOfAddress() {
  // RLE has no +, but a rule or a rate that was typed into an address can.
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  if (host.kind !== "site" || fields.size === 0) return undefined;
  const text = (/** @type {string} */ name) => fields.get(name) ?? undefined;
  const number = (/** @type {string} */ name) =>
    fields.has(name) ? Number(text(name)) : undefined;
  const play = fields.has("play") && !["false", "0", "no"].includes(text("play") ?? "");
  const playing = { speed: number("speed"), play };
  if (host.page === "lattice") {
    const settings = [...fields].filter(([name]) => !(name in playing));
    return { settings, ...playing };
  }
  const [pattern, data, rule, name, generation, x, y] = "pattern data rule name generation x y"
    .split(" ")
    .map(text);
  const camera = /** @type {const} */ (["follow", "fit"]).find((name) => name === text("camera"));
  return { pattern, data, rule, name, generation, x, y, mag: number("mag"), camera, ...playing };
}

/** Whether the page wrote the address itself. Going back can bring up one that is older than the tab's work. */
export const isOwnAddress = () => host.kind === "site" && Boolean(history.state?.isOwn);

/**
 * A short text that differs from one start to another.
 * @param {Start} start
 */
function signatureOf(start) {
  const text = JSON.stringify(start);
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `${text.length} ${hash}`;
}

/**
 * The signatures of the last starts that this tab has opened or written, the latest first.
 * @returns {string[]}
 */
const opened = () => recall("sessionStorage", "opened") ?? [];

/** @param {Start} start */
export function noteOpened(start) {
  const signatures = [signatureOf(start), ...opened()];
  remember("sessionStorage", "opened", signatures.slice(0, STARTS_REMEMBERED));
}

/** @param {Start} start */
export const wasLastOpened = (start) => signatureOf(start) === opened()[0];

/**
 * A reload takes the address as it was when that began, and without its state if the page has rewritten it since.
 * @param {Start} start
 */
export function isReloadOf(start) {
  const [visit] = performance.getEntriesByType("navigation");
  const isReload = visit instanceof PerformanceNavigationTiming && visit.type === "reload";
  return host.kind === "site" && isReload && opened().includes(signatureOf(start));
}

/**
 * Keeps the address true to the page.
 * @param {() => Promise<Start | undefined>} describe It gives nothing if no address could hold the page.
 */
export function createAddress(describe) {
  /** Whether the address is left as the user gave it. */
  let isHeld = true;

  async function link() {
    const { settings = [], ...start } = (await describe()) ?? {};
    const fields = [...settings, ...Object.entries(start)].flatMap(([name, value]) => {
      if (value === undefined || value === false) return [];
      return value === true ? name : [name, String(value)].map(encodeURIComponent).join("=");
    });
    const fragment = fields.length > 0 ? `#${fields.join("&")}` : "";
    return location.href.split("#")[0] + (fragment.length <= LONGEST_ADDRESS ? fragment : "");
  }

  async function write() {
    if (isHeld) return;
    const before = location.href;
    const address = await link();
    // One that the user has just entered is yet to be opened.
    if (location.href !== before || isHeld || (address === before && isOwnAddress())) return;
    history.replaceState({ isOwn: true }, "", address);
    noteOpened(startOfAddress() ?? {});
  }

  const writeSoon = paced(write, () => BETWEEN_CHANGES);
  const update = () => void (host.kind === "site" && writeSoon());

  /** @param {boolean} value */
  function setHeld(value) {
    isHeld = value;
    update();
  }

  async function copy() {
    const address = await link();
    if (!address.includes("#")) throw new Error("That is too much for a link. Save it as HTML.");
    await navigator.clipboard.writeText(address);
    notify("Copied a link.");
  }

  return { update, setHeld, copy };
}
