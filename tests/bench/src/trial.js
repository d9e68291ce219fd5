// One load on one fresh server.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Child } from "./child.js";
import { Metrics } from "./metrics.js";
import { cpuSeconds, idleSeconds, memory } from "./proc.js";
import { summarise } from "./summary.js";

/** @import { Load } from "./loads.js" */
/** @import { Cores } from "./machine.js" */
/** @import { Side } from "./sides.js" */
/** @import { Reading, Trial } from "./summary.js" */
/** @typedef {{ warmUp: number, window: number }} Timing */

const START_SECONDS = 10;
const JOIN_SECONDS = 30;
const ANSWER_SECONDS = 5;

/** The server is too slow to be measured, which is a result and not a failure of the harness. */
class Overload extends Error {}

/** @param {Timing} timing */
export function longestTrial({ warmUp, window }) {
  return START_SECONDS + JOIN_SECONDS + warmUp + window + 4 * ANSWER_SECONDS;
}

/**
 * @param {Side} side
 * @param {Load} load
 * @param {Timing} timing
 * @param {Cores} cores
 * @returns {Promise<Trial>}
 */
export async function runTrial(side, load, timing, cores) {
  const { kind, size, heroes, monsters } = load;
  const subject = { side: side.name, kind, size, heroes, monsters };
  const both = [cores.server, cores.bots];
  const folder = mkdtempSync(join(tmpdir(), "pincer-bench-"));
  const tidy = () => rmSync(folder, { recursive: true, force: true });
  process.on("exit", tidy);
  /** @type {Child[]} */
  const children = [];
  /** @type {(command: string[], core: number) => Child} */
  const start = (command, core) => {
    const child = new Child(command, { cores: load.sharesCores ? both : [core] });
    children.push(child);
    return child;
  };

  try {
    const server = start(side.server(load, folder), cores.server);
    const host = loopbackHost(await server.line(START_SECONDS));
    // The bots outstay the window, which a busy server makes open and close late.
    const stay = timing.window + Math.min(timing.window / 4, 2);
    const bots = start(side.bots(load, host, timing.warmUp, stay), cores.bots);
    const watch = new Watch(server, bots, host, both);
    await watch.untilJoined(heroes);
    await sleep(timing.warmUp * 1000);
    const window = await watch.measure(timing.window);
    const report = JSON.parse(await bots.line(2 * ANSWER_SECONDS));
    return { ...subject, ...summarise(load, window, report) };
  } catch (error) {
    if (!(error instanceof Overload)) throw error;
    return { ...subject, faults: [error.message], botLimit: null, figures: null };
  } finally {
    await Promise.all(children.map((child) => child.stop()));
    process.off("exit", tidy);
    tidy();
  }
}

/** @param {string} line */
function loopbackHost(line) {
  const host = /127\.0\.0\.1:\d+/.exec(line)?.[0];
  if (!host) throw new Error(`the server printed no loopback address: ${line}`);
  return host;
}

class Watch {
  #server;
  #bots;
  #host;
  #cores;

  /**
   * @param {Child} server
   * @param {Child} bots
   * @param {string} host
   * @param {number[]} cores
   */
  constructor(server, bots, host, cores) {
    this.#server = server;
    this.#bots = bots;
    this.#host = host;
    this.#cores = cores;
  }

  /** @param {number} heroes */
  async untilJoined(heroes) {
    const deadline = performance.now() + JOIN_SECONDS * 1000;
    for (let joined; (joined = (await this.#scrape()).get("heroes")) < heroes; await sleep(50)) {
      if (performance.now() > deadline) throw new Overload(`only ${joined} of ${heroes} joined`);
      await this.#checkBots();
    }
  }

  /** @param {number} seconds */
  async measure(seconds) {
    const first = await this.#read();
    const resident = [];
    for (let second = 1; second <= seconds; second++) {
      await sleep(Math.max((first.at + second) * 1000 - performance.now(), 0));
      if (this.#server.hasEnded) throw this.#server.failure();
      resident.push(memory(this.#server.pid).now);
    }
    const last = await this.#read();
    return { first, last, resident, peak: memory(this.#server.pid).peak };
  }

  /** @returns {Promise<Reading>} */
  async #read() {
    const metrics = await this.#scrape();
    await this.#checkBots();
    return {
      at: performance.now() / 1000,
      metrics,
      serverCpu: cpuSeconds(this.#server.pid),
      botCpu: cpuSeconds(this.#bots.pid),
      idle: idleSeconds(this.#cores),
    };
  }

  async #checkBots() {
    if (!this.#bots.hasEnded) return;
    // This throws unless they got as far as a report.
    const { connected, failed, dropped } = JSON.parse(await this.#bots.line(ANSWER_SECONDS));
    const count = `${connected} joined, ${failed} failed, ${dropped} dropped`;
    throw new Overload(`the bots left before the window closed (${count})`);
  }

  async #scrape() {
    try {
      const signal = AbortSignal.timeout(ANSWER_SECONDS * 1000);
      const response = await fetch(`http://${this.#host}/metrics`, { signal });
      return Metrics.parse(await response.text());
    } catch {
      // Long enough to hear of a crash that has just broken the connection.
      await sleep(200);
      if (this.#server.hasEnded) throw this.#server.failure();
      throw new Overload(`/metrics gave no answer in ${ANSWER_SECONDS} s`);
    }
  }
}
