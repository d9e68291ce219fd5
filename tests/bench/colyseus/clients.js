// Two ways to be a Colyseus client: one that decodes and checks, and one that costs little.

import { once } from "node:events";

import { Client, Protocol } from "@colyseus/sdk";
import WebSocket from "ws";

import { checksum } from "./checksum.js";
import { AUDIT, INPUT, ROOM } from "./rules.js";

/** @import { WorldState } from "./room.js" */
/** @typedef {{ snapshots: number, dropped: number, audits: number, desyncs: number }} Tally */
/** @typedef {{ move(x: number, y: number): void }} Mover */

/**
 * Joins with the official SDK, which decodes every patch.
 * @param {URL} server
 * @param {Tally} tally
 * @returns {Promise<Mover & { audit(): void }>}
 */
export async function joinDecoding(server, tally) {
  const room = await new Client(server.origin).joinOrCreate(ROOM);
  room.reconnection.enabled = false;
  room.onStateChange(() => tally.snapshots++);
  room.onLeave(() => tally.dropped++);
  // The answer follows the last patch on the same socket, so the two must agree exactly.
  room.onMessage(AUDIT, (expected) => {
    const { heroes, monsters } = /** @type {WorldState} */ (room.state);
    tally.audits++;
    if (checksum([...heroes.values(), ...(monsters?.values() ?? [])]) !== expected) tally.desyncs++;
  });
  return {
    move: (x, y) => room.sendBytes(INPUT, Uint8Array.of(x, y)),
    audit: () => room.send(AUDIT),
  };
}

/**
 * Joins as the SDK does, then counts patches without decoding them.
 * @param {URL} server
 * @param {Tally} tally
 * @returns {Promise<Mover>}
 */
export async function joinCounting(server, tally) {
  const response = await fetch(new URL(`/matchmake/joinOrCreate/${ROOM}`, server), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: "{}",
  });
  if (!response.ok) throw new Error(`no seat: ${await response.text()}`);
  const seat = /** @type {Record<string, string>} */ (await response.json());
  const path = `${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
  const socket = new WebSocket(`ws://${server.host}/${path}`, { perMessageDeflate: false });

  const [greeting] = await once(socket, "message");
  if (greeting[0] !== Protocol.JOIN_ROOM) throw new Error(`refused: ${greeting}`);
  socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
  socket.on("message", (/** @type {Buffer} */ message) => {
    if (message[0] === Protocol.ROOM_STATE_PATCH) tally.snapshots++;
  });
  socket.on("error", () => socket.terminate());
  socket.on("close", () => tally.dropped++);
  return { move: (x, y) => socket.send(Uint8Array.of(Protocol.ROOM_DATA_BYTES, INPUT, x, y)) };
}
