// node server.js HEROES MONSTERS FIELD: serves rooms of that size on loopback, and prints its address.

import { createServer } from "node:http";

import { Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { Meter } from "./meter.js";
import { referenceRoom } from "./room.js";
import { ROOM } from "./rules.js";

/** @import { AddressInfo, Socket } from "node:net" */

const [heroes = 1, monsters = 0, field = 256] = process.argv.slice(2).map(Number);

// All views of a patch share one buffer. Colyseus asks that it be large enough from the start.
Encoder.BUFFER_SIZE = heroes * 16 * 1024;

const meter = new Meter();
const http = createServer();
http.on("upgrade", (_, socket) => meter.sockets.push(/** @type {Socket} */ (socket)));

const server = new Server({
  transport: new WebSocketTransport({ server: http }),
  greet: false,
  gracefullyShutdown: false,
  express: (app) => void app.get("/metrics", (_, response) => response.end(meter.render())),
});
server.define(ROOM, referenceRoom({ heroes, monsters, field }, meter));
await server.listen(0, "127.0.0.1");
console.log(`http://127.0.0.1:${/** @type {AddressInfo} */ (http.address()).port}/`);
