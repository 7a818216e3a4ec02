// <cellerity-viewer> in somebody else's page, and the notebook's viewer.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { readScript } from "../../embed/script.js";
import { hostSite } from "../harness.js";
import { blank } from "../viewer.js";

async function openBlog(t, body, { headers, files = {} } = {}) {
  const site = await hostSite(headers);
  files["blog.html"] = `<!doctype html><script src="cellerity.js"></script><body>${body}`;
  for (const [name, contents] of Object.entries(files))
    writeFileSync(join(site.folder, name), contents);
  const viewer = await blank(t, site);
  await viewer.page.goto(`${site.url}blog.html`);
  return viewer;
}

/** Evaluates `look` in an element's frame; it gives nothing until that has drawn. */
const inside = (viewer, id, look) =>
  viewer.page
    .evaluate(`((frame) => frame?.cellerity?.connection.received.frame && (${look})(frame.cellerity, frame))(
    document.getElementById("${id}").shadowRoot.querySelector("iframe")?.contentWindow)`);

const statusOf = (viewer, id, key) =>
  inside(viewer, id, `({ connection }) => connection.received.status.${key}`);

test("a script's settings are read, and what is unknown or out of range is skipped", () => {
  const { start, width, height } =
    readScript(`#C [[ ZOOM -4 X 3 Y -1/2 GPS 20 THEME Book COLOR ALIVE Red ]]
    3o! [[ LABEL 0 0 8 "STEP 9" STOP 30 LOOP x GRID OFF AUTOSTART WIDTH 1e9 HEIGHT 300 T 50 ZOOM 8 ]] STEP 7`);
  assert.deepEqual(JSON.parse(JSON.stringify({ start, width, height })), {
    start: {
      play: true,
      grid: false,
      mag: -2,
      offset: [3, -0.5],
      theme: "light",
      script: { pace: { step: 1, framesASecond: 20 }, stopAt: 30 },
    },
    height: 300,
  });
});

test("several share a page that has a strict policy, and each honours its script", async (t) => {
  const viewer = await openBlog(
    t,
    `<cellerity-viewer id="a">
       #C [[ AUTOSTART STEP 7 STOP 30 ZOOM 8 X 10 WIDTH 480 HEIGHT 240 ]]
       x = 3, y = 3, rule = B3/S23
       bo$2bo$3o!
     </cellerity-viewer>
     <cellerity-viewer id="b" src="gun.rle.gz" rule="HighLife">[[ HEIGHT 200 STARTFROM 2 NOGUI ]]</cellerity-viewer>
     <cellerity-viewer id="c">[[ HEIGHT 200 ]] Dear all</cellerity-viewer>`,
    {
      headers: {
        "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
      },
      files: { "gun.rle.gz": gzipSync("3o!") },
    },
  );
  await viewer.until(() => statusOf(viewer, "a", "generation"), "30");
  await viewer.until(() => statusOf(viewer, "a", "isPlaying"), false);
  const view = ({ stage: { camera } }) => [camera.cellSize, Number(camera.goal.x) / 65536];
  assert.deepEqual(await inside(viewer, "a", view), [8, 11.5]);
  const { width, height } = await viewer.page.locator("#a").boundingBox();
  assert.deepEqual([width, height], [480, 240]);

  await viewer.until(() => statusOf(viewer, "b", "generation"), "2");
  assert.equal(
    await inside(viewer, "b", ({ connection }) => connection.received.scene.rule),
    "B36/S23",
  );
  assert.equal(await inside(viewer, "b", (_, frame) => frame.document.body.innerText.trim()), "");
  await viewer.until(
    async () => `${await inside(viewer, "c", (_, frame) => frame.document.body.innerText)}`,
    /not a pattern file/,
  );
  assert.equal(await statusOf(viewer, "c", "population"), "0");
});

test("one that is out of sight has no frame, and comes back as it was left", async (t) => {
  const viewer = await openBlog(
    t,
    `<cellerity-viewer id="a">glider</cellerity-viewer><p style="height: 3000px"></p>
     <cellerity-viewer id="b" autoplay>pulsar</cellerity-viewer>`,
  );
  const frames = () =>
    viewer.page.evaluate(() =>
      [...document.querySelectorAll("cellerity-viewer")].map(
        (one) => one.shadowRoot.querySelectorAll("iframe").length,
      ),
    );
  await viewer.until(() => statusOf(viewer, "a", "population"), "5");
  assert.deepEqual(await frames(), [1, 0]);
  await inside(viewer, "a", async ({ connection, stage }) => {
    await connection.ask({
      type: "draw",
      origin: ["20", "0"],
      cells: [
        [0, 0],
        [1, 0],
        [2, 0],
      ],
      state: 1,
      continues: false,
    });
    await connection.ask({ type: "goTo", generation: "44" });
    stage.viewport.aim().zoomBy(-1);
  });
  await viewer.until(() => statusOf(viewer, "a", "generation"), "44");

  await viewer.page.evaluate(() => scrollTo(0, 1e4));
  await viewer.until(frames, [0, 1]);
  await viewer.until(() => statusOf(viewer, "b", "isPlaying"));
  await viewer.page.evaluate(() => scrollTo(0, 0));
  await viewer.until(() => statusOf(viewer, "a", "generation"), "44");
  assert.equal(await statusOf(viewer, "a", "population"), "8");
  assert.equal(await inside(viewer, "a", ({ stage }) => stage.camera.cellSize), 8);
  assert.equal(await viewer.page.evaluate(() => localStorage.length + sessionStorage.length), 0);
});

