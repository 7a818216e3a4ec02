// The notebook's viewer: an element whose cells go to and from Python. `notebook.py` is its other side.

import { toBase64 } from "../shared/bytes.js";
import { TAG } from "./element.js";

/** @import { ViewerElement } from "./element.js" */

/**
 * The part of anywidget's model that is used here.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 */

/**
 * Python numbers what it gives, so that it can tell cells that were shown before that.
 * @param {{ model: Model, el: HTMLElement }} context
 */
export function renderWidget({ model, el }) {
  const element = /** @type {ViewerElement} */ (document.createElement(TAG));
  element.setAttribute("controls", "all");

  function show() {
    const [{ version, cells, play, theme }, shown] = [model.get("_given"), model.get("_shown")];
    /** @type {DataView} */
    const { buffer, byteOffset, byteLength } = (shown.version === version && shown.cells) || cells;
    const data = toBase64(new Uint8Array(buffer, byteOffset, byteLength));
    element.show({ name: "Pattern", data, play, theme: theme ?? undefined }, (cells) => {
      const news =
        typeof cells === "string"
          ? { error: cells }
          : { cells: new DataView(new Uint8Array(cells).buffer) };
      model.set("_shown", { version, ...news });
      model.save_changes();
    });
  }

  const resize = () => (element.style.height = `${model.get("height")}px`);
  const listeners = Object.entries({ "change:_given": show, "change:height": resize });
  for (const [event, listener] of listeners) {
    model.on(event, listener);
    listener();
  }
  el.append(element);
  return () => listeners.forEach(([event, listener]) => model.off(event, listener));
}
