// The built-in patterns and rules, to pick from.

import { byId, find, make } from "../shared/dom.js";
import { attempt } from "../shared/notices.js";
import { theme } from "../shared/theme.js";

/** @import { Exhibit, LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createGallery>} Gallery */

/** A notch of the speed. A small pattern is watched cell by cell at the usual one, and a rule as a whole. */
const RULE_SPEED = 5;

/**
 * Words without their case, accents or punctuation.
 * @param {string} text
 */
const plain = (text) =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replaceAll("&", " and ")
    .replace(/[^\p{L}\p{N}/]+/gu, " ");

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 */
export function createGallery(connection, stage) {
  const { received } = connection;
  const dialog = find("gallery", HTMLDialogElement);
  const filter = find("gallery-filter", HTMLInputElement);

  /** @type {Map<string, Promise<ImageBitmap>>} */
  const thumbnails = new Map();
  /** @type {Promise<unknown>} */
  let lastThumbnail = Promise.resolve();

  /**
   * They are asked for one at a time, so that a pick never waits for many.
   * @param {string} name
   */
  function thumbnailOf(name) {
    const request = { type: "thumbnail", name, theme: theme() };
    const key = JSON.stringify(request);
    const thumbnail =
      thumbnails.get(key) ??
      lastThumbnail.then(async () =>
        createImageBitmap(new Blob([(await connection.query(request)).bytes])),
      );
    if (!thumbnails.has(key)) lastThumbnail = thumbnail.catch(() => thumbnails.delete(key));
    thumbnails.set(key, thumbnail);
    return thumbnail;
  }

  const inView = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !(target instanceof HTMLCanvasElement)) continue;
      inView.unobserve(target);
      // A card is of use without its picture.
      thumbnailOf(target.dataset.name ?? "").then(
        (picture) => target.getContext("2d")?.drawImage(picture, 0, 0),
        () => {},
      );
    }
  });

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
    if (isRule) await connection.ask({ type: "speed", notch: RULE_SPEED });
    else await stage.follower.follow(null);
    await connection.ask({ type: "play" });
  }

  function list() {
    const wanted = plain(filter.value).split(" ");
    inView.disconnect();
    for (const [kind, exhibits] of Object.entries(received.hello?.gallery ?? {})) {
      const found = exhibits.filter(({ name, title, note }) =>
        wanted.every((word) => plain(`${name} ${title} ${note ?? ""}`).includes(word)),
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
    const onclick = () => {
      dialog.close();
      attempt(() => show(name));
    };
    const picture = make("canvas", { width: 320, height: 240, ariaHidden: "true" });
    picture.dataset.name = name;
    inView.observe(picture);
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
