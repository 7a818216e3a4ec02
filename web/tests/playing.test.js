import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { program, serve, visit } from "./harness.js";
import { isOnSite, open } from "./viewer.js";

const GLIDER = [".1.", "..1", "111"];

test("the first screen is alive, and spirals are one click away", async (t) => {
  const viewer = await open(t, "");
  await viewer.shows("generation", /^\d\d/);
  await viewer.click("Rock-Paper-Scissors");
  await viewer.shows("name", "Rock-Paper-Scissors spirals");
  await viewer.shows("generation", /^3[1-9]\d|^[4-9]\d\d|,/);
  await viewer.until(async () => new Set((await viewer.seen(-30, 0, 60, 3)).join("")).size, 3);
});

test("it steps both ways, goes to a generation and resets", async (t) => {
  const viewer = await open(t, "glider --paused");
  await viewer.hasCells(0, 0, GLIDER);
  assert.equal(await viewer.button("Step back").isDisabled(), isOnSite);
  for (let step = 0; step < 5; step++) await viewer.click("Step");
  await viewer.shows("generation", "5");
  await viewer.click("Step back");
  await viewer.hasCells(1, 1, GLIDER);
  await viewer.shows("graph-last", "4");

  await viewer.submit("Go to generation", "soon");
  await viewer.shows("go-error", /is not a whole number/);
  await viewer.submit("Go to generation", "2^200");
  await viewer.shows("generation", "1.606e60");
  await viewer.hasCells(2n ** 198n, 2n ** 198n, GLIDER);
  await viewer.click("Reset");
  await viewer.hasCells(0, 0, GLIDER);
});

test("a server offers a parent before the first generation", { skip: isOnSite }, async (t) => {
  const viewer = await open(t, "acorn --paused");
  const acorn = [".1.....", "...1...", "11..111"];
  await viewer.hasCells(0, 0, acorn);
  await viewer.click("Step back");
  await viewer.click("Find a parent");
  await viewer.page.getByText("This is a parent").waitFor();
  assert.notDeepEqual(await viewer.seen(0, 0, 7, 3), acorn);
  await viewer.click("Step");
  await viewer.hasCells(0, 0, acorn);
  await viewer.shows("population", "7");
});

test("the fastest speed is exponential, and what is saved is what run gives", async (t) => {
  const viewer = await open(t, "gosper-gun");
  await viewer.page.getByLabel("Speed").focus();
  await viewer.press("End", "t");
  await viewer.shows("speed-name", "exponential");
  await viewer.shows("generation", /e\d\d/);
  await viewer.click("Pause");
  await viewer.button("Play").waitFor();
  await viewer.shows("whereabouts", /2\^\d+ cells a px/);

  await viewer.submit("Go to generation", "999");
  await viewer.shows("generation", "999");
  const { name, bytes } = await viewer.save("rle");
  assert.equal(name, "gosper-glider-gun.rle");
  assert.equal(
    `${bytes}`,
    `${execFileSync(program, ["run", "gosper-gun", "-g", "999", "-o", "-"])}`,
  );
});

test("the cells can be moved and the run paused in a step that never ends", async (t) => {
  const viewer = await open(t, "--soup 64 --rule B2/S --engine hashlife --memory 200M --paused");
  await viewer.submit("Go to generation", "1e18");
  await viewer.until(async () => (await viewer.text("generation")) !== "0");
  const [before] = await viewer.pixel(0, 0);
  await viewer.press("ArrowLeft");
  await viewer.until(async () => (await viewer.pixel(0, 0))[0] > before);
  await viewer.press("Space");
  await viewer.button("Play").waitFor();
  const generation = await viewer.text("generation");
  await viewer.reload();
  await viewer.shows("generation", generation);
});

test("the mouse pans, and zooms about the pointer", async (t) => {
  const viewer = await open(t, "glider --paused");
  const target = await viewer.pixel(-6, 4);
  await viewer.drag([0, 0], [-6, 4], "right");
  assert((await viewer.pixel(0, 0)).every((at, axis) => Math.abs(at - target[axis]) < 0.01));
  await viewer.page.mouse.wheel(0, -240);
  await viewer.shows("whereabouts", /^32 px a cell/);
  assert((await viewer.pixel(0, 0)).every((at, axis) => Math.abs(at - target[axis]) <= 2));
  await viewer.hasCells(0, 0, GLIDER);
});

