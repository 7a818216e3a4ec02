// The page for automata. This module makes its parts, and gives each the others that it needs.
// It may use `shared/`.

import { Connection } from "../shared/connection.js";
import { bindControls, hasAllControls } from "../shared/controls.js";
import { offerDrawings } from "../shared/drawings.js";
import { createToolbox } from "../shared/toolbox.js";
import { createActions, GESTURES } from "./actions.js";
import { createClipboard } from "./clipboard.js";
import { bindCounters } from "./counters.js";
import { bindEditor } from "./editor.js";
import { createFiles } from "./files.js";
import { createGallery } from "./gallery.js";
import { bindGraph } from "./graph.js";
import { reportCells } from "./notebook.js";
import { createPanel } from "./panel.js";
import { createSelection } from "./selection.js";
import { createSharing } from "./sharing.js";
import { createStage } from "./stage.js";

/** @param {import("../shared/protocol.js").Transport} transport */
export function startPage(transport) {
  /** @type {import("./protocol.js").LifeConnection} */
  const connection = new Connection(transport);
  // A finger is expected to move things, and so is a reader who has no tools.
  const toolbox = createToolbox(
    hasAllControls() && !matchMedia("(pointer: coarse)").matches ? "draw" : "pan",
  );
  const stage = createStage(connection);
  const panel = createPanel(connection, stage);
  const sharing = createSharing(connection, stage);
  const files = createFiles(connection, stage, toolbox, panel, sharing);
  const selection = createSelection(connection, stage, toolbox);
  const clipboard = createClipboard(connection, stage, toolbox, selection, files);
  const gallery = createGallery(connection, stage);

  const parts = { stage, toolbox, panel, files, selection, clipboard, gallery, sharing };
  const keys = { gestures: GESTURES, onDigit: toolbox.drawIn };
  bindControls(connection, createActions(connection, parts), stage.canvas, keys);
  bindCounters(connection, stage);
  bindGraph(connection);
  bindEditor(connection, stage, toolbox, selection);
  offerDrawings(connection);
  reportCells(connection);

  connection.open();
  return { connection, ...parts };
}
