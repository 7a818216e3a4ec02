// The WebAssembly engine against the native reference engine, and what happens when it cannot go on.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { hostSite, program, visit } from "../harness.js";
import { blank } from "../viewer.js";

const run = (args, input) =>
  `${execFileSync(program, ["run", ...args.split(" "), "-o", "-"], { input, maxBuffer: 1e9 })}`;

/** The site, with some code that its worker runs first. */
async function openWith(t, code, fragment = "pattern=glider") {
  const site = await hostSite();
  const script = join(site.folder, "cellerity.js");
  writeFileSync(script, `if (!self.document) { ${code} }\n${readFileSync(script)}`);
  const viewer = await blank(t, site);
  await visit(viewer.page, `${site.url}#${fragment}`);
  return viewer;
}

/** Runs in the page. */
async function evolved([rle, generation]) {
  const { connection } = window.cellerity;
  await connection.ask({ type: "open", name: "" }, new TextEncoder().encode(rle));
  await connection.ask({ type: "goTo", generation });
  await connection.arrival();
  const { bytes } = await connection.ask({ type: "save", format: "rle", theme: "dark" });
  return new TextDecoder().decode(bytes);
}

const RULES = [
  ...[
    "B3/S23",
    "B36/S125",
    "B013/S23",
    "B2-a3ij/S12k4r",
    "B2/S34H",
    "345/2/4",
    "LifeHistory",
    "WireWorld",
  ],
  ...["R2,C3,S6-9,B7-8,NM", "Bugs", "R1,C0,S3-4,B4-6,NL"],
];
const BOARDS = ["", ":T130,70", ":P67,200", ":K64*,48"];

const COUNTING = `WebAssembly.Module = class extends WebAssembly.Module {
  constructor(bytes) { super(bytes); postMessage(new TextEncoder().encode('{"type":"compiled"}\\n')); } };`;
const FORBIDDING = `WebAssembly.Module = class { constructor() { throw new EvalError("forbidden"); } };`;

for (const [manner, code] of [
  ["compiled", COUNTING],
  ["interpreted", FORBIDDING],
]) {
  test(`rules that are ${manner} give the reference engine's cells`, async (t) => {
    const viewer = await openWith(t, code);
    const rules = [
      ...RULES.flatMap((rule) => BOARDS.map((board) => rule + board)),
      "313:T99,70",
      "RPSLS:P99,70",
      "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
    ];
    for (const [seed, rule] of rules.entries()) {
      const soup = run(`--soup 44x40 --seed ${seed} --rule ${rule} -g 0`);
      const expected = run("- -g 37 --engine reference", soup);
      assert.equal(await viewer.page.evaluate(evolved, [soup, "37"]), expected, rule);
    }
    const hasCompiled = await viewer.page.evaluate(
      () => "compiled" in window.cellerity.connection.received,
    );
    assert.equal(hasCompiled, manner === "compiled");
  });
}

test("long runs give the native engines' cells, in whichever engine they end", async (t) => {
  const viewer = await openWith(t, "");
  for (const [start, generation] of [
    ["acorn", "1e40"],
    ["gosper-gun", "1e400"],
    ["--soup 256 --rule B3678/S34678:T256", "40000"],
    ["--soup 300 --rule B2-a/S12", "5000"],
    ["--soup 20 --rule 345/2/4:T1000,1000", "600"],
    ["--row 1 --rule W110", "500"],
  ]) {
    const first = run(`${start} -g 0`);
    const cells = await viewer.page.evaluate(evolved, [first, generation]).catch(() => undefined);
    const { population } = JSON.parse(
      execFileSync(program, ["run", "-", "-g", generation, "--json"], { input: first }),
    );
    assert.equal((await viewer.status()).population, population, start);
    if (!generation.includes("e")) assert.equal(cells, run(`- -g ${generation}`, first), start);
  }
});

test("when the engine's share of memory is spent, it says so and the cells stay", async (t) => {
  const site = await hostSite();
  const viewer = await blank(t, site);
  await viewer.page.addInitScript(() =>
    Object.defineProperty(navigator, "deviceMemory", { value: 1 / 256 }),
  );
  await visit(viewer.page, `${site.url}#pattern=2o$o2bo!&rule=B2/S&generation=1e9`);
  await viewer.shows("notices", /memory/);
  const { generation, population } = await viewer.status();
  assert(Number(generation) > 100);
  const native = execFileSync(program, ["run", "-", "--rule", "B2/S", "-g", generation, "--json"], {
    input: "2o$o2bo!",
  });
  assert.equal(population, JSON.parse(native).population);
});

test("when the browser has no more memory, it says so, and the cells and their past stay", async (t) => {
  // All but 60 MiB of what WebAssembly can address is taken before the engine starts.
  const viewer = await openWith(
    t,
    `const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...parts) => {
      const made = await instantiate(...parts);
      const { memory } = made.instance.exports;
      memory.grow(65536 - 960 - memory.buffer.byteLength / 65536);
      return made;
    };`,
  );
  await viewer.drag([5, 0]);
  await viewer.shows("population", "6");
  await viewer.page.getByLabel("Width").fill("30000");
  await viewer.page.getByLabel("Height").fill("30000");
  await viewer.click("Make a soup");
  await viewer.shows("notices", /no more memory/);
  await viewer.hasCells(0, 0, [".1...1", "..1...", "111..."]);
  await viewer.click("Undo");
  await viewer.shows("population", "5");
});

/** Its request is lost, which is to the page as if the engine were at work for ever. */
async function identifyForEver(viewer) {
  await viewer.page.evaluate(() => {
    const { transport } = window.cellerity.connection;
    const send = transport.send.bind(transport);
    transport.send = (message) =>
      new TextDecoder().decode(message.slice(0, 99)).includes("identify") || send(message);
  });
  await viewer.page.focus("#cells");
  await viewer.press("i");
}

test("to stop what would cost cells that are too many to keep, the user must insist", async (t) => {
  const viewer = await openWith(t, "");
  await viewer.page.getByLabel("Width").fill("12000");
  await viewer.page.getByLabel("Height").fill("12000");
  await viewer.click("Make a soup");
  await viewer.shows("notices", /A reload would lose this/);
  await identifyForEver(viewer);
  await viewer.click("Stop");
  await viewer.shows("notices", /would lose your last changes/);
  await viewer.click("Wait");
  await viewer.click("Stop");
  await viewer.shows("name", "Random soup");
  await viewer.click("Stop anyway");
  await viewer.shows("population", "5");
  assert.doesNotMatch(await viewer.text("notices"), /reload/);
});

test("work that holds the engine up can be stopped", async (t) => {
  const viewer = await openWith(t, "", "pattern=glider&generation=40");
  await viewer.shows("generation", "40");
  await identifyForEver(viewer);
  await viewer.page.evaluate(() =>
    window.cellerity.connection.on("status", (status) => (window.last = status.generation)),
  );
  await viewer.click("Stop");
  await viewer.until(() => viewer.page.evaluate(() => window.last), "40");
  await viewer.hasCells(10, 10, [".1.", "..1", "111"]);
  await viewer.click("Step back");
  await viewer.shows("generation", "39");
});

test("the module names no folder of whoever built it", async () => {
  const site = await hostSite();
  await site.stop();
  const [, packed] = /"engine":"([^"]+)"/.exec(
    readFileSync(join(site.folder, "cellerity.js"), "utf8"),
  );
  const module = gunzipSync(Buffer.from(packed, "base64"));
  assert.deepEqual(
    [process.cwd(), ".cargo/", "registry/src"].filter((folder) => module.includes(folder)),
    [],
  );
});
