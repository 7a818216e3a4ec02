// Links, the site without a network, and HTML files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { hostSite, program, scratch, serve, visit } from "../harness.js";
import { blank, open, Viewer } from "../viewer.js";

const GLIDER = [".1.", "..1", "111"];
const MARKUP = "</script><img src=x onerror=alert(1)> $& {{script}}";

async function openLink(t, fragment, site) {
  const viewer = await blank(t, site ? { url: site.url } : await hostSite());
  await visit(viewer.page, viewer.server.url + fragment);
  return viewer;
}

async function openFile(t, write) {
  const path = join(scratch(), "page.html");
  write(path);
  const viewer = await blank(t, { url: pathToFileURL(path).href });
  await visit(viewer.page, viewer.server.url);
  return Object.assign(viewer, { path });
}

const fragmentOf = (viewer) => viewer.page.evaluate(() => location.hash);

test("the address holds the cells, the rule, the generation and the view", async (t) => {
  const viewer = await openLink(t, "#pattern=glider&rule=B36/S23");
  await viewer.drag([-5, 0], [-3, 0]);
  await viewer.submit("Go to generation", "4e12");
  await viewer.shows("generation", "4.000e12");
  await viewer.press("+", "ArrowLeft", "]");
  await viewer.until(
    () => fragmentOf(viewer),
    /x=-.*mag=5.*speed=5&generation=4000000000000&data=/,
  );
  const other = await openLink(t, await fragmentOf(viewer), viewer.server);
  await other.hasCells(-5, 0, ["111..."]);
  await other.shows("generation", "4.000e12");
  await other.shows("rule-name", "HighLife");
  await other.shows("speed-name", "30 a second");
  const [here, there] = [await viewer.pixel(0, 0), await other.pixel(0, 0)];
  assert(here.every((at, axis) => Math.abs(at - there[axis]) <= 32));
  await other.click("Reset");
  await other.shows("population", "8");
});

