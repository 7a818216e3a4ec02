// A search's report: a card for each object, in its group, and the soups that stand out.

import { byId, find, make } from "../shared/dom.js";
import { picture } from "./cells.js";
import { createPlayer } from "./player.js";

/** @import { Cells, Find, Report } from "./report.js" */

/** A search can have tens of thousands of objects, so a group gets cards for this many at a time. */
const CARDS_AT_ONCE = 240;

/** @param {string} text */
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {string} text */
const simplified = (text) => text.toLowerCase().replace(/[-' ]/g, "");

export function start() {
  /** @type {Report} */
  const report = JSON.parse(byId("report").textContent ?? "");
  const play = createPlayer(report);

  /**
   * @param {Cells | null} cells
   * @param {[string, string, string]} lines The count, the name and the code.
   * @param {() => void} onclick
   */
  function card(cells, [count, name, code], onclick) {
    const image = cells ? picture(cells, report.shape) : "No picture; play its soup";
    return make(
      "button",
      { className: "card", title: code, onclick },
      make("span", { className: "picture" }, image),
      make("b", {}, count),
      make("span", {}, name),
      make("code", {}, code),
    );
  }

  /** @param {Find} object */
  function cardOf(object) {
    const { cells, count, name, apgcode, samples } = object;
    return card(cells, [count, name ?? "", apgcode], () => play(name ?? apgcode, samples, object));
  }

  /**
   * @template T
   * @param {string} heading
   * @param {T[]} items
   * @param {(item: T) => HTMLElement} toCard
   */
  function section(heading, items, toCard) {
    const [cards, more] = [
      make("div", { className: "cards" }),
      make("button", { className: "more" }),
    ];
    function showMore() {
      const shown = cards.children.length;
      cards.append(...items.slice(shown, shown + CARDS_AT_ONCE).map(toCard));
      const left = items.length - cards.children.length;
      Object.assign(more, { hidden: left === 0, textContent: `Show more (${left} left)` });
    }
    more.addEventListener("click", showMore);
    showMore();
    return make(
      "section",
      { hidden: items.length === 0 },
      make("h2", {}, capitalised(heading)),
      cards,
      more,
    );
  }

  function showGroups() {
    const wanted = simplified(find("filter", HTMLInputElement).value);
    const groups = report.groups.flatMap(({ heading, objects }) => {
      const matching = objects.filter(({ apgcode, name }) =>
        [heading, apgcode, name ?? ""].some((text) => simplified(text).includes(wanted)),
      );
      if (matching.length === 0) return [];
      const element = section(heading, matching, cardOf);
      const label = [capitalised(heading), make("small", {}, String(matching.length))];
      return {
        element,
        link: make("button", { onclick: () => element.scrollIntoView() }, ...label),
      };
    });
    byId("groups").replaceChildren(...groups.map(({ element }) => element));
    byId("contents").replaceChildren(...groups.map(({ link }) => link));
    byId("nothing").hidden = groups.length > 0 || !wanted;
    byId("soups").hidden = Boolean(wanted);
  }

  document.title = `Census of ${report.rule}`;
  for (const [label, text] of report.summary)
    byId("summary").append(
      make("div", {}, make("dt", {}, capitalised(label)), make("dd", {}, text)),
    );
  byId("soups").append(
    section("longest-lived soups", report.longestLived, ({ soup, lifespan }) => {
      const { name, cells } = report.soups[soup];
      const title = `A soup that lives for ${lifespan} generations`;
      return card(cells, [lifespan, "generations", name], () => play(title, [soup]));
    }),
    section(
      "soups that were cut off, and are not counted",
      report.cutOff,
      ({ cause, count, samples }) => {
        const { name = "", cells = null } = report.soups[samples[0]] ?? {};
        return card(cells, [count, cause, name], () => play(`Soups that ${cause}`, samples));
      },
    ),
  );
  byId("filter").addEventListener("input", showGroups);
  showGroups();
}
