import { cpus, release, totalmem } from "node:os";

import { UsageError } from "./options.js";
import { allowedCores } from "./proc.js";

/** @typedef {{ server: number, bots: number }} Cores */

/**
 * @param {Cores | undefined} wanted
 * @returns {Cores}
 */
export function usableCores(wanted) {
  if (process.platform !== "linux") throw new UsageError("the benchmark needs Linux's /proc");
  const allowed = allowedCores();
  const [server, bots] = wanted ? [wanted.server, wanted.bots] : allowed;
  if (server === undefined || bots === undefined) throw new UsageError("two cores are needed");
  if (!allowed.includes(server) || !allowed.includes(bots)) {
    throw new UsageError(`--cores: this process may use only cores ${allowed.join(", ")}`);
  }
  return { server, bots };
}

/** @param {Cores} cores */
export function describeMachine(cores) {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const pinning = `servers on core ${cores.server} and bots on core ${cores.bots}`;
  return `${cpus()[0]?.model}, ${memory}, Linux ${release()}; ${pinning}`;
}
