import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { join } from "../src/sdk/index.js";
import {
  ADDRESS,
  AFRESH,
  JOIN,
  restart,
  RESUME,
  fakePage,
  FakeServer,
  FakeStorage,
  trackTimers,
} from "./support/fake-server.js";
import { snapshot, whole } from "./support/fixtures.js";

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
