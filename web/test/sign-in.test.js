import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../src/sdk/index.js";

const URL = "ws://127.0.0.1/ws";
const KEY = `pincer.v1 token ${URL} ada`;

/** A storage with these guests, and a server that gives each the answer of its name. */
function setUp(t, answers) {
  const [token, ...later] = Object.keys(answers);
  const kept = new Map([[KEY, JSON.stringify({ token, later })]]);
  t.mock.method(globalThis, "fetch", async (url, { headers, body }) => {
    assert.equal(`${url} ${headers.authorization}`, "http://127.0.0.1/api/sign-in Bearer jwt");
    const answer = answers[JSON.parse(body).guest];
    return Response.json(answer, { status: answer.code ? 400 : 200 });
  });
  const storage = {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => void kept.set(key, value),
    removeItem: (key) => void kept.delete(key),
  };
  const guests = () => Object.values(JSON.parse(kept.get(KEY))).flat();
  return { options: { token: "jwt", name: "ada", storage }, guests };
}

test("signing in moves this server's guest, and forgets only that one's token", async (t) => {
  const slots = [{ from: 0, to: 1 }];
  const { options, guests } = setUp(t, { foreign: { code: "unknown_guest" }, ours: { slots } });
  assert.deepEqual(await signIn(URL, options), slots);
  assert.deepEqual(guests(), ["foreign"]);
  assert.deepEqual(await signIn(URL, options), []);
  assert.deepEqual(await signIn(URL, { ...options, name: "bob" }), []);
});

test("a sign-in that is refused keeps the guest", async (t) => {
  const { options, guests } = setUp(t, { ours: { code: "slots_full", message: "Full." } });
  await assert.rejects(signIn(URL, options), { code: "slots_full" });
  assert.deepEqual(guests(), ["ours"]);
});
