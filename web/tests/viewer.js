// A page as its user has it, for the tests.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before } from "node:test";
import { isFirefox, launch, serve, site, visit } from "./harness.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** `TRANSPORT=worker` runs the tests on the static site, in the place of `cellerity serve`. */
export const isOnSite = process.env.TRANSPORT === "worker";

/** With `LAG=200`, each message and clipboard write takes up to that many ms, to show a test's races. */
const LAG = Number(process.env.LAG ?? 0);

/** How long a test waits for anything, in ms. `PATIENCE=5000` has one fail sooner. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

/** Runs in the page. What is held back keeps its order. */
function addLag(most) {
  const pause = () => new Promise((done) => setTimeout(done, Math.random() * most));
  const delayed = (work) => {
    let last;
    return (...args) => (last = Promise.allSettled([last, pause()]).then(() => work(...args)));
  };
  navigator.clipboard.write = delayed(navigator.clipboard.write.bind(navigator.clipboard));
  window.WebSocket = class extends WebSocket {
    send = delayed((message) => this.readyState === WebSocket.OPEN && super.send(message));
    set onmessage(listener) {
      super.onmessage = delayed(listener);
    }
  };
}

/** Starts as `cellerity serve` does with these arguments. */
export async function open(
  t,
  args,
  { command, transport = isOnSite ? site : serve, ...settings } = {},
) {
  const server = await transport(args.split(" ").filter(Boolean), { command });
  const viewer = await blank(t, server, settings);
  await visit(viewer.page, server.url);
  return viewer;
}

/** A new tab. A test ends in failure if that has logged an error, or asked anything of another host. */
export async function blank(t, server, settings) {
  const inChromium = {
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
  };
  const context = await browser.newContext({
    viewport: { width: 1200, height: 800 },
    ...(isFirefox ? {} : inChromium),
    ...settings,
  });
  if (LAG) await context.addInitScript(addLag, LAG);
  const viewer = new Viewer(await context.newPage(), server);
  t.after(async () => {
    await context.close();
    await viewer.server.stop?.();
    assert.deepEqual(viewer.troubles, []);
  });
  return viewer;
}

export class Viewer {
  troubles = [];

  constructor(page, server) {
    Object.assign(this, { page, server });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.troubles.push(error.message));
    page.on("console", (line) => line.type() === "error" && this.troubles.push(line.text()));
    const own = server.url.startsWith("file:") ? server.url : new URL("/", server.url).href;
    page.on("request", (request) => {
      if (![own, "blob:", "data:"].some((start) => request.url().startsWith(start)))
        this.troubles.push(request.url());
    });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async click(name) {
    await this.button(name).click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async submit(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.press("Enter");
    // Until it has been answered, keys would go to the field.
    await this.page.waitForSelector("#cells:focus, form:focus-within .error:not(:empty)");
  }

  /** Until `get` gives `expected`, or something that matches it. */
  async until(get, expected = true) {
    const deadline = Date.now() + PATIENCE;
    for (;;) {
      const actual = await get();
      try {
        return expected instanceof RegExp
          ? assert.match(actual, expected)
          : assert.deepEqual(actual, expected);
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
      await this.page.waitForTimeout(20);
    }
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  shows(id, expected) {
    return this.until(() => this.text(id), expected);
  }

  /** Until the page would be left without a question. */
  untilKept() {
    return this.until(() =>
      this.page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))),
    );
  }

  /** Playwright would answer that question with yes, and so lose the last change. */
  async reload() {
    await this.untilKept();
    await visit(this.page);
  }

  /** The status that the page was last sent. */
  status() {
    return this.page.evaluate(() => ({
      ...window.cellerity.connection.received.status,
      bytes: null,
    }));
  }

