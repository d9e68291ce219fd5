/** @import { Viewpoint, Welcome } from "../sdk/index.js" */
/** @import { RecordedFrame, Recording } from "./recording.js" */

/** Milliseconds between the messages that tell a paused client that it is still connected. */
const HEARTBEAT = 500;
/** Milliseconds of lost time that are made up. */
const MOST_LATE = 200;

/** Plays a recording to the SDK, which takes it for a server that it is watching. */
export class Projector {
  isPaused = false;
  /** The tick that was sent last. */
  tick;
  tickRate = 20;
  onChange = () => {};
  #recording;
  /** @type {(bytes: Uint8Array) => void} */
  #deliver = () => {};
  /** @type {{number: number, welcome: Welcome} | null} */
  #scene = null;
  /** @type {string | undefined} */
  #wantedMap;
  /** @type {number | undefined} The hero that the viewer follows. */
  #followed;
  /** @type {number | null} */
  #sought;
  #wake = () => {};

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    this.tick = this.#sought = recording.first;
  }

  /** A class to give `join` in place of the browser's WebSocket. */
  get WebSocket() {
    const connect = (/** @type {(bytes: Uint8Array) => void} */ deliver) => {
      this.#deliver = deliver;
      this.seek(this.tick);
    };
    const hear = (/** @type {Viewpoint & {type: string}} */ { type, map, follow }) => {
      if (type !== "look") return;
      this.#followed = follow;
      if (!map || map === this.#scene?.welcome.map.name) return;
      this.#wantedMap = map;
      this.seek(this.tick);
    };
    return class {
      onopen = () => {};
      /** @type {(event: {data: ArrayBufferLike}) => void} */
      onmessage = () => {};

      /**
       * @param {string} _url
       * @param {string} protocol
       */
      constructor(_url, protocol) {
        this.protocol = protocol;
        setTimeout(() => {
          this.onopen();
          connect((bytes) => this.onmessage({ data: bytes.buffer }));
        });
      }

      /** @param {Uint8Array} frame */
      send(frame) {
        const text = new TextDecoder().decode(frame);
        if (text.startsWith("{")) hear(JSON.parse(text));
      }

      close() {}
    };
  }

  /** @param {number} tick */
  seek(tick) {
    this.#sought = Math.min(Math.max(tick, this.#recording.first), this.#recording.last);
    this.#wake();
  }

  /** @param {boolean} isPaused */
  pause(isPaused) {
    this.isPaused = isPaused;
    if (!isPaused && this.tick >= this.#recording.last) this.seek(0);
    this.onChange();
    this.#wake();
  }

  /** Runs for as long as the page does, or until a part cannot be fetched. */
  async run() {
    for (let due = performance.now(); ;) {
      const sought = this.#sought;
      this.#sought = null;
      if (sought !== null) await this.#show(sought, true);
      else if (this.isPaused) this.#say({ type: "heartbeat" });
      else await this.#show(this.tick + 1, false);

      const now = performance.now();
      due = this.isPaused ? now : Math.max(due, now - MOST_LATE) + 1000 / this.tickRate;
      if (this.#sought !== null) due = now;
      else await this.#sleep(this.isPaused ? HEARTBEAT : due - now);
    }
  }

  /** @param {number} milliseconds */
  #sleep(milliseconds) {
    return new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(this.#wake, milliseconds);
    });
  }

  /**
   * @param {number} from
   * @param {boolean} isJump
   */
  async #show(from, isJump) {
    const found = await this.#recording.upTo(from);
    if (!found) {
      if (!this.#scene) throw new Error("Every part of this recording is damaged.");
      [this.tick, this.isPaused] = [this.#recording.last, true];
      return this.onChange();
    }
    const { tick, frames } = found;
    const scene = await this.#choose(frames.filter((frame) => frame.tick === tick));
    const startsAfresh = isJump || scene.number !== this.#scene?.number;
    if (startsAfresh) this.#say({ ...scene.welcome, tick, inspect: false });
    // A segment begins with a whole view, from which any of its ticks can be reached.
    for (const frame of frames) {
      if (frame.scene !== scene.number || !(startsAfresh || frame.tick === tick)) continue;
      this.#deliver(Uint8Array.from(atob(frame.snapshot), (byte) => byte.charCodeAt(0)));
    }
    [this.#scene, this.tick, this.tickRate] = [scene, tick, scene.welcome.tick_rate];
    this.onChange();
  }

  /**
   * The followed hero's map, or the one that was asked for or is shown, or else any that has heroes.
   * @param {RecordedFrame[]} frames Those of one tick.
   */
  async #choose(frames) {
    const load = async (/** @type {RecordedFrame} */ { scene, heroes }) => {
      const welcome = /** @type {Welcome} */ (await this.#recording.scene(scene));
      return { number: scene, welcome, heroes };
    };
    const scenes = await Promise.all(frames.map(load));
    const named = (/** @type {string | undefined} */ name) =>
      scenes.find(({ welcome }) => welcome.map.name === name);
    const scene =
      scenes.find(({ heroes }) => heroes.some((id) => id === this.#followed)) ??
      named(this.#wantedMap) ??
      named(this.#scene?.welcome.map.name) ??
      scenes[0];
    this.#wantedMap = undefined;
    if (!scene) throw new Error("The recording has a tick with no frames.");
    return scene;
  }

  /** @param {object} message */
  #say(message) {
    this.#deliver(new TextEncoder().encode(JSON.stringify(message)));
  }
}
