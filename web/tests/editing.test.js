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
    await viewer.page.evaluate(async () =>
      (await import("/page/life/main.js")).selection.inTurn(() => {}),
    );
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
  await viewer.until(() => card.locator("img").evaluate((image) => image.naturalWidth), 320);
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
