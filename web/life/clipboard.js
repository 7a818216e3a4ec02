// Copying and pasting, as RLE through the system's clipboard.

import { attempt, notify, notifyOfWarnings, withProgress, sentence } from "../shared/notices.js";
import { hasArea, parseArea } from "./numbers.js";

/** @import { Editor } from "./editor.js" */
/** @import { Files } from "./files.js" */
/** @import { Cell } from "./numbers.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createClipboard>} Clipboard */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 * @param {Editor} editor
 * @param {Selection} selection
 * @param {Files} files
 */
export function createClipboard(connection, stage, editor, selection, files) {
  const { received } = connection;
  const { camera, marks } = stage;
  /**
   * The page's last copy. The clipboard may be slow to take it, or refuse, so it stands in for the
   * clipboard's text `until` it is there or the user may have copied something else.
   * @type {{ text: string, scene?: number, until: number }}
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
        scene: received.scene?.scene,
        until: Infinity,
      };
      return kept;
    });
    const blob = copying.then(({ text }) => new Blob([text], { type: "text/plain" }));
    // Safari takes only a write that is begun within the user's gesture, so it is given a promise.
    const writing = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    const isWritten = writing.then(() => true).catch(() => false);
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
  function paste(clipboardText = navigator.clipboard.readText().catch(() => undefined)) {
    const pressed = performance.now();
    /** @type {Cell} */
    const centre = marks.hovered
      ? [marks.hovered.x, marks.hovered.y]
      : camera.cellAt([camera.width / 2, camera.height / 2]);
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
    if (isNewPattern(text)) return offer.run();
    const reply = await withProgress(
      "Pasting…",
      connection.ask({ type: "paste", centre }, bytes),
    ).catch((error) => {
      throw new Error(`Cannot paste. ${sentence(error)}`);
    });
    if (!reply.area)
      return notify(`Cannot paste. ${sentence(reply.refusal)}`, { isError: true, offers: [offer] });
    const area = parseArea(reply.area);
    editor.take({ tool: "select" });
    selection.select(area, true);
    if (area.width * area.height > 10_000n && !hasArea(camera.areaInView(0), area)) stage.fit();
    notifyOfWarnings(reply);
    if (reply.otherRule)
      notify(`That pattern was made for the rule ${reply.otherRule}.`, { offers: [offer] });
  }

  /**
   * Whether it brings its own rule to an empty plane, and was not just cut from there.
   * @param {string} text
   */
  function isNewPattern(text) {
    const { scene, status } = received;
    const isEmptyPlane = status?.population === "0" && !scene?.board.some(Boolean);
    // Windows changes the ends of lines.
    const isFromHere = kept.scene === scene?.scene && kept.text === text.replaceAll("\r", "");
    return isEmptyPlane && !isFromHere && /\brule\s*=/.test(text);
  }

  addEventListener("paste", (event) => {
    if (event.target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return;
    attempt(() => paste(event.clipboardData?.getData("text/plain") ?? ""));
  });
  for (const type of ["blur", "copy", "cut"]) addEventListener(type, () => stopStandingIn(kept));

  return { toClipboard, paste };
}
