import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { program } from "./harness.js";
import { open } from "./viewer.js";

const openLattice = (t, args) => open(t, args, { command: ["ecology", "serve"] });

const field = (viewer, name) => viewer.page.locator(`[name="${name}"]`);

async function type(viewer, name, text) {
  await field(viewer, name).fill(text);
  await viewer.press("Enter");
}

const holds = (viewer, name, text) => viewer.until(() => field(viewer, name).inputValue(), text);

/** The path of a file that `ecology run` has written. */
function run(t, args, extension) {
  const folder = mkdtempSync(join(tmpdir(), "cellerity-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, `run.${extension}`);
  execFileSync(program, ["ecology", "run", ...args.split(" "), "-o", path]);
  return path;
}

/** Whether the canvas has the very pixels of a PNG. */
function looksLike(viewer, path) {
  return viewer.page.evaluate(
    async (png) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const [ours, theirs] = [document.querySelector("#sites"), picture].map((source) => {
        const context = new OffscreenCanvas(source.width, source.height).getContext("2d");
        context.drawImage(source, 0, 0);
        return context.getImageData(0, 0, source.width, source.height).data.join();
      });
      return ours === theirs;
    },
    [...readFileSync(path)],
  );
}

test("the lattice and its files are those of ecology run", async (t) => {
  const flags = "--size 40x30 --seed 7 --mobility 1e-3";
  const viewer = await openLattice(t, `${flags} --paused`);
  for (const time of ["1", "2", "3"]) {
    await viewer.press("n");
    await viewer.shows("time", time);
  }
  assert(await looksLike(viewer, run(t, `${flags} --time 3 --zoom 1`, "png")));
  for (const format of ["png", "rle", "csv", "json"]) {
    const { name, bytes } = await viewer.save(format);
    assert.equal(name, `lattice-at-3.${format}`);
    assert.deepEqual(bytes, readFileSync(run(t, `${flags} --time 3 --every 1`, format)));
  }

  await type(viewer, "species", "5");
  await holds(viewer, "beats", "B,C,D,E,A");
  await field(viewer, "model").selectOption("lotka-volterra");
  await field(viewer, "neighbours").selectOption("8");
  await field(viewer, "boundary").selectOption("dead");
  await viewer.click("Light or dark");
  await viewer.click("Step");
  await viewer.shows("time", "1");
  const more = "--species 5 --model lv --neighbours 8 --boundary closed --theme dark";
  assert(await looksLike(viewer, run(t, `${flags} ${more} --time 1 --zoom 1`, "png")));
});

test("the slider acts on the lattice as it is, and the files say when", async (t) => {
  const viewer = await openLattice(t, "--size 20 --paused");
  await viewer.click("Step");
  await viewer.shows("time", "1");
  await viewer.shows("outlook", "below critical");
  await viewer.page.getByRole("slider", { name: "Mobility" }).focus();
  await viewer.press("Home", "ArrowRight", "End");
  await holds(viewer, "mobility", "0.01");
  await holds(viewer, "exchange", "8");
  await viewer.shows("outlook", "above critical");
  const rows = String((await viewer.save("csv")).bytes).split("\n");
  assert.match(rows[1], /^0,.*\(mobility 3e-5\)/);
  assert.match(rows[2], /^1,.*exchange 8 \(mobility 0.01\), all since time 1;/);

  await viewer.click("Play");
  await viewer.page.getByText("has taken every site").waitFor();
  assert.equal((await viewer.text("legend")).match(/died out at \d/g).length, 2);
  await viewer.click("Pause");
  await viewer.click("Start again");
  await viewer.shows("time", "0");
  await type(viewer, "exchange", "0.08");
  await viewer.until(() => viewer.page.locator("#mobility").inputValue(), "-4");
});

test("a bad value is refused, and changes nothing", async (t) => {
  const viewer = await openLattice(t, "--size 20 --paused");
  await viewer.click("Step");
  await viewer.shows("time", "1");
  const record = await viewer.text("record");
  for (const [name, text, cause] of [
    ["selection", "-1", /must be 0 or more, not -1/],
    ["mobility", "1e20", /at most 1e18/],
    ["size", "0", /cannot show 0 x 0/],
    ["seed", "1.5", /whole number/],
    ["size", "5000", /from 1 to 1024/],
    ["beats", "<b>,A", /A cannot beat "<b>"/],
  ]) {
    await type(viewer, name, text);
    await viewer.shows("refusal", cause);
  }
  await viewer.press("Escape", "n");
  await viewer.shows("time", "2");
  await holds(viewer, "beats", "B,C,A");
  await holds(viewer, "size", "20");
  assert.equal(await viewer.text("record"), record);
  assert.equal(await viewer.page.locator("#refusal, [aria-invalid]").count(), 0);
});

test("a step that would never end can be paused", async (t) => {
  const viewer = await openLattice(t, "--size 50 --exchange 1e12 --paused");
  await viewer.click("Step");
  await viewer.click("Pause");
  await viewer.button("Play").waitFor();
});

test("each mode leads to the other, and is as it was left", async (t) => {
  const viewer = await open(t, "glider --paused");
  const goTo = (name) => viewer.page.getByRole("link", { name }).press("Enter");
  await goTo("Ecology");
  await viewer.shows("time", /^[1-9]/);
  await type(viewer, "seed", "18446744073709551615");
  await viewer.shows("record", /seed: 18446744073709551615/);
  await goTo("Automata");
  await viewer.shows("population", "5");
  await goTo("Ecology");
  await holds(viewer, "seed", "18446744073709551615");
});

test("any model runs, with a slider for each parameter", async (t) => {
  const viewer = await openLattice(t, "--size 30 --seed 3 --paused");
  await field(viewer, "model").selectOption("sirs");
  await holds(viewer, "parameter:waning", "0.1");
  await type(viewer, "densities", "0.3:0.1");
  await viewer.click("Step");
  await viewer.shows("time", "1");
  const flags = "--size 30 --seed 3 --model sirs --densities 0.3,0.1 --time 1";
  assert(await looksLike(viewer, run(t, `${flags} --zoom 1`, "png")));
  assert.deepEqual(
    (await viewer.save("csv")).bytes,
    readFileSync(run(t, `${flags} --every 1`, "csv")),
  );

  await viewer.page.getByRole("slider", { name: "infection" }).focus();
  await viewer.press("End", "ArrowLeft");
  await holds(viewer, "parameter:infection", "11.94");
  await viewer.shows("record", /infection = 11.94[^]*since time 1/);
  await viewer.press("Home");
  await type(viewer, "parameter:waning", "0");
  await viewer.click("Play");
  await viewer.shows("winner", "Nothing more can happen.");
});

test("a model's text can be edited, and a mistake gets its place", async (t) => {
  const viewer = await openLattice(t, "--model voter --size 40x1 --paused");
  await viewer.click("Step");
  await viewer.shows("time", "1");
  await viewer.until(() => viewer.page.locator("#sites").getAttribute("height"), "30");
  await type(viewer, "start:share", "1");
  await viewer.shows("winner", "A has taken every site.");
  await viewer.shows("time", "0");

  await field(viewer, "reactions").fill("\nstates 0 moss\n0 -> mos : growth");
  await viewer.click("Run this text");
  await viewer.shows("refusal", /line 3, column 6.*"mos" is not a state/i);
  await field(viewer, "reactions").fill("states 0 moss\ngrowth = 2\n0 -> moss : growth");
  await viewer.click("Run this text");
  await holds(viewer, "parameter:growth", "2");
  await holds(viewer, "model", "");
  await viewer.shows("legend", /^moss.*Empty/s);
  await field(viewer, "model").selectOption("may-leonard");
  await holds(viewer, "beats", "B,C,A");
});

test("no stray key or unchanged value wipes a run, and whatever does is undone", async (t) => {
  const viewer = await openLattice(t, "--size 20 --paused");
  await viewer.click("Step");
  await viewer.shows("time", "1");
  await viewer.press("r", "s");
  await type(viewer, "size", " 20 ");
  await viewer.page.waitForSelector("#view:focus");
  await field(viewer, "boundary").focus();
  await viewer.press("c", "n");
  await viewer.shows("time", "2");
  await holds(viewer, "boundary", "wrap");
  for (const wipe of [
    () => viewer.press("Shift+R"),
    () => viewer.click("New seed"),
    () => type(viewer, "species", "12"),
  ]) {
    await wipe();
    await viewer.shows("time", "0");
    await viewer.click("Undo");
    await viewer.shows("time", "2");
  }
  await holds(viewer, "seed", "0");
});

test("a typed mobility is taken, though it is the one on show", async (t) => {
  const viewer = await openLattice(t, "--size 20 --exchange 0.8 --paused");
  await holds(viewer, "mobility", "1e-3");
  await type(viewer, "mobility", "1e-3");
  await viewer.page.waitForSelector("#view:focus");
  await type(viewer, "size", "10");
  await holds(viewer, "exchange", "0.2");
});

test("sites are painted under any zoom, and outlast a reload", async (t) => {
  const viewer = await openLattice(t, "--size 40 --densities 0 --paused");
  await viewer.press("z", "2");
  await viewer.page.getByLabel("The brush's width").selectOption("1");
  await viewer.drag([15, 20], [24, 20]);
  await viewer.drag([20, 22]);
  await viewer.shows("whereabouts", /x 20 +y 22 +B/);
  await viewer.press("Control+z");
  await viewer.shows("whereabouts", /empty/);
  await viewer.reload();
  assert.match(String((await viewer.save("rle")).bytes), /20\$15\.10B!/);
  await viewer.click("Redo");
  await viewer.shows("legend", /B0.007/);
});

test("at 320 pixels every control can be used", async (t) => {
  const viewer = await open(t, "--size 20 --paused", {
    command: ["ecology", "serve"],
    viewport: { width: 320, height: 568 },
  });
  await viewer.click("Paint");
  assert.deepEqual(await viewer.unusableControls(), []);
});
