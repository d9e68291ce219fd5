// A game is recorded, and `pincer replay` shows it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser } from "./browser.js";
import { scratch, serve, show, until } from "./harness.js";
import { MARKUP, player } from "./player.js";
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
  await player(t, server, { name: "bystander" }).hears("welcome");
  await tab.ticks(60);
  await tab.hold("KeyD", "the hero is in the cave", () => tab.map.name === "cave");
  await tab.ticks(60);
  await tab.page.close();
  await server.stop("SIGTERM");
  return join(recordings, readdirSync(recordings)[0]);
}

async function open(t, file, options) {
  const tab = await Tab.open(t, browser, await show(t, file), {}, { home: "/replay/", ...options });
  const { page } = tab;
  const tick = async () => Number((await page.textContent("#position")).match(/tick (\d+)/)[1]);
  return { tab, page, tick, slider: page.locator("#transport input") };
}

/** Where each segment with frames begins in the file, and its last tick. */
function segmentsOf(bytes) {
  const segments = [];
  for (let at = 12; at < bytes.length; at += 13 + bytes.readUInt32LE(at + 9)) {
    if (bytes[at] === 4) segments.push({ at, last: bytes.readUInt32LE(at + 5) });
  }
  return segments;
}

test("a recording of a hero who leaves another behind", async (t) => {
  const file = await record(t);
  await t.test("plays, pauses, and seeks across a change of map", (it) => seeks(it, file));
  await t.test("follows the hero, and plays on past damage", (it) => playsThrough(it, file));
});

async function playsThrough(t, file) {
  const bytes = readFileSync(file);
  const [, second, third] = segmentsOf(bytes);
  bytes[second.at + 20] ^= 0xff;
  bytes[third.at + 12] ^= 0xff;
  const damaged = join(scratch(t), "damaged.pincerec");
  writeFileSync(damaged, bytes);

  const { tab, page, tick, slider } = await open(t, damaged, { allow: /status of 422/ });
  await tab.shows("#watching", `Watching ${MARKUP}`);
  await tab.shows("#damage", "0:01 to 0:02 is damaged");
  await tab.screenshot("replay-damaged");
  const last = Number(await slider.getAttribute("max"));
  await until("it has played to the end", async () => (await tick()) === last);
  assert.ok(last > third.last + 60 && (await page.isHidden("#trouble")));
  assert.equal(await page.inputValue("#spectator select"), "cave");
}

async function seeks(t, file) {
  const { tab, page, tick, slider } = await open(t, file);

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

  await page.selectOption("#spectator select", "main");
  await tab.shows("#watching", "Watching bystander");
  await page.selectOption("#spectator select", "cave");
  await tab.shows("#watching", `Watching ${MARKUP}`);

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
}
