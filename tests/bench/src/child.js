// Child processes, none of which outlives the harness.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const KEPT_STDERR = 2000;

/** @type {Set<Child>} */
const running = new Set();

/** Turns signals into an ordinary exit, at which children are stopped and folders removed. */
export function stopAllOnExit() {
  process.on("exit", () => running.forEach((child) => void child.stop()));
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

export class Child {
  #name;
  #process;
  #lines;
  #stderr = "";
  #closed;

  /**
   * @param {string[]} command
   * @param {{ cores?: number[], cwd?: string, showStderr?: boolean }} [settings]
   */
  constructor(command, { cores, cwd, showStderr } = {}) {
    this.#name = basename(command[0] ?? "");
    // Each wrapper replaces itself with the next program, so the id is the command's own. The
    // first has the kernel end the child even if the harness is killed outright.
    const pin = cores ? ["taskset", "--cpu-list", cores.join(",")] : [];
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("PINCER_"));
    const env = { ...Object.fromEntries(inherited), NODE_ENV: "production" };
    const child = spawn("setpriv", ["--pdeathsig", "KILL", ...pin, ...command], { cwd, env });
    child.on("error", (error) => (this.#stderr = `util-linux is needed: ${error.message}`));
    child.stderr.on("data", (chunk) => {
      if (showStderr) process.stderr.write(chunk);
      else this.#stderr = (this.#stderr + chunk).slice(-KEPT_STDERR);
    });
    this.#process = child;
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    this.#closed = new Promise((resolve) => child.on("close", resolve));
    running.add(this);
    void this.#closed.then(() => running.delete(this));
  }

  get pid() {
    return this.#process.pid ?? NaN;
  }

  get hasEnded() {
    return !running.has(this);
  }

  /**
   * The next line that it prints.
   * @param {number} seconds how long to wait
   * @returns {Promise<string>}
   */
  async line(seconds) {
    const next = await Promise.race([
      this.#lines.next(),
      sleep(seconds * 1000, null, { ref: false }),
    ]);
    if (!next) throw new Error(`${this.#name} printed nothing for ${seconds} s`);
    if (!next.done) return next.value;
    await this.#closed;
    throw this.failure();
  }

  /** All the lines that it prints, once it has ended well. */
  async output() {
    const lines = [];
    for await (const line of this.#lines) lines.push(line);
    if ((await this.#closed) !== 0) throw this.failure();
    return lines;
  }

  /** Says how it ended. */
  failure() {
    const { signalCode, exitCode } = this.#process;
    const how = `${this.#name} ended with ${signalCode ?? `status ${exitCode}`}`;
    return new Error([how, this.#stderr.trim()].filter(Boolean).join(": "));
  }

  async stop() {
    this.#process.kill("SIGKILL");
    await this.#closed;
  }
}
