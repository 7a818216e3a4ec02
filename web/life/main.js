// The page for automata. This module makes its parts, and gives each the others that it needs.
// It may use `shared/`. The exports are for the browser tests and the benchmark.

import { Connection } from "../shared/connection.js";
import { bindControls } from "../shared/controls.js";
import { createActions, GESTURES } from "./actions.js";
import { createClipboard } from "./clipboard.js";
import { bindCounters } from "./counters.js";
import { offerDrawings } from "./drawings.js";
import { createEditor } from "./editor.js";
import { createFiles } from "./files.js";
import { createGallery } from "./gallery.js";
import { bindGraph } from "./graph.js";
import { createPanel } from "./panel.js";
import { bindPointer } from "./pointer.js";
import { createSelection } from "./selection.js";
import { createStage } from "./stage.js";

/** @type {import("./protocol.js").LifeConnection} */
export const connection = new Connection();
const editor = createEditor(connection);
export const stage = createStage(connection);
const panel = createPanel(connection, stage);
const files = createFiles(connection, stage, editor, panel);
export const selection = createSelection(connection, stage, editor);
const clipboard = createClipboard(connection, stage, editor, selection, files);
const gallery = createGallery(connection, stage);

const actions = createActions(connection, {
  stage,
  editor,
  panel,
  files,
  selection,
  clipboard,
  gallery,
});
bindControls(connection, actions, stage.canvas, { gestures: GESTURES, onDigit: editor.drawIn });
bindCounters(connection);
bindGraph(connection);
bindPointer(stage, editor, selection);
offerDrawings(connection);

connection.open("/socket");
