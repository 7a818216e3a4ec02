// The panel beside the cells: what the pattern is, and the forms.

import { refreshButtons } from "../shared/controls.js";
import { byId, find, make, setText } from "../shared/dom.js";
import { host } from "../shared/host.js";
import { notifyOfWarnings, withProgress, sentence } from "../shared/notices.js";
import { recall, remember } from "../shared/storage.js";
import { parseArea } from "../shared/numbers.js";

/** @import { LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createPanel>} Panel */

const FORMS = ["rule", "go", "row", "soup"];

/** On the infinite line. */
const RANDOM_ROW_WIDTH = 256;

/** @param {string} id */
const input = (id) => find(id, HTMLInputElement);

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 */
export function createPanel(connection, stage) {
  const { received } = connection;
  const { canvas } = stage;
  const board = find("board", HTMLSelectElement);

  byId("panel").hidden =
    recall("sessionStorage", "hidesPanel") ?? (innerWidth < 760 || Boolean(host.embedding));

  const isPanelOpen = () => !byId("panel").hidden;

  /** @param {boolean} isOpen */
  function setPanel(isOpen) {
    byId("panel").hidden = !isOpen;
    remember("sessionStorage", "hidesPanel", !isOpen);
    refreshButtons();
  }

  /** @param {string} id */
  function focusField(id) {
    setPanel(true);
    input(id).focus();
    input(id).select();
  }

  const anySeed = () => Math.floor(Math.random() * 1e9);

  /** @param {string} text */
  async function setRule(text) {
    const [before, request] = [
      String(received.scene?.board),
      { type: "rule", text, size: stage.boardToFill(), seed: anySeed() },
    ];
    notifyOfWarnings(await withProgress("Changing the rule…", connection.ask(request)));
    showRule();
    if (String(received.scene?.board) !== before) stage.viewport.fit();
  }

  /** The density of the form, with a new seed each time. */
  function soup() {
    const { value, valueAsNumber } = input("soup-density");
    return { density: value ? valueAsNumber / 100 : null, seed: anySeed() };
  }

  /** In the size of the form. */
  async function makeSoup() {
    const size = ["soup-width", "soup-height"].map(
      (id) => Math.floor(input(id).valueAsNumber) || 1,
    );
    await withProgress("Stirring…", connection.ask({ type: "soup", size, ...soup() }));
    await connection.ask({ type: "play" });
  }

  /** @param {string | null} digits With none, the row is random. */
  async function startRow(digits) {
    const request = { type: "row", digits, width: RANDOM_ROW_WIDTH, seed: anySeed() };
    notifyOfWarnings(await connection.ask(request));
    await connection.ask({ type: "play" });
  }

  /**
   * @param {string} name The form that shows any error.
   * @param {() => Promise<unknown>} work
   */
  async function submit(name, work) {
    try {
      await work();
      // So that the shortcuts work again.
      if (document.activeElement !== board) canvas.focus();
    } catch (error) {
      setError(name, sentence(error));
    }
  }

  /**
   * @param {string} name
   * @param {(event: SubmitEvent) => Promise<unknown>} work
   */
  function handle(name, work) {
    byId(`${name}-form`).addEventListener("input", () => setError(name, ""));
    byId(`${name}-form`).addEventListener("submit", (event) => {
      event.preventDefault();
      submit(name, () => work(event));
    });
  }

  function showRule() {
    input("rule").value = received.scene?.rule ?? "";
    showBoard();
  }

  function showBoard() {
    board.value = received.scene?.rule.split(":")[1]?.[0] ?? "";
  }

  /** The board that there is, or else one that has room for the cells. */
  function sidesForBoard() {
    const [box, filling] = [
      received.status?.box && parseArea(received.status.box),
      stage.boardToFill(),
    ];
    const reaches = box
      ? [
          [-box.x, box.x + box.width],
          [-box.y, box.y + box.height],
        ]
      : [[0n], [0n]];
    return reaches.map((ends, axis) => {
      const needed = 2 * Math.max(...ends.map(Number));
      return (
        received.scene?.board[axis] ??
        Math.min(2e9, Math.max(Math.ceil(filling[axis] / 20) * 10, needed))
      );
    });
  }

  handle("go", () =>
    connection.ask({ type: "goTo", generation: input("go").value.replaceAll(",", "") }),
  );
  handle("soup", makeSoup);
  handle("row", (event) =>
    startRow(event.submitter?.id === "random-row" ? null : input("row").value),
  );
  handle("rule", () => setRule(input("rule").value).finally(showBoard));

  board.addEventListener("change", () => {
    const [width, height] = sidesForBoard();
    const sides =
      { K: `${width}*,${height}`, S: `${Math.max(width, height)}` }[board.value] ??
      `${width},${received.scene?.isOneDimensional && "TP".includes(board.value) ? 0 : height}`;
    // It names only the board, since the rule box may hold something half typed.
    submit("rule", () =>
      setRule(board.value ? `:${board.value}${sides}` : ":T0,0").finally(showBoard),
    );
  });

  connection.onAsking(() => {
    if (input("rule").ariaInvalid === "true" && document.activeElement !== input("rule"))
      showRule();
    FORMS.forEach((name) => setError(name, ""));
  });

  byId("panel").addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    canvas.focus();
  });

  connection.on("hello", ({ gallery }) => {
    byId("rules").replaceChildren(
      ...gallery.rules.map(({ name, note }) => make("option", { value: name }, note ?? "")),
    );
  });

  connection.on("scene", (scene) => {
    const [family, ...description] = scene.description.split("\n");
    document.title = `${scene.name.slice(0, 80)} · Cellerity`;
    setText("name", scene.name);
    setText("author", scene.author ?? "");
    setText("comments", scene.comments);
    setText("rule-name", scene.ruleName ?? family);
    setText("description", description.join(" "));
    showRule();
    byId("row-section").hidden = !scene.isOneDimensional;
    FORMS.forEach((name) => setError(name, ""));
    ["soup-width", "soup-height"].forEach((id, axis) => {
      const side = scene.board[axis];
      if (side) input(id).value = String(Math.min(side, 16_384));
    });
  });

  connection.on("status", ({ engine }) => setText("engine", engine ? `engine: ${engine}` : ""));

  return { isPanelOpen, setPanel, focusField, setRule, soup, makeSoup };
}

/**
 * Shows a form's error under its field, and keeps what was typed.
 * @param {string} name
 * @param {string} error
 */
function setError(name, error) {
  setText(`${name}-error`, error);
  byId(`${name}-form`)
    .querySelector("input")
    ?.setAttribute("aria-invalid", String(error !== ""));
}
