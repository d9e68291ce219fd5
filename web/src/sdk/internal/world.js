/** @import { Input, Message } from "./wire/codec.js" */
/** @import { Emitter } from "./emitter.js" */
/** @import { Keyframe, Letter, Scene } from "./playback/timeline.js" */
/** @import { Controls, Frame, MapData, Own, Room, Welcome } from "../types.js" */
import { announce } from "./playback/announce.js";
import { encodeInput } from "./wire/codec.js";
import { abilitiesIn, HeldControls } from "./prediction/controls.js";
import { badFrame } from "./errors.js";
import { abilitiesOf } from "./prediction/forecast.js";
import { isHidden, onPageChange } from "./page.js";
import { Predictor } from "./prediction/predictor.js";
import { Replica } from "./wire/replica.js";
import { Timeline } from "./playback/timeline.js";
import { Walls } from "./prediction/walls.js";

/** Milliseconds with no call of `frame`, after which a timer delivers the events instead. */
const UNWATCHED = 250;
const LETTERS = new Set(["message", "reply", "chat", "notice", "inspection"]);

/** @typedef {{timeline: Timeline, predictor: Predictor, welcome: Welcome, shown: Keyframe}} Play */

/**
 * @param {Welcome} welcome
 * @param {MapData} map
 * @returns {Scene}
 */
function sceneOf(welcome, map) {
  if (!(welcome.tick_rate >= 1)) throw badFrame();
  const walls = new Walls(map);
  /** @type {(column: number, row: number) => boolean} */
  const isWall = (column, row) => walls.isWall(Math.floor(column), Math.floor(row));
  return { welcome, map: { ...map, isWall }, walls };
}

/** The client's side of a room: turns snapshots into frames and events, and controls into inputs. */
export class World {
  #events;
  #deliver;
  #send;
  #controls = new HeldControls();
  #stopWatchingPage = () => {};
  /**
   * What snapshots are being read into. Null from a lost connection until the next welcome.
   * @type {{scene: Scene, replica: Replica} | null}
   */
  #feed = null;
  /** @type {Letter[]} */
  #letters = [];
  /**
   * Null until the first snapshot, before which no caller has the game.
   * @type {Play | null}
   */
  #play = null;
  /** @type {Keyframe | null} */
  #announced = null;
  #isAnnouncing = false;
  /**
   * Undefined while there is no connection.
   * @type {ReturnType<typeof setTimeout> | undefined}
   */
  #timer;
  #time = -Infinity;
  #lastFrame = -Infinity;
  #seq = 0;
  #earlierCorrections = 0;

  /**
   * @param {Emitter} events
   * @param {(letter: Letter) => void} deliver
   * @param {(frame: Uint8Array<ArrayBuffer>) => void} send
   */
  constructor(events, deliver, send) {
    this.#events = events;
    this.#deliver = deliver;
    this.#send = send;
  }

  /** The scene that is shown. */
  get scene() {
    return this.#playing.shown.scene;
  }

  /** @returns {Room} */
  get room() {
    const { fields = {}, paused = false } = this.#playing.shown.snapshot.room;
    return { code: this.scene.welcome.room, fields, paused };
  }

  /** @returns {Own} */
  get own() {
    const { shown, predictor } = this.#playing;
    const { snapshot, scene, entities } = shown;
    const abilities = abilitiesOf(scene.welcome, snapshot, entities.get(scene.welcome.hero ?? 0));
    const cooldowns = Object.fromEntries(
      abilities.map(({ name }) => [name, predictor.cooldown(name)]),
    );
    return { fields: snapshot.ownDetails.fields ?? {}, abilities, cooldowns };
  }

  get stats() {
    const { predictor, timeline } = this.#playing;
    const corrections = this.#earlierCorrections + predictor.corrections;
    return { ping: predictor.outbox.ping, delay: timeline.delay, corrections };
  }

  /** @param {Message} message */
  receiveMessage(message) {
    const welcome = message.type === "welcome" ? message : this.#feed?.scene.welcome;
    if (LETTERS.has(message.type)) {
      this.#letters.push(/** @type {Letter} */ (message));
    } else if (welcome && (message.type === "welcome" || message.type === "map")) {
      const scene = sceneOf(/** @type {Welcome} */ (welcome), message.map);
      this.#feed = { scene, replica: new Replica(scene.welcome, scene.map) };
    }
  }

