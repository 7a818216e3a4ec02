// The slider for speed.

import { find, setText } from "./dom.js";
import { attempt } from "./notices.js";

/** @import { Connection } from "./connection.js" */

/** @param {Connection} connection */
export function bindSpeed(connection) {
  const slider = find("speed", HTMLInputElement);
  /** The changes that are on their way, during which the player's speed is out of date. */
  let changesAsked = 0;

  function showName() {
    const [{ hello, scene }, notch] = [connection.received, slider.valueAsNumber];
    slider.ariaValueText =
      (scene?.pace?.notch === notch ? scene.pace.name : hello?.speeds[notch]) ?? "";
    setText("speed-name", slider.ariaValueText);
  }

  connection.on("hello", ({ speeds }) => (slider.max = String(speeds.length - 1)));
  connection.on("status", ({ speed }) => {
    if (changesAsked === 0) slider.valueAsNumber = speed;
    showName();
  });
  slider.addEventListener("input", async () => {
    showName();
    changesAsked++;
    await attempt(() => connection.ask({ type: "speed", notch: slider.valueAsNumber }));
    changesAsked--;
  });
}

/**
 * @param {Connection} connection
 * @param {number | undefined} notch It may have been typed into a link.
 */
export async function takeSpeedOfStart(connection, notch) {
  if (notch === undefined) return;
  const speeds = connection.received.hello?.speeds ?? [];
  if (!(notch in speeds))
    throw new Error(`The link's speed must be a whole number from 0 to ${speeds.length - 1}.`);
  await connection.query({ type: "speed", notch });
}

/**
 * Goes so many notches faster, or slower if that is negative, as far as there are any.
 * @param {Connection} connection
 * @param {number} notches
 */
export function changeSpeed(connection, notches) {
  const { hello, status } = connection.received;
  const fastest = (hello?.speeds.length ?? 1) - 1;
  const notch = Math.min(fastest, Math.max(0, (status?.speed ?? 0) + notches));
  return connection.ask({ type: "speed", notch });
}
