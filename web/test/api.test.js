import assert from "node:assert/strict";
import { test } from "node:test";
import { createRoom, describeGame, listRooms } from "../src/sdk/index.js";

/** Answers each call with the next of these, and gives the calls. */
function answer(t, ...answers) {
  const calls = [];
  t.mock.method(globalThis, "fetch", async (url, request) => {
    calls.push({ ...request, url: String(url) });
    const next = answers.shift();
    return next instanceof Response ? next : Response.json(next);
  });
  return calls;
}

test("the API is found beside the socket", async (t) => {
  const calls = answer(t, {}, {}, {});
  for (const url of ["ws://127.0.0.1:1/ws", "https://127.0.0.1", "wss://127.0.0.1/games/a/ws?x"]) {
    await describeGame(url);
  }
  assert.deepEqual(
    calls.map(({ url }) => url),
    [
      "http://127.0.0.1:1/api/game",
      "https://127.0.0.1/api/game",
      "https://127.0.0.1/games/a/api/game",
    ],
  );
});

test("rooms are listed a page at a time", async (t) => {
  const calls = answer(t, { rooms: [{ code: "A" }] });
  const rooms = await listRooms("ws://127.0.0.1/ws", { mode: "a&b", after: "K7", limit: 5 });
  assert.deepEqual(rooms, [{ code: "A" }]);
  assert.equal(calls[0].url, "http://127.0.0.1/api/rooms?mode=a%26b&after=K7&limit=5");
});

test("a room is asked for with the token in a header", async (t) => {
  const calls = answer(t, { code: "A" });
  const room = await createRoom("ws://127.0.0.1/ws", { mode: "arena", key: "k", token: "jwt" });
  const [{ method, body, headers }] = calls;
  assert.deepEqual([room, method, headers.authorization], [{ code: "A" }, "POST", "Bearer jwt"]);
  assert.deepEqual(JSON.parse(body), { mode: "arena", key: "k" });
});

test("a refusal has the server's code, and anything else is unreachable", async (t) => {
  const refusal = { code: "unknown_mode", message: "No such mode." };
  answer(t, Response.json(refusal, { status: 400 }), new Response("<html>", { status: 502 }));
  await assert.rejects(createRoom("ws://127.0.0.1/ws"), { name: "PincerError", ...refusal });
  await assert.rejects(listRooms("ws://127.0.0.1/ws"), { code: "unreachable" });
});
