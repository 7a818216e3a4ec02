import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { open } from "./viewer.js";

test("it draws and erases in any state, and undoes a stroke at a time", async (t) => {
  const viewer = await open(t, "blinker --rule 345/2/4 --paused");
  await viewer.page.getByRole("radio", { name: "3" }).click();
  await viewer.drag([0, 1], [5, 1]);
  await viewer.hasCells(0, 0, ["111...", "333333"]);
  await viewer.drag([4, 1]);
  await viewer.click("Erase");
  await viewer.drag([1, 0], [1, 1]);
  await viewer.hasCells(0, 0, ["1.1...", "3.33.3"]);
  await viewer.press("Control+z", "Control+z", "Control+z");
  await viewer.hasCells(0, 0, ["111...", "......"]);
  await viewer.click("Redo");
  await viewer.hasCells(0, 0, ["111...", "333333"]);
});

test("hexagons are drawn in where they are clicked", async (t) => {
  const viewer = await open(t, "block --rule B2/S34H --paused");
  await viewer.drag([4, 3]);
  await viewer.hasCells(0, 0, ["11...", "11...", ".....", "....1"]);
  const [[x, y], [left, below]] = [await viewer.pixel(0, 0), await viewer.pixel(0, 1)];
  assert.deepEqual([x - left, below - y].map(Math.round), [8, 14]);
});

test("triangles are drawn in where they are clicked, and move on their own grid", async (t) => {
  const viewer = await open(t, "block --rule R1,C0,S3-4,B4-6,NL --paused");
  // Both points are in the box of (4, 0), which points down. The lower one is beside its tip.
  const [[x, y], [right, below]] = [await viewer.pixel(4, 0), await viewer.pixel(5, 1)];
  await viewer.page.mouse.click(x + 0.4 * (right - x), y + 0.35 * (below - y));
  await viewer.hasCells(0, 0, ["11...1", "11...."]);
  await viewer.page.mouse.click(x + 0.4 * (right - x), y - 0.35 * (below - y));
  await viewer.hasCells(0, 0, ["11..11", "11...."]);
  await viewer.click("Select and move");
  await viewer.drag([0, 0], [1, 1]);
  await viewer.press("Shift+ArrowDown", "Escape");
  await viewer.hasCells(0, 0, ["....11", "......", "11....", "11...."]);
});

test("a selection is moved, turned, flipped and identified", async (t) => {
  const viewer = await open(t, "glider --paused");
  await viewer.click("Select and move");
  await viewer.drag([0, 0], [2, 2]);
  await viewer.drag([1, 1], [4, 1]);
  await viewer.hasCells(0, 0, ["....1.", ".....1", "...111"]);
  await viewer.click("Rotate");
  await viewer.hasCells(3, 0, ["1..", "1.1", "11."]);
  await viewer.click("Flip left to right");
  await viewer.press("y", "Shift+ArrowDown");
  await viewer.hasCells(3, 0, ["...", ".11", "1.1", "..1"]);
  await viewer.click("Identify");
  await viewer.shows("identity-rows", /spaceship.*glider.*xq4_153.*\(1, -1\)/);
  await viewer.press("Escape");
  await viewer.click("Delete");
  await viewer.shows("population", "0");
});

