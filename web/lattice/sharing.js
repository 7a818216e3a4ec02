// The page as a start, and a start as the page: for links and HTML files.

import { createAddress } from "../shared/address.js";
import { fromBase64 } from "../shared/bytes.js";
import { notify } from "../shared/notices.js";
import { bindOpening } from "../shared/opening.js";
import { takeSpeedOfStart } from "../shared/speed.js";

/** @import { Start } from "../shared/start.js" */
/** @import { LatticeConnection } from "./protocol.js" */
/** @typedef {ReturnType<typeof createSharing>} Sharing */

/** @param {LatticeConnection} connection */
export function createSharing(connection) {
  const { received } = connection;

  /**
   * @param {Start} start
   * @param {boolean} isFirst
   */
  const load = ({ settings = [], data = "" }, isFirst) =>
    connection.query({ type: "open", settings, isFirst }, fromBase64(data));

  /** @param {Start} start */
  async function run({ speed, play }) {
    await takeSpeedOfStart(connection, speed);
    if (play) await connection.query({ type: "play" });
  }

  /** A link has the settings and the seed, and so starts at time 0. */
  async function describe() {
    const { scene, status, hello } = received;
    const speed = status?.speed === hello?.usualSpeed ? undefined : status?.speed;
    return scene?.link ? { settings: scene.link, speed, play: true } : undefined;
  }

  const address = createAddress(describe);
  let lastSpeed = -1;
  connection.on("scene", address.update);
  connection.on("status", ({ speed }) => {
    if (speed !== lastSpeed) address.update();
    lastSpeed = speed;
  });

  async function copyLink() {
    await address.copy();
    if (received.scene?.isPainted) notify("A link lacks what you painted. An HTML file has it.");
  }

  bindOpening(connection, {
    load,
    run,
    address,
    goToPresent: () => ({ type: "goTo", time: received.status?.time }),
    scene: () => received.scene?.record,
  });

  return { copyLink };
}
