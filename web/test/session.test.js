import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { join } from "../src/sdk/index.js";
import { ADDRESS, fakePage, FakeServer, FakeStorage, trackTimers } from "./support/fake-server.js";
import { record, snapshot, varints, welcome, whole } from "./support/fixtures.js";

const JOIN = { type: "join", incoming: true };
const RESUME = { ...JOIN, resume: "seat-1" };
const AFRESH = { ...JOIN, name: "ada", token: "guest-1" };

test("a join names the subprotocol and what was asked for", async (t) => {
  const server = new FakeServer(t);
  const asked = { class: "mage", mode: "arena", room: "K7QF2M", slot: 2, data: [1], token: "jwt" };
  const { greeting } = await server.join(asked);
  assert.deepEqual([server.socket.url, server.socket.protocol], [ADDRESS, "pincer.v1"]);
  assert.deepEqual(greeting, { ...JOIN, name: "ada", ...asked });
});

for (const code of ["room_full", "server_full", "room_not_found", "a_later_code"]) {
  test(`a first join that gets ${code} fails with the server's words`, async (t) => {
    const server = new FakeServer(t);
    const { joining } = await server.dial({ room: "K7QF2M" });
    server.refuse(code);
    await assert.rejects(joining, { name: "PincerError", code, message: `Because of ${code}.` });
    await server.run(20_000);
    assert.equal(server.sockets.length, 1);
  });
}

const NO_SOCKET = [
  ["is down", null, "unreachable", /cannot be reached/],
  ["takes no connection", { protocol: "pincer.v1" }, "unreachable", /is up/],
  ["is of another version", { protocol: "pincer.v2" }, "wrong_protocol", /another version/],
];
for (const [name, summary, code, message] of NO_SOCKET) {
  test(`a server that ${name} is ${code}`, async (t) => {
    const server = Object.assign(new FakeServer(t), { summary });
    const { joining } = await server.dial();
    server.socket.onerror();
    await assert.rejects(joining, { code, message });
  });
}

test("a server that never answers is unreachable", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  await server.run(10_000);
  await assert.rejects(joining, { code: "unreachable" });
});

test("a server that does not take the subprotocol is of another version", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  server.socket.protocol = "";
  await server.accept();
  await assert.rejects(joining, { code: "wrong_protocol" });
});

test("an address of another sort is refused by name", async () => {
  await assert.rejects(join("localhost:7777", { WebSocket: assert.fail }), /is not a ws:/);
});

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

/** Stops the server, and refuses the resume that follows. Gives the next join. */
async function restart(server) {
  server.refuse("shutting_down");
  await server.run(250);
  assert.deepEqual(await server.accept(), RESUME);
  server.refuse("bad_resume");
  return server.accept();
}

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

test("a reload resumes, unless it asks for something else", async (t) => {
  const [page, server] = [fakePage(t), new FakeServer(t)];
  const resumes = async (options) => {
    page.sessionStorage.clear();
    await server.join();
    return "resume" in (await server.join(options)).greeting;
  };
  assert.ok(await resumes({}));
  assert.ok(await resumes({ room: "K7QF2M" }));
  for (const other of [{ room: "OTHER1" }, { mode: "arena" }, { slot: 1 }, { name: "bob" }]) {
    assert.ok(!(await resumes(other)), JSON.stringify(other));
  }
});

test("a reload resumes for no other account", async (t) => {
  const [storage, server] = [new FakeStorage(), new FakeServer(t)];
  const jwt = (sub, exp) =>
    `head.${Buffer.from(JSON.stringify({ sub, exp })).toString("base64url")}.seal`;
  const greet = async (token) => (await server.join({ storage, token })).greeting;
  await greet(jwt("ada", 1));
  assert.deepEqual(await greet(() => jwt("ada", 2)), RESUME);
  assert.equal((await greet(jwt("bob", 2))).token, jwt("bob", 2));
  assert.ok(![...storage.values()].join().includes("seal"));
});

test("each name has its token, which outlasts the tab", async (t) => {
  const [page, server] = [fakePage(t), new FakeServer(t)];
  await server.join();
  assert.equal(
    (await server.join({ name: "bob" }, { token: "guest-2" })).greeting.token,
    undefined,
  );
  page.sessionStorage.clear();
  assert.deepEqual((await server.join()).greeting, AFRESH);
  assert.equal((await server.join({ name: "bob" })).greeting.token, "guest-2");
  assert.equal((await server.join({ storage: null })).greeting.token, undefined);
});

test("a token that the first release kept is found", async (t) => {
  const storage = new FakeStorage([
    ["pincer.v1 token ws://127.0.0.1/ws ada", '{"token":"guest-1"}'],
  ]);
  assert.deepEqual((await new FakeServer(t).join({ storage })).greeting, AFRESH);
});

test("a join has room for a large token, but not for any", async (t) => {
  const server = new FakeServer(t);
  const token = "x".repeat(16_000);
  assert.equal((await server.join({ token })).greeting.token, token);
  const { joining } = await server.dial({ token: token.repeat(2) });
  await assert.rejects(joining, { code: "too_large", message: /16384 bytes/ });
});

/** Joins a server that knows only the token `known`, or else issues it. Gives the tokens tried. */
async function joinKnowing(server, storage, known) {
  const { joining } = await server.dial({ storage });
  const tried = [(await server.accept()).token];
  while (tried.at(-1) !== undefined && tried.at(-1) !== known) {
    server.refuse("bad_token");
    tried.push((await server.accept()).token);
  }
  server.admit({ token: known });
  (await joining).leave();
  return tried;
}

