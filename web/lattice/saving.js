// The dialog that saves the lattice or its densities.

import { download, find } from "../shared/dom.js";
import { attempt, withProgress } from "../shared/notices.js";
import { pageAsFile } from "../shared/page.js";
import { theme } from "../shared/theme.js";

/** @import { LatticeConnection } from "./protocol.js" */

/** @param {LatticeConnection} connection */
export function bindSaving(connection) {
  const dialog = find("save", HTMLDialogElement);

  /** @param {string} format */
  async function save(format) {
    dialog.close();
    const saving = connection.ask({
      type: "save",
      format: format === "html" ? "checkpoint" : format,
      theme: theme(),
    });
    const { time = 0, bytes } = await withProgress("Saving…", saving);
    const start = { speed: connection.received.status?.speed, play: true };
    const file = format === "html" ? await pageAsFile(start, bytes) : bytes;
    download(`lattice-at-${Number(time.toFixed(3))}.${format}`, file);
  }

  for (const button of dialog.querySelectorAll("button")) {
    const { format } = button.dataset;
    if (format) button.onclick = () => attempt(() => save(format));
  }
}
