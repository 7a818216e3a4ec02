// Opening and saving the user's own files. The server sees their bytes, and never a path.

import { ask, checkSize, latest } from "./connection.js";
import { byId, download, find } from "./dom.js";
import { take } from "./editor.js";
import { attempt, notify, notifyOfWarnings, patiently } from "./notices.js";
import { setRule } from "./panel.js";
import { marks, selected } from "./stage.js";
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
  await slowDown();
}

export async function openNew() {
  await ask({ type: "new" });
  take({ tool: "draw" });
  await slowDown();
}

/** The last pattern's speed could take the next one far away before it is seen. */
const slowDown = () => ask({ type: "speed", notch: latest.hello?.usualSpeed });

/** @param {File} file */
async function bytesOf(file) {
  checkSize(file.size);
  return new Uint8Array(await file.arrayBuffer());
}

/**
 * Rule files are for the pattern that comes with them, or else for the present cells.
 * @param {File[]} files
 */
async function openFiles(files) {
  const rules = files.filter((file) => /\.rule$/i.test(file.name));
  const [pattern, ...others] = files.filter((file) => !rules.includes(file));
  let rule;
  for (const file of rules)
    ({ rule } = await ask({ type: "addRule", name: file.name }, await bytesOf(file)));
  if (pattern) await openBytes(pattern.name, await bytesOf(pattern));
  else if (rule) await setRule(rule + (latest.scene?.rule.match(/:.*/)?.[0] ?? ""));
  if (others.length > 0) notify(`Only one pattern can be open, so that is ${pattern.name}.`);
}

/** @param {string} format */
async function save(format) {
  dialog.close();
  const selection = onlySelection.checked ? selected() : null;
  const reply = await patiently(
    "Saving…",
    ask({ type: "save", format, selection, theme: theme() }),
  );
  const stem = (latest.scene?.name ?? "")
    .replace(/\.\w+(\.gz)?$/, "")
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  download(`${stem?.slice(0, 60).toLowerCase() ?? "pattern"}.${format}`, reply.bytes);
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