test("a kept token that is refused works again when its database is back", async (t) => {
  const [storage, server] = [new FakeStorage(), new FakeServer(t)];
  storage.set(`pincer.v1 token ${ADDRESS} ada`, '{"token":"home"}');
  assert.deepEqual(await joinKnowing(server, storage, "away"), ["home", undefined]);
  assert.deepEqual(await joinKnowing(server, storage, "away"), ["home", "away"]);
  assert.deepEqual(await joinKnowing(server, storage, "home"), ["home"]);

  for (let fresh = 0; fresh < 20; fresh++) await joinKnowing(server, storage, `fresh-${fresh}`);
  assert.equal((await joinKnowing(server, storage, "fresh-19")).length, 8);
  assert.deepEqual(await joinKnowing(server, storage, "home"), ["home"]);
});

test("a game that outlasts the wrong database goes back to its first guest", async (t) => {
  const server = new FakeServer(t);
  await server.join({ storage: null });
  assert.equal((await restart(server)).token, "guest-1");
  server.refuse("bad_token");
  assert.equal((await server.accept()).token, undefined);
  server.admit({ token: "stand-in" });
  assert.equal((await restart(server)).token, "guest-1");
});

test("a token that was given and is refused is an error", async (t) => {
  const [storage, server] = [new FakeStorage(), new FakeServer(t)];
  (await server.join({ storage })).game.leave();
  const { joining } = await server.dial({ storage, token: "jwt" });
  server.refuse("bad_token");
  await assert.rejects(joining, { code: "bad_token" });
});

test("a long message is waited for, as a welcome and in play, but not for ever", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  await server.accept();
  server.socket.deliver({ type: "incoming", bytes: 6_600_000 });
  await server.run(33_000);
  server.admit();
  const game = await joining;
  server.socket.deliver({ type: "incoming", bytes: 100_000 });
  await server.run(9000);
  assert.equal(game.state, "playing");
  await server.run(2000);
  assert.equal(game.state, "reconnecting");
});

test("half an emoji is never sent", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join();
  game.chat(`${"a".repeat(279)}😀😀`);
  game.chat("😀".slice(0, 1));
  const lines = server.socket.messages.slice(1).map(({ text }) => text);
  assert.deepEqual(lines, [`${"a".repeat(279)}😀`, "\ufffd"]);
});

test("storage that is damaged or full costs nothing else", async (t) => {
  const server = new FakeServer(t);
  await server.join({
    storage: {
      getItem: () => "{",
      setItem: () => assert.fail("Full."),
      removeItem: () => assert.fail("Blocked."),
    },
  });
  assert.equal((await restart(server)).token, "guest-1");
});

test("leaving gives up the seat, and ends any wait to resume", async (t) => {
  const server = new FakeServer(t);
  const first = await server.join();
  first.game.leave();
  first.game.leave();
  assert.deepEqual([server.socket.closeCode, first.states], [1000, ["closed"]]);

  const second = await server.join();
  server.socket.onclose();
  second.game.leave();
  await server.run(20_000);
  assert.deepEqual([second.game.state, server.sockets.length], ["closed", 2]);
});

const ENDINGS = {
  leaving: (_, game) => game.leave(),
  "a kick": (server) => server.refuse("kicked"),
  "leaving while it waits to resume": (server, game) => (server.socket.onclose(), game.leave()),
};
for (const [name, end] of Object.entries(ENDINGS)) {
  test(`no timer or page listener is left after ${name}`, async (t) => {
    const [page, server] = [fakePage(t), new FakeServer(t)];
    const timers = trackTimers(t);
    const listeners = () =>
      ["visibilitychange", "online"].flatMap((it) => getEventListeners(page, it));
    const { game } = await server.join();
    game.request("buy").catch(() => {});
    await server.run(100);
    assert.ok(timers.size > 0 && listeners().length > 0);
    end(server, game);
    assert.deepEqual([timers.size, listeners()], [0, []]);
  });
}

test("unknown frames and messages are ignored", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join();
  server.socket.deliver([0x55, 1, 2]);
  server.socket.deliver({ type: "weather" });
  server.socket.deliver(snapshot(2, [whole()]));
  await server.run(200);
  assert.deepEqual([game.state, game.frame().tick], ["playing", 2]);
});

test("a request settles: by its reply, its error, a timeout or a lost link", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join();
  let tick = 1;
  server.tasks.push(() => server.now % 50 || server.socket.deliver(snapshot(++tick, [whole()])));
  const ask = () => game.request("buy", { item: "axe" }).catch((it) => `${it.code}: ${it.message}`);
  const asked = [ask(), ask(), ask()];
  const [first, second] = server.socket.messages.slice(1);
  assert.deepEqual(first, { type: "request", id: first.id, name: "buy", data: { item: "axe" } });
  server.socket.deliver({ type: "reply", id: second.id, error: "Too dear." });
  server.socket.deliver({ type: "reply", id: first.id, data: { gold: 3 } });
  await server.run(10_000);
  asked.push(ask());
  server.socket.onclose();
  asked.push(ask());
  assert.deepEqual(await Promise.all(asked), [
    { gold: 3 },
    "request_failed: Too dear.",
    "no_reply: The server did not reply.",
    ...Array(2).fill("connection_lost: The connection to the server was lost."),
  ]);
});

test("no text of a player's can make the server end the connection", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join();
  assert.throws(() => game.send("big", "é".repeat(2100)), { code: "too_large" });
  await assert.rejects(game.request("big", "x".repeat(4096)), { code: "too_large" });
  assert.ok(!game.chat(" \n ") && game.chat("🦀".repeat(300), "near"));
  assert.ok(game.send("cut", "🦀".slice(0, 1)));
  assert.deepEqual(server.socket.messages.slice(1), [
    { type: "chat", text: "🦀".repeat(280), to: "near" },
    { type: "message", name: "cut", data: "\ufffd" },
  ]);
});
