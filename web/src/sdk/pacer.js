/** @import { Connection } from "./connection.js" */
/** @import { Input } from "./types.js" */

/** Milliseconds of missed ticks that a late timer makes up. After more, the page was asleep. */
const CATCH_UP = 300;
/** Milliseconds of input that may be unanswered, so that a stalled link builds no backlog. */
const IN_FLIGHT = 1500;

/**
 * Sends one input for each of the room's ticks, until the connection ends.
 *
 * It sends midway between two snapshots. A free-running timer can settle on the tick's edge,
 * where the server gets none in one tick and two in the next, and the hero stutters.
 *
 * @param {Connection} connection
 * @param {() => Input | null} read Gives the controls now, or null to send nothing.
 */
export function sendEachTick(connection, read) {
  const { clock, now } = connection;
  let sentFor = -Infinity;
  let timer = setTimeout(wake, 0);
  connection.on("close", () => clearTimeout(timer));

  function wake() {
    const phase = clock.tickAt(now()) - 0.5;
    if (!Number.isFinite(phase)) {
      timer = setTimeout(wake, clock.period / 2);
      return;
    }
    const tick = Math.floor(phase);
    timer = setTimeout(wake, Math.ceil((tick + 1 - phase) * clock.period));

    if (Math.abs(tick - sentFor) * clock.period > CATCH_UP + clock.period) sentFor = tick - 1;
    for (; sentFor < tick; sentFor++) {
      const input = connection.unacknowledged * clock.period < IN_FLIGHT ? read() : null;
      if (input) connection.send(input);
    }
  }
}
