// Prints the tables of the engine in the page. The arguments are `--patterns DIR` and `--lifeviewer FILE`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { hostSite, launch, program, visit } from "../web/tests/harness.js";

const { patterns, lifeviewer } = parseArgs({
  options: { patterns: { type: "string" }, lifeviewer: { type: "string" } },
}).values;
const ROUNDS = 5;
const PORTABLE = ["--simd", "portable"];

/**
 * @param {string[]} args
 * @param {Buffer} [input]
 */
const run = (args, input) => execFileSync(program, ["run", ...args], { input, maxBuffer: 1e9 });

/** @param {string} rule */
const soup = (rule) => run(["--soup", "1024", "--rule", `${rule}:T1024`, "-g", "0", "-o", "-"]);

/**
 * @typedef {object} Case
 * @property {string} label
 * @property {Buffer} file
 * @property {string} generations
 * @property {string} peer A way to run LifeViewer, or else the native engine with `flags`.
 * @property {string[]} [flags]
 */

/** @type {Case[]} */
const cases = [
  {
    label: "Life, 1024² torus",
    file: soup("B3/S23"),
    generations: "4000",
    peer: "native, portable",
    flags: PORTABLE,
  },
  {
    label: "Life, 1024² torus",
    file: soup("B3/S23"),
    generations: "4000",
    peer: "LifeViewer, Go To Gen",
  },
  {
    label: "Life, 1024² torus",
    file: soup("B3/S23"),
    generations: "4000",
    peer: "LifeViewer, bare stepping",
  },
  {
    label: "Star Wars, 1024² torus",
    file: soup("345/2/4"),
    generations: "4000",
    peer: "native, portable",
    flags: PORTABLE,
  },
  { label: "Star Wars, 1024² torus", file: soup("345/2/4"), generations: "4000", peer: "native" },
  {
    label: "Gemini",
    file: patterns && readFileSync(join(patterns, "gemini.mc.gz")),
    generations: "65536",
    peer: "native HashLife",
    flags: ["--engine", "hashlife"],
  },
  {
    label: "Gosper's gun",
    file: run(["gosper-gun", "-g", "0", "-o", "-"]),
    generations: "1e18",
    peer: "native",
  },
].filter(({ file, peer }) => file && (!peer.startsWith("LifeViewer") || lifeviewer));

/**
 * Runs in the page. The time is from the request until the page is told of the last generation.
 * @param {string} generation
 */
async function inPage(generation) {
  const { connection } = window.cellerity;
  const bytes = new Uint8Array(await (await fetch("pattern")).arrayBuffer());
  await connection.ask({ type: "open", name: "" }, bytes);
  // The first frame, the address and the record for a reload are not part of a run.
  await new Promise((done) => setTimeout(done, 1500));
  const start = performance.now();
  await connection.ask({ type: "goTo", generation });
  await connection.arrival();
  return {
    seconds: (performance.now() - start) / 1000,
    population: connection.received.status.population,
  };
}

/**
 * Runs in LifeViewer's page, with nothing drawn. Its "Go To Gen" also colours the cells and keeps copies to go
 * back to, and bare stepping does neither.
 * @param {[string, boolean]} work
 */
function inLifeViewer([generations, isBare]) {
  const [[, view]] = window.Controller.viewers;
  const [{ engine }, start] = [view, performance.now()];
  for (let step = 0; step < Number(generations); step++) {
    if (isBare) engine.nextGeneration(true);
    else view.computeNextGeneration();
  }
  const seconds = (performance.now() - start) / 1000;
  if (!window.Controller.useWASM) throw new Error("LifeViewer was built without its WebAssembly");
  return { seconds, population: String(engine.population) };
}

/** @param {(page: import("playwright-core").Page) => Promise<any>} work */
async function inNewTab(work) {
  const page = await browser.newPage();
  return work(page).finally(() => page.close());
}

/** @param {Case} work */
function timeOfPeer({ file, generations, peer, flags = [] }) {
  if (!peer.startsWith("LifeViewer"))
    return JSON.parse(
      `${run(["-", "-g", generations, "--threads", "1", "--json", ...flags], file)}`,
    );
  copyFileSync(lifeviewer, join(site.folder, "lifeviewer.js"));
  writeFileSync(
    join(site.folder, "lifeviewer.html"),
    `<!doctype html><meta charset="utf-8"><meta name="LifeViewer" content="viewer textarea">
     <script src="lifeviewer.js"></script><div class="viewer"><textarea>${file}</textarea><canvas></canvas></div>`,
  );
  return inNewTab(async (page) => {
    await page.goto(`${site.url}lifeviewer.html`);
    await page.waitForFunction(() => window.Controller.viewers[0]?.[1].engine.population > 0);
    return page.evaluate(inLifeViewer, [generations, peer.includes("bare")]);
  });
}

/** @param {number} seconds */
const time = (seconds) =>
  seconds < 1 ? `${(1000 * seconds).toFixed(1)} ms` : `${seconds.toFixed(2)} s`;

const [browser, site] = [await launch(), await hostSite()];
console.log(
  "\n| Work | Generations | In the page | Peer | Its time | Ratio |\n|---|--:|--:|---|--:|--:|",
);
for (const work of cases) {
  writeFileSync(join(site.folder, "pattern"), work.file);
  let [ours, theirs] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const own = await inNewTab(async (page) => {
      await visit(page, `${site.url}#pattern=block`);
      return page.evaluate(inPage, work.generations);
    });
    const other = await timeOfPeer(work);
    assert.equal(own.population, other.population, `${work.label}: ${work.peer} differs`);
    [ours, theirs] = [Math.min(ours, own.seconds), Math.min(theirs, other.seconds)];
  }
  const ratio = (theirs / ours).toPrecision(3);
  console.log(
    `| ${work.label} | ${work.generations} | ${time(ours)} | ${work.peer} | ${time(theirs)} | ${ratio} |`,
  );
}

const firstFrames = [];
for (let round = 0; round < ROUNDS; round++) {
  const drawn = async (page) => (
    await visit(page, site.url),
    page.evaluate(() => performance.now() / 1000)
  );
  firstFrames.push(await inNewTab(drawn));
}
const script = readFileSync(join(site.folder, "cellerity.js"));
const megabytes = [script, gzipSync(script)].map(({ length }) => `${(length / 1e6).toFixed(2)} MB`);
console.log(`\n| \`cellerity.js\` | Gzipped | Slowest first frame |\n|--:|--:|--:|`);
console.log(`| ${megabytes.join(" | ")} | ${time(Math.max(...firstFrames))} |`);
await browser.close();
await site.stop();