test("a link that is entered opens over the page's work, and a bad one names its fault", async (t) => {
  const viewer = await openLink(t, "#pattern=3o!");
  await viewer.drag([5, 0]);
  await viewer.shows("population", "4");
  const enter = (fragment) =>
    viewer.page.evaluate((fragment) => void (location.hash = fragment), fragment);
  await enter(`pattern=${encodeURIComponent(`#N ${MARKUP}\n5o!`)}`);
  await viewer.shows("name", MARKUP);
  assert.equal(await viewer.page.locator("img").count(), 0);
  for (const [fragment, cause] of [
    ["data=H4sIAAAAAAAAA3WQTU_DMAyG7_0V", /cut off|gzip/],
    ["data=%%%", /damaged/],
    ["pattern=glider&rule=B9", /character 2/],
  ]) {
    await enter(fragment);
    await viewer.shows("notices", cause);
  }
  await viewer.click("Undo");
  await viewer.hasCells(0, 0, ["111..1"]);

  await enter("pattern=block&speed=abc");
  await viewer.shows("notices", /^The link's speed must be a whole number from 0 to \d+\.$/);
  await enter("pattern=glider&play=false");
  await viewer.shows("population", "5");
  await viewer.shows("notices", "");
  await viewer.until(() => fragmentOf(viewer), /^#data=[^&]*$/);
});

test("a bad link stays in the address with its error, until the user does something else", async (t) => {
  const viewer = await openLink(t, "#pattern=nonsense");
  await viewer.shows("notices", /not a pattern/);
  await viewer.page.waitForTimeout(700);
  await viewer.reload();
  await viewer.shows("notices", /not a pattern/);
  assert.equal(await fragmentOf(viewer), "#pattern=nonsense");
  await viewer.drag([0, 0]);
  await viewer.until(() => fragmentOf(viewer), /data=/);
  await viewer.shows("notices", "");
});

test("a reload on the way to a link's generation goes on towards it", async (t) => {
  const fragment = "#pattern=bo$2bo$3o!&rule=B2/S:T600,600&generation=1e12";
  const viewer = await openLink(t, fragment);
  await viewer.shows("generation", /\d\d/);
  await viewer.reload();
  await viewer.until(async () => (await viewer.status()).isTravelling);
  await viewer.page.waitForTimeout(700);
  assert.equal(await fragmentOf(viewer), fragment);
});

test("a reload that began before the address was rewritten does not cover later work", async (t) => {
  const viewer = await openLink(t, "#pattern=block");
  await viewer.until(() => fragmentOf(viewer), /data=/);
  const written = await fragmentOf(viewer);
  await viewer.drag([5, 0]);
  await viewer.until(async () => (await fragmentOf(viewer)) !== written);
  await viewer.untilKept();
  for (const earlier of ["#pattern=block", written]) {
    await viewer.page.evaluate((fragment) => history.replaceState(null, "", fragment), earlier);
    await viewer.reload();
    await viewer.until(() => viewer.page.evaluate(() => history.state?.isOwn));
    assert.equal((await viewer.status()).population, "5", earlier);
  }

  await viewer.page.goto(`${viewer.server.url}ecology.html`);
  await visit(viewer.page, `${viewer.server.url}#pattern=block`);
  await viewer.shows("population", "4");
});

test("going back to an address that the page wrote does not cover later work", async (t) => {
  const viewer = await openLink(t, "#pattern=block");
  await viewer.until(() => fragmentOf(viewer), /data=/);
  await viewer.page.getByRole("link", { name: "Ecology" }).click();
  await viewer.shows("time", /^[1-9]/);
  await viewer.page.getByRole("link", { name: "Automata" }).click();
  await viewer.shows("population", "4");
  await viewer.drag([5, 0]);
  await viewer.shows("population", "5");
  await viewer.untilKept();
  await viewer.page.evaluate(() => history.go(-2));
  await viewer.page.waitForURL((url) => url.pathname === "/", { waitUntil: "load" });
  await viewer.shows("population", "5");
  await viewer.hasCells(0, 0, ["11...1"]);
  await viewer.page.waitForTimeout(700);
  assert.equal((await viewer.status()).population, "5");
});

test("a link to the other mode waits for a slow disk, and asks nothing", async (t) => {
  const viewer = await openLink(t, "#pattern=block");
  await viewer.untilKept();
  viewer.page.on("dialog", (dialog) => (viewer.troubles.push(dialog.type()), dialog.accept()));
  // The page's own writes queue behind this one, which ends a little after the link is clicked.
  await viewer.page.evaluate(async () => {
    const opening = indexedDB.open("cellerity");
    await new Promise((done) => (opening.onsuccess = done));
    const records = opening.result.transaction("records", "readwrite").objectStore("records");
    let end = Infinity;
    document.querySelector(".modes").addEventListener("click", () => (end = Date.now() + 300));
    const goOn = () => Date.now() < end && (records.count().onsuccess = goOn);
    goOn();
  });
  await viewer.drag([5, 0]);
  await viewer.shows("population", "5");
  await viewer.page.getByRole("link", { name: "Ecology" }).click();
  await viewer.shows("time", /^[1-9]/);
  await viewer.page.getByRole("link", { name: "Automata" }).click();
  await viewer.shows("population", "5");
  await viewer.hasCells(0, 0, ["11...1"]);
});

test("once it is loaded, the site works with no network, and a reload keeps the run", async (t) => {
  const viewer = await openLink(t, "#pattern=glider&generation=400");
  await viewer.shows("generation", "400");
  await viewer.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await viewer.server.stop();
  await viewer.press(".", ".", ".", ".");
  await viewer.shows("generation", "404");
  await viewer.reload();
  await viewer.hasCells(101, 101, GLIDER);
  await viewer.page.getByRole("link", { name: "Ecology" }).click();
  await viewer.shows("time", /^[1-9]/);
});

test("what was drawn in a tab that is closed is offered in the next", async (t) => {
  const viewer = await openLink(t, "#pattern=glider");
  const tab = async () => {
    const other = new Viewer(await viewer.page.context().newPage(), viewer.server);
    await visit(other.page, `${viewer.server.url}#pattern=block`);
    return other;
  };
  const first = await tab();
  await first.drag([5, 0]);
  await first.shows("population", "5");
  await first.untilKept();
  await first.page.close();
  const [second, third, fourth] = [await tab(), await tab(), await tab()];
  for (const other of [third, fourth]) await other.button("Later").waitFor();
  await second.click("Restore");
  await second.hasCells(0, 0, ["11...1", "11...."]);

  await third.click("Restore");
  await third.shows("notices", /Another tab has restored/);
  await fourth.click("Discard");
  await fourth.shows("notices", "");
  await visit(second.page);
  await second.shows("population", "5");
  await second.click("Undo");
  await second.shows("population", "4");
});

test("an ecology link has the model, and gives the run of ecology run", async (t) => {
  const viewer = await openLink(t, "ecology.html#model=sirs&size=30&seed=3");
  await viewer.page.locator('[name="parameter:waning"]').fill("0.5");
  await viewer.press("Enter");
  await viewer.until(
    () => fragmentOf(viewer),
    "#model=sirs&size=30&seed=3&parameter%3Awaning=0.5&play",
  );
  const other = await openLink(
    t,
    `ecology.html${(await fragmentOf(viewer)).replace("&play", "")}`,
    viewer.server,
  );
  await other.click("Step");
  await other.shows("time", "1");
  const flags =
    "ecology run --model sirs --size 30 --seed 3 --set waning=0.5 --time 1 --every 1 -o";
  const path = join(scratch(), "run.rle");
  execFileSync(program, [...flags.split(" "), path]);
  assert.equal(`${(await other.save("rle")).bytes}`, readFileSync(path, "utf8"));
});

test("render writes one file that plays from a disk, and whose text stays text", async (t) => {
  const render = (path, rle, ...flags) =>
    execFileSync(program, ["render", "-", ...flags, "-o", path], { input: rle });
  const viewer = await openFile(t, (path) =>
    render(
      path,
      `#N ${MARKUP}\nbo$2bo$3o!`,
      ..."-g 8 --step 4 --fps 20 --follow --theme dark".split(" "),
    ),
  );
  await viewer.shows("name", MARKUP);
  await viewer.shows("speed-name", "4 × 20 a second");
  await viewer.shows("generation", /^\d{3}/);
  await viewer.click("Pause");
  await viewer.button("Play").waitFor();
  const way = Number((await viewer.status()).generation) / 4;
  await viewer.hasCells(way, way, GLIDER);
  assert.equal(await viewer.page.getAttribute("html", "data-theme"), "dark");
  assert.equal(await viewer.page.locator("img").count(), 0);

  render(viewer.path, "#N Written again\n2o$2o!");
  await viewer.reload();
  await viewer.shows("name", "Written again");
});

test("a file that is saved again keeps its pace", async (t) => {
  const viewer = await openFile(t, (path) =>
    execFileSync(program, [..."render glider --step 4 --fps 20 -o".split(" "), path]),
  );
  await viewer.shows("speed-name", "4 × 20 a second");
  const { bytes } = await viewer.save("html");
  const again = await openFile(t, (path) => writeFileSync(path, bytes));
  await again.shows("speed-name", "4 × 20 a second");
});

test("Save writes such a file from a server, and from that file in turn", async (t) => {
  let viewer = await open(t, "block --paused", { transport: serve });
  await viewer.drop({ "a.rle": `#N ${MARKUP}\n2o3b2o$2o3b2o!` });
  await viewer.shows("population", "8");
  for (let round = 0; round < 2; round++) {
    const { bytes } = await viewer.save("html");
    viewer = await openFile(t, (path) => writeFileSync(path, bytes));
    await viewer.shows("name", MARKUP);
    await viewer.shows("generation", /^[1-9]/);
    await viewer.hasCells(0, 0, ["11...11"]);
  }
});

test("a lattice that is saved as a page goes on from its time", async (t) => {
  const viewer = await open(t, "--size 20 --seed 5 --paused", {
    command: ["ecology", "serve"],
    transport: serve,
  });
  await viewer.press("n", "n");
  await viewer.shows("time", "2");
  const { bytes } = await viewer.save("html");
  const file = await openFile(t, (path) => writeFileSync(path, bytes));
  await file.shows("record", await viewer.text("record"));
  await file.click("Pause");
  assert.match(`${(await file.save("csv")).bytes}`, /record\n2,/);
});

test("a link takes any name that a census prints", async (t) => {
  const viewer = await openLink(t, "#pattern=Long-Boat");
  await viewer.shows("name", "Long boat");
  await viewer.shows("population", "7");
});
