// The built-in patterns and rules, to pick from.

import { withSecret } from "../shared/access.js";
import { byId, find, make } from "../shared/dom.js";
import { attempt } from "../shared/notices.js";
import { theme } from "../shared/theme.js";

/** @import { Exhibit, LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createGallery>} Gallery */

/** Notches of the speed: a small pattern is watched cell by cell, and a rule as a whole. */
const PATTERN_SPEED = 4;
const RULE_SPEED = 5;

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 */
export function createGallery(connection, stage) {
  const { received } = connection;
  const dialog = find("gallery", HTMLDialogElement);
  const filter = find("gallery-filter", HTMLInputElement);

  function showGallery() {
    filter.value = "";
    list();
    dialog.showModal();
    // A phone's keyboard would cover the pictures.
    if (!matchMedia("(pointer: coarse)").matches) filter.focus();
  }

  /**
   * Opens it and plays.
   * @param {string} name
   */
  async function show(name) {
    const isRule = received.hello?.gallery.rules.some((rule) => rule.name === name);
    await connection.ask({ type: "show", name, size: stage.boardToFill() });
    await connection.ask({ type: "speed", notch: isRule ? RULE_SPEED : PATTERN_SPEED });
    await connection.ask({ type: "play" });
  }

  function list() {
    const wanted = filter.value.trim().toLowerCase();
    for (const [kind, exhibits] of Object.entries(received.hello?.gallery ?? {})) {
      const found = exhibits.filter(({ name, title, note }) =>
        `${name} ${title} ${note ?? ""}`.toLowerCase().includes(wanted),
      );
      const cards = byId(`gallery-${kind}`);
      cards.replaceChildren(
        ...(found.length
          ? found.map(card)
          : [make("p", { className: "quiet" }, "None by that name.")]),
      );
    }
  }

  /** @param {Exhibit} exhibit */
  function card({ name, title, note }) {
    const src = withSecret(`thumbnail/${theme()}/${encodeURIComponent(name)}`);
    const onclick = () => {
      dialog.close();
      attempt(() => show(name));
    };
    const picture = make("img", { loading: "lazy", src, alt: "" });
    return make(
      "button",
      { onclick, title },
      picture,
      make("b", {}, title),
      make("span", {}, note ?? ""),
    );
  }

  filter.addEventListener("input", list);
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    dialog.querySelector(".body")?.querySelector("button")?.click();
  });
  byId("to-rules").onclick = () => byId("gallery-rules").parentElement?.scrollIntoView();

  return { showGallery, show };
}
