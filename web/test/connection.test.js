import assert from "node:assert/strict";
import { test } from "node:test";
import { dial, joined } from "./support/fake-server.js";
import { record, snapshot, whole } from "./support/fixtures.js";

test("a join names the subprotocol, the player and the room", (t) => {
  const { server } = dial(t, { room: "K7QF2M" });
  server.socket.onopen();
  assert.equal(server.protocol, "pincer.v1");
  assert.deepEqual(server.received.map(String), ['{"type":"join","name":"ada","room":"K7QF2M"}']);
});

test("a refusal carries the server's code and words", async (t) => {
  const { server, joining } = dial(t);
  server.send({ type: "error", code: "room_full", message: "No seat." });
  await assert.rejects(joining, { name: "PincerError", code: "room_full", message: "No seat." });
  assert.ok(server.closed);
});

test("a server that is down is unreachable", async (t) => {
  const { server, joining } = dial(t);
  server.socket.onerror();
  await assert.rejects(joining, { code: "unreachable" });
});

test("a server that never answers is unreachable", async (t) => {
  const { joining } = dial(t);
  t.mock.timers.tick(10_000);
  await assert.rejects(joining, { code: "unreachable" });
});

const ENDINGS = {
  shutting_down: (server) => server.send({ type: "error", code: "shutting_down", message: "" }),
  connection_lost: (server) => server.socket.onclose(),
  bad_frame: (server) => server.sendBytes([2, 1]),
  desync: (server) => server.sendBytes(snapshot(1, [whole()], { tail: record(2, [1, 0, 0, 0]) })),
};
for (const [code, cause] of Object.entries(ENDINGS)) {
  test(`${code} ends a connection once`, async (t) => {
    const { server, connection, endings } = await joined(t);
    cause(server);
    server.socket.onclose();
    connection.send({ move: [1, 0] });
    assert.deepEqual(endings, [code]);
    assert.deepEqual(server.received, []);
    assert.ok(server.closed);
  });
}

test("a server that goes silent is lost, and one that speaks is not", async (t) => {
  const { server, endings } = await joined(t);
  for (let tick = 1; tick < 10; tick++) {
    server.sendBytes(snapshot(tick, [whole()]));
    t.mock.timers.tick(5000);
  }
  assert.deepEqual(endings, []);
  t.mock.timers.tick(20_000);
  assert.deepEqual(endings, ["connection_lost"]);
});

test("unknown frames and messages are ignored", async (t) => {
  const { server, connection, endings } = await joined(t);
  const ticks = [];
  connection.on("snapshot", ({ tick }) => ticks.push(tick));
  server.sendBytes([0x55, 1, 2]);
  server.send({ type: "weather" });
  server.sendBytes(snapshot(7, [whole()]));
  connection.close();
  assert.deepEqual([ticks, endings], [[7], [null]]);
});
