// Copying and pasting, as RLE through the system's clipboard.

import { hasAllControls } from "../shared/controls.js";
import { attempt, notify, notifyOfWarnings, withProgress, sentence } from "../shared/notices.js";
import { hasArea, parseArea } from "../shared/numbers.js";

/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { Files } from "./files.js" */
/** @import { Cell } from "../shared/numbers.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createClipboard>} Clipboard */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 * @param {Selection} selection
 * @param {Files} files
 */
export function createClipboard(connection, stage, toolbox, selection, files) {
  const { camera, marks } = stage;
  /**
   * The page's last copy. The clipboard may be slow to take it, or refuse, so it stands in for the
   * clipboard's text `until` it is there or the user may have copied something else.
   * @type {{ text: string, until: number }}
   */
  let kept = { text: "", until: -Infinity };

  /** @param {typeof kept} copy */
  const stopStandingIn = (copy) => (copy.until = Math.min(copy.until, performance.now()));

  /** @param {"copy" | "cut"} type */
  async function toClipboard(type) {
    const copying = selection.inTurn(async () => {
      const { bytes } = await selection.askAboutSelection(() => ({ type }));
      kept = {
        text: new TextDecoder().decode(bytes),
        until: Infinity,
      };
      return kept;
    });
    const blob = copying.then(({ text }) => new Blob([text], { type: "text/plain" }));
    // Safari takes only a write that is begun within the user's gesture, so it is given a promise.
    // A page that is not secure has no clipboard.
    const write = async () =>
      navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    const isWritten = write()
      .then(() => true)
      .catch(() => false);
    const [copy] = await Promise.all([copying, blob]);
    if (!(await isWritten))
      throw new Error("The browser refused its clipboard. You can still paste here.");
    stopStandingIn(copy);
    notify("Copied as RLE.");
  }

  /**
   * Under the mouse, or else in the middle. The cells float until something else is changed.
   * @param {string | Promise<string | undefined>} clipboardText
   */
  function paste(clipboardText = navigator.clipboard?.readText().catch(() => undefined)) {
    const pressed = performance.now();
    const centre = camera.cellAt(marks.pointer ?? [camera.width / 2, camera.height / 2]);
    return selection.inTurn(async () => {
      const text = pressed <= kept.until ? kept.text : await clipboardText;
      if (text === undefined) throw new Error("The browser refused its clipboard. Press Ctrl+V.");
      await pasteText(text, centre);
    });
  }

  /**
   * @param {string} text
   * @param {Cell} centre
   */
  async function pasteText(text, centre) {
    const bytes = new TextEncoder().encode(text);
    const offer = { label: "Open it alone", run: () => files.openBytes("Pasted pattern", bytes) };
    const reply = await withProgress(
      "Pasting…",
      connection.ask({ type: "paste", centre, mode: selection.pasteMode() }, bytes),
    ).catch((error) => {
      throw new Error(`Cannot paste. ${sentence(error)}`);
    });
    if (reply.refusal)
      return notify(`Cannot paste. ${sentence(reply.refusal)}`, { isError: true, offers: [offer] });
    if (!reply.area) return;
    const area = parseArea(reply.area);
    toolbox.take({ tool: "select" });
    selection.select(area, true);
    if (area.width * area.height > 10_000n && !hasArea(camera.areaInView(0), area))
      stage.viewport.fit();
    notifyOfWarnings(reply);
    if (reply.otherRule)
      notify(`That pattern was made for the rule ${reply.otherRule}.`, { offers: [offer] });
  }

  addEventListener("paste", (event) => {
    if (event.target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return;
    if (!hasAllControls()) return;
    attempt(() => paste(event.clipboardData?.getData("text/plain") ?? ""));
  });
  for (const type of ["blur", "copy", "cut"]) addEventListener(type, () => stopStandingIn(kept));

  return { toClipboard, paste };
}
