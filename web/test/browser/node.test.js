// The SDK in Node, with no frames, against the real server and a script.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import WebSocket from "ws";
import { createRoom, describeGame, join, listRooms, signIn } from "../../src/sdk/index.js";
import { FakeStorage } from "../support/fake-server.js";
import { here, serve, until } from "./harness.js";

/** Joins, and keeps every event in `heard`. */
async function play(t, { url }, options) {
  const game = await join(url, { WebSocket, ...options });
  t.after(() => game.leave());
  const heard = [];
  for (const type of ["enter", "leave", "pickup", "message", "chat", "map", "welcome", "fields"]) {
    game.on(type, (event) => heard.push([type, event]));
  }
  const hears = (type, matches = () => true) =>
    until(`${type} comes`, () => heard.find((it) => it[0] === type && matches(it[1]))?.[1]);
  return { game, hears };
}

test("messages, requests, fields, items and chat", async (t) => {
  const server = await serve(t, here("market"));
  const ada = await play(t, server, { name: "ada", class: "mage", data: { from: "afar" } });
  const bob = await play(t, server, { name: "bob", room: ada.game.room.code });
  assert.deepEqual((await ada.hears("message")).data, { from: "afar" });
  const mage = await bob.hears("enter", ({ name }) => name === "ada");
  assert.deepEqual([mage.class, mage.look], ["mage", { color: "#66ccff" }]);
  await ada.hears("fields", ({ of, fields }) => of === "room" && fields.last === "bob");

  await assert.rejects(ada.game.request("upgrade"), {
    code: "request_failed",
    message: "You have no gold.",
  });
  ada.game.interact((await ada.hears("enter", ({ item }) => item === "coin")).id);
  assert.equal((await bob.hears("pickup")).by, mage.id);
  assert.deepEqual((await bob.hears("fields", ({ of }) => of === "entity")).fields, {
    title: "rich",
  });
  assert.deepEqual(await ada.game.request("upgrade", "fan"), { bought: "fan" });
  assert.deepEqual([ada.game.own.fields, ada.game.own.abilities[0].count], [{ gold: 0 }, 3]);
  assert.deepEqual(bob.game.own.fields, {});

  ada.game.chat("<b>hello</b>\nall");
  const { name, text } = await bob.hears("chat");
  assert.deepEqual([name, text], ["ada", "<b>hello</b> all"]);
  ada.game.leave();
  await bob.hears("leave", ({ id }) => id === mage.id);
});

test("a portal, a spectator who follows, and a move to another room", async (t) => {
  const server = await serve(t, here("market"));
  const ada = await play(t, server, { name: "ada" });
  const { hero, room } = ada.game.welcome;
  const spectator = await play(t, server, { spectate: true, room });
  spectator.game.watch({ follow: hero });
  ada.game.control({ move: [1, 0] });
  for (const { hears } of [ada, spectator]) await hears("map", ({ name }) => name === "cellar");
  assert.deepEqual([spectator.game.frame().hero, ada.game.frame().hero.id], [null, hero]);

  ada.game.send("raid");
  assert.notEqual((await ada.hears("welcome", ({ mode }) => mode === "raid")).room, room);
  ada.game.control({ move: [-1, -1] });
  const watcher = await play(t, server, { spectate: true, room: ada.game.room.code });
  await until("the hero is seen in the corner", () => {
    const { x, y } = watcher.game.frame().entities.get(ada.game.welcome.hero) ?? {};
    return x < 0.4 && y < 0.4;
  });
});

test("a bolt is predicted for its shooter, and the server's for others", async (t) => {
  const server = await serve(t, here("market"));
  const ada = await play(t, server, { name: "ada", class: "mage" });
  const bob = await play(t, server, { name: "bob" });
  ada.game.control({ use: "spark", aim: 0 });
  const [own, other] = await Promise.all(
    [ada, bob].map(({ game }) => until("a bolt is drawn", () => game.frame().bolts[0])),
  );
  assert.ok(own.id < 0 && other.id > 0);
  assert.deepEqual([own.by, own.ability, own.y], [other.by, other.ability, other.y]);
});

test("rooms over HTTP", async (t) => {
  const server = await serve(t, here("market"));
  const { protocol, modes, classes } = await describeGame(server.url);
  assert.deepEqual(
    [protocol, ...[...modes, ...classes].map(({ name }) => name)],
    ["pincer.v1", "town", "raid", "mage"],
  );
  const hidden = await createRoom(server.url, { mode: "raid" });
  const open = await createRoom(server.url, { mode: "raid", private: false });
  const listed = await listRooms(server.url, { mode: "raid" });
  assert.deepEqual(
    listed.map(({ code }) => code),
    [open.code],
  );
  assert.equal(
    (await play(t, server, { name: "ada", room: hidden.code })).game.welcome.mode,
    "raid",
  );
  await assert.rejects(createRoom(server.url, { mode: "arena" }), { code: "unknown_mode" });
});

test("a guest who signs in gives the account their character, once", async (t) => {
  const [secret, iss, aud] = ["a secret of at least thirty-two bytes", "login", "market"];
  const flags = ["--jwt-secret", secret, "--jwt-issuer", iss, "--jwt-audience", aud];
  const server = await serve(t, here("market"), { flags });
  const claims = [{ alg: "HS256" }, { iss, aud, sub: "ada", exp: 2 ** 32 }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const token = `${claims}.${createHmac("sha256", secret).update(claims).digest("base64url")}`;
  const who = { name: "ada", storage: new FakeStorage() };

  const guest = await play(t, server, who);
  assert.equal(await guest.game.request("visit"), 1);
  assert.deepEqual(await signIn(server.url, { ...who, token }), [{ from: 0, to: 0 }]);
  await until("the guest is gone", () => guest.game.error?.code === "replaced");
  assert.deepEqual(await signIn(server.url, { ...who, token }), []);
  const { game } = await play(t, server, { ...who, token });
  assert.deepEqual([game.welcome.player, await game.request("visit")], ["user:ada", 2]);
});

test("refusals, and a server that is down", async (t) => {
  const server = await serve(t, here("market"));
  const refusal = (options) =>
    join(server.url, { WebSocket, name: "ada", ...options }).catch(({ code }) => code);
  assert.equal(await refusal({ class: "bard" }), "unknown_class");
  assert.equal(await refusal({ token: "made up" }), "bad_token");
  await server.stop("SIGKILL");
  assert.equal(await refusal(), "unreachable");
});

test("a server of another version says so", async (t) => {
  const server = createServer((_, response) => response.end('{"protocol":"pincer.v2"}'));
  server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const joining = join(`ws://127.0.0.1:${server.address().port}/ws`, { WebSocket, name: "ada" });
  await assert.rejects(joining, { code: "wrong_protocol", message: /another version/ });
});

test("the SDK is served to pages of any origin", async (t) => {
  const { url } = await serve(t, here("market"));
  const { headers } = await fetch(`${url}sdk/index.js`, {
    headers: { origin: "http://localhost" },
  });
  assert.equal(headers.get("access-control-allow-origin"), "*");
});