test("its text can be indented, or broken as a blog's editor does, and have a script anywhere", async (t) => {
  const texts = [
    "\n    .O.\n    ..O\n    OOO\n  ",
    ".O.\n    ..O\n    OOO",
    "\n  [[ HEIGHT 90 ]]\n   O\n    O\n  OOO",
    "<br>\n&nbsp; .O.<br>\n&nbsp; ..O<br>\n&nbsp; OOO<br>\n",
    "x = 3, y = 3, rule = B3/S23<br>bo$2bo$3o!",
    "<p>[[ ZOOM 8 ]]</p><p>x = 3, y = 3, rule = B3/S23</p><p>bo$2bo$3o!</p>",
    "glider [[ GPS 5 ]]",
  ];
  const elements = texts.map(
    (text, at) => `<cellerity-viewer id="v${at}" style="height: 90px">${text}</cellerity-viewer>`,
  );
  const viewer = await openBlog(t, elements.join(""));
  async function cellsAndNotices({ connection }, frame) {
    const { bytes } = await connection.query({ type: "save", format: "rle", theme: "dark" });
    const notices = frame.document.getElementById("notices").textContent;
    return new TextDecoder().decode(bytes).trim().split("\n").at(-1) + notices;
  }
  for (const at of texts.keys())
    await viewer.until(() => inside(viewer, `v${at}`, cellsAndNotices), "bo$2bo$3o!");
});

test("a change of its look keeps the reader's work, and new text takes its place", async (t) => {
  const viewer = await openBlog(t, `<cellerity-viewer id="a">glider</cellerity-viewer>`);
  await viewer.until(() => statusOf(viewer, "a", "population"), "5");
  await inside(viewer, "a", ({ connection }) =>
    connection.ask({ type: "goTo", generation: "9" }).then(() => {}),
  );
  await viewer.page.locator("#a").evaluate((element) => {
    element.setAttribute("theme", "dark");
    element.setAttribute("controls", "all");
    element.replaceChildren("gli", "der");
  });
  const look = (_, { document }) => [
    document.documentElement.dataset.theme,
    document.body.dataset.controls,
  ];
  await viewer.until(() => inside(viewer, "a", look), ["dark", "all"]);
  await viewer.until(() => statusOf(viewer, "a", "generation"), "9");
  await viewer.page.locator("#a").evaluate((element) => (element.textContent = "block"));
  await viewer.until(() => statusOf(viewer, "a", "population"), "4");
});

test("the notebook's viewer shows what it is given, and reports each edit", async (t) => {
  const viewer = await openBlog(t, "<div id='cell'></div>");
  const script = readFileSync(join(viewer.server.folder, "cellerity.js"), "utf8");
  await viewer.page.goto(`${viewer.server.url}offline.js`);
  await viewer.page.evaluate(async (script) => {
    // As anywidget loads it, and as `widget_module` writes it.
    const address = URL.createObjectURL(
      new Blob([`export const render = ${script}`], { type: "text/javascript" }),
    );
    const render = await (await import(address)).render;
    URL.revokeObjectURL(address);
    const [values, listeners] = [{ height: 500, _shown: {} }, {}];
    window.give = (version, rle) => {
      values._given = { version, cells: new DataView(new TextEncoder().encode(rle).buffer) };
      listeners["change:_given"]?.();
    };
    window.give(0, "3o!");
    const save_changes = () =>
      (window.saved = [values._shown.version, [...new Uint8Array(values._shown.cells.buffer)]]);
    const model = {
      get: (name) => values[name],
      set: (name, value) => (values[name] = value),
      on: (name, listener) => (listeners[name] = listener),
      save_changes,
    };
    render({ model, el: document.body });
    document.querySelector("cellerity-viewer").id = "a";
  }, script);
  async function reported() {
    const [version, bytes] = (await viewer.page.evaluate(() => window.saved)) ?? [];
    return `${version} ${bytes && gunzipSync(Buffer.from(bytes))}`;
  }
  await viewer.until(reported, /^0 \[M2\]/);
  await inside(viewer, "a", ({ connection }) =>
    connection.ask({ type: "goTo", generation: "7" }).then(() => {}),
  );
  await viewer.until(reported, /^0 [^]*#G 7\n/);
  await viewer.page.evaluate(() => window.give(1, "#N Second\n2o$2o!"));
  await viewer.until(reported, /^1 [^]*Second/);
});
