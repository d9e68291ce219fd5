// The real server and a real browser. The page has no hooks for tests: they read its DOM, its
// pixels, the words that it writes on canvases, and the frames that cross its socket.
//
// PINCER names the server's binary, and browser.js says which browser. With PINCER_WEB_FROM_DISK=1, pages
// get the files under src/ in place of those that were built into the server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { logFrames } from "./frames.js";

const PATIENCE = 60_000;
/** The hash of a style that Playwright adds for a screenshot, which Firefox holds to the CSP. */
const SCREENSHOT_STYLE = "YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";
/** Firefox reports a websocket that fails or is cut as an error of the page. Chromium does not. */
const LOST_SOCKET = /^Firefox can.t establish|^The connection to ws\S+ was interrupted/;
/** The browser contexts that each test has opened. */
const contextsOf = new WeakMap();

export const isFirefox = process.env.PINCER_BROWSER === "firefox";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Waits for a condition, and returns its value. */
export async function until(what, condition) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const value = await condition();
    if (value) return value;
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await sleep(20);
  }
}

/** A folder that is removed when the test ends. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "pincer-web-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** The server's binary. */
export function pincer() {
  const binary = process.env.PINCER ?? here("../../../target/release/pincer");
  assert.ok(existsSync(binary), `There is no ${binary}. Build it, or set PINCER.`);
  return binary;
}

/** Starts a server that ends with the test. It has a `data` folder of its own, unless given one. */
export async function serve(t, game, options = {}) {
  const { flags = [], listen = "127.0.0.1:0", env = {} } = options;
  // Hooks run in the order in which they were added, and the server must end before its folder.
  let stop = null;
  t.after(async () => {
    // A page that outlived its server would report the requests that then fail.
    await Promise.all((contextsOf.get(t) ?? []).map((context) => context.close()));
    await stop?.("SIGKILL");
  });
  const data = options.data ?? scratch(t);
  const child = spawn(pincer(), ["serve", game, "--listen", listen, "--data", data, ...flags], {
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  stop = (signal) => (child.kill(signal), exited);

  let [output, log] = ["", ""];
  child.stdout.on("data", (text) => (output += text));
  child.stderr.on("data", (text) => (log += text));
  const [, address] = await until("the server prints its address", () => {
    assert.equal(child.exitCode, null, `The server ended: ${log}`);
    return output.match(/(127\.0\.0\.1:\d+)\D/);
  });
  return { address, url: `http://${address}/`, data, stop, log: () => log };
}

/** Starts `pincer replay`, which ends with the test. */
export async function show(t, file) {
  const viewer = spawn(pincer(), ["replay", file, "--listen", "127.0.0.1:0"]);
  t.after(() => viewer.kill());
  const [line] = await once(viewer.stdout, "data");
  return { url: String(line).match(/http\S+/)[0] };
}

/**
 * A page in a context of its own. An uncaught error, a breach of the CSP or a file that fails to
 * load fails the test, unless it matches `allow`. A game that has its own page turns `fromDisk` off.
 * `home` is the folder under src/ whose page is at `/`. Other options are those of Playwright's context.
 */
export async function openPage(t, browser, how = {}) {
  const { allow, home = "/", fromDisk = process.env.PINCER_WEB_FROM_DISK, ...options } = how;
  const context = await browser.newContext({ viewport: { width: 1100, height: 680 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  contextsOf.set(t, [...(contextsOf.get(t) ?? []), context]);
  if (fromDisk) {
    const source = (url) => sourceOf(url.pathname === "/" ? home : url.pathname);
    await context.route(source, (route) =>
      serveFromDisk(route, source(new URL(route.request().url()))),
    );
    // A page from disk has no address, so Chromium asks before it lets it reach the test's server.
    if (!isFirefox) await context.grantPermissions(["local-network-access"]);
  }
  if (isFirefox) await context.addInitScript(logFrames);
  const faults = [];
  context.on("weberror", (event) => {
    const { stack } = event.error();
    if (!stack.includes(SCREENSHOT_STYLE) && !LOST_SOCKET.test(stack)) faults.push(stack);
  });
  context.on("console", (message) => {
    const text = `${message.text()} ${message.location().url}`;
    if (/Content Security Policy|Failed to load/.test(text)) faults.push(text);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      faults.filter((fault) => !allow?.test(fault)),
      [],
    );
  });
  return context.newPage();
}

/** The file under src/ that the server has an older copy of at this path, if any. */
function sourceOf(pathname) {
  const path = pathname.replace(/^\/play\//, "/").replace(/^\/admin\/?$/, "/admin/");
  const file = here(`../../src${path.replace(/\/$/, "/index.html")}`);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? file : null;
}

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/** Keeps the server's policy, and a page's refusal or redirect, and swaps the body alone. */
async function serveFromDisk(route, path) {
  const response = await route.fetch({ maxRedirects: 0 }).catch(() => null);
  if (!response) return route.abort().catch(() => {});
  // A file that the server has no copy of yet gets 404, or under /admin/ 401.
  const isPage = path.endsWith(".html");
  if (isPage && ![200, 304].includes(response.status())) return route.fulfill({ response });
  const policy = response.headers()["content-security-policy"];
  const headers = policy ? { "content-security-policy": policy } : {};
  const contentType = `${TYPES[path.split(".").at(-1)]}; charset=utf-8`;
  return route.fulfill({ path, contentType, headers });
}
