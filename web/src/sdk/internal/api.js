// The server's HTTP API.

/** @import { GameSummary, NewRoom, RoomSummary } from "../types.js" */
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
export async function listRooms(server, filter = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(filter)) {
    if (value) query.set(name, String(value));
  }
  return (await call(server, `rooms?${query}`)).rooms;
}

/**
 * One room, public or private.
 * @param {string | URL} server
 * @param {string} code
 * @returns {Promise<RoomSummary & {private: boolean}>}
 */
export const describeRoom = (server, code) => call(server, `rooms/${encodeURIComponent(code)}`);

/**
 * Opens a room, for `join` to enter by its code.
 * @param {string | URL} server
 * @param {object} [options]
 * @param {string} [options.mode]
 * @param {boolean} [options.private] True unless told otherwise.
 * @param {string} [options.key] Any random text. A second try with the same gives the same room.
 * @param {string} [options.token] For a server that takes no guests.
 * @returns {Promise<NewRoom>}
 */
export const createRoom = (server, { token, ...room } = {}) => post(server, "rooms", room, token);

/**
 * @param {string | URL} server
 * @param {string} path
 * @param {object} body
 * @param {string} [token]
 */
export function post(server, path, body, token) {
  /** @type {Record<string, string>} */
  const headers = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  return call(server, path, { method: "POST", headers, body: JSON.stringify(body) });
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
