// The commonest settings of a LifeViewer script, which stands between [[ and ]] in a pattern's text.

/** @import { Start } from "../shared/start.js" */

/** LifeViewer's themes that have a white background. */
const LIGHT_THEMES = ["inverse", "book", "catagolue", "blues"];

/** What follows one of these is for a later time, or for a point of interest. */
const WAYPOINTS = ["T", "PAUSE", "POI"];

/**
 * A word that it does not know is skipped, and so is a setting whose number is out of range.
 * @param {string} text
 */
export function readScript(text) {
  const parts = text.split("[[").slice(1);
  const words = parts.flatMap((part) => part.split("]]")[0].match(/"[^"]*"|\S+/g) ?? []);
  const firstWaypoint = words.findIndex((word) => WAYPOINTS.includes(word));

  /**
   * The word after the last `name`; "" at the end, and `undefined` if there is no such name.
   * @param {string[]} names
   * @param {number} [end]
   */
  function after(names, end = words.length) {
    const index = words.slice(0, end).findLastIndex((word) => names.includes(word));
    return index < 0 ? undefined : (words[index + 1] ?? "");
  }
  const atFirst = (/** @type {string[]} */ ...names) =>
    after(names, firstWaypoint < 0 ? words.length : firstWaypoint);
  const isOn = (/** @type {string | undefined} */ next) =>
    next === undefined ? undefined : next !== "OFF";

  const zoom = numberIn(atFirst("ZOOM", "Z"), -1024, 128);
  const [x, y] = ["X", "Y"].map((name) => numberIn(atFirst(name), -1e9, 1e9));
  const [step, framesASecond] = [whole(atFirst("STEP"), 2 ** 31), whole(atFirst("GPS"), 240)];
  const [stopAt, loopAt, first] = ["STOP", "LOOP", "STARTFROM"].map((name) =>
    whole(after([name]), Number.MAX_SAFE_INTEGER),
  );
  const theme = after(["THEME"])?.toLowerCase();
  const isTracked = after(["TRACK", "TRACKLOOP", "TRACKBOX"]) !== undefined;

  /** @type {Start} */
  const start = {
    play: isOn(after(["AUTOSTART"])),
    grid: isOn(atFirst("GRID")),
    // A negative zoom is so many cells to a pixel.
    mag: zoom ? Math.sign(zoom) * Math.log2(Math.abs(zoom)) : undefined,
    offset: x || y ? [x ?? 0, y ?? 0] : undefined,
    camera: isOn(atFirst("AUTOFIT")) ? "fit" : isTracked ? "follow" : undefined,
    theme: theme ? (LIGHT_THEMES.includes(theme) ? "light" : "dark") : undefined,
    generation: first?.toString(),
    script: {
      pace:
        step || framesASecond ? { step: step ?? 1, framesASecond: framesASecond ?? 60 } : undefined,
      stopAt,
      loopAt,
    },
  };
  const [width, height] = ["WIDTH", "HEIGHT"].map((name) => whole(after([name]), 4096));
  return { start, width, height, hasControls: after(["NOGUI"]) === undefined };
}

/** @param {string} text */
export function withoutScripts(text) {
  const [first, ...parts] = text.split("[[");
  return (
    first +
    parts
      .map((part) => (part.includes("]]") ? part.slice(part.indexOf("]]") + 2) : `[[${part}`))
      .join("")
  );
}

/**
 * It can be a fraction, such as 1/2.
 * @param {string | undefined} word
 * @param {number} least
 * @param {number} most
 */
function numberIn(word, least, most) {
  const [top, bottom = 1] = (word || "none").split("/").map(Number);
  return top / bottom >= least && top / bottom <= most ? top / bottom : undefined;
}

/**
 * @param {string | undefined} word
 * @param {number} most
 */
function whole(word, most) {
  const number = numberIn(word, 1, most);
  return number && Math.round(number);
}
