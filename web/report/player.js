// The report's one viewer, in a dialog with a button for each thing that it can play.

import { byId, find, make, setText } from "../shared/dom.js";
import { toRle } from "./cells.js";

/** @import { ViewerElement } from "../embed/element.js" */
/** @import { Start } from "../shared/start.js" */
/** @import { Cells, Find, Report } from "./report.js" */

/** The room round a soup and round an object, in cells. Most of a soup's ash lies within the first. */
const [SOUP_MARGIN, OBJECT_MARGIN] = [50, 8];

/** A soup takes hundreds of generations to settle. */
const FAST = { script: { pace: { step: 1, framesASecond: 60 } } };

/** @param {Report} report */
export function createPlayer(report) {
  const dialog = find("player", HTMLDialogElement);
  const viewer = /** @type {ViewerElement} */ (byId("viewer"));
  byId("close").addEventListener("click", () => dialog.close());

  /**
   * @param {string} label
   * @param {string} name What the command line takes for these cells.
   * @param {Cells} cells
   * @param {number} margin
   * @param {Start} look
   */
  function choice(label, name, cells, margin, look) {
    const [left, top, columns, rows] = cells;
    const box = [left - margin, top - margin, columns + 2 * margin, rows + 2 * margin];
    const [x, y, width, height] = box.map(String);
    const button = make("button", {}, label);
    button.addEventListener("click", () => {
      for (const one of byId("choices").children)
        one.setAttribute("aria-pressed", `${one === button}`);
      setText("playing", name);
      const pattern = toRle(cells, report);
      viewer.show(
        { ...look, name, pattern, window: { x, y, width, height }, play: true },
        undefined,
      );
    });
    return button;
  }

  /**
   * Plays the object if it has cells, and otherwise the first of the soups.
   * @param {string} title
   * @param {number[]} soups
   * @param {Find} [object]
   */
  return function play(title, soups, object) {
    const choices = soups.map((index, at) => {
      const { name, cells } = report.soups[index];
      return choice(`Sample ${at + 1}`, name, cells, SOUP_MARGIN, FAST);
    });
    if (object?.cells) {
      const { apgcode, name, cells } = object;
      const grows = !apgcode.startsWith("x");
      const camera = grows ? "fit" : apgcode.startsWith("xq") ? "follow" : undefined;
      choices.unshift(
        choice("Object", (grows && name) || apgcode, cells, OBJECT_MARGIN, { camera }),
      );
    }
    if (choices.length === 0) return;
    setText("title", title);
    byId("choices").replaceChildren(...choices);
    choices[0].click();
    dialog.showModal();
  };
}
