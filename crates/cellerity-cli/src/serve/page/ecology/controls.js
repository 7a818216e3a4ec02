// The buttons, the keys and the speed, kept in step with the server.

import { bindButtons } from "../buttons.js";
import { on } from "../connection.js";
import { byId } from "../dom.js";
import { bindKeys } from "../keys.js";
import { attempt, notify, sentence } from "../notices.js";
import { showSpeed } from "../speed.js";
import { actions, groups, isRunning, save } from "./actions.js";
import { canvas } from "./lattice.js";

const refresh = bindButtons(actions, isRunning, canvas);
bindKeys(groups);

byId("again").onclick = () => attempt(actions.reset.run);
for (const button of byId("save").querySelectorAll("button")) {
  const { format } = button.dataset;
  if (format) button.onclick = () => attempt(() => save(format));
}

on("reply", ({ error }) => error && notify(sentence(error), { isError: true }));
on("playing", ({ speed, strides, failure }) => {
  const names = strides.map((stride) => `${stride} a frame`);
  showSpeed(speed, names);
  refresh();
  if (failure) notify(sentence(failure), { isError: true });
});
