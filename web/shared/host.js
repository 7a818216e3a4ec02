// Where the script finds itself. This is read as it starts, since only then is there a `currentScript`.

/** @import { Embedding, Start } from "./start.js" */

const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** There is none in somebody else's page. */
const kind = /** @type {"server" | "site" | "file" | "element" | undefined} */ (
  script?.dataset.host
);

/** @type {Embedding | undefined} */
const embedding = kind === "element" ? Reflect.get(frameElement ?? {}, "embedding") : undefined;

/** @type {Start | undefined} */
const start =
  kind === "file"
    ? JSON.parse(document.getElementById("start")?.textContent ?? "")
    : embedding?.start;

const page = start?.page ?? (script?.dataset.page === "lattice" ? "lattice" : "life");

export const host = {
  kind,
  page,
  embedding,
  start,
  /** What is kept for one page is not offered to another of the same origin. */
  scope: `${page} ${kind === "file" ? location.pathname : location.pathname.replace(/[^/]*$/, "")}`,
};

/** Throws if the build has no WebAssembly module, without which only a server can play. */
export function checkEngine() {
  if (bundle.assets.engine) return;
  throw new Error(
    "This build has no engine for the browser. In a checkout, run scripts/build-web, and then build again.",
  );
}

/** The whole of this script. */
export const scriptText = () =>
  `(${bundle.program})(${JSON.stringify(bundle.assets).replaceAll("<", "\\u003c")});`;

/** @type {string | undefined} */
let address = script?.src.startsWith(`${origin}/`) ? script.src : undefined;

/** An address of this script that a worker or a frame may load, which must be of the page's own origin. */
export const scriptAddress = () =>
  (address ??= URL.createObjectURL(new Blob([scriptText()], { type: "text/javascript" })));