  /** @param {Uint8Array} frame */
  receiveSnapshot(frame) {
    if (!this.#feed) throw badFrame();
    const [{ scene, replica }, now] = [this.#feed, performance.now()];
    const snapshot = replica.apply(frame);
    for (const door of snapshot.doors) scene.walls.setDoor(door);
    const entities = new Map(snapshot.entities.map((entity) => [entity.id, entity]));
    const { timeline, predictor } = this.#record(
      { scene, snapshot, entities, letters: this.#letters.splice(0) },
      now,
    );

    // The hero must not be drawn in its new place among the things of its old one.
    if (predictor.reconcile(scene, snapshot, now)) timeline.cut();
    // A hidden page's timers can be a minute apart.
    if (timeline.length > scene.welcome.tick_rate + 2) this.#present(now);
    if (this.#feed) this.#timer ??= setTimeout(() => this.#wake(), 0);
  }

  /** Stands still, and delivers all that has come. */
  disconnect() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#feed = null;
    this.#seq = 0;
    this.#play?.timeline.cut();
    if (this.#play) this.#announce();
    for (const letter of this.#letters.splice(0)) this.#deliver(letter);
  }

  close() {
    this.#stopWatchingPage();
  }

  /** @param {Controls} controls */
  control(controls) {
    const { abilities } = this.scene.welcome;
    const unknown = abilitiesIn(controls.use).find((it) => !abilities.some((a) => a.name === it));
    if (unknown !== undefined) throw new RangeError(`The game has no ability "${unknown}".`);
    if (!isHidden()) this.#controls.set(controls);
  }

  /**
   * @param {number} [time]
   * @returns {Frame}
   */
  frame(time = Infinity) {
    const clock = (this.#lastFrame = performance.now());
    // A frame's own time is steadier than the clock, but a timer may have run since then.
    const now = time > this.#time && time < clock ? time : clock;
    this.#steer(now);
    this.#present(now);

    const { timeline, predictor, welcome } = this.#playing;
    const view = timeline.sample();
    const entity = view.entities.get(welcome.hero ?? 0);
    const hero = entity ? predictor.draw(entity) : null;
    if (hero) view.entities.set(hero.id, hero);
    view.bolts.push(...predictor.blows.shots.flying.map(({ bolt }) => bolt));
    return { ...view, hero };
  }

  get #playing() {
    return /** @type {Play} */ (this.#play);
  }

  /**
   * @param {Keyframe} keyframe
   * @param {number} now
   */
  #record(keyframe, now) {
    const { welcome } = keyframe.scene;
    /** @param {Input} input */
    const send = (input) => {
      this.#send(encodeInput(++this.#seq, input, welcome.abilities));
      return this.#seq;
    };
    const newPredictor = () =>
      new Predictor(welcome, keyframe.snapshot.tick, now, this.#controls, send);

    if (!this.#play) {
      const timeline = new Timeline(keyframe, now);
      this.#stopWatchingPage = onPageChange(() => isHidden() && this.#controls.release());
      return (this.#play = { timeline, predictor: newPredictor(), welcome, shown: keyframe });
    }
    this.#play.timeline.push(keyframe, now);
    if (welcome !== this.#play.welcome) {
      this.#earlierCorrections += this.#play.predictor.corrections;
      Object.assign(this.#play, { welcome, predictor: newPredictor() });
    }
    return this.#play;
  }

  #wake() {
    const now = performance.now();
    this.#steer(now);
    this.#timer = setTimeout(() => this.#wake(), Math.ceil(this.#playing.predictor.nextBeat - now));
    if (now - this.#lastFrame > UNWATCHED) this.#present(now);
  }

  /** @param {number} now */
  #steer(now) {
    const { predictor, timeline } = this.#playing;
    this.#time = now;
    if (this.#timer !== undefined) predictor.advance(now, timeline);
  }

  /** @param {number} now */
  #present(now) {
    this.#playing.timeline.advance(now);
    this.#announce();
  }

  #announce() {
    // A listener may ask for a frame, or leave.
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    const play = this.#playing;
    for (let next; (next = play.timeline.reached.shift());) {
      play.shown = next;
      announce(this.#events, this.#announced, next);
      this.#announced = next;
      for (const letter of next.letters) this.#deliver(letter);
    }
    for (const event of play.predictor.blows.events.splice(0)) this.#events.emit(event.type, event);
    this.#isAnnouncing = false;
  }
}
