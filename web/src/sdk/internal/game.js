/** @import { PincerError } from "./errors.js" */
/** @import { Letter } from "./playback/feed.js" */
/** @import { Controls, Events, Frame, GameMap, JoinOptions, Own, Room } from "../types.js" */
/** @import { Party, PartyAction, State, Stats, Viewpoint, Welcome } from "../types.js" */
import { assetUrl } from "./assets.js";
import { Emitter } from "./emitter.js";
import { connectionLost } from "./errors.js";
import { Requests } from "./connection/requests.js";
import { Session } from "./connection/session.js";
import { MAX_CHAT } from "./limits.js";
import { Feed } from "./playback/feed.js";
import { World } from "./world.js";

/**
 * Joins a room, and resolves once there is something to draw. No event comes before the next
 * frame or timer, so listeners that are added straight away miss none.
 * @param {string | URL} server Its `/ws` or its root, such as `ws://host/ws`, or `/` on its own page.
 * @param {JoinOptions} options
 * @returns {Promise<Game>}
 * @throws {PincerError} If the server is down, or refuses.
 */
export function join(server, options) {
  return new Promise((resolve, reject) => new Game(server, options, resolve, reject));
}

/** A seat in a room, which outlasts the connections that carry it. Made by {@link join}. */
export class Game {
  #events = new Emitter();
  #requests = new Requests();
  #feed = new Feed();
  #session;
  /** Unset only until the first snapshot, before which no caller has the game. */
  #world = /** @type {World} */ (/** @type {unknown} */ (undefined));
  /** @type {State} */
  #state = "playing";
  /** @type {PincerError | null} */
  #error = null;
  /** @type {Party | null} */
  #party = null;
  // What a new connection must be told again.
  /** @type {Viewpoint | null} */
  #viewpoint = null;
  #isInspecting = false;

