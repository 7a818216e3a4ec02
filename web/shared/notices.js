// Short messages over the cells.

import { byId, make } from "./dom.js";

/** @import { Reply, Stopping } from "./protocol.js" */
/** @typedef {{ label: string, run: () => unknown }} Offer */

const MOST_NOTICES = 3;

/** In seconds, for a notice that explains what the page will go on showing. */
export const UNTIL_DISMISSED = 1e6;

/**
 * It stays for as long as it takes to read. Returns a function that removes it sooner.
 * @param {string} text
 * @param {{ isError?: boolean, offers?: Offer[], seconds?: number }} [options]
 */
export function notify(text, { isError = false, offers = [], seconds } = {}) {
  const notices = byId("notices");
  const notice = make("div", { className: isError ? "error" : "" }, make("span", {}, text));
  for (const offer of offers) {
    notice.append(
      make("button", { className: "outlined", onclick: () => attempt(offer.run) }, offer.label),
    );
  }
  notice.onclick = () => getSelection()?.isCollapsed !== false && notice.remove();
  const kept = [...notices.children].filter((old) => old.textContent !== notice.textContent);
  notices.replaceChildren(...kept.slice(1 - MOST_NOTICES), notice);
  setTimeout(
    () => notice.remove(),
    1000 * (seconds ?? 2 + text.length / 15 + (offers.length || isError ? 4 : 0)),
  );
  return () => notice.remove();
}

/** Removes the notices of errors, whose cause may have gone. */
export function withdrawErrors() {
  byId("notices")
    .querySelectorAll(":scope > .error")
    .forEach((notice) => notice.remove());
}

/** @param {Reply} reply */
export function notifyOfWarnings({ warnings = [] }) {
  warnings.forEach((warning) => notify(sentence(warning)));
}

/**
 * The player's messages start in lower case, and some with a file's name, which must stay as it is.
 * @param {unknown} cause
 */
export function sentence(cause) {
  const text = cause instanceof Error ? cause.message : String(cause);
  return /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
}

/**
 * Runs `work`, and shows why if it fails.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    notify(sentence(error), { isError: true });
  }
}

/** @type {Stopping | undefined} */
let stopping;

/** @param {Stopping | undefined} way A server has none. */
export function offerToStop(way) {
  stopping = way;
}

/**
 * Says what is going on, if `work` takes long.
 * @template T
 * @param {string} text
 * @param {Promise<T>} work
 */
export async function withProgress(text, work) {
  let remove = () => {};
  /** @type {(text: string, offers: Offer[]) => void} */
  const show = (text, offers) => {
    remove();
    remove = notify(text, { seconds: UNTIL_DISMISSED, offers });
  };
  /** @param {Stopping} way */
  function stopUnlessCostly({ stop, loss }) {
    if (!loss()) return stop();
    show(`${text} To stop now would lose ${loss()}.`, [
      { label: "Wait", run: showProgress },
      { label: "Stop anyway", run: stop },
    ]);
  }
  function showProgress() {
    const way = stopping;
    show(text, way ? [{ label: "Stop", run: () => stopUnlessCostly(way) }] : []);
  }
  const timer = setTimeout(showProgress, 300);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    remove();
  }
}
