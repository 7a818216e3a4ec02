// A search's report, opened from a disk.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { program, scratch } from "../harness.js";
import { blank } from "../viewer.js";

const run = (args, input) =>
  execFileSync(program, args, { input, encoding: "utf8", stdio: "pipe" });

async function openReport(t, args, { input, ...settings } = {}) {
  const path = join(scratch(), "found.html");
  run([...args, "--report", path], input);
  const viewer = await blank(t, { url: pathToFileURL(path).href }, settings);
  await viewer.page.goto(viewer.server.url);
  return viewer;
}

/** What the player has last said of that type. */
const received = (viewer, type) =>
  viewer.page.evaluate(
    (type) =>
      document.getElementById("viewer").shadowRoot.querySelector("iframe")?.contentWindow?.cellerity
        ?.connection.received[type],
    type,
  );

/** Checks that the player is running the cells that the command line has under the name on show. */
async function assertPlays(viewer, name, flags = []) {
  assert.equal(await viewer.page.textContent("#playing"), name);
  await viewer.until(async () => Number((await received(viewer, "status"))?.generation) > 2, true);
  const { generation, population, box } = await received(viewer, "status");
  const expected = JSON.parse(run(["run", name, "-g", generation, "--json", ...flags]));
  assert.deepEqual([population, box], [expected.population, expected.bounding_box]);
}

test("a report draws each object, the rarest first, and plays it and its soups", async (t) => {
  const viewer = await openReport(t, ["search", "-n", "2", "-s", "demo", "--first", "90"]);
  const { page } = viewer;
  assert.deepEqual(await page.locator("#groups h2").allTextContents(), [
    "Spaceships of period 4",
    "Oscillators of period 2",
    "Still lifes",
  ]);
  const first = page.locator(".card").first();
  assert.equal(await first.textContent(), "1LWSSxq4_6frc");
  assert.equal((await first.locator("path").getAttribute("d")).match(/M/g).length, 12);

  await first.click();
  await assertPlays(viewer, "xq4_6frc");
  await page.getByRole("button", { name: "Sample 1" }).click();
  await assertPlays(viewer, "soup:C1:demo91");
  await page.click("#close");
  await viewer.until(async () => Boolean(await received(viewer, "status")), false);

  await page.fill("#filter", "BEE-hive");
  assert.deepEqual(await page.locator(".card:visible code").allTextContents(), ["xs6_696"]);
});

test("a report holds its rule file, and a seed stays text", async (t) => {
  const [rule, seed] = [join(scratch(), "Thin.rule"), "</script><img src=x>{{script}}$&"];
  const table = "n_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,1,1,1,0";
  writeFileSync(rule, `@RULE Thin\n</script><!--\n@TABLE\n${table}\n`);
  const viewer = await openReport(t, ["search", "-n", "1", "-s", seed, "--rule", rule]);
  await viewer.page.locator("#soups .card").click();
  const name = await viewer.page.textContent("#playing");
  assert.ok(name.startsWith("soup:Thin@") && name.endsWith(`:C1:${seed}0`), name);
  await assertPlays(viewer, name, ["--rule", rule]);
});

test("a report of thousands of objects, some with no cells, fits a phone", async (t) => {
  const search = JSON.parse(run(["search", "-n", "1", "-s", "a", "--json"]));
  const many = Array.from({ length: 3000 }, (_, index) => `ov_s${1000 + index}`);
  for (const code of [...many, "zz_REPLICATOR", `xs8_33${"yz".repeat(600)}33`])
    [search.objects[code], search.samples[code]] = [1, ["a0"]];
  const viewer = await openReport(t, ["merge", "-"], {
    input: JSON.stringify(search),
    viewport: { width: 360, height: 700 },
  });
  const { page } = viewer;
  const overflow = (html) => html.scrollWidth - html.clientWidth;
  assert.equal(await page.locator("html").evaluate(overflow), 0);
  const stillLifes = page.locator("section", { hasText: "Still lifes" });
  await stillLifes.locator(".more").click();
  assert.equal(await stillLifes.locator(".card").count(), 480);
  await page.locator(".card", { hasText: "zz_REPLICATOR" }).click();
  await assertPlays(viewer, "soup:C1:a0");
});
