// The selection: moving and turning it, and asking what it is.

import { byId, find, make, setText } from "../shared/dom.js";
import { attempt, withProgress } from "../shared/notices.js";
import { paced } from "../shared/pacing.js";
import { onBoard } from "./board.js";
import { parseArea, readable } from "../shared/numbers.js";
import { keepWithScene } from "./reload.js";

/** @import { Request } from "../shared/protocol.js" */
/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { Area, Cell } from "../shared/numbers.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createSelection>} Selection */
/** @typedef {"clockwise" | "anticlockwise" | "leftRight" | "topBottom"} Turn */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 */
export function createSelection(connection, stage, toolbox) {
  const { received } = connection;
  const { marks } = stage;
  const mode = find("paste-mode", HTMLSelectElement);
  /** The mode that the user last chose, which later pastes have too. */
  let pasteMode = "or";
  /** @type {Promise<unknown>} */
  let lastChange = Promise.resolve();

  /**
   * Each change starts from where the last has left the cells and the selection, so it waits for that.
   * @template T
   * @param {() => Promise<T>} work
   */
  function inTurn(work) {
    const outcome = lastChange.then(work);
    lastChange = outcome.catch(() => {});
    return outcome;
  }

  /**
   * @param {Area | null} area
   * @param {boolean} [floats] Whether it is of cells that were just laid down there, and not of all.
   */
  function select(area, floats = false) {
    marks.floats = floats;
    const selection = (marks.selection =
      area && received.scene ? onBoard(area, received.scene) : null);
    byId("selection").hidden = !selection;
    setText(
      "selection-size",
      selection ? `${readable(selection.width)} × ${readable(selection.height)}` : "",
    );
    // Or Ctrl+C would copy the text that was selected before.
    if (selection && document.activeElement?.tagName !== "INPUT") getSelection()?.removeAllRanges();
    showMode();
    count();
    stage.redraw();
  }

  /** The choice of a mode is there for as long as the cells float. */
  function showMode() {
    const floating = marks.floats && received.status?.floating;
    mode.hidden = !floating;
    if (floating) mode.value = floating.mode;
  }

  const count = paced(
    async () => {
      const selection = stage.selected();
      const { population = "" } = selection
        ? await connection.query({ type: "count", selection })
        : {};
      setText("selection-count", population && `${readable(population)} alive`);
    },
    () => 100,
  );

  /**
   * Undoes or redoes. Cells that floated then do so again, and any other selection may be of cells that have gone.
   * @param {string} type
   */
  const revert = (type) =>
    inTurn(async () => {
      await withProgress("Working…", connection.ask({ type }));
      const { floating } = received.status ?? {};
      select(floating ? parseArea(floating.area) : null, true);
    });

  function selectAll() {
    toolbox.take({ tool: "select" });
    select(received.status?.box ? parseArea(received.status.box) : null);
  }

  /**
   * If the reply says where the selection has gone, it follows.
   * @param {(area: Area) => Request} requestFor
   */
  async function askAboutSelection(requestFor) {
    const selection = stage.selected();
    if (!selection) throw new Error("Select some cells first.");
    const reply = await withProgress(
      "Working…",
      connection.ask({ ...requestFor(selection.area), selection }),
    );
    if (reply.area && marks.selection === selection.area) select(parseArea(reply.area), true);
    return reply;
  }

  /** @param {(area: Area) => Request} requestFor */
  const change = (requestFor) => inTurn(() => askAboutSelection(requestFor));

  /**
   * @param {(area: Area) => Cell} cornerFor
   * @param {boolean} continues Whether it is undone with the last move.
   */
  const shift = (cornerFor, continues = false) =>
    change((area) => ({ type: "shift", corner: cornerFor(area), continues }));

  /** @param {Turn} turn */
  const turn = (turn) => change(() => ({ type: "turn", turn }));

  const clear = () => change(() => ({ type: "clear" }));

  const advance = () => change(() => ({ type: "advance" }));

  /** @param {{ density: number | null, seed: number }} soup */
  const fill = (soup) => change(() => ({ type: "fill", ...soup }));

  /** The selection, or else all the cells. */
  async function identify() {
    await lastChange;
    const { scene } = received;
    const { rows = [] } = await withProgress(
      "Identifying…",
      connection.ask({ type: "identify", selection: stage.selected() }),
    );
    if (received.scene !== scene) return;
    byId("identity-rows").replaceChildren(
      ...rows.flatMap(([label, text]) => [make("dt", {}, label), make("dd", {}, text)]),
    );
    find("identity", HTMLDialogElement).showModal();
  }

  mode.addEventListener("change", () => {
    pasteMode = mode.value;
    attempt(() => change(() => ({ type: "pasteMode", mode: pasteMode })));
    stage.canvas.focus();
  });
  connection.on("status", () => {
    showMode();
    if (marks.selection) count();
  });
  connection.on("scene", () => select(marks.selection, marks.floats));
  keepWithScene(connection, "selection", stage.selected, (saved) =>
    select(saved ? parseArea(saved.area) : null, saved?.floats),
  );

  return {
    inTurn,
    select,
    selectAll,
    askAboutSelection,
    shift,
    turn,
    clear,
    advance,
    fill,
    revert,
    identify,
    pasteMode: () => pasteMode,
  };
}
