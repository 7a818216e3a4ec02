// Putting the page's own markup and styles in the empty document, and writing it out as one file.

import { toBase64, gzip } from "./bytes.js";
import { make } from "./dom.js";
import { checkEngine, host, scriptText } from "./host.js";

/** @import { Transport } from "./protocol.js" */
/** @import { Start } from "./start.js" */

/** @param {string} name */
const parsed = (name) => new DOMParser().parseFromString(bundle.assets[name], "text/html").body;

/** @param {Transport} transport */
export function buildPage(transport) {
  const sheets = ["shared/style.css", `${host.page}/style.css`];
  document.adoptedStyleSheets = sheets.map((name) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(bundle.assets[name]);
    return sheet;
  });
  const parts = [`${host.page}/body.html`, "shared/help.html", "shared/icons.svg"].map(parsed);
  document.body.append(...parts.flatMap((part) => [...part.children]));
  Object.assign(document.body, { spellcheck: false, autocapitalize: "off" });
  Object.assign(document.body.dataset, {
    host: host.kind,
    controls: host.embedding?.controls ?? "all",
  });
  document.querySelector("h1")?.prepend(...parsed("shared/favicon.svg").children);
  if (host.kind === "site") makeSite(transport);
  if (host.embedding) return;
  const href = `data:image/svg+xml,${encodeURIComponent(bundle.assets["shared/favicon.svg"])}`;
  document.head.append(make("link", { rel: "icon", href }));
}

/**
 * A file host has no routes, and may be out of reach at the next visit.
 * @param {Transport} transport
 */
function makeSite(transport) {
  const [life, lattice] = document.querySelector(".modes")?.querySelectorAll("a") ?? [];
  linkTo(life, "index.html", transport);
  linkTo(lattice, "ecology.html", transport);
  // A page that is not secure, or is on a disk, cannot have one.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

/**
 * Leaving ends the worker, so the link first waits for the last changes to be stored.
 * @param {HTMLAnchorElement} link
 * @param {string} file
 * @param {Transport} transport
 */
function linkTo(link, file, transport) {
  link.href = file;
  link.addEventListener("click", async (event) => {
    const leavesThisTab = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!leavesThisTab) return;
    event.preventDefault();
    await transport.untilStored?.();
    location.assign(link.href);
  });
}

/**
 * One HTML file that plays `bytes`.
 * @param {Start} start
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function pageAsFile(start, bytes) {
  checkEngine();
  const data = toBase64(await gzip(bytes));
  // A pattern's text must not end the element that it is in.
  const json = JSON.stringify({ ...start, page: host.page, data }).replaceAll("<", "\\u003c");
  const html = bundle.assets["file.html"].replace(/{{(start|script)}}/g, (_, part) =>
    part === "start" ? json : scriptText(),
  );
  return new TextEncoder().encode(html);
}
