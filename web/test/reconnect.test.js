// What the SDK does when its connection ends: resuming, joining afresh, and following a room.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ADDRESS,
  AFRESH,
  JOIN,
  restart,
  RESUME,
  fakePage,
  FakeServer,
  FakeStorage,
} from "./support/fake-server.js";
import { record, snapshot, varints, welcome, whole } from "./support/fixtures.js";

const LOSSES = {
  "a closed socket": ["connection_lost", (socket) => socket.onclose()],
  silence: ["connection_lost", (_, server) => server.run(4000)],
  "a damaged frame": ["bad_frame", (socket) => socket.deliver([2, 0, 1])],
  "a malformed message": ["bad_frame", (socket) => socket.deliver({ type: "map" })],
  "a wrong checksum": [
    "desync",
    (socket) => socket.deliver(snapshot(2, [whole()], { tail: record(2, [1, 0, 0, 0]) })),
  ],
  "an overflow": ["too_slow", (_, server) => server.refuse("too_slow")],
};
for (const [name, [code, cause]] of Object.entries(LOSSES)) {
  test(`after ${name} it resumes`, async (t) => {
    const server = new FakeServer(t);
    const { game, states } = await server.join();
    const first = server.socket;
    await cause(first, server);
    assert.notEqual(first.closeCode, 1000, "That would give up the seat.");
    assert.deepEqual([game.send("hello"), game.frame().tick], [false, 1]);
    assert.deepEqual(await server.accept(), RESUME);
    server.admit();
    first.onclose();
    assert.deepEqual(states, [`reconnecting: ${code}`, "playing"]);
    assert.deepEqual([game.error, server.sockets.length], [null, 2]);
  });
}

for (const code of ["replaced", "kicked", "banned", "room_closed", "a_later_code"]) {
  test(`after ${code} it stays away, even after a reload`, async (t) => {
    const [server, storage] = [new FakeServer(t), new FakeStorage()];
    const { game, states } = await server.join({ storage });
    const heard = [];
    game.on("message", ({ name }) => heard.push(name));
    server.socket.deliver({ type: "message", name: "farewell" });
    server.refuse(code);
    await server.run(20_000);
    assert.deepEqual(
      [states, heard, server.sockets.length],
      [[`closed: ${code}`], ["farewell"], 1],
    );
    assert.deepEqual((await server.join({ storage })).greeting, AFRESH);
  });
}

test("it backs off, and in the end gives up", async (t) => {
  const server = new FakeServer(t);
  const { states } = await server.join();
  const times = [];
  server.tasks.push(() => {
    if (server.socket.closeCode !== null) return;
    times.push(server.now);
    server.socket.onclose();
  });
  await server.run(180_000);
  const waits = times.slice(1).map((time, index) => time - times[index]);
  assert.ok(waits[0] < 10 && waits[1] < 260 && waits[3] >= 500, `${waits}`);
  assert.ok(
    waits.slice(5).every((wait) => wait >= 2000 && wait < 4010),
    `${waits}`,
  );
  assert.deepEqual(states, ["reconnecting: connection_lost", "closed: unreachable"]);
});

test("a page that is shown again does not wait out the back-off", async (t) => {
  const [page, server] = [fakePage(t), new FakeServer(t)];
  await server.join();
  page.hide(true);
  for (let round = 0; round < 6; round++) {
    await server.run(3000);
    server.socket.onclose();
  }
  const count = server.sockets.length;
  page.hide(false);
  assert.deepEqual(await server.accept(), RESUME);
  assert.equal(server.sockets.length, count + 1);
});

test("when the hero is no longer held, it joins its room afresh, or else any", async (t) => {
  const server = new FakeServer(t);
  const { states } = await server.join({ mode: "arena" });
  server.socket.onclose();
  await server.accept();
  server.refuse("bad_resume");
  assert.deepEqual(await server.accept(), { ...AFRESH, room: "K7QF2M" });
  server.refuse("room_not_found");
  assert.deepEqual(await server.accept(), { ...AFRESH, mode: "arena" });
  server.admit();
  assert.deepEqual(states, ["reconnecting: connection_lost", "playing"]);
});

