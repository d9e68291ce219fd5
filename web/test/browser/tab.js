import { Reader } from "../../src/sdk/internal/wire/bytes.js";
import { Replica } from "../../src/sdk/internal/wire/replica.js";
import { INPUT_FRAME, SNAPSHOT_FRAME } from "../../src/sdk/internal/wire/tags.js";
import { onLoggedSocket } from "./frames.js";
import { here, isFirefox, openPage, until } from "./harness.js";

/** Milliseconds. With no GPU, a few tabs at the full frame rate take all of a small machine. */
const FRAME_GAP = 40;

/** Runs in the page. */
function spaceFrames(gap) {
  const [request, wanted] = [window.requestAnimationFrame, new Set()];
  window.requestAnimationFrame = (draw) => {
    const id = setTimeout(() => request((now) => wanted.delete(id) && draw(now)), gap);
    wanted.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => wanted.delete(id);
}

/** One player's browser tab, opened as by {@link openPage}. */
export class Tab {
  welcome = null;
  map = null;
  firstView = null;
  view = null;
  inspection = null;
  events = [];
  /** The last area of each ability that has been sent. */
  areas = new Map();
  /** The `move` of each input sent. */
  inputs = [];
  /** Each is called at every snapshot. */
  #watchers = new Set();

  static async open(t, browser, server, query = {}, { drawsEveryFrame, ...options } = {}) {
    const tab = new Tab(await openPage(t, browser, options));
    if (!drawsEveryFrame) await tab.page.addInitScript(spaceFrames, FRAME_GAP);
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
    const watch = (socket) => {
      let replica;
      this.view = null;
      socket.on("framesent", ({ payload }) => {
        const frame = new Reader(payload);
        if (frame.byte() !== INPUT_FRAME) return;
        frame.varint();
        this.inputs.push([frame.signed(), frame.signed()]);
      });
      socket.on("framereceived", ({ payload }) => {
        if (payload[0] === SNAPSHOT_FRAME) {
          this.view = replica.apply(payload);
          this.firstView ??= this.view;
          this.events.push(...this.view.events);
          for (const area of this.view.areas) this.areas.set(area.ability, area);
          for (const watcher of this.#watchers) watcher();
          return;
        }
        const message = JSON.parse(payload);
        if (message.type === "welcome") replica = new Replica((this.welcome = message));
        if (message.type === "map") replica = new Replica(this.welcome, message.map);
        this.map = message.map ?? this.map;
        if (message.type === "inspection") this.inspection = message;
      });
    };
    if (isFirefox) onLoggedSocket(page, watch);
    else page.on("websocket", watch);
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

  /** Acts, and waits for a condition that may hold in one snapshot alone. */
  async causes(act, what, condition) {
    let hasHeld = false;
    const watcher = () => (hasHeld ||= condition());
    this.#watchers.add(watcher);
    await act();
    await until(what, () => hasHeld);
    this.#watchers.delete(watcher);
  }

  /** Holds a key until something has happened. */
  async hold(key, what, condition) {
    await this.page.keyboard.down(key);
    await until(what, condition);
    await this.page.keyboard.up(key);
  }

  /** Waits until the page has drawn a frame that began after now. */
  frame() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /** Waits until the next press cannot be taken for a bounce, which is the longer for a bad ping. */
  async outwaitBounce() {
    const since = await this.page.evaluate(() => performance.now());
    await this.page.waitForFunction((then) => {
      const [, ping = 0] = document.querySelector("#room").textContent.match(/(\d+) ms ·/) ?? [];
      return performance.now() - then > 500 + 2 * ping;
    }, since);
  }

  /** A headless page is never hidden, so it is told that it is, and gets no frames meanwhile. */
  setHidden(hidden) {
    return this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      if (value) {
        const [request, held] = [window.requestAnimationFrame, []];
        window.requestAnimationFrame = (draw) => held.push(draw);
        window.unhide = () =>
          held.forEach((draw) => (window.requestAnimationFrame = request)(draw));
      } else window.unhide();
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, hidden);
  }

  screenshot(name) {
    const path = here(`../../screenshots/${name}${isFirefox ? "-firefox" : ""}.png`);
    return this.page.screenshot({ path });
  }
}
