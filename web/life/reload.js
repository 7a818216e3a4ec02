// What outlasts a reload. The player has the cells and their past; this is for how the page looks at them.

import { onLeaving, recall, remember } from "../shared/storage.js";

/** @import { LifeConnection } from "./protocol.js" */

/**
 * Keeps something for as long as one pattern is open. `begin` is called for each new pattern and after
 * a reload, once the pattern's status is known; it is given what was kept, if that is the same pattern's.
 * @param {LifeConnection} connection
 * @param {string} key
 * @param {() => unknown} save
 * @param {(saved: any) => void} begin
 */
export function keepWithScene(connection, key, save, begin) {
  let scene = "";
  let stored = recall("sessionStorage", key);
  connection.on("status", () => {
    const { received } = connection;
    const present = `${received.hello?.server}/${received.scene?.scene}`;
    if (scene === present) return;
    scene = present;
    begin(stored?.scene === scene ? stored.value : undefined);
    stored = undefined;
  });
  onLeaving(() => scene && remember("sessionStorage", key, { scene, value: save() }));
}