test("a quick join whose room closes before its first snapshot asks for any room", async (t) => {
  const server = new FakeServer(t);
  await server.dial();
  await server.accept();
  server.socket.deliver(welcome({ token: "guest-1", resume: "seat-1" }));
  server.refuse("room_closed");
  assert.deepEqual(await server.accept(), AFRESH);
});

test("an error with no code closes the game", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  server.socket.deliver({ type: "error", message: "No." });
  await assert.rejects(joining, { name: "PincerError", message: "No." });
});

test("what is pressed while the link is down does not fire on return", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join();
  server.socket.onclose();
  game.control({ use: "strike", buttons: 1 });
  game.control({ use: null, buttons: null });
  await server.accept();
  const masks = [];
  server.socket.onInput = (frame) => masks.push(frame[4]);
  server.socket.deliver(welcome());
  const own = record(1, varints(4096, 4096, 1024, 0, 0, 0));
  server.socket.deliver(snapshot(9, [whole(record(1, [1, 32, 32, 0]))], { tail: own }));
  await server.run(100);
  assert.deepEqual(masks, [1 << 5], "The one input has `seen` alone.");
});

test("a restart that lost the hero joins afresh, with a new token if it has a source of them", async (t) => {
  const server = new FakeServer(t);
  let count = 0;
  const { states } = await server.join({ token: async () => `jwt-${++count}` });
  assert.deepEqual(await restart(server), { ...AFRESH, room: "K7QF2M", token: "jwt-2" });
  server.admit();
  assert.deepEqual(states, ["reconnecting: shutting_down", "playing"]);
});

const OUTAGES = { "a hand-over": "shutting_down", "a stop": null };
for (const [name, refusal] of Object.entries(OUTAGES)) {
  for (const outage of [500, 3000, 10_000]) {
    test(`it resumes soon after ${name} of ${outage} ms, with few tries`, async (t) => {
      const server = new FakeServer(t);
      const { states } = await server.join();
      const backAt = server.now + outage;
      server.refuse("shutting_down");
      while (server.now < backAt) {
        if (server.socket.closeCode === null && refusal) server.refuse(refusal);
        else server.socket.onclose();
        await server.run(1);
      }
      server.summary = {};
      while (server.socket.closeCode !== null) await server.run(1);
      assert.ok(server.now - backAt <= Math.max(250, outage / 4) + 20, `${server.now - backAt}`);
      assert.ok(server.sockets.length <= (refusal ? 35 : 9), `${server.sockets.length}`);
      assert.deepEqual(await server.accept(), RESUME);
      server.admit();
      assert.deepEqual(states, ["reconnecting: shutting_down", "playing"]);
    });
  }
}

test("it tries the node that has taken the room over, once", async (t) => {
  const server = new FakeServer(t);
  await server.join();
  server.socket.deliver({ type: "error", code: "shutting_down", url: `${ADDRESS}?2` });
  assert.deepEqual(await server.accept(), RESUME);
  server.refuse("shutting_down");
  await server.run(250);
  assert.deepEqual(
    server.sockets.map(({ url }) => url),
    [ADDRESS, `${ADDRESS}?2`, ADDRESS],
  );
});

for (const refusal of [null, "shutting_down"]) {
  test(`the node that took over is asked again while the first is ${refusal ?? "down"}`, async (t) => {
    const [server, heir] = [new FakeServer(t), `${ADDRESS}?2`];
    const { game } = await server.join();
    server.socket.deliver({ type: "error", code: "shutting_down", url: heir });
    await server.accept();
    server.admit();
    await server.run(1);
    server.socket.onclose();
    while (server.sockets.length < 3) await server.run(1);
    if (refusal) server.refuse(refusal);
    else server.socket.onclose();
    await server.run(1000);
    assert.deepEqual(await server.accept(), RESUME);
    server.admit();
    assert.deepEqual(
      [server.sockets.map(({ url }) => url), game.state],
      [[ADDRESS, heir, ADDRESS, heir], "playing"],
    );
  });
}

