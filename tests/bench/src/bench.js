import { join } from "node:path";

import { measureFloor } from "./floor.js";
import { KINDS, reference } from "./loads.js";
import { scaled } from "./plan.js";
import { nextSize } from "./search.js";
import { colyseus, pincer } from "./sides.js";
import { holds } from "./summary.js";
import { longestTrial, runTrial } from "./trial.js";
import { WORLD_SECONDS, measureWorld } from "./world.js";

/** @import { Floor } from "./floor.js" */
/** @import { Load } from "./loads.js" */
/** @import { Cores } from "./machine.js" */
/** @import { Options } from "./options.js" */
/** @import { Side } from "./sides.js" */
/** @import { Trial } from "./summary.js" */
/** @import { Binaries } from "./tools.js" */
/** @import { Timing } from "./trial.js" */
/** @import { WorldTimes } from "./world.js" */

/**
 * @typedef {object} Findings
 * @property {Trial[]} trials
 * @property {Floor} [floor]
 * @property {WorldTimes} [world]
 * @property {Trial} [soak]
 * @property {boolean} searched whether the search for the largest size ran
 * @property {string[]} leftOut
 * @property {string[]} failures
 */

/** Runs trials one at a time, within the run's time, and keeps what they find. */
export class Bench {
  /** @type {Findings} */
  findings = { trials: [], searched: false, leftOut: [], failures: [] };
  #rig;

  /**
   * @param {Options} options
   * @param {{ cores: Cores, binaries: Binaries, node: string | undefined }} rig
   */
  constructor({ plan, maps }, rig) {
    this.plan = plan;
    this.maps = maps;
    this.pincer = pincer(rig.binaries);
    this.#rig = rig;
  }

  get colyseus() {
    if (!this.#rig.node) throw new Error("Colyseus is not installed");
    return colyseus(this.#rig.node);
  }

  /**
   * Runs a load, unless another part already has.
   * @param {Side} side
   * @param {Load} load
   */
  async trial(side, load) {
    const known = this.#trialsOf(side, load.kind).find(({ size }) => size === load.size);
    if (known) return known;
    const warmUp = this.plan.warmUp * (1 + (load.extraWarmUps ?? 0));
    const timing = { warmUp, window: this.plan.window };
    if (!this.#hasTime(label(side, load), longestTrial(timing))) return undefined;
    const trial = await this.#run(side, load, timing);
    if (trial) this.findings.trials.push(trial);
    return trial;
  }

  /**
   * @param {(size: number) => Load} loadOf
   * @param {number} fullSize
   */
  async grow(loadOf, fullSize) {
    for (const share of this.plan.shares) {
      await this.trial(this.pincer, loadOf(scaled(this.plan, fullSize * share)));
    }
  }

  /**
   * @param {Side} side
   * @param {number} first
   */
  async search(side, first) {
    const { search } = this.plan;
    /** @type {number | undefined} */
    let size = first;
    for (let more = 0; size !== undefined && more <= search.trials; more++) {
      if (!(await this.trial(side, reference(size)))) return;
      size = nextSize(this.#trialsOf(side, "reference"), search);
    }
  }

  async floor() {
    const { binaries, cores } = this.#rig;
    const name = `The floor, ${this.plan.largeHeroes} clients`;
    if (!this.#hasTime(name, longestTrial(this.plan))) return;
    this.findings.floor = await this.#attempt(
      name,
      () => measureFloor(binaries.floor, this.plan.largeHeroes, this.plan, cores),
      (floor) => `${floor.socketMicros.toFixed(1)} µs`,
    );
  }

  /** @param {number} monsters */
  async world(monsters) {
    const [{ binaries, cores }, { maps }] = [this.#rig, this];
    const name = `One world, ${monsters} monsters`;
    if (!maps) this.findings.leftOut.push(`${name}: no --maps folder was given`);
    const { world } = binaries;
    if (!maps || !world || !this.#hasTime(name, WORLD_SECONDS)) return;
    this.findings.world = await this.#attempt(
      name,
      () => measureWorld(world, join(maps, "16room_000.map"), monsters, cores),
      ({ oneCoreMs, twoCoresMs }) => `${oneCoreMs} ms on one core, ${twoCoresMs} on two`,
    );
  }

  async soak() {
    const timing = { warmUp: this.plan.warmUp, window: this.plan.soakWindow };
    this.findings.soak = await this.#run(this.pincer, reference(this.plan.largeHeroes), timing);
  }

  /**
   * @param {Side} side
   * @param {Load} load
   * @param {Timing} timing
   */
  #run(side, load, timing) {
    return this.#attempt(
      label(side, load),
      () => runTrial(side, load, timing, this.#rig.cores),
      (trial) => (holds(trial) ? "holds" : `does not hold: ${trial.faults.join(", ")}`),
    );
  }

  /**
   * A measurement that fails is recorded, and the rest of the run goes on.
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} measure
   * @param {(result: T) => string} describe
   */
  async #attempt(name, measure, describe) {
    process.stderr.write(`${name} … `);
    try {
      const result = await measure();
      console.error(describe(result));
      return result;
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      console.error(`failed: ${cause}`);
      this.findings.failures.push(`${name}: ${cause}`);
      return undefined;
    }
  }

  /**
   * @param {string} name
   * @param {number} seconds the most that it may take
   */
  #hasTime(name, seconds) {
    const { minutes } = this.plan;
    const fits = process.uptime() + seconds <= minutes * 60;
    if (!fits) this.findings.failures.push(`${name}: no time was left of the ${minutes} minutes`);
    return fits;
  }

  /**
   * @param {Side} side
   * @param {Load["kind"]} kind
   */
  #trialsOf(side, kind) {
    return this.findings.trials.filter((trial) => trial.side === side.name && trial.kind === kind);
  }
}

/**
 * @param {Side} side
 * @param {Load} load
 */
function label(side, { kind, size }) {
  return `${KINDS[kind].title}, ${side.name}, ${size} ${KINDS[kind].unit}`;
}
