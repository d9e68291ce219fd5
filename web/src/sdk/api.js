// The server's HTTP API.

/** @import { GameSummary, NewRoom, RoomSummary } from "./types.js" */
import { PincerError, unreachable } from "./errors.js";

/** Milliseconds to wait for an answer. */
const PATIENCE = 10_000;

/**
 * The websocket's address, from its own or that of the server's root, whole or relative to the page.
 * @param {string | URL} server
 */
export function socketUrl(server) {
  const url = new URL(server, globalThis.location?.href);
  if (!/^(http|ws)s?:$/.test(url.protocol)) {
    throw new TypeError(`"${server}" is not a ws://, wss://, http:// or https:// address.`);
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = url.pathname.replace(/\/$/, "/ws");
  url.hash = "";
  return url.href;
}

/**
 * The game's name, modes and classes.
 * @param {string | URL} server
 * @returns {Promise<GameSummary>}
 */
export const describeGame = (server) => call(server, "game");

/**
 * One page of public rooms. For the next, give the last one's code as `after`.
 * @param {string | URL} server
 * @param {{mode?: string, after?: string, limit?: number}} [filter]
 * @returns {Promise<RoomSummary[]>}
 */
export async function listRooms(server, { mode, after, limit } = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ mode, after, limit })) {
    if (value) query.set(name, String(value));
  }
  return (await call(server, `rooms?${query}`)).rooms;
}

/**
 * Opens a room, for `join` to enter by its code.
 * @param {string | URL} server
 * @param {{mode?: string, private?: boolean, token?: string}} [options] It is private unless told
 *   otherwise. A server that takes no guests needs a `token`.
 * @returns {Promise<NewRoom>}
 */
export async function createRoom(server, options = {}) {
  // The key makes the second try safe: if the first got through, both name one room.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = JSON.stringify({ mode: options.mode, private: options.private, key });
  /** @type {Record<string, string>} */
  const headers = { "content-type": "application/json" };
  if (options.token) headers.authorization = `Bearer ${options.token}`;
  const request = { method: "POST", headers, body };
  try {
    return await call(server, "rooms", request);
  } catch (error) {
    if (!(error instanceof PincerError && error.code === "unreachable")) throw error;
    return call(server, "rooms", request);
  }
}

/**
 * @param {string | URL} server
 * @param {string} path
 * @param {RequestInit} [request]
 * @returns {Promise<any>}
 */
async function call(server, path, request) {
  const url = new URL(`api/${path}`, socketUrl(server).replace("ws", "http"));
  let response, answer;
  try {
    response = await fetch(url, { ...request, signal: AbortSignal.timeout(PATIENCE) });
    answer = await response.json();
  } catch (cause) {
    throw unreachable(cause);
  }
  if (response.ok) return answer;
  throw answer?.code ? new PincerError(answer.code, answer.message) : unreachable();
}
