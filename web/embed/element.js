// <cellerity-viewer>. It shows the page in a frame, which keeps its keys, names and styles apart from those of the
// page round it. Out of sight the frame is closed, and coming back is to it as a reload is to a tab.

import { toBase64 } from "../shared/bytes.js";
import { make } from "../shared/dom.js";
import { scriptAddress } from "../shared/host.js";
import { readScript } from "./script.js";
import { patternIn, textOf } from "./text.js";

/** @import { Blobs, Embedding, Start, Store } from "../shared/start.js" */

export const TAG = "cellerity-viewer";

/** A reader who scrolls past and back finds it still playing. */
const CLOSES_AFTER_MILLISECONDS = 500;

const STYLE = `
  :host { display: block; width: var(--width, auto); max-width: 100%; height: var(--height, 420px); }
  :host([hidden]) { display: none; }
  div, iframe { display: block; box-sizing: border-box; width: 100%; height: 100%; border: 0; }
  div { overflow: hidden; border: 1px solid #8885; border-radius: 10px; }`;

export class ViewerElement extends HTMLElement {
  static observedAttributes = ["src", "rule", "controls", "theme"];

  #box = make("div", {});
  #size = new CSSStyleSheet();
  /** @type {Promise<Embedding> | undefined} */
  #embedding;
  /** @type {Pick<Embedding, "start" | "onCells"> | undefined} */
  #given;
  #text = "";
  #isInView = false;
  #timer = 0;
  #sight = new IntersectionObserver((entries) => {
    this.#isInView = entries[entries.length - 1].isIntersecting;
    this.#review();
  });
  #review = () => {
    clearTimeout(this.#timer);
    if (this.#isSeen()) this.#open();
    else this.#timer = setTimeout(() => this.#close(), CLOSES_AFTER_MILLISECONDS);
  };

  constructor() {
    super();
    const [root, sheet] = [this.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet, this.#size];
    root.append(this.#box);
    const changes = { childList: true, characterData: true, subtree: true };
    new MutationObserver(() => textOf(this) !== this.#text && this.#startAgain()).observe(
      this,
      changes,
    );
  }

  connectedCallback() {
    this.#setSize();
    this.#sight.observe(this);
    for (const type of ["visibilitychange", "DOMContentLoaded"])
      document.addEventListener(type, this.#review);
  }

  disconnectedCallback() {
    this.#sight.disconnect();
    for (const type of ["visibilitychange", "DOMContentLoaded"])
      document.removeEventListener(type, this.#review);
    this.#isInView = false;
    this.#box.replaceChildren();
  }

  /**
   * A page's switch between light and dark must not take the reader's work away.
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} now
   */
  async attributeChangedCallback(name, before, now) {
    if (now === before) return;
    if (name !== "theme" && name !== "controls") return this.#startAgain();
    const embedding = await this.#embedding?.catch(() => undefined);
    if (embedding) Object.assign(embedding, { [name]: this.#look()[name] });
    this.#box.querySelector("iframe")?.contentWindow?.dispatchEvent(new Event(`element-${name}`));
  }

  /**
   * Shows a start in the place of its text. It is for the notebook's viewer.
   * @param {Start} start
   * @param {Embedding["onCells"]} onCells
   */
  show(start, onCells) {
    this.#given = { start, onCells };
    this.#startAgain();
  }

  /** Until the document is parsed, the text may have only begun. */
  #isSeen() {
    return this.#isInView && !document.hidden && document.readyState !== "loading";
  }

  #startAgain() {
    this.#embedding = undefined;
    this.#box.replaceChildren();
    this.#setSize();
    this.#review();
  }

  /** It has its size before it is seen, so that the page does not jump. */
  #setSize() {
    const { width, height } = readScript((this.#text = textOf(this)));
    const sides = Object.entries({ width, height }).filter(([, pixels]) => pixels);
    const variables = sides.map(([name, pixels]) => `--${name}: ${pixels}px;`);
    this.#size.replaceSync(`:host { ${variables.join(" ")} }`);
  }

  async #open() {
    const embedding = (this.#embedding ??= this.#embed());
    const isWanted = () => embedding === this.#embedding && this.#isSeen() && !this.#box.firstChild;
    try {
      const frame = make("iframe", { title: "A cellular automaton", allow: "clipboard-write" });
      Object.assign(frame, { embedding: await embedding, srcdoc: frameText() });
      if (isWanted()) this.#box.append(frame);
    } catch (error) {
      if (isWanted()) this.#box.append(error instanceof Error ? error.message : String(error));
    }
  }

  async #close() {
    const embedding = await this.#embedding?.catch(() => undefined);
    if (this.#isSeen() || embedding?.leave?.() === false) return;
    this.#box.replaceChildren();
    // It would keep the closed frame in memory.
    delete embedding?.leave;
  }

  /** @returns {Pick<Embedding, "theme" | "controls">} */
  #look() {
    const [theme, controls] = ["theme", "controls"].map((name) => this.getAttribute(name));
    return {
      theme: theme === "light" || theme === "dark" ? theme : undefined,
      controls: controls || (readScript(this.#text).hasControls ? "play" : "none"),
    };
  }

  /** @returns {Promise<Embedding>} */
  async #embed() {
    const source = this.getAttribute("src");
    const { start } = readScript(this.#text);
    const cells = source ? { data: await download(source) } : { pattern: patternIn(this.#text) };
    return {
      start: this.#given?.start ?? {
        ...start,
        ...cells,
        name: source?.split("/").pop() ?? "Pattern",
        rule: this.getAttribute("rule") ?? undefined,
        play: this.hasAttribute("autoplay") || start.play,
      },
      ...this.#look(),
      onCells: this.#given?.onCells,
      remembered: new Map(),
      store: storeInMemory(),
    };
  }
}

/**
 * It copies the blobs, so that they do not keep a closed frame in memory.
 * @returns {Store}
 */
function storeInMemory() {
  /** @type {Blobs} */
  let kept = new Map();
  return {
    read: async () => kept,
    beginAnother: () => void (kept = new Map()),
    async write(blobs) {
      kept.delete(0);
      kept = new Map([...blobs].map(([at, bytes]) => [at, kept.get(at) ?? new Uint8Array(bytes)]));
    },
  };
}

function frameText() {
  const address = scriptAddress().replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  /** @type {Record<string, string>} */
  const parts = { script: address, page: "life", host: "element" };
  return bundle.assets["page.html"].replace(/{{(\w+)}}/g, (_, name) => parts[name]);
}

/** @param {string} address */
async function download(address) {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error(`Cellerity cannot load ${address}.`);
  return toBase64(new Uint8Array(await response.arrayBuffer()));
}

// A page may include the script twice, as a notebook does for each viewer.
if (!customElements.get(TAG)) customElements.define(TAG, ViewerElement);
