/** @import { Controls, Frame, Own } from "../types.js" */
/** @import { Emitter } from "./emitter.js" */
/** @import { Keyframe, Letter } from "./playback/feed.js" */
/** @import { Input } from "./wire/codec.js" */
import { isHidden, onPageChange } from "./page.js";
import { announce } from "./playback/announce.js";
import { Timeline } from "./playback/timeline.js";
import { abilitiesIn, HeldControls } from "./prediction/controls.js";
import { abilitiesOf } from "./prediction/forecast.js";
import { Predictor } from "./prediction/predictor.js";
import { encodeInput } from "./wire/codec.js";

/** Milliseconds with no call of `frame`, after which a timer delivers the events instead. */
const UNWATCHED = 250;

/** The client's side of a room: turns keyframes into frames and events, and controls into inputs. */
export class World {
  #events;
  #deliver;
  #send;
  #timeline;
  #predictor;
  #controls = new HeldControls();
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
   * @param {Keyframe} first Which must then be given to {@link receive} like any other.
   * @param {Emitter} events
   * @param {(letter: Letter) => void} deliver
   * @param {(frame: Uint8Array<ArrayBuffer>) => void} send
   */
  constructor(first, events, deliver, send) {
    const now = performance.now();
    this.#events = events;
    this.#deliver = deliver;
    this.#send = send;
    this.#timeline = new Timeline(first, now);
    this.#predictor = this.#newPredictor(first, now);
    /** The keyframe whose events were delivered last. */
    this.shown = first;
    /** Stops watching the page. */
    this.close = onPageChange(() => isHidden() && this.#controls.release());
  }

  /** @returns {Own} */
  get own() {
    const { snapshot, scene, entities } = this.shown;
    const abilities = abilitiesOf(scene.welcome, snapshot, entities.get(scene.welcome.hero ?? 0));
    const cooldowns = abilities.map(({ name }) => [name, this.#predictor.cooldown(name)]);
    const { fields = {} } = snapshot.ownDetails;
    const [mana, max_mana] = [this.#predictor.mana, snapshot.own?.mana.max ?? 0];
    return { fields, abilities, cooldowns: Object.fromEntries(cooldowns), mana, max_mana };
  }

  get stats() {
    const corrections = this.#earlierCorrections + this.#predictor.corrections;
    return { ping: this.#predictor.outbox.ping, delay: this.#timeline.delay, corrections };
  }

  /** @param {Keyframe} keyframe */
  receive(keyframe) {
    const [{ scene, snapshot }, now] = [keyframe, performance.now()];
    if (keyframe !== this.shown) this.#timeline.push(keyframe, now);
    if (scene.welcome !== this.#predictor.welcome) {
      this.#earlierCorrections += this.#predictor.corrections;
      this.#predictor = this.#newPredictor(keyframe, now);
      // A press that was made while the link was down is stale by now.
      this.#controls.forgetPresses();
    }
    // The hero must not be drawn in its new place among the things of its old one.
    if (this.#predictor.reconcile(scene, snapshot, now)) this.#timeline.cut();
    this.#timer ??= setTimeout(() => this.#wake(), 0);
    // A hidden page's timers can be a minute apart.
    if (this.#timeline.length > scene.welcome.tick_rate + 2) this.#present(now);
  }

  /** Stands still, and delivers all that has come. */
  disconnect() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#seq = 0;
    this.#timeline.cut();
    this.#announce();
  }

  /** @param {Controls} controls */
  control(controls) {
    const { abilities } = this.shown.scene.welcome;
    for (const wanted of abilitiesIn(controls.use)) {
      if (!abilities.some(({ name }) => name === wanted)) {
        throw new RangeError(`The game has no ability "${wanted}".`);
      }
    }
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

    const view = this.#timeline.sample();
    const entity = view.entities.get(this.#predictor.welcome.hero ?? 0);
    const hero = entity ? this.#predictor.draw(entity) : null;
    if (hero) view.entities.set(hero.id, hero);
    view.bolts.push(...this.#predictor.blows.shots.flying.map(({ bolt }) => bolt));
    const areas = hero ? this.#predictor.withBeams(view.areas, hero) : view.areas;
    const beams = areas.filter(({ width }) => width > 0);
    return { ...view, hero, areas: areas.filter(({ width }) => width === 0), beams };
  }

  /**
   * @param {Keyframe} keyframe The first after a welcome.
   * @param {number} now
   */
  #newPredictor({ scene: { welcome }, snapshot }, now) {
    /** @param {Input} input */
    const send = (input) => {
      this.#send(encodeInput(++this.#seq, input, welcome.abilities));
      return this.#seq;
    };
    return new Predictor(welcome, snapshot.tick, now, this.#controls, send);
  }

  #wake() {
    const now = performance.now();
    this.#steer(now);
    this.#timer = setTimeout(() => this.#wake(), Math.ceil(this.#predictor.nextBeat - now));
    if (now - this.#lastFrame > UNWATCHED) this.#present(now);
  }

  /** @param {number} now */
  #steer(now) {
    this.#time = now;
    if (this.#timer !== undefined) this.#predictor.advance(now, this.#timeline);
  }

  /** @param {number} now */
  #present(now) {
    this.#timeline.advance(now);
    this.#announce();
  }

  #announce() {
    // A listener may ask for a frame, or leave.
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    for (let next; (next = this.#timeline.reached.shift());) {
      this.shown = next;
      announce(this.#events, this.#announced, next);
      this.#announced = next;
      for (const letter of next.letters) this.#deliver(letter);
    }
    for (const event of this.#predictor.blows.events.splice(0))
      this.#events.emit(event.type, event);
    this.#isAnnouncing = false;
  }
}
