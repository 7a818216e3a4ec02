// The selection: moving and turning it, and asking what it is.

import { byId, find, make, setText } from "../shared/dom.js";
import { withProgress } from "../shared/notices.js";
import { onBoard } from "./board.js";
import { parseArea, readable } from "./numbers.js";
import { keepWithScene } from "./reload.js";

/** @import { Request } from "../shared/protocol.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Area, Cell } from "./numbers.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createSelection>} Selection */
/** @typedef {"clockwise" | "anticlockwise" | "leftRight" | "topBottom"} Turn */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 * @param {Editor} editor
 */
export function createSelection(connection, stage, editor) {
  const { received } = connection;
  const { marks } = stage;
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
    stage.redraw();
  }

  function selectAll() {
    editor.take({ tool: "select" });
    select(received.status?.box ? parseArea(received.status.box) : null);
  }

  /**
   * If the reply says where the selection has gone, it follows.
   * @param {(area: Area) => Request} requestFor
   */
  async function askAboutSelection(requestFor) {
    const selection = stage.selected();
    if (!selection) throw new Error("Select some cells first.");
    const reply = await connection.ask({ ...requestFor(selection.area), selection });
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

  connection.on("scene", () => select(marks.selection, marks.floats));
  keepWithScene(connection, "selection", stage.selected, (saved) =>
    select(saved ? parseArea(saved.area) : null, saved?.floats),
  );

  return { inTurn, select, selectAll, askAboutSelection, shift, turn, clear, identify };
}
