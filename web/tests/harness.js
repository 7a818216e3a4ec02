// The real program, its static site and a headless browser, for the tests and the benchmark.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

export const program = process.env.CELLERITY ?? "target/debug/cellerity";

const onPath = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

/** `BROWSER=firefox` takes that in the place of Chromium. */
export const isFirefox = process.env.BROWSER === "firefox";

/**
 * Playwright's own flags and preferences already keep either from calling home. From 1.65 on, it sends Firefox a
 * command that Debian's does not have.
 */
export function launch() {
  return isFirefox
    ? firefox.launch({ executablePath: onPath("firefox-esr"), channel: "moz-firefox" })
    : chromium.launch({
        executablePath: onPath("chromium"),
        args: ["--disable-gpu", "--disable-quic"],
      });
}

/** A server keeps what was drawn, which must not be offered to the user or in another test. */
const states = mkdtempSync(join(tmpdir(), "cellerity-"));
process.on("exit", () => rmSync(states, { recursive: true }));

/** A folder that lasts until the tests end. */
export const scratch = () => mkdtempSync(join(states, "files-"));

/** A plain file host on loopback, for a new folder with the static site. `headers` go with every file. */
export async function hostSite(headers = {}) {
  const folder = scratch();
  execFileSync(program, ["site", folder], { stdio: "pipe" });
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const host = createServer(({ url }, response) => {
    const path = join(folder, new URL(url, "http://host").pathname.replace(/\/$/, "/index.html"));
    if (!existsSync(path)) return response.writeHead(url === "/favicon.ico" ? 204 : 404).end();
    const type = types[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, ...headers }).end(readFileSync(path));
  });
  // A test that fails must not leave it to keep the process alive.
  await once(host.listen(0, "127.0.0.1").unref(), "listening");
  const stop = () => (host.closeAllConnections(), new Promise((done) => host.close(done)));
  return { url: `http://127.0.0.1:${host.address().port}/`, folder, stop };
}

/** The static site, with a link to what `cellerity serve` or `ecology serve` would show for these arguments. */
export async function site(args, { command = ["serve"] } = {}) {
  const [host, flags] = [await hostSite(), args.filter((word) => word !== "--paused")];
  const fields = new URLSearchParams(flags.length === args.length ? "play" : "");
  if (command[0] === "ecology") {
    for (let at = 0; at < flags.length; at += 2) fields.append(flags[at].slice(2), flags[at + 1]);
    return { ...host, url: `${host.url}ecology.html#${fields}` };
  }
  if (flags.length > 0) {
    const html = execFileSync(program, ["render", ...flags, "-f", "html", "-o", "-"], {
      maxBuffer: 1e9,
    });
    const { name, data } = JSON.parse(/id="start".*?>(.*?)</.exec(html)[1]);
    Object.entries({ name, data }).forEach((field) => fields.append(...field));
  }
  return { ...host, url: `${host.url}#${String(fields).replaceAll("+", "%20") || "paused"}` };
}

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

/** Waits until the page has drawn some cells. With no address, it is reloaded. */
export async function visit(page, url) {
  await (url ? page.goto(url) : page.reload());
  await page.waitForSelector(
    "#cells[data-generation]:not([data-generation='']), #sites[data-time]",
  );
}
