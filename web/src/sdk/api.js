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
 * The first page of public rooms.
 * @param {string | URL} server
 * @param {{mode?: string}} [filter]
 * @returns {Promise<RoomSummary[]>}
 */
export async function listRooms(server, { mode } = {}) {
  return (await call(server, mode ? `rooms?${new URLSearchParams({ mode })}` : "rooms")).rooms;
}

/**
 * Opens a room, for `join` to enter by its code.
 * @param {string | URL} server
 * @param {{mode?: string, private?: boolean}} [options] It is private unless told otherwise.
 * @returns {Promise<NewRoom>}
 */
export async function createRoom(server, options = {}) {
  // The key makes the second try safe: if the first got through, both name one room.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = JSON.stringify({ mode: options.mode, private: options.private, key });
  const request = { method: "POST", headers: { "content-type": "application/json" }, body };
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
