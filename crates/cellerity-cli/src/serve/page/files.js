// Opening and saving the user's own files. The server sees their bytes, and never a path.

import { ask, checkSize, latest } from "./connection.js";
import { byId, find, make } from "./dom.js";
import { attempt, notifyOfWarnings, patiently } from "./notices.js";
import { marks } from "./stage.js";
import { theme } from "./theme.js";

const chooser = find("file", HTMLInputElement);
const dialog = find("save", HTMLDialogElement);
const onlySelection = find("save-selection", HTMLInputElement);

export const chooseFile = () => chooser.click();

export function chooseFormat() {
  byId("save-choice").hidden = !marks.selection;
  onlySelection.checked = false;
  dialog.showModal();
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export async function openBytes(name, bytes) {
  notifyOfWarnings(await patiently(`Opening ${name}…`, ask({ type: "open", name }, bytes)));
}

/**
 * Rule files first, since the patterns may need them.
 * @param {File[]} files
 */
async function openFiles(files) {
  const isRule = (/** @type {File} */ file) => file.name.endsWith(".rule");
  const [rule, pattern] = [files.find(isRule), files.find((file) => !isRule(file))];
  for (const file of [rule, pattern].filter((file) => file !== undefined)) {
    checkSize(file.size);
    await openBytes(file.name, new Uint8Array(await file.arrayBuffer()));
  }
}

/** @param {string} format */
async function save(format) {
  dialog.close();
  const area = onlySelection.checked ? marks.selection : null;
  const reply = await patiently("Saving…", ask({ type: "save", format, area, theme: theme() }));
  const stem = (latest.scene?.name ?? "")
    .replace(/\.\w+(\.gz)?$/, "")
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  const href = URL.createObjectURL(new Blob([reply.bytes]));
  make("a", {
    href,
    download: `${stem?.slice(0, 60).toLowerCase() ?? "pattern"}.${format}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