test("RLE goes through the system clipboard", async (t) => {
  const viewer = await open(t, "glider --paused");
  const put = (text) => viewer.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  const hasTheGlider = () =>
    viewer.until(
      () => viewer.page.evaluate(() => navigator.clipboard.readText()),
      "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    );
  await viewer.press("Control+a", "Control+c");
  await hasTheGlider();
  await viewer.page.mouse.move(...(await viewer.pixel(6, 1)));
  await viewer.press("Control+v");
  await viewer.hasCells(0, 0, [".1....1.", "..1....1", "111..111"]);
  await put("");
  await viewer.click("Cut");
  await viewer.shows("population", "5");
  await hasTheGlider();

  await put("Dear all, no pattern here.");
  await viewer.press("Control+v");
  await viewer.shows("notices", /Cannot paste/);
  await put("x = 2, y = 1, rule = /2/3\nAB!");
  await viewer.click("Paste");
  await viewer.click("Open it alone");
  await viewer.shows("rule-name", "Brian's Brain");
  await viewer.hasCells(0, 0, ["12"]);
});

for (const [manner, write] of [
  ["is slow to take it", "new Promise(() => {})"],
  ["refuses it", "Promise.reject(new Error('denied'))"],
]) {
  test(`what was cut is pasted in its turn, even if the clipboard ${manner}`, async (t) => {
    const viewer = await open(t, "glider --paused");
    await viewer.page.evaluate(() => navigator.clipboard.writeText("5o!"));
    await viewer.page.evaluate(`void (navigator.clipboard.write = () => ${write})`);
    await viewer.page.mouse.move(...(await viewer.pixel(6, 1)));
    // The second cut has no cells, and fails.
    await viewer.press("Control+a", "Control+x", "Control+x", "Control+v", "r");
    await viewer.hasCells(0, 0, [".....1..", ".....1.1", ".....11."]);
    await viewer.page.mouse.move(...(await viewer.pixel(1, 1)));
    await viewer.press("Control+x", "Control+v", "Control+z");
    await viewer.page.evaluate(() => window.cellerity.selection.inTurn(() => {}));
    assert.equal(await viewer.text("population"), "0");

    // Back from another window, the user may have copied something there.
    await viewer.page.evaluate(() => dispatchEvent(new Event("blur")));
    await viewer.page.mouse.move(...(await viewer.pixel(2, 1)));
    await viewer.press("Control+v");
    await viewer.hasCells(0, 0, ["........", "11111...", "........"]);
  });
}

test("cells under a flashing background keep their phase, and text with no rule takes the present one", async (t) => {
  const viewer = await open(t, "glider --rule B03/S23 --paused");
  await viewer.press(".", ".");
  await viewer.shows("generation", "2");
  const next = await viewer.text("population");
  await viewer.press(",");
  await viewer.shows("generation", "1");
  await viewer.press("Control+a", "Control+c");
  await viewer.until(() => viewer.page.evaluate(() => navigator.clipboard.readText()), /B03/);
  await viewer.click("New");
  await viewer.shows("population", "0");
  await viewer.press("Control+v");
  await viewer.shows("name", "Pasted pattern");
  await viewer.click("Step");
  await viewer.shows("population", next);

  await viewer.submit("Rule and topology", "313:T20,20");
  await viewer.shows("name", "Random soup");
  await viewer.page.evaluate(() => navigator.clipboard.writeText("x = 3, y = 1\nABA!"));
  await viewer.page.mouse.move(...(await viewer.pixel(1, 0)));
  await viewer.press("Control+v");
  await viewer.hasCells(0, 0, ["121"]);
  await viewer.page.getByLabel("Board").selectOption("Infinite plane");
  await viewer.shows("rule-error", /needs a bounded board/);
});

test("the rule box shows its errors in place, and changes the rule and the board", async (t) => {
  const viewer = await open(t, "glider --paused");
  const box = viewer.page.getByLabel("Rule and topology");
  await viewer.submit("Rule and topology", "B39/S23");
  await viewer.shows("rule-error", /character 3/);
  assert.deepEqual(
    [await box.inputValue(), await box.getAttribute("aria-invalid")],
    ["B39/S23", "true"],
  );
  await viewer.submit("Rule and topology", "highlife");
  await viewer.until(() => box.inputValue(), "B36/S23");
  await viewer.shows("rule-error", "");
  await box.focus();
  await viewer.page.getByLabel("Board").selectOption("Klein bottle");
  // The focus leaves with the server's answer, which would overwrite what is typed before it.
  await viewer.page.waitForSelector("#cells:focus");
  assert.match(await box.inputValue(), /^B36\/S23:K\d+\*,\d+$/);
  await viewer.submit("Rule and topology", ":T5,5");
  await viewer.until(() => box.inputValue(), "B36/S23:T5,5");
  await viewer.shows("population", "5");
});

test("the gallery has pictures, and soups are made", async (t) => {
  const viewer = await open(t, "--paused");
  await viewer.click("Gallery");
  await viewer.page.getByLabel("Filter the gallery").fill("day &");
  const card = viewer.page.getByRole("button", { name: /Day & Night/ });
  const opacity = (canvas) => canvas.getContext("2d").getImageData(319, 239, 1, 1).data[3];
  await viewer.until(() => card.locator("canvas").evaluate(opacity), 255);
  await card.click();
  await viewer.page.waitForSelector("#cells:focus");
  await viewer.shows("rule-name", "Day & Night");
  await viewer.button("Pause").waitFor();

  await viewer.submit("Width", "99999");
  await viewer.shows("soup-error", /does not fit/);
  await viewer.page.getByLabel("Width").fill("20");
  await viewer.page.getByLabel("Height").fill("10");
  await viewer.submit("Alive, %", "100");
  await viewer.shows("name", "Random soup");
  await viewer.click("Reset");
  await viewer.shows("population", "200");
});

test("a zip archive opens under its own rule, and an old table is a rule file", async (t) => {
  const viewer = await open(t, "--paused");
  const archive = await readFile("crates/cellerity-cli/tests/cases/with-rule.zip");
  await viewer.page.setInputFiles("#file", { name: "moss.zip", mimeType: "", buffer: archive });
  await viewer.shows("name", "moss.zip");
  assert.equal(await viewer.page.inputValue("#rule"), "ZipMoss");
  await viewer.drop({
    "dot.rle": "x = 1, y = 1, rule = Spread\no!",
    "Spread.table": "n_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n",
  });
  await viewer.shows("name", "dot.rle");
  await viewer.click("Step");
  await viewer.hasCells(-1, -1, [".1.", "111", ".1."]);
});

test("dropped files open, their text stays text, and pictures are saved", async (t) => {
  const viewer = await open(t, "--paused");
  await viewer.drop({ "bad.rle": "x = 3, y = 1\n3?!" });
  await viewer.shows("notices", /bad.rle: line 2, column 2/);

  const markup = "<img src=x onerror=alert(1)>";
  await viewer.drop({
    "two.rle": `#N ${markup}\n#O <b>me</b>\n#C <script>alert(2)</script>\nx = 1, y = 1, rule = Spread\no!`,
    "Spread.rule":
      "@RULE Spread\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n",
  });
  await viewer.shows("name", markup);
  await viewer.shows("comments", "<script>alert(2)</script>");
  assert.equal(await viewer.page.locator("#panel :is(img, b, script)").count(), 0);
  await viewer.click("Step");
  await viewer.hasCells(-1, -1, [".1.", "111", ".1."]);

  for (const [format, start] of [
    ["png", /^.PNG/],
    ["svg", /^<svg/],
    ["gif", /^GIF89a/],
    ["mc", /^\[M2\]/],
  ]) {
    const { name, bytes } = await viewer.save(format);
    assert.equal(name, `img-src-x-onerror-alert-1.${format}`);
    assert.match(bytes.toString("latin1"), start);
  }
});

test("lines and boxes are drawn when the pointer is lifted, and undone as a whole", async (t) => {
  const viewer = await open(t, "block --paused");
  await viewer.click("Box");
  await viewer.drag([6, 2], [3, 0]);
  await viewer.click("Line");
  await viewer.drag([0, 3], [2, 5]);
  await viewer.hasCells(0, 0, ["11.1111", "11.1..1", "...1111", "1......", ".1.....", "..1...."]);
  await viewer.press("Control+z", "Control+z");
  await viewer.shows("population", "4");
});

test("a paste floats from the first, in any mode and phase, and again after an undo", async (t) => {
  const viewer = await open(t, "block --paused");
  const paste = async (text, at) => {
    await viewer.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await viewer.page.mouse.move(...(await viewer.pixel(...at)));
    await viewer.press("Control+v");
  };
  await viewer.click("New");
  await viewer.shows("population", "0");
  await paste("x = 3, y = 1, rule = B3/S23\n3o!", [1, 1]);
  await viewer.shows("selection-size", "3 × 1");
  await viewer.press("a");
  await viewer.hasCells(0, 0, [".1.", ".1.", ".1."]);

  await paste("3o!", [1, 1]);
  await viewer.shows("population", "5");
  await viewer.shows("selection-count", "3 alive");
  await viewer.page.getByLabel("Paste mode").selectOption("Xor");
  await viewer.hasCells(0, 0, [".1.", "1.1", ".1."]);
  await viewer.press("Shift+ArrowDown", "Control+z", "Shift+ArrowUp");
  await viewer.hasCells(0, 0, ["1.1", ".1.", ".1."]);

  await viewer.click("New");
  await viewer.shows("population", "0");
  await paste("#N Named\nx = 3, y = 1, rule = B36/S23\n3o!", [1, 1]);
  await viewer.shows("name", "Named");
  await viewer.shows("selection-size", "3 × 1");
});

test("a selection is filled at random, and stepped alone", async (t) => {
  const viewer = await open(t, "blinker --paused");
  await viewer.page.getByLabel("Alive, %").fill("100");
  await viewer.click("Select and move");
  await viewer.drag([0, 2], [2, 4]);
  await viewer.click("Fill at random");
  await viewer.hasCells(0, 0, ["111", "...", "111", "111", "111"]);
  await viewer.click("Step only the selection");
  await viewer.hasCells(0, 0, ["111", "...", "1.1", "...", "1.1"]);
  await viewer.shows("generation", "0");
});

test("Ctrl+C copies the cells that were selected after some text, and keys work in Cyrillic", async (t) => {
  const viewer = await open(t, "glider --paused");
  await viewer.page.locator("#name").dblclick();
  await viewer.press("Control+a", "Control+c");
  await viewer.until(
    () => viewer.page.evaluate(() => navigator.clipboard.readText()),
    /bo\$2bo\$3o!/,
  );
  await viewer.press("Delete");
  await viewer.shows("population", "0");
  await viewer.page.dispatchEvent("#cells", "keydown", { key: "я", code: "KeyZ", ctrlKey: true });
  await viewer.shows("population", "5");
});

test("an error goes with the next action, and the board is changed without the rule box's text", async (t) => {
  const viewer = await open(t, "glider --paused");
  await viewer.drop({ "picture.rle": "\u007fELF\u0002\u0001\u0001\u0000\u0003" });
  await viewer.shows("notices", /binary data, and not text$/);
  await viewer.submit("Go to generation", "soon");
  await viewer.shows("notices", "");
  await viewer.shows("go-error", /not a whole number/);
  await viewer.page.getByLabel("Rule and topology").fill("B3678/S3");
  await viewer.page.getByLabel("Board").selectOption("Torus");
  await viewer.until(() => viewer.page.inputValue("#rule"), /^B3\/S23:T\d+,\d+$/);
  await viewer.shows("go-error", "");
});

test("a card is found by any of its words, and a double click plays it at the usual speed", async (t) => {
  const viewer = await open(t, "gosper-gun");
  await viewer.page.getByLabel("Speed").focus();
  await viewer.press("End");
  await viewer.shows("speed-name", "exponential");
  await viewer.click("Gallery");
  for (const words of ["gun  gosper", "kok’s 1971", "day and night", "conway pulsar"]) {
    await viewer.page.getByLabel("Filter the gallery").fill(words);
    assert.equal(await viewer.page.locator(".cards button").count(), 1, words);
  }
  await viewer.page.locator(".cards button").dblclick({ delay: 60 });
  await viewer.shows("name", "Pulsar");
  await viewer.shows("speed-name", "15 a second");
  await viewer.click("Identify");
  await viewer.shows("identity-rows", /oscillator.*pulsar/);
  assert(Number((await viewer.status()).generation) < 1e4);
});
