/** @import { Socket } from "node:net" */

/** The same as Pincer's, so that both sides' percentiles are equally coarse. */
const TICK_BUCKETS = [
  0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.1, 0.25, 1,
];

/** The peer's figures, under the names that Pincer's `/metrics` uses. */
export class Meter {
  rooms = 0;
  heroes = 0;
  monsters = 0;
  snapshots = 0;
  writeSeconds = 0;
  /** @type {Socket[]} */
  sockets = [];
  #phases = { simulate: 0, encode: 0 };
  #buckets = [...TICK_BUCKETS, Infinity].map((bound) => ({ bound, count: 0 }));
  #ticks = 0;

  /**
   * @param {number} simulate seconds
   * @param {number} encode seconds
   */
  countTick(simulate, encode) {
    this.#ticks++;
    this.#phases.simulate += simulate;
    this.#phases.encode += encode;
    for (const bucket of this.#buckets) if (simulate + encode <= bucket.bound) bucket.count++;
  }

  render() {
    const { simulate, encode } = this.#phases;
    const lines = [
      `rooms ${this.rooms}`,
      `heroes ${this.heroes}`,
      `monsters ${this.monsters}`,
      `ticks_total ${this.#ticks}`,
      `snapshots_total ${this.snapshots}`,
      `sent_bytes_total ${this.sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0)}`,
      `received_bytes_total ${this.sockets.reduce((sum, socket) => sum + socket.bytesRead, 0)}`,
      `socket_seconds_total{direction="write"} ${this.writeSeconds}`,
      `tick_phase_seconds_total{phase="simulate"} ${simulate}`,
      `tick_phase_seconds_total{phase="encode"} ${encode}`,
      `tick_seconds_sum ${simulate + encode}`,
      ...this.#buckets.map(
        ({ bound, count }) =>
          `tick_seconds_bucket{le="${bound === Infinity ? "+Inf" : bound}"} ${count}`,
      ),
    ];
    return lines.map((line) => `colyseus_${line}\n`).join("");
  }
}
