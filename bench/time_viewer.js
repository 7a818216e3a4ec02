// Prints the browser viewer's table. The argument, if any, is the folder of the large patterns.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { launch, program, serve, visit } from "../web/tests/harness.js";

const [patterns] = process.argv.slice(2);
const SECONDS = 6;
const PAUSES = 20;
const SOUP = ["--soup", "16384", "--rule", ":T16384"];
const [GEMINI, DEMONOID] = ["gemini", "0hd-demonoid-p438852"].map((name) => [
  `${patterns}/${name}.mc.gz`,
]);

/**
 * @typedef {object} Case
 * @property {string} label
 * @property {string[]} start
 * @property {string} [speed] Without one, it is sent to a generation that it cannot reach.
 * @property {number} [pixels] The side of a cell. Without one, all the cells are in view.
 */

/** @type {Case[]} */
const cases = [
  {
    label: "Rock-Paper-Scissors, 400 x 240",
    start: ["--soup", "400x240", "--rule", "313"],
    speed: "60 a second",
  },
  { label: "16,384² soup, all of it", start: SOUP, speed: "60 a second" },
  // No other zoom has larger frames.
  { label: "16,384² soup, 0.85 pixels a cell", start: SOUP, speed: "60 a second", pixels: 0.85 },
  { label: "16,384² soup, 3 pixels a cell", start: SOUP, speed: "60 a second", pixels: 3 },
  { label: "Gemini, 64 a frame", start: GEMINI, speed: "64 a frame" },
  { label: "Gemini, 6 cells a pixel", start: GEMINI, speed: "64 a frame", pixels: 1 / 6 },
  { label: "Gemini, in long HashLife steps", start: [...GEMINI, "--engine", "hashlife"] },
  { label: "Demonoid, in long HashLife steps", start: [...DEMONOID, "--engine", "hashlife"] },
].filter(({ start }) => patterns || start[0] === "--soup");

/**
 * Runs in the page: it pans in circles while the cells run, and then pauses again and again.
 * @param {Case & { seconds: number, pauses: number }} work
 */
async function measure({ speed, pixels, seconds, pauses }) {
  const { connection, stage } = window.cellerity;
  const [{ received }, { aim, camera, element: canvas }] = [connection, stage.viewport];
  const sleep = (/** @type {number} */ milliseconds) =>
    new Promise((done) => setTimeout(done, milliseconds));
  const start = () =>
    connection.ask(speed ? { type: "play" } : { type: "goTo", generation: "1e15" });
  let onStatus = () => {};
  connection.on("status", () => onStatus());
  const until = (/** @type {() => boolean} */ isSo) =>
    new Promise((done) => (onStatus = () => isSo() && done(performance.now()))());

  // The middle of a pattern can be empty, so each doubling starts from the nearest live block.
  async function zoomInOnCells() {
    while (camera.cellSize < 0.99 * pixels) {
      const { area, level, columns } = received.frame.blocks;
      const [left, top] = camera.pixelOf([BigInt(area.x), BigInt(area.y)]);
      const side = camera.cellSize * 2 ** level;
      let nearest = [Infinity, Infinity];
      received.frame.bytes.forEach((shade, index) => {
        const right = left + side * (index % columns) - camera.width / 2;
        const down = top + side * Math.floor(index / columns) - camera.height / 2;
        if (shade && Math.hypot(right, down) < Math.hypot(...nearest)) nearest = [right, down];
      });
      aim().pan(nearest);
      aim().zoomBy(Math.min(1, Math.log2(pixels / camera.cellSize)));
      do await sleep(500);
      while (camera.pose !== camera.goal || received.frame.blocks.level !== camera.level);
    }
  }

  if (speed) await connection.ask({ type: "speed", notch: received.hello.speeds.indexOf(speed) });
  if (pixels) await zoomInOnCells();
  await start();
  await sleep(2000);

  const [times, first] = [[performance.now()], BigInt(received.status.generation)];
  let frames = 0;
  connection.on("frame", () => frames++);
  while (times[times.length - 1] < times[0] + 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    const distance = 0.6 * (now - times[times.length - 1]);
    aim().pan([distance * Math.cos(now / 300), distance * Math.sin(now / 300)]);
    times.push(now);
  }
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  const rates = [gaps.length, frames, Number(BigInt(received.status.generation) - first)].map(
    (count) => count / seconds,
  );

  const [answers, stops] = [[0], [0]];
  for (let round = 0; round < pauses; round++) {
    await start();
    await sleep(300 + 47 * round);
    const pressed = performance.now();
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
    answers.push(
      (await until(() => !received.status.isPlaying && !received.status.isTravelling)) - pressed,
    );
    const { generation } = received.status;
    stops.push((await until(() => !received.status.isBusy)) - pressed);
    if (received.status.generation !== generation) throw new Error("it ran on after a pause");
  }
  return {
    rates,
    gap: Math.max(...gaps),
    answer: Math.max(...answers),
    stop: Math.max(...stops),
    status: received.status,
  };
}

/**
 * Playwright has the page send it a copy of every frame, in Base64, which would be timed too.
 * It has no public way to turn that off.
 */
function stopRecordingTraffic(page) {
  return page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

console.log(`
| While it is panned | Page, frames/s | Longest frame | From the server, frames/s | Generations/s | Pause shows | Engine stops |
|---|--:|--:|--:|--:|--:|--:|`);
const browser = await launch();
for (const work of cases) {
  const server = await serve([...work.start, "--paused"]);
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
  try {
    await stopRecordingTraffic(page);
    await visit(page, server.url);
    const { rates, gap, answer, stop, status } = await page.evaluate(measure, {
      ...work,
      seconds: SECONDS,
      pauses: PAUSES,
    });
    const [drawn, sent, stepped] = rates.map((rate) => Math.round(rate).toLocaleString("en"));
    const [longest, shows, stops] = [gap, answer, stop].map((time) => `${Math.round(time)} ms`);
    await server.stop();
    const run = execFileSync(program, ["run", ...work.start, "-g", status.generation, "--json"]);
    assert.equal(status.population, JSON.parse(`${run}`).population, `${work.label}: run differs`);
    console.log(
      `| ${work.label} | ${drawn} | ${longest} | ${sent} | ${stepped} | ${shows} | ${stops} |`,
    );
  } finally {
    await page.close();
    await server.stop();
  }
}
await browser.close();
