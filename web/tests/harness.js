// The real program and a headless Chromium, for the tests and the benchmark.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const program = process.env.CELLERITY ?? "target/debug/cellerity";

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
    encoding: "utf8",
  }).trim();
  // Playwright's own flags already keep it from calling home.
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A server keeps what was drawn, which must not be offered to the user or in another test. */
const states = mkdtempSync(join(tmpdir(), "cellerity-"));
process.on("exit", () => rmSync(states, { recursive: true }));

/** `cellerity serve`, or another command that serves, on a free port. `state` can be an earlier one's. */
export async function serve(
  args,
  { command = ["serve"], state = mkdtempSync(join(states, "state-")), ...options } = {},
) {
  const flags = args.includes("--port") ? ["--no-open"] : ["--no-open", "--port", "0"];
  const child = spawn(program, [...command, ...flags, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, XDG_STATE_HOME: state },
    ...options,
  });
  const exited = once(child, "exit");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  if (typeof url !== "string") throw new Error(`${[...command, ...args].join(" ")} failed`);
  return { url, state, stop: () => (child.kill(), exited) };
}

/** Waits until the page has drawn some cells. */
export async function visit(page, url) {
  await page.goto(url);
  await page.waitForSelector(
    "#cells[data-generation]:not([data-generation='']), #sites[data-time]",
  );
}
