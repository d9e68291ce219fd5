/** @import { Input } from "../wire/codec.js" */
/** @import { HeldControls } from "./controls.js" */
/** @import { Hero, Intent } from "./hero.js" */
/** @import { Skill } from "./skills.js" */
/** @import { Snapshot } from "../wire/replica.js" */
/** @import { Area, Entity, Welcome } from "../../types.js" */
/** @import { Scene } from "../playback/feed.js" */
import { Blows } from "./blows.js";
import { Forecast } from "./forecast.js";
import { Outbox } from "./outbox.js";
import { beamOf } from "./shots.js";
import { isHidden } from "../page.js";
import { UNITS_PER_TILE } from "../wire/units.js";
import { fromTiles, same, toDegrees, toTiles, ZERO } from "./vector.js";

// In milliseconds.
/** Missed beats that a late timer makes up. After more, the page was asleep. */
const CATCH_UP = 300;
/** How often an input goes although it changes nothing, to tell `seen` and measure the ping. */
const HEARTBEAT = 250;
/** The time in which a correction fades to a third. */
const FADE = 100;

/**
 * What is on the player's screen.
 * @typedef {{tick: number, entities: Map<number, Entity>}} Sight
 */

/**
 * Drives the own hero: makes an input of the controls at each **beat**, which is a tick by the
 * local clock, and keeps the hero ahead of the snapshots by the inputs that are on their way.
 */
export class Predictor {
  corrections = 0;
  #period;
  #controls;
  /** @type {Forecast | null} */
  #forecast = null;
  /** @type {Scene["ground"] | undefined} */
  #ground;
  #time;
  /** The last beat that has ended. */
  #beat = 0;
  #beatLength;
  #lastInput = { beat: -Infinity, pose: "" };
  /** Where the hero is drawn, in units, but for what is left of corrections. */
  #shown = { x: 0, y: 0 };
  #error = { x: 0, y: 0 };
  /**
   * The hero at the end of this beat, if the controls stay as they are.
   * @type {Hero | null}
   */
  #goal = null;

  /**
   * @param {Welcome} welcome
   * @param {number} tick That of the first snapshot.
   * @param {number} now
   * @param {HeldControls} controls
   * @param {(input: Input) => number} send
   */
  constructor(welcome, tick, now, controls, send) {
    this.welcome = welcome;
    this.#period = this.#beatLength = 1000 / welcome.tick_rate;
    this.#controls = controls;
    this.#time = now;
    /** When the present beat ends. */
    this.nextBeat = now + this.#period;
    this.outbox = new Outbox(welcome.tick_rate, tick, send);
    this.blows = new Blows(welcome);
  }

