// Telling a notebook of the cells on show.

import { gzip } from "../shared/bytes.js";
import { host } from "../shared/host.js";
import { paced } from "../shared/pacing.js";

/** @param {import("./protocol.js").LifeConnection} connection */
export function reportCells(connection) {
  const onCells = host.embedding?.onCells;
  if (!onCells) return;
  async function report() {
    const saving = connection.query({ type: "save", format: "mc", theme: "light" });
    onCells?.(await saving.then(({ bytes }) => gzip(bytes)).catch((error) => error.message));
  }
  const reportSoon = paced(report, () => (connection.received.status?.isPlaying ? 500 : 0));
  // Scene 0 is the one that every player starts with, and not what Python gave.
  connection.on("status", () => connection.received.scene?.scene && reportSoon());
}
