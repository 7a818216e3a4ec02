// Opening and saving the user's own files. The player sees their bytes, and never a path.

import { byId, download, find } from "../shared/dom.js";
import { attempt, notify, notifyOfWarnings, withProgress } from "../shared/notices.js";
import { theme } from "../shared/theme.js";

/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { Panel } from "./panel.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Sharing } from "./sharing.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createFiles>} Files */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 * @param {Panel} panel
 * @param {Sharing} sharing
 */
export function createFiles(connection, stage, toolbox, panel, sharing) {
  const { received } = connection;
  const { marks } = stage;
  const chooser = find("file", HTMLInputElement);
  const dialog = find("save", HTMLDialogElement);
  const onlySelection = find("save-selection", HTMLInputElement);

  const chooseFile = () => chooser.click();

  function chooseFormat() {
    byId("save-choice").hidden = !marks.selection;
    onlySelection.checked = false;
    dialog.showModal();
  }

  /**
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  async function openBytes(name, bytes) {
    notifyOfWarnings(
      await withProgress(`Opening ${name}…`, connection.ask({ type: "open", name }, bytes)),
    );
  }

  async function openNew() {
    await connection.ask({ type: "new" });
    toolbox.take({ tool: "draw" });
  }

  /** @param {File} file */
  async function bytesOf(file) {
    connection.checkSize(file.size);
    return new Uint8Array(await file.arrayBuffer());
  }

  /**
   * Rule files are for the pattern that comes with them, or else for the present cells.
   * @param {File[]} files
   */
  async function openFiles(files) {
    const rules = files.filter((file) => /\.(rule|table|tree)$/i.test(file.name));
    const [pattern, ...others] = files.filter((file) => !rules.includes(file));
    let rule;
    for (const file of rules)
      ({ rule } = await connection.ask({ type: "addRule", name: file.name }, await bytesOf(file)));
    if (pattern) await openBytes(pattern.name, await bytesOf(pattern));
    else if (rule) await panel.setRule(rule + (received.scene?.rule.match(/:.*/)?.[0] ?? ""));
    if (others.length > 0) notify(`Only one pattern can be open, so that is ${pattern.name}.`);
  }

  /** @param {string} format */
  async function save(format) {
    dialog.close();
    const selection = onlySelection.checked ? stage.selected() : null;
    const reply = await withProgress(
      "Saving…",
      connection.ask({
        type: "save",
        format: format === "html" ? "mc" : format,
        selection,
        theme: theme(),
      }),
    );
    const stem = (received.scene?.name ?? "")
      .replace(/\.\w+(\.gz)?$/, "")
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-");
    const bytes = format === "html" ? await sharing.asFile(reply.bytes) : reply.bytes;
    download(`${stem?.slice(0, 60).toLowerCase() ?? "pattern"}.${format}`, bytes);
    notifyOfWarnings(reply);
  }

  for (const button of dialog.querySelectorAll("button")) {
    const { format } = button.dataset;
    if (format) button.onclick = () => attempt(() => save(format));
  }

  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    // So that the same file can be chosen again.
    chooser.value = "";
    attempt(() => openFiles(files));
  });

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => (byId("drop").hidden ||= !relatedTarget));
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    byId("drop").hidden = true;
    if (files.length === 0) return;
    event.preventDefault();
    attempt(() => openFiles(files));
  });

  return { chooseFile, chooseFormat, openBytes, openNew };
}