  /** Where on the page the middle of a cell is. */
  pixel(x, y) {
    return this.page.evaluate(
      async ([x, y]) => {
        const { camera, element: canvas } = window.cellerity.stage.viewport;
        while (camera.pose !== camera.goal) await new Promise(requestAnimationFrame);
        const [from, to] = [0n, 1n].map((by) => camera.pixelOf([BigInt(x) + by, BigInt(y) + by]));
        const { left, top } = canvas.getBoundingClientRect();
        return [left + (from[0] + to[0]) / 2, top + (from[1] + to[1]) / 2];
      },
      [`${x}`, `${y}`],
    );
  }

  /** From cell to cell. */
  async drag(from, to = from, button = "left") {
    const ends = [await this.pixel(...from), await this.pixel(...to)];
    await this.page.mouse.move(...ends[0]);
    await this.page.mouse.down({ button });
    if (to !== from) await this.page.mouse.move(...ends[1], { steps: 3 });
    await this.page.mouse.up({ button });
  }

  /** What the canvas's own pixels say of an area: a dot for state 0, a ? beyond the canvas, or a state. */
  async seen(left, top, width, height) {
    await this.page.mouse.move(0, 0);
    return this.page.evaluate(
      ([left, top, width, height]) => {
        const {
          connection,
          stage: { camera, canvas },
        } = window.cellerity;
        const stateAt = (x, y) => {
          const [from, to] = [0, 1].map((by) =>
            camera.pixelOf([BigInt(left) + BigInt(x + by), BigInt(top) + BigInt(y + by)]),
          );
          const [across, down] = [0, 1].map(
            (axis) => ((from[axis] + to[axis]) / 2) * devicePixelRatio,
          );
          if (!(across >= 0 && across < canvas.width && down >= 0 && down < canvas.height))
            return "?";
          const { data } = canvas.getContext("2d").getImageData(across, down, 1, 1);
          const distances = connection.received.scene.palettes[
            document.documentElement.dataset.theme
          ].states.map((rgb) => Math.hypot(...rgb.map((part, at) => part - data[at])));
          return distances.indexOf(Math.min(...distances)) || ".";
        };
        return Array.from({ length: height }, (_, y) =>
          Array.from({ length: width }, (_, x) => stateAt(x, y)).join(""),
        );
      },
      [`${left}`, `${top}`, width, height],
    );
  }

  hasCells(left, top, rows) {
    return this.until(() => this.seen(left, top, rows[0].length, rows.length), rows);
  }

  /** Those that are covered, too small to touch, or off the side of the page; and any text that is cut off. */
  unusableControls() {
    return this.page.evaluate(() => {
      const isUnusable = (control) => {
        const { left, right, top, bottom, width, height } = control.getBoundingClientRect();
        const isScrolledTo =
          document.scrollingElement.scrollHeight > innerHeight && bottom > innerHeight;
        const isCovered =
          !isScrolledTo &&
          !control.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        const isSmall = control.tagName === "BUTTON" && Math.min(width, height) < 32;
        const isCut = control.tagName === "DD" && control.scrollWidth > control.clientWidth;
        const isOff = left < 0 || right > innerWidth || (bottom > innerHeight && !isScrolledTo);
        return width > 0 && (isCovered || isSmall || isCut || isOff);
      };
      const controls = [...document.querySelectorAll("button, input, select, dd")];
      return controls.filter(isUnusable).map((control) => control.ariaLabel ?? control.id);
    });
  }

  /** How many of the canvas's pixels are far from the colour of its first. */
  ink() {
    return this.page.evaluate(() => {
      const { canvas } = window.cellerity.stage;
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((part, at) => at % 4 === 0 && Math.abs(part - data[0]) > 60).length;
    });
  }

  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      Object.entries(files).forEach(([name, text]) => transfer.items.add(new File([text], name)));
      return transfer;
    }, files);
    await this.page.dispatchEvent("#cells", "drop", { dataTransfer });
  }

  async save(format) {
    await this.press("Control+s");
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.click(`[data-format=${format}]`),
    ]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}
