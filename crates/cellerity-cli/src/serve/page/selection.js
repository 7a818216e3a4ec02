// The selection: moving and turning it, the clipboard, and asking what it is.

import { onBoard } from "./board.js";
import { ask, latest, on } from "./connection.js";
import { byId, find, make, setText } from "./dom.js";
import { take } from "./editor.js";
import { openBytes } from "./files.js";
import { keepWithScene } from "./memory.js";
import { attempt, notify, notifyOfWarnings, patiently, sentence } from "./notices.js";
import { hasArea, parseArea, readable } from "./numbers.js";
import { aim, camera, fit, marks, redraw } from "./stage.js";

/** @import { Area, Cell } from "./numbers.js" */
/** @typedef {"none" | "clockwise" | "anticlockwise" | "leftRight" | "topBottom"} Turn */

/**
 * Each change starts from where the last has left the selection, so it waits for that.
 * @type {Promise<unknown>}
 */
let lastChange = Promise.resolve();

/** @param {Area | null} area */
export function select(area) {
  const selection = (marks.selection = area && latest.scene ? onBoard(area, latest.scene) : null);
  byId("selection").hidden = !selection;
  setText(
    "selection-size",
    selection ? `${readable(selection.width)} × ${readable(selection.height)}` : "",
  );
  redraw();
}

export function selectAll() {
  take({ tool: "select" });
  select(latest.status?.box ? parseArea(latest.status.box) : null);
}

/**
 * @template T
 * @param {(area: Area) => Promise<T>} change
 */
function withSelection(change) {
  const outcome = lastChange.then(() => {
    if (!marks.selection) throw new Error("Select some cells first.");
    return change(marks.selection);
  });
  lastChange = outcome.catch(() => {});
  return outcome;
}

/**
 * @param {Turn} turn
 * @param {(area: Area) => Cell} cornerFor
 * @param {boolean} continues Whether it is undone with the last move.
 */
export function shift(turn, cornerFor, continues = false) {
  return withSelection(async (area) => {
    const reply = await ask({ type: "shift", area, turn, corner: cornerFor(area), continues });
    if (reply.area && marks.selection === area) select(parseArea(reply.area));
  });
}

/**
 * About its middle. The rounding is towards zero, so that four quarter turns come back to the start.
 * @param {Turn} how
 */
export function turn(how) {
  return shift(how, ({ x, y, width, height }) => {
    const half = how.endsWith("clockwise") ? (width - height) / 2n : 0n;
    return [x + half, y - half];
  });
}

export const clear = () => withSelection((area) => ask({ type: "clear", area }));

export async function copy() {
  const rle = withSelection((area) => ask({ type: "copy", area })).then(
    ({ bytes }) => new Blob([bytes], { type: "text/plain" }),
  );
  // Safari takes only a write that is begun within the user's gesture, so it is given a promise.
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": rle })]);
  written.catch(() => {});
  await rle;
  await written;
  notify("Copied as RLE.");
}

export async function cut() {
  await copy();
  await clear();
}

/**
 * Under the mouse, or else in the middle. The cells float until something else is changed.
 * @param {string} text
 */
export async function paste(text) {
  const bytes = new TextEncoder().encode(text);
  const offer = { label: "Open it alone", run: () => openBytes("Pasted pattern", bytes) };
  if (
    latest.status?.population === "0" &&
    /\brule\s*=/.test(text) &&
    !latest.scene?.board.some(Boolean)
  ) {
    return offer.run();
  }
  const centre = marks.hovered
    ? [marks.hovered.x, marks.hovered.y]
    : camera.cellAt([camera.width / 2, camera.height / 2]);
  try {
    const reply = await patiently("Pasting…", ask({ type: "paste", centre }, bytes));
    take({ tool: "select" });
    select(reply.area ? parseArea(reply.area) : null);
    if (marks.selection && marks.selection.width * marks.selection.height > 10_000n) {
      if (!hasArea(aim().areaInView(0), marks.selection)) fit();
    }
    notifyOfWarnings(reply);
    if (reply.otherRule)
      notify(`That pattern was made for the rule ${reply.otherRule}.`, { offer });
  } catch (error) {
    const isUnreadable = /^line \d|no cells|no pattern|is over/.test(
      error instanceof Error ? error.message : "",
    );
    notify(`Cannot paste. ${sentence(error)}`, {
      isError: true,
      offer: isUnreadable ? undefined : offer,
    });
  }
}

/** The selection, or else all the cells. */
export async function identify() {
  await lastChange;
  const { rows = [] } = await patiently(
    "Identifying…",
    ask({ type: "identify", area: marks.selection }),
  );
  byId("identity-rows").replaceChildren(
    ...rows.flatMap(([label, text]) => [make("dt", {}, label), make("dd", {}, text)]),
  );
  find("identity", HTMLDialogElement).showModal();
}

addEventListener("paste", (event) => {
  if (event.target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return;
  attempt(() => paste(event.clipboardData?.getData("text/plain") ?? ""));
});
on("scene", () => select(marks.selection));
keepWithScene(
  "selection",
  () => marks.selection,
  (saved) => select(saved ? parseArea(saved) : null),
);