test("a server that stopped and never came back is said to have stopped", async (t) => {
  const server = new FakeServer(t);
  const { states } = await server.join();
  server.refuse("shutting_down");
  server.tasks.push(() => server.socket.onclose());
  await server.run(180_000);
  assert.deepEqual(states, ["reconnecting: shutting_down", "closed: shutting_down"]);
});

for (const loss of ["shutting_down", "internal", "timeout"]) {
  for (const [refusal, code] of [
    ["room_not_found", "room_closed"],
    ["room_full", "room_full"],
    ["room_locked", "room_locked"],
  ]) {
    test(`a private room that answers ${refusal} after ${loss} is not swapped for another`, async (t) => {
      const server = new FakeServer(t);
      // The player asked for any room, and the game's script has sent it to a private one.
      const { states } = await server.join({}, { private: true });
      server.refuse(loss);
      await server.accept();
      server.refuse("bad_resume");
      assert.deepEqual(await server.accept(), { ...AFRESH, room: "K7QF2M" });
      server.refuse(refusal);
      await server.run(5000);
      assert.deepEqual([states.at(-1), server.sockets.length], [`closed: ${code}`, 3]);
    });
  }
}

test("nor is it swapped by a reload, but only by a later join", async (t) => {
  const [server, storage] = [new FakeServer(t), new FakeStorage()];
  await server.join({ storage }, { private: true });
  const { joining } = await server.dial({ storage });
  await server.accept();
  server.refuse("bad_resume");
  assert.deepEqual(await server.accept(), { ...AFRESH, room: "K7QF2M" });
  server.refuse("room_not_found");
  await assert.rejects(joining, { code: "room_closed" });
  assert.deepEqual((await server.join({ storage })).greeting, AFRESH);
});

test("a spectator comes back to its room and its view, or not at all", async (t) => {
  const server = new FakeServer(t);
  const watching = { hero: null, resume: undefined, token: undefined };
  const { game, states } = await server.join({ spectate: true, name: undefined }, watching);
  game.watch({ map: "cave" });
  server.socket.deliver({ type: "map", map: { ...game.map, name: "cave" } });
  server.socket.deliver(snapshot(2, [whole()]));
  game.watch({ at: [3, 4] });
  game.inspect(true);
  server.socket.onclose();
  assert.deepEqual(await server.accept(), { ...JOIN, spectate: true, room: "K7QF2M" });
  server.admit(watching);
  assert.deepEqual(server.socket.messages.slice(1), [
    { type: "look", map: "cave", at: [3, 4] },
    { type: "inspect", on: true },
  ]);
  server.socket.onclose();
  await server.run(300);
  server.refuse("room_not_found");
  assert.equal(states.at(-1), "closed: room_not_found");
});

test("it follows one redirect, and resumes at the first address", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  const greeting = await server.accept();
  server.socket.deliver({ type: "redirect", url: "ws://127.0.0.1/n2/ws?seat=1" });
  assert.deepEqual(await server.accept(), greeting);
  server.admit();
  await joining;
  server.socket.onclose();
  await server.accept();
  assert.deepEqual(
    server.sockets.map(({ url }) => url),
    [ADDRESS, "ws://127.0.0.1/n2/ws?seat=1", ADDRESS],
  );
});

test("a second redirect is refused", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  for (const node of [2, 3]) server.socket.deliver({ type: "redirect", url: `${ADDRESS}?${node}` });
  await assert.rejects(joining, { code: "bad_frame" });
  assert.equal(server.sockets.length, 2);
});