  /**
   * Starts again from what the server says, and returns whether the hero was teleported.
   * @param {Scene} scene
   * @param {Snapshot} snapshot
   * @param {number} now
   */
  reconcile(scene, snapshot, now) {
    const [before, predicted] = [this.#forecast, this.#predict()];
    const acked = this.outbox.acknowledge(snapshot, now).map(({ intent }) => intent);
    const [own, entity] = [
      snapshot.own,
      snapshot.entities.find(({ id }) => id === this.welcome.hero),
    ];
    const forecast = own && entity && new Forecast(scene, snapshot, own, entity, before, acked);
    this.#forecast = forecast ?? null;
    const hero = this.#predict();
    if (!forecast || !hero) {
      this.#goal = null;
      return false;
    }
    this.blows.sift(snapshot, snapshot.tick - this.outbox.lead);
    // An ability that the server broke off, or never began, is ready again.
    const tick = this.#tick;
    const isHelpless = tick <= forecast.rules.recovers;
    this.blows.interrupt(
      this.#beat,
      ({ name }) => isHelpless || (hero.readyAt.get(name) ?? 0) <= tick,
    );

    const { at } = hero.motion;
    const isSameMap = this.#ground === scene.ground;
    this.#ground = scene.ground;
    if (!isSameMap || forecast.rules.isPaused) this.blows.shots.flying = [];
    if (!predicted || !before || !isSameMap || forecast.hasLeaptFrom(before, acked.length)) {
      this.#shown = at;
      this.#error = ZERO;
      this.#goal = hero;
      return true;
    }
    if (!same(at, predicted.motion.at)) {
      const was = predicted.motion.at;
      this.corrections++;
      this.#shown = { x: this.#shown.x + at.x - was.x, y: this.#shown.y + at.y - was.y };
      this.#error = { x: this.#error.x - at.x + was.x, y: this.#error.y - at.y + was.y };
    }
    return false;
  }

  /**
   * Lets time pass, and sends an input for each beat that ends.
   * @param {number} now
   * @param {Sight} sight
   */
  advance(now, sight) {
    if (now - this.nextBeat > CATCH_UP) {
      const missed = Math.floor((now - this.nextBeat) / this.#period);
      this.#beat += missed;
      this.#time += missed * this.#period;
      this.nextBeat += missed * this.#period;
    }
    while (this.#time < now) {
      const intent = this.#draft(sight);
      this.#goal = this.#predict(intent);
      this.#passUntil(Math.min(now, this.nextBeat), sight);
      if (this.#time === this.nextBeat) this.#endBeat(intent, sight);
    }
  }

  /**
   * The hero as it is to be drawn.
   * @param {Entity} entity As the snapshots have it.
   * @returns {Entity}
   */
  draw(entity) {
    if (!this.#goal) return entity;
    const { facing, cast, rush, dodges } = this.#goal;
    const isDown = entity.state === "dead" || entity.state === "stagger";
    const resting = entity.state === "attack" ? "idle" : entity.state;
    const effects = entity.effects?.filter((name) => name !== "dodge" && name !== "channel") ?? [];
    if (dodges && rush) effects.push("dodge");
    if (this.#goal.channelled(this.#tick)) effects.push("channel");
    return {
      ...entity,
      effects: effects.length > 0 ? effects : undefined,
      x: (this.#shown.x + this.#error.x) / UNITS_PER_TILE,
      y: (this.#shown.y + this.#error.y) / UNITS_PER_TILE,
      facing: toDegrees(facing),
      state: cast && !isDown ? "attack" : resting,
      ability: isDown ? undefined : cast?.skill.name,
    };
  }

  /**
   * A frame's areas, with the own hero's beams where they are predicted to be.
   * @param {Area[]} areas
   * @param {Entity} hero As it is drawn.
   */
  withBeams(areas, hero) {
    if (!this.#forecast || !this.#goal || !this.#ground) return areas;
    const { skills, tickRate } = this.#forecast.rules;
    const lines = skills.filter((it) => it.shape === "line" && it.channel && it.isDirect);
    const drawn = areas
      .filter(({ by, ability }) => by !== hero.id || !lines.some(({ name }) => name === ability))
      .concat(this.blows.beams);
    const { cast } = this.#goal;
    if (cast && cast.falls < this.#tick && lines.some(({ name }) => name === cast.skill.name)) {
      const [age, linger] = [
        (this.#tick - 1 - cast.falls) / tickRate,
        cast.skill.channel / tickRate,
      ];
      drawn.push({ ...beamOf(cast.skill, hero, this.#ground), follows: true, age, linger });
    }
    return drawn;
  }

  /** The hero's mana now. */
  get mana() {
    return this.#goal?.mana(this.#tick) ?? 0;
  }

  /**
   * The seconds until an ability can be begun.
   * @param {string} name
   */
  cooldown(name) {
    const ticks = (this.#goal?.readyAt.get(name) ?? 0) - this.#tick;
    return ticks > 0 ? ((ticks - 1) * this.#period + this.nextBeat - this.#time) / 1000 : 0;
  }

  /** The room's tick in which the present beat's input will be applied. */
  get #tick() {
    return this.#beat + 1 + this.outbox.lead;
  }

  /**
   * The hero after the last beat, or after the present one if its input is given.
   * @param {Intent} [intent]
   */
  #predict(intent) {
    const { lead, pending } = this.outbox;
    const beat = this.#beat + (intent ? 1 : 0);
    const inputs = intent ? [...pending, { beat, intent }] : pending;
    return this.#forecast?.heroAt(beat, lead, inputs) ?? null;
  }

  /**
   * This beat's input, if the controls stay as they are.
   * @param {Sight} sight
   * @returns {Intent}
   */
  #draft(sight) {
    const { aim, at, target } = this.#controls.held;
    const mark = sight.entities.get(target ?? 0);
    const left = (this.nextBeat - this.#time) / this.#beatLength;
    return {
      move: this.#controls.move(this.#forecast?.rules.gait ?? "free", left),
      aim: aim ?? undefined,
      at: at ? fromTiles(at[0], at[1]) : undefined,
      mark: mark && fromTiles(mark.x, mark.y),
      use: this.#chooseAbility(),
    };
  }

  #chooseAbility() {
    const again = this.blows.insistOn(this.#beat);
    if (again) return again;
    const skills = this.#forecast?.rules.skills ?? [];
    const wanted = this.#controls.wanted.flatMap(
      (name) => skills.find((it) => it.name === name) ?? [],
    );
    const [hero, tick] = [wanted.length > 1 ? this.#predict() : null, this.#tick];
    /** @param {Skill} skill */
    const wait = (skill) => {
      // A channel that is held must go on being named.
      if (!hero || (skill.hold && hero.cast?.skill === skill)) return 0;
      return hero.canUse(skill, tick)
        ? Math.max((hero.readyAt.get(skill.name) ?? 0) - tick, 0)
        : 2 ** 32;
    };
    return wanted.sort((a, b) => wait(a) - wait(b))[0]?.name;
  }

  /**
   * Moves the drawn hero on, at the pace that brings it to its goal as the beat ends.
   * @param {number} time
   * @param {Sight} sight
   */
  #passUntil(time, sight) {
    const elapsed = time - this.#time;
    const [from, to] = [this.#shown, this.#goal?.motion.at ?? this.#shown];
    const share = elapsed / (this.nextBeat - this.#time);
    const fade = Math.exp(-elapsed / FADE);
    this.#shown = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    const isFaded = Math.hypot(this.#error.x, this.#error.y) < 1;
    this.#error = isFaded ? ZERO : { x: this.#error.x * fade, y: this.#error.y * fade };
    this.#controls.pass(elapsed / this.#beatLength);
    const ground = this.#ground;
    if (ground) this.blows.shots.fly(elapsed / 1000, ground, sight.entities, this.blows.events);
    this.#time = time;
  }

  /**
   * @param {Intent} intent
   * @param {Sight} sight
   */
  #endBeat(intent, sight) {
    const isTaken = this.#goal !== null && !this.outbox.isFull;
    if (isTaken) this.#post(intent, sight);
    this.#beat++;

    const begun = isTaken && this.#goal?.begunBy === intent ? intent.use : undefined;
    const skill = this.#forecast?.rules.skills.find(({ name }) => name === begun);
    if (skill) this.blows.begin(skill, this.#beat);
    const entity = sight.entities.get(this.welcome.hero ?? 0);
    const ground = this.#ground;
    if (entity && ground) this.blows.fall(this.#beat, this.draw(entity), ground);

    this.#controls.endTick(this.#period, isTaken, begun);
    this.#beatLength = this.#period * this.outbox.stretch;
    this.nextBeat += this.#beatLength;
  }

  /**
   * Sends the present beat's input, unless the server would do the same without it.
   * @param {Intent} intent
   * @param {Sight} sight
   */
  #post(intent, sight) {
    const { move, aim, at, mark, use } = intent;
    const { buttons, held } = this.#controls;
    const beat = this.#beat + 1;
    const pose = JSON.stringify([aim, at, mark, buttons]);
    const hero = same(move, ZERO) && !use ? this.#predict() : null;
    // It takes an input to finish a step between tiles, or to let go of a channel.
    const isStill = hero && !hero.motion.boundFor && !hero.cast?.skill.hold;
    const isDue = (beat - this.#lastInput.beat) * this.#period >= HEARTBEAT && !isHidden();
    if (isStill && pose === this.#lastInput.pose && !isDue) return;

    this.#lastInput = { beat, pose };
    const [target, seen] = [held.target ?? undefined, Math.floor(sight.tick)];
    const input = { move: toTiles(move), aim, at: at && toTiles(at), target, use, buttons, seen };
    this.outbox.pending.push({ beat, input, intent });
    this.outbox.flush(performance.now());
  }
}
