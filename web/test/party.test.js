import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeServer } from "./support/fake-server.js";

test("on `travel` it gives up its seat, and joins that room as the same player", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join({ mode: "town" });
  const [first, { token }, states] = [server.socket, game.welcome, []];
  game.on("state", ({ state, error }) => states.push([state, error?.code]));
  first.deliver({ type: "travel", room: "RAID42" });
  const greeting = await server.accept();
  assert.equal(first.closeCode, 1000);
  assert.ok(token);
  assert.deepEqual(
    [greeting.room, greeting.token, greeting.mode, greeting.resume],
    ["RAID42", token, undefined, undefined],
  );
  server.admit();
  await server.run(100);
  assert.deepEqual(states, [
    ["reconnecting", "travelling"],
    ["playing", undefined],
  ]);
});

test("a private room's player whose journey fails is not put among strangers", async (t) => {
  const server = new FakeServer(t);
  const { states } = await server.join({}, { private: true });
  server.socket.deliver({ type: "travel", room: "RAID42" });
  await server.accept();
  server.refuse("room_not_found");
  await server.run(1000);
  assert.deepEqual(states, ["reconnecting: travelling", "closed: room_closed"]);
  assert.equal(server.sockets.length, 2);
});
