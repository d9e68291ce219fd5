// The real server and a real browser. The page has no hooks for tests: they read its DOM, its
// pixels, the words that it writes on canvases, and the frames that cross its socket.
//
// PINCER names the server's binary, and CHROMIUM the browser's. With PINCER_WEB_FROM_DISK=1, pages
// get the files under src/ in place of those that were built into the server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { Reader } from "../../src/sdk/internal/wire/bytes.js";
import { FrameType } from "../../src/sdk/internal/wire/codec.js";
import { Replica } from "../../src/sdk/internal/wire/replica.js";

const PATIENCE = 60_000;
/** The browser contexts that each test has opened. */
const contextsOf = new WeakMap();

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

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "Put chromium on PATH, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A folder that is removed when the test ends. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "pincer-web-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Starts a server that ends with the test. It has a `data` folder of its own, unless given one. */
export async function serve(t, game, options = {}) {
  const { flags = [], listen = "127.0.0.1:0", env = {} } = options;
  const binary = process.env.PINCER ?? here("../../../target/release/pincer");
  assert.ok(existsSync(binary), `There is no ${binary}. Build it, or set PINCER.`);
  // Hooks run in the order in which they were added, and the server must end before its folder.
  let stop = null;
  t.after(async () => {
    // A page that outlived its server would report the requests that then fail.
    await Promise.all((contextsOf.get(t) ?? []).map((context) => context.close()));
    await stop?.("SIGKILL");
  });
  const data = options.data ?? scratch(t);
  const child = spawn(binary, ["serve", game, "--listen", listen, "--data", data, ...flags], {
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

/**
 * A page in a context of its own. An uncaught error, a breach of the CSP or a file that fails to
 * load fails the test, unless it matches `allow`. A game that has its own page turns `fromDisk` off.
 * Other options are those of Playwright's context.
 */
export async function openPage(t, browser, how = {}) {
  const { allow, fromDisk = process.env.PINCER_WEB_FROM_DISK, ...options } = how;
  const context = await browser.newContext({ viewport: { width: 1100, height: 680 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  contextsOf.set(t, [...(contextsOf.get(t) ?? []), context]);
  if (fromDisk) {
    await context.route(sourceOf, serveFromDisk);
    // A page from disk has no address, so Chromium asks before it lets it reach the test's server.
    await context.grantPermissions(["local-network-access"]);
  }
  const faults = [];
  context.on("weberror", (event) => faults.push(event.error().stack));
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

/** The file under src/ that the server has an older copy of at this URL, if any. */
function sourceOf(url) {
  const path = url.pathname.replace(/^\/play\//, "/").replace(/^\/admin\/?$/, "/admin/");
  const file = here(`../../src${path.replace(/\/$/, "/index.html")}`);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? file : null;
}

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/** Keeps the server's headers, refusals and redirects, and swaps the body alone. */
async function serveFromDisk(route) {
  const response = await route.fetch({ maxRedirects: 0 }).catch(() => null);
  if (!response) return route.abort().catch(() => {});
  if (![200, 304, 404].includes(response.status())) return route.fulfill({ response });
  const path = sourceOf(new URL(route.request().url()));
  const policy = response.headers()["content-security-policy"];
  const headers = policy ? { "content-security-policy": policy } : {};
  const contentType = `${TYPES[path.split(".").at(-1)]}; charset=utf-8`;
  return route.fulfill({ path, contentType, headers });
}

/** One player's browser tab, opened as by {@link openPage}. */
export class Tab {
  welcome = null;
  map = null;
  firstView = null;
  view = null;
  inspection = null;
  events = [];
  /** The `move` of each input sent. */
  inputs = [];

  static async open(t, browser, server, query = {}, options = {}) {
    const tab = new Tab(await openPage(t, browser, options));
    await tab.page.addInitScript(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = new Set();
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        window.written.add(text);
        fillText.call(this, text, ...rest);
      };
    });
    await tab.page.goto(`${server.url}?${new URLSearchParams(query)}`);
    return tab;
  }

  static async join(...how) {
    const tab = await Tab.open(...how);
    await tab.playing();
    return tab;
  }

  constructor(page) {
    this.page = page;
    page.on("websocket", (socket) => {
      let replica;
      this.view = null;
      socket.on("framesent", ({ payload }) => {
        const frame = new Reader(payload);
        if (frame.byte() !== FrameType.INPUT) return;
        frame.varint();
        this.inputs.push([frame.signed(), frame.signed()]);
      });
      socket.on("framereceived", ({ payload }) => {
        if (payload[0] === FrameType.SNAPSHOT) {
          this.view = replica.apply(payload);
          this.firstView ??= this.view;
          this.events.push(...this.view.events);
          return;
        }
        const message = JSON.parse(payload);
        if (message.type === "welcome") replica = new Replica((this.welcome = message));
        if (message.type === "map") replica = new Replica(this.welcome, message.map);
        this.map = message.map ?? this.map;
        if (message.type === "inspection") this.inspection = message;
      });
    });
  }

  get hero() {
    return this.entity(this.welcome.hero);
  }

  entity(id) {
    return this.view?.entities.find((entity) => entity.id === id);
  }

  async playing() {
    await this.shows("#health", /\d+ \/ \d+/);
    await until("a snapshot has come", () => this.view);
  }

  /** Waits until an element is visible with this text. */
  shows(selector, hasText) {
    return this.page.locator(selector, { hasText }).waitFor();
  }

  /** Waits until these words have been drawn on a canvas. */
  draws(text) {
    return this.page.waitForFunction((wanted) => window.written.has(wanted), text);
  }

  /** How many of the game's pixels are within a few shades of a colour such as "#ff6157". */
  pixels(color) {
    const wanted = [...Buffer.from(color.slice(1), "hex")];
    return this.page.evaluate((rgb) => {
      const canvas = document.querySelector("#world");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        count += rgb.every((part, channel) => Math.abs(data[at + channel] - part) < 6);
      }
      return count;
    }, wanted);
  }

  async ticks(count) {
    const last = this.view.tick + count;
    await until(`${count} ticks have passed`, () => this.view.tick >= last);
  }

  /** Holds a key until something has happened. */
  async hold(key, what, condition) {
    await this.page.keyboard.down(key);
    await until(what, condition);
    await this.page.keyboard.up(key);
  }

  screenshot(name) {
    return this.page.screenshot({ path: here(`../../screenshots/${name}.png`) });
  }
}
