// The buttons, the keys, the speed and the counters, kept in step with the server.

import { actions, groups, isRunning } from "./actions.js";
import { bindButtons } from "./buttons.js";
import { latest, on } from "./connection.js";
import { byId, setText } from "./dom.js";
import { drawIn } from "./editor.js";
import { bindKeys } from "./keys.js";
import { notify, sentence } from "./notices.js";
import { readable } from "./numbers.js";
import { showSpeed } from "./speed.js";
import { canvas } from "./stage.js";

const refresh = bindButtons(actions, isRunning, canvas);
let failuresShown = 0;

bindKeys(groups, {
  gestures: {
    Looking: [
      ["Pan with any tool", "Right button"],
      ["Zoom at the pointer", "Wheel"],
    ],
    Tools: [["Draw in a state", "0 to 9"]],
  },
  onDigit: drawIn,
});

on("reply", ({ error }) => error && notify(sentence(error), { isError: true }));
on("status", (status) => {
  for (const id of /** @type {const} */ (["generation", "population"])) {
    setText(id, readable(status[id]));
    byId(id).title = readable(status[id], 60);
  }
  showSpeed(status.speed, latest.hello?.speeds ?? []);
  refresh();
  if (status.failure && status.failures !== failuresShown)
    notify(sentence(status.failure), { isError: true });
  failuresShown = status.failures;
});
addEventListener("controls", refresh);
