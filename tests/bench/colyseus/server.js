// node server.js HEROES MONSTERS: serves one reference room on loopback, and prints its address.

import { createServer } from "node:http";

import { Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { Meter } from "./meter.js";
import { referenceRoom } from "./room.js";
import { ROOM } from "./rules.js";

/** @import { AddressInfo, Socket } from "node:net" */

const size = { heroes: Number(process.argv[2]), monsters: Number(process.argv[3]) };

// All views of a patch share one buffer. Colyseus asks that it be large enough from the start.
Encoder.BUFFER_SIZE = Math.max(size.heroes, 16) * 16 * 1024;

const meter = new Meter();
const http = createServer();
http.on("upgrade", (_, socket) => meter.sockets.push(/** @type {Socket} */ (socket)));

const server = new Server({
  transport: new WebSocketTransport({ server: http }),
  greet: false,
  gracefullyShutdown: false,
  express: (app) => void app.get("/metrics", (_, response) => response.end(meter.render())),
});
server.define(ROOM, referenceRoom(size, meter));
await server.listen(0, "127.0.0.1");
console.log(`http://127.0.0.1:${/** @type {AddressInfo} */ (http.address()).port}/`);
