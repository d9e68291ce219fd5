// A game is recorded, and `pincer replay` shows it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser } from "./browser.js";
import { pincer, scratch, serve, until } from "./harness.js";
import { MARKUP } from "./player.js";
import { Tab } from "./tab.js";

const GAME = `
  maps.main = { size = [12, 9], entries = [[2.5, 4.5]] }
  maps.cave = { size = [14, 9], entries = [[7, 4.5]] }
  portals = [{ area = [10, 0, 2, 9], to = "cave" }]
  monsters.wolf = {}
  spawns = [{ kind = "wolf", count = 3, map = "cave" }]
`;

async function record(t) {
  const [folder, recordings] = [scratch(t), scratch(t)];
  writeFileSync(join(folder, "game.toml"), GAME);
  const server = await serve(t, folder, { flags: ["--record", recordings] });
  const tab = await Tab.join(t, browser, server, { name: MARKUP });
  await tab.ticks(60);
  await tab.hold("KeyD", "the hero is in the cave", () => tab.map.name === "cave");
  await tab.ticks(60);
  await tab.page.close();
  await server.stop("SIGTERM");
  return join(recordings, readdirSync(recordings)[0]);
}

async function show(t, file) {
  const viewer = spawn(pincer(), ["replay", file, "--listen", "127.0.0.1:0"]);
  t.after(() => viewer.kill());
  const [line] = await once(viewer.stdout, "data");
  return { url: String(line).match(/http\S+/)[0] };
}

test("a recording plays, pauses, and seeks across a change of map", async (t) => {
  const viewer = await show(t, await record(t));
  const tab = await Tab.open(t, browser, viewer, {}, { home: "/replay/" });
  const { page } = tab;
  const slider = page.locator("#transport input");
  const tick = async () => Number((await page.textContent("#position")).match(/tick (\d+)/)[1]);

  await tab.shows("#watching", `Watching ${MARKUP}`);
  await until("it plays", async () => (await tick()) > 5);
  await page.click("#pause");
  await tab.shows("#pause", "Play");

  const last = Number(await slider.getAttribute("max"));
  await slider.fill(`${last - 27}`);
  await until("it has sought", async () => (await tick()) === last - 27);
  await until(
    "it is in the cave",
    async () => (await page.inputValue("#spectator select")) === "cave",
  );
  await tab.shows("#watching", `Watching ${MARKUP}`);
  await tab.draws(MARKUP);
  assert.equal(await page.locator("img").count(), 0, "a name stays text");
  assert.ok(await page.isHidden("#room nav"), "there is no room to leave");
  await tab.screenshot("replay");
  assert.equal(await tick(), last - 27, "it stays paused");

  await slider.fill("13");
  await until(
    "it is back outside",
    async () => (await page.inputValue("#spectator select")) === "main",
  );
  assert.equal(await tick(), 13);

  await slider.fill(`${last - 10}`);
  await page.keyboard.press("Space");
  await until("it has played to the end", async () => (await tick()) === last);
  await tab.shows("#pause", "Play");
  assert.ok(await page.isHidden("#trouble"));
});
