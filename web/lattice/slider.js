// A slider whose value is a setting.

import { attempt } from "../shared/notices.js";

/**
 * One change is on its way at a time, so a drag leaves no queue behind it.
 * @param {HTMLInputElement} slider
 * @param {(place: number, continues: boolean) => Promise<unknown>} set
 * @param {() => void} onRest Is called once the last change has been answered.
 */
export function bindSlider(slider, set, onRest) {
  let isSending = false;
  /** A drag is undone as a whole. */
  let isDragging = false;

  async function send() {
    if (isSending) return;
    isSending = true;
    await attempt(async () => {
      for (let sent; sent !== slider.value;) {
        sent = slider.value;
        const continues = isDragging;
        isDragging = slider.matches(":active");
        await set(Number(sent), continues);
      }
    });
    isSending = false;
    onRest();
  }

  /**
   * Shows the player's value, unless a newer one is on its way there.
   * @param {number} place
   * @param {string} text
   */
  function show(place, text) {
    if (!isSending) slider.valueAsNumber = Math.max(Number(slider.min), place);
    slider.ariaValueText = text;
  }

  slider.addEventListener("input", send);
  slider.addEventListener("pointerdown", () => (isDragging = false));
  slider.addEventListener("keydown", () => (isDragging = false));
  return { send, show };
}
