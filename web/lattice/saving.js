// The dialog that saves the lattice or its densities.

import { download, find } from "../shared/dom.js";
import { attempt, withProgress } from "../shared/notices.js";
import { theme } from "../shared/theme.js";

/** @import { LatticeConnection } from "./protocol.js" */

/** @param {LatticeConnection} connection */
export function bindSaving(connection) {
  const dialog = find("save", HTMLDialogElement);

  /** @param {string} format */
  async function save(format) {
    dialog.close();
    const saving = connection.ask({ type: "save", format, theme: theme() });
    const { time = 0, bytes } = await withProgress("Saving…", saving);
    download(`lattice-at-${Number(time.toFixed(3))}.${format}`, bytes);
  }

  for (const button of dialog.querySelectorAll("button")) {
    const { format } = button.dataset;
    if (format) button.onclick = () => attempt(() => save(format));
  }
}
