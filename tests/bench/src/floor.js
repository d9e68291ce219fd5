// Measures the floor: bare reads and writes.

import { Child } from "./child.js";
import { cpuSeconds } from "./proc.js";

/** @import { Cores } from "./machine.js" */
/** @import { Timing } from "./trial.js" */
/** @typedef {{ clients: number, socketMicros: number }} Floor */

const PATIENCE_SECONDS = 20;

/**
 * @param {string} binary
 * @param {number} clients
 * @param {Timing} timing
 * @param {Cores} cores
 * @returns {Promise<Floor>}
 */
export async function measureFloor(binary, clients, { window }, cores) {
  // It has nothing to warm up but its sockets' buffers. The last second keeps it there to be read.
  const seconds = 1 + window + 1;
  const server = new Child([binary, "serve", `${clients}`, `${seconds}`], {
    cores: [cores.server],
  });
  let players;
  try {
    const port = await server.line(PATIENCE_SECONDS);
    players = new Child([binary, "connect", `${clients}`, port], { cores: [cores.bots] });
    const nextSecond = async () => {
      const writes = Number(await server.line(PATIENCE_SECONDS));
      return { writes, cpu: cpuSeconds(server.pid) };
    };
    const first = await nextSecond();
    let last = first;
    for (let second = 0; second < window; second++) last = await nextSecond();
    return { clients, socketMicros: ((last.cpu - first.cpu) / (last.writes - first.writes)) * 1e6 };
  } finally {
    await Promise.all([server.stop(), players?.stop()]);
  }
}
