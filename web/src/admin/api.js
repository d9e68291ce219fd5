// The server's admin API.

/**
 * @typedef {object} Sample
 * @property {number} at Seconds since the server started.
 * @property {number} heroes
 * @property {number} mean_tick
 * @property {number} slowest_tick
 * @property {number} sent Bytes a second.
 * @property {number} received
 */

/**
 * @typedef {object} Status
 * @property {string} version
 * @property {string} game
 * @property {number} tick_rate
 * @property {number} uptime
 * @property {boolean} draining
 * @property {number | null} drain_seconds
 * @property {{code: string, message: string}[]} problems
 * @property {number} rooms
 * @property {number} heroes
 * @property {number} monsters
 * @property {number} connections
 * @property {Sample[]} history
 */

/**
 * @typedef {object} Room
 * @property {string} code
 * @property {string} mode
 * @property {boolean} private
 * @property {boolean} locked
 * @property {number} heroes
 * @property {number} max_heroes
 * @property {number} spectators
 * @property {boolean} outdated
 */

/**
 * @typedef {object} Player
 * @property {string} player
 * @property {string} name
 * @property {string} room
 * @property {number | null} hero
 * @property {boolean} away
 * @property {string | null} [address]
 */

/**
 * @typedef {object} Ban
 * @property {string} player
 * @property {string | null} name
 * @property {string} reason
 * @property {number | null} ends_at
 */

/**
 * @typedef {object} Listener
 * @property {string} hook
 * @property {string} name
 * @property {string} source
 * @property {number} calls
 * @property {number} steps
 * @property {number} seconds
 */

/** @typedef {{stopped: boolean, error: string | null}} Outcome */

/**
 * @typedef {object} Reports
 * @property {Status} status
 * @property {{rooms: Room[], total: number}} rooms
 * @property {{players: Player[], total: number}} players
 * @property {{bans: Ban[]}} bans
 * @property {{listeners: Listener[]}} listeners
 * @property {Outcome} outcome
 * @property {{pass: string}} pass
 */

const PATIENCE = 30_000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server did not answer.
   * @param {string} message
   * @param {string} [code]
   */
  constructor(status, message, code = "") {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export class Api {
  #token;

  /** @param {string} token */
  constructor(token) {
    this.#token = token;
  }

  /**
   * @template {keyof Reports} Name
   * @param {Name} name
   * @param {Record<string, string>} [query]
   * @returns {Promise<Reports[Name]>}
   */
  read(name, query = {}) {
    return this.#call(`${name}?${new URLSearchParams(query)}`, {});
  }

  /**
   * @param {"kick" | "ban" | "unban" | "announce" | "drain"} action
   * @param {object} [details]
   */
  async post(action, details = {}) {
    await this.#call(action, { method: "POST", body: JSON.stringify(details) });
  }

  /**
   * @param {boolean} running Whether rooms that persist get the new version too.
   * @returns {Promise<{rooms: number}>} How many of those there were.
   */
  reload(running) {
    return this.#call("reload", { method: "POST", body: JSON.stringify({ running }) });
  }

  /**
   * @param {string} path
   * @param {RequestInit} request
   */
  async #call(path, request) {
    // Beside this script, so that it stays on this node when a proxy gives each one a path.
    const response = await fetch(new URL(`api/${path}`, import.meta.url), {
      ...request,
      headers: { authorization: `Bearer ${this.#token}` },
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE),
    }).catch(() => null);
    if (!response) throw new ApiError(0, "the server did not answer");
    const body = await response.json().catch(() => null);
    if (response.ok && body) return body;
    const message = body?.message ?? `the answer was ${response.status}`;
    throw new ApiError(response.status, message, body?.code);
  }
}