test("on a phone everything fits, and fingers pan, pinch and draw", async (t) => {
  const viewer = await open(t, "glider --paused", {
    viewport: { width: 360, height: 700 },
    hasTouch: true,
    isMobile: true,
    deviceScaleFactor: 2,
  });
  assert.deepEqual(await viewer.unusableControls(), []);

  const browser = await viewer.page.context().newCDPSession(viewer.page);
  const touch = (type, ...points) =>
    browser.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  const gesture = async (from, to) => {
    await touch("touchStart", ...from);
    await touch("touchMove", ...to);
    await touch("touchEnd");
  };
  const [x, y] = await viewer.pixel(0, 0);
  await gesture([[100, 400]], [[140, 370]]);
  await viewer.until(
    async () => (await viewer.pixel(0, 0)).map(Math.round),
    [x + 40, y - 30].map(Math.round),
  );

  await viewer.click("Draw");
  await gesture(
    [
      [150, 340],
      [210, 340],
    ],
    [
      [120, 340],
      [240, 340],
    ],
  );
  await viewer.shows("whereabouts", /^32 px a cell/);
  await viewer.page.touchscreen.tap(...(await viewer.pixel(0, 0)));
  await viewer.hasCells(0, 0, ["11.", "..1", "111"]);
  await viewer.shows("population", "6");
});

test("a reload loses nothing", async (t) => {
  const viewer = await open(t, "glider --paused", { colorScheme: "light" });
  await viewer.drag([5, 0]);
  await viewer.press("s", "+", "l", "]");
  await viewer.shows("speed-name", "30 a second");
  await viewer.drag([0, 0], [2, 2]);
  const place = await viewer.pixel(9, 9);
  await viewer.reload();
  await viewer.hasCells(0, 0, [".1...1", "..1...", "111..."]);
  assert.deepEqual(await viewer.pixel(9, 9), place);
  await viewer.shows("selection-size", "3 × 3");
  await viewer.shows("speed-name", "30 a second");
  assert.equal(await viewer.page.getAttribute("html", "data-theme"), "dark");
  await viewer.click("Undo");
  await viewer.shows("population", "5");
});

test("a server's page has the theme that release 0.1.0 stored", async (t) => {
  const viewer = await open(t, "glider --paused", { transport: serve, colorScheme: "light" });
  await viewer.page.evaluate(() => localStorage.setItem("theme", '"dark"'));
  await viewer.reload();
  assert.equal(await viewer.page.getAttribute("html", "data-theme"), "dark");
});

test("only the printed address lets a page in, and a drawing outlasts its server", async (t) => {
  const viewer = await open(t, "glider --paused", { transport: serve });
  const { origin, port } = new URL(viewer.server.url);
  await viewer.drag([5, 0]);
  await viewer.shows("population", "6");
  const second = await viewer.page.context().newPage();
  await visit(second, `${origin}/ecology`);
  const stranger = await viewer.page.context().browser().newPage();
  await stranger.goto(origin);
  await stranger.locator("#locked").waitFor();
  await stranger.close();

  await viewer.server.stop();
  await viewer.page.locator("#offline").waitFor();
  viewer.server = await serve(["acorn", "--paused", "--port", port], {
    state: viewer.server.state,
  });
  await viewer.page.locator("#locked").waitFor();
  // The old page goes on once the new address has been opened beside it.
  await visit(second, viewer.server.url);
  await second.close();
  await viewer.hasCells(0, 0, [".1.....", "...1...", "11..111"]);
  await viewer.click("Restore");
  await viewer.hasCells(0, 0, [".1...1", "..1...", "111..."]);
  viewer.troubles = viewer.troubles.filter((text) => !text.startsWith("Failed to load resource"));
});

test("every control has a name, and the sheet lists the keys", async (t) => {
  const viewer = await open(t, "--paused");
  const unnamed = () =>
    [...document.querySelectorAll("button, input, select, canvas")]
      .filter(
        (control) =>
          !(
            control.ariaLabel ||
            control.ariaHidden ||
            control.labels?.length ||
            control.textContent.trim()
          ),
      )
      .map((control) => control.id);
  assert.deepEqual(await viewer.page.evaluate(unnamed), []);
  await viewer.press("?");
  assert.match(
    await viewer.page.getByRole("dialog", { name: "Shortcuts" }).innerText(),
    /Play or pause\s+Space/,
  );
});