  /**
   * @internal
   * @param {string | URL} server
   * @param {JoinOptions} options
   * @param {(game: Game) => void} joined
   * @param {(error: unknown) => void} failed
   */
  constructor(server, options, joined, failed) {
    this.#session = new Session(server, options, {
      message: (message) => this.#feed.readMessage(message),
      snapshot: (frame) => {
        const keyframe = this.#feed.readSnapshot(frame);
        this.#world ??= new World(
          keyframe,
          this.#events,
          (letter) => this.#deliver(letter),
          (input) => this.#session.sendFrame(input),
        );
        this.#world.receive(keyframe);
      },
      connected: () => {
        const viewpoint = this.#viewpoint;
        if (viewpoint) this.watch({ ...viewpoint, map: viewpoint.map ?? this.map.name });
        if (this.#isInspecting) this.inspect(true);
        joined(this);
        this.#become("playing", null);
      },
      lost: (error) => this.#become("reconnecting", error),
      ended: (error) => {
        failed(error);
        this.#world?.close();
        this.#become("closed", error);
      },
    });
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(event: Events[Type]) => void} listener
   * @returns {() => void}
   */
  on(type, listener) {
    return this.#events.on(type, listener);
  }

  /**
   * Sets controls, which are held until they are changed or the page is hidden.
   * @param {Controls} controls
   * @throws {RangeError} For an ability that the game lacks.
   */
  control(controls) {
    this.#world.control(controls);
  }

  /**
   * What to draw now. Events that are due are delivered first.
   * @param {number} [now] The time that `requestAnimationFrame` gave.
   * @returns {Frame}
   */
  frame(now) {
    return this.#world.frame(now);
  }

  /**
   * Sends the game's script a message.
   * @param {string} name
   * @param {unknown} [data] Any JSON.
   * @returns {boolean} False if there is no connection to send it on.
   * @throws {PincerError} `too_large`
   */
  send(name, data) {
    return this.#session.send({ type: "message", name, data });
  }

  /**
   * Asks the game's script, and gives its reply. It always settles.
   * @param {string} name
   * @param {unknown} [data] Any JSON.
   * @returns {Promise<any>}
   * @throws {PincerError} `request_failed`, `no_reply`, `connection_lost` or `too_large`
   */
  request(name, data) {
    return this.#requests.open((id) => this.#session.send({ type: "request", id, name, data }));
  }

  /**
   * Changes the player's party, and resolves once {@link party} shows that.
   * @param {PartyAction} action
   * @param {string | number} [target] A handle, a name, a hero in this room, or a mode.
   * @returns {Promise<unknown>}
   * @throws {PincerError} As {@link request} does.
   */
  askParty(action, target) {
    return this.#requests.open((id) => this.#session.send({ type: "party", id, action, target }));
  }

  /**
   * @param {string} text What is past 280 characters is cut off.
   * @param {"near" | "room"} [to]
   * @returns {boolean} False if it is blank, or there is no connection to send it on.
   */
  chat(text, to = "room") {
    const line = [...text.replace(/\p{Cc}/gu, " ").trim()].slice(0, MAX_CHAT).join("");
    return line !== "" && this.#session.send({ type: "chat", text: line, to });
  }

  /**
   * Talks to or picks up an entity that is within the welcome's `reach`.
   * @param {number} target
   * @returns {boolean} False if there is no connection to send it on.
   */
  interact(target) {
    return this.#session.send({ type: "interact", target });
  }

  /**
   * Moves a spectator's view.
   * @param {Viewpoint} viewpoint
   */
  watch({ map, at, follow }) {
    this.#viewpoint = { map, at, follow };
    this.#session.send({ type: "look", map, at, follow });
  }

  /**
   * Starts or stops `inspection` events, where the welcome allows them.
   * @param {boolean} on
   */
  inspect(on) {
    this.#isInspecting = on;
    this.#session.send({ type: "inspect", on });
  }

  /**
   * Where an asset is, on the node that has the room. Undefined if the game has no such one.
   * @param {unknown} name Its id, its name in `[assets]`, or its path as a look writes it.
   */
  asset(name) {
    return assetUrl(this.#session.url, name, this.welcome.assets);
  }

  /** Closes the game, and gives up the seat at once if there is a connection. */
  leave() {
    this.#session.leave();
  }

  /**
   * The game's rules, and this player's place in it.
   * @returns {Welcome}
   */
  get welcome() {
    return this.#world.shown.scene.welcome;
  }

  /** @returns {GameMap} */
  get map() {
    return this.#world.shown.scene.map;
  }

  /** @returns {Room} */
  get room() {
    const { fields = {}, paused = false } = this.#world.shown.snapshot.room;
    return { code: this.welcome.room, fields, paused };
  }

  /** @returns {Own} */
  get own() {
    return this.#world.own;
  }

  /** Null until the server has told of it, and always in a game with no parties or queue. */
  get party() {
    return this.#party;
  }

  /** @returns {State} */
  get state() {
    return this.#state;
  }

  /** Why it is reconnecting or closed. Null while playing, and after {@link leave}. */
  get error() {
    return this.#error;
  }

  /** @returns {Stats} */
  get stats() {
    return { ...this.#world.stats, bytes: this.#session.bytes };
  }

  /** @param {Letter} letter */
  #deliver(letter) {
    if (letter.type === "party") this.#party = letter;
    if (letter.type === "reply") this.#requests.settle(letter);
    else this.#events.emit(letter.type, letter);
  }

  /**
   * @param {State} state
   * @param {PincerError | null} error
   */
  #become(state, error) {
    if (state === this.#state) return;
    this.#state = state;
    this.#error = error;
    if (state !== "playing") {
      this.#world?.disconnect();
      for (const letter of this.#feed.end()) this.#deliver(letter);
      this.#requests.fail(connectionLost());
    }
    // A listener of the last events may have left the game, and that has been announced.
    if (state === this.#state) this.#events.emit("state", { state, error });
  }
}
