// The selection: moving and turning it, and asking what it is.

import { onBoard } from "./board.js";
import { ask, latest, on } from "./connection.js";
import { byId, find, make, setText } from "./dom.js";
import { take } from "./editor.js";
import { keepWithScene } from "./memory.js";
import { patiently } from "./notices.js";
import { parseArea, readable } from "./numbers.js";
import { marks, redraw, selected } from "./stage.js";

/** @import { Request } from "./connection.js" */
/** @import { Area, Cell } from "./numbers.js" */
/** @typedef {"clockwise" | "anticlockwise" | "leftRight" | "topBottom"} Turn */

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * Each change starts from where the last has left the cells and the selection, so it waits for that.
 * @template T
 * @param {() => Promise<T>} work
 */
export function inTurn(work) {
  const outcome = lastChange.then(work);
  lastChange = outcome.catch(() => {});
  return outcome;
}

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
 * If the reply says where the selection has gone, it follows.
 * @param {(area: Area) => Request} requestFor
 */
export async function askAboutSelection(requestFor) {
  const selection = selected();
  if (!selection) throw new Error("Select some cells first.");
  const reply = await ask({ ...requestFor(selection.area), selection });
  if (reply.area && marks.selection === selection.area) select(parseArea(reply.area), true);
  return reply;
}

/** @param {(area: Area) => Request} requestFor */
const change = (requestFor) => inTurn(() => askAboutSelection(requestFor));

/**
 * @param {(area: Area) => Cell} cornerFor
 * @param {boolean} continues Whether it is undone with the last move.
 */
export const shift = (cornerFor, continues = false) =>
  change((area) => ({ type: "shift", corner: cornerFor(area), continues }));

/** @param {Turn} turn */
export const turn = (turn) => change(() => ({ type: "turn", turn }));

export const clear = () => change(() => ({ type: "clear" }));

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

on("scene", () => select(marks.selection, marks.floats));
keepWithScene("selection", selected, (saved) =>
  select(saved ? parseArea(saved.area) : null, saved?.floats),
);
