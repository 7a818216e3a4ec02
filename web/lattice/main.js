// The ecology page. This module makes its parts, and gives each the others that it needs.
// It may use `shared/`.

import { Connection } from "../shared/connection.js";
import { bindControls } from "../shared/controls.js";
import { offerDrawings } from "../shared/drawings.js";
import { createToolbox } from "../shared/toolbox.js";
import { createActions, GESTURES } from "./actions.js";
import { bindBrush } from "./brush.js";
import { bindGraph } from "./graph.js";
import { showLegend } from "./legend.js";
import { createMobility } from "./mobility.js";
import { bindParameters } from "./parameters.js";
import { bindSaving } from "./saving.js";
import { createSettings } from "./settings.js";
import { createSharing } from "./sharing.js";
import { createStage } from "./stage.js";

/** @param {import("../shared/protocol.js").Transport} transport */
export function startPage(transport) {
  document.title = "Ecology · Cellerity";
  /** @type {import("./protocol.js").LatticeConnection} */
  const connection = new Connection(transport);
  const stage = createStage(connection);
  const toolbox = createToolbox("pan");
  const settings = createSettings(connection, stage.viewport.element);
  const mobility = createMobility(connection, settings);
  const sharing = createSharing(connection);

  const parts = { stage, toolbox, settings, mobility, sharing };
  const keys = { gestures: GESTURES, onDigit: toolbox.drawIn };
  bindControls(connection, createActions(connection, parts), stage.viewport.element, keys);
  bindParameters(connection, settings);
  bindSaving(connection);
  bindBrush(connection, stage, toolbox);
  bindGraph(stage);
  stage.onFrame(showLegend);
  offerDrawings(connection);

  connection.open();
  return { connection, ...parts };
}
