// Pages that move between the nodes of a real cluster. Run it under `.ci/services`.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { createRoom } from "../../src/sdk/index.js";
import { joinTab } from "../browser/client.js";
import { scratch, serve, until } from "../browser/harness.js";
import { write } from "../browser/maps/draw.js";

const FILES = {
  "game.toml": `script = "main.luau"\nrooms.persist = true\nmaps.main.size = [90, 9]\nhero.at = [4, 4]`,
  "main.luau": `pincer.on.chat(function(it) pincer.send_party({ it.hero }, nil, { room = it.text }) end)`,
};

async function node(t, game) {
  const { PINCER_TEST_POSTGRES: PINCER_DATABASE, PINCER_TEST_REDIS: PINCER_REDIS } = process.env;
  assert.ok(PINCER_DATABASE && PINCER_REDIS, "Run this under .ci/services.");
  // A node must be told its own address.
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const listen = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const flags = ["--public-url", `ws://${listen}/ws`];
  return serve(t, game, { listen, flags, env: { PINCER_DATABASE, PINCER_REDIS } });
}

async function walks(tab) {
  const { x } = await until("the hero is in view", () => tab.hero);
  await tab.hold("KeyD", "the hero walks", () => tab.hero?.x > x + 1);
  await tab.page.locator("#state").waitFor({ state: "hidden" });
  assert.ok(await tab.page.isHidden("#announcement"));
}

test("a page travels to another node's room, and follows its own room there", async (t) => {
  const game = write(scratch(t), FILES);
  const first = await node(t, game);
  const [ada, bo] = await Promise.all(["ada", "bo"].map((name) => joinTab(t, first, { name })));
  const second = await node(t, game);
  for (const { url } of [first, second]) {
    await until("the nodes have met", async () =>
      /^pincer_cluster_nodes 2$/m.test(await (await fetch(`${url}metrics`)).text()),
    );
  }

  // It opens on the emptier node.
  const { code } = await createRoom(second.url);
  const sockets = [];
  bo.page.on("websocket", (socket) => sockets.push(new URL(socket.url()).host));
  await bo.page.keyboard.press("Enter");
  await bo.page.keyboard.type(`${code}\n`);
  await bo.shows("#room-code", code);
  assert.equal(sockets.at(-1), second.address);
  await walks(bo);

  const before = ada.welcome;
  await first.stop("SIGTERM");
  await until("ada is welcomed again", () => ada.welcome !== before);
  assert.deepEqual([ada.welcome.room, ada.welcome.hero], [before.room, before.hero]);
  await walks(ada);
});