test("a row starts a space-time diagram, from typed digits or at random", async (t) => {
  const viewer = await open(t, "--row 1 --rule W90 --paused");
  await viewer.submit("Go to generation", "2");
  await viewer.hasCells(-2, 0, ["..1..", ".1.1.", "1...1"]);
  await viewer.submit("The row's digits", "12");
  await viewer.shows("row-error", /is in state 2/);
  await viewer.submit("The row's digits", "111");
  await viewer.hasCells(-2, 0, [".111.", "11.11"]);
  await viewer.click("Random");
  await viewer.until(async () => (await viewer.seen(-40, 0, 30, 1))[0].includes("1"));
});

for (const [width, height] of [
  [320, 568],
  [568, 320],
  [768, 1024],
]) {
  test(`at ${width} x ${height} every control can be used, with a selection and long numbers`, async (t) => {
    const viewer = await open(t, "gosper-gun --paused", { viewport: { width, height } });
    await viewer.page.evaluate(() =>
      window.cellerity.connection.ask({ type: "goTo", generation: "999999999" }),
    );
    await viewer.shows("generation", "999,999,999");
    await viewer.page.evaluate(() => window.cellerity.panel.setPanel(false));
    await viewer.press("Control+a", "x");
    await viewer.page.getByLabel("Paste mode").waitFor();
    assert.deepEqual(await viewer.unusableControls(), []);
  });
}

test("zooming in goes towards cells, and a reset or an undo leaves no speck", async (t) => {
  const viewer = await open(t, "gosper-gun --paused");
  const start = await viewer.text("whereabouts");
  for (const key of ["Home", "Control+z"]) {
    await viewer.submit("Go to generation", "1e18");
    await viewer.shows("generation", "1.000e18");
    await viewer.press("f", ...Array(key === "Home" ? 5 : 52).fill("+"));
    await viewer.shows("whereabouts", key === "Home" ? /^2\^4\d cells/ : /px a cell/);
    await viewer.until(async () => (await viewer.ink()) > 100);
    await viewer.press("f", key);
    await viewer.shows("whereabouts", start);
  }
});

test("a ship from the gallery is followed at any speed, and so is one that is selected", async (t) => {
  const viewer = await open(t, "--paused");
  await viewer.page.evaluate(() => window.cellerity.gallery.show("glider"));
  await viewer.submit("Go to generation", "4e30");
  await viewer.shows("generation", "4.000e30");
  await viewer.hasCells(10n ** 30n, 10n ** 30n, GLIDER);
  assert.equal(await viewer.button("Follow a ship").getAttribute("aria-pressed"), "true");

  await viewer.drop({ "two.rle": "bo4b2o$2bo3b2o$3o!" });
  await viewer.shows("name", "two.rle");
  await viewer.click("Follow a ship");
  await viewer.shows("notices", /not one ship/);
  await viewer.click("Select and move");
  await viewer.drag([0, 0], [2, 2]);
  const place = await viewer.pixel(0, 0);
  await viewer.click("Follow a ship");
  await viewer.page.locator("#selection").waitFor({ state: "hidden" });
  await viewer.submit("Go to generation", "4000");
  await viewer.until(() => viewer.pixel(1000, 1000), place);
});

test("the pointer reads the cells and the graph", async (t) => {
  const viewer = await open(t, "r-pentomino --paused");
  await viewer.page.mouse.move(...(await viewer.pixel(1, 2)));
  await viewer.shows("whereabouts", /x 1 +y 2 +state 1$/);
  await viewer.press(...Array(7).fill("-"));
  await viewer.page.mouse.move(...(await viewer.pixel(1, 1)));
  await viewer.shows("whereabouts", /population 5$/);
  await viewer.press(".", ".");
  await viewer.shows("graph-last", "2");
  await viewer.page.locator("#graph").hover();
  await viewer.until(
    () => viewer.page.getAttribute("#graph", "aria-description"),
    "generation 1: 6",
  );
});
