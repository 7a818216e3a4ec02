// The selection: moving and turning it, the clipboard, and asking what it is.

import { onBoard } from "./board.js";
import { ask, latest, on } from "./connection.js";
import { byId, find, make, setText } from "./dom.js";
import { take } from "./editor.js";
import { openBytes } from "./files.js";
import { keepWithScene } from "./memory.js";
import { attempt, notify, notifyOfWarnings, patiently, sentence } from "./notices.js";
import { hasArea, parseArea, readable } from "./numbers.js";
import { camera, fit, marks, redraw, selected } from "./stage.js";

/** @import { Request } from "./connection.js" */
/** @import { Area, Cell } from "./numbers.js" */
/** @typedef {"clockwise" | "anticlockwise" | "leftRight" | "topBottom"} Turn */

/**
 * Each change starts from where the last has left the selection, so it waits for that.
 * @type {Promise<unknown>}
 */
let lastChange = Promise.resolve();

/**
 * What is on its way to the clipboard, which has its old text until then.
 * @type {Promise<Blob> | undefined}
 */
let copying;

/**
 * @param {Area | null} area
 * @param {boolean} [floats] Whether it is of cells that were just laid down there, and not of all.
 */
export function select(area, floats = false) {
  marks.floats = floats;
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
 * Sends a request about the selection. If the reply says where that has gone, it follows.
 * @param {(area: Area) => Request} requestFor
 */
function askAbout(requestFor) {
  const outcome = lastChange.then(async () => {
    const selection = selected();
    if (!selection) throw new Error("Select some cells first.");
    const reply = await ask({ ...requestFor(selection.area), selection });
    if (reply.area && marks.selection === selection.area) select(parseArea(reply.area), true);
    return reply;
  });
  lastChange = outcome.catch(() => {});
  return outcome;
}

/**
 * @param {(area: Area) => Cell} cornerFor
 * @param {boolean} continues Whether it is undone with the last move.
 */
export const shift = (cornerFor, continues = false) =>
  askAbout((area) => ({ type: "shift", corner: cornerFor(area), continues }));

/** @param {Turn} turn */
export const turn = (turn) => askAbout(() => ({ type: "turn", turn }));

export const clear = () => askAbout(() => ({ type: "clear" }));

/** @param {"copy" | "cut"} type */
export async function toClipboard(type) {
  const rle = askAbout(() => ({ type })).then(
    ({ bytes }) => new Blob([bytes], { type: "text/plain" }),
  );
  // Safari takes only a write that is begun within the user's gesture, so it is given a promise.
  const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": rle })]);
  written.catch(() => {});
  copying = rle;
  try {
    await rle;
    await written;
  } finally {
    if (copying === rle) copying = undefined;
  }
  notify("Copied as RLE.");
}

/**
 * Under the mouse, or else in the middle. The cells float until something else is changed.
 * @param {() => string | Promise<string>} readClipboard
 */
export async function paste(readClipboard) {
  const centre = marks.hovered
    ? [marks.hovered.x, marks.hovered.y]
    : camera.cellAt([camera.width / 2, camera.height / 2]);
  const text = await (copying?.then((rle) => rle.text()) ?? readClipboard());
  const bytes = new TextEncoder().encode(text);
  const offer = { label: "Open it alone", run: () => openBytes("Pasted pattern", bytes) };
  if (
    latest.status?.population === "0" &&
    /\brule\s*=/.test(text) &&
    !latest.scene?.board.some(Boolean)
  ) {
    return offer.run();
  }
  const reply = await patiently("Pasting…", ask({ type: "paste", centre }, bytes)).catch(
    (error) => {
      throw new Error(`Cannot paste. ${sentence(error)}`);
    },
  );
  if (!reply.area)
    return notify(`Cannot paste. ${sentence(reply.refusal)}`, { isError: true, offer });
  const area = parseArea(reply.area);
  take({ tool: "select" });
  select(area, true);
  if (area.width * area.height > 10_000n && !hasArea(camera.areaInView(0), area)) fit();
  notifyOfWarnings(reply);
  if (reply.otherRule) notify(`That pattern was made for the rule ${reply.otherRule}.`, { offer });
}

/** The selection, or else all the cells. */
export async function identify() {
  await lastChange;
  const { scene } = latest;
  const { rows = [] } = await patiently(
    "Identifying…",
    ask({ type: "identify", selection: selected() }),
  );
  if (latest.scene !== scene) return;
  byId("identity-rows").replaceChildren(
    ...rows.flatMap(([label, text]) => [make("dt", {}, label), make("dd", {}, text)]),
  );
  find("identity", HTMLDialogElement).showModal();
}

addEventListener("paste", (event) => {
  if (event.target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return;
  attempt(() => paste(() => event.clipboardData?.getData("text/plain") ?? ""));
});
on("scene", () => select(marks.selection, marks.floats));
keepWithScene("selection", selected, (saved) =>
  select(saved ? parseArea(saved.area) : null, saved?.floats),
);
