// Whatever the server does to a player, the page says so.

import assert from "node:assert/strict";
import { test } from "node:test";
import { joinTab, openTab, press } from "./client.js";
import { here, scratch, serve, until } from "./harness.js";
import { write } from "./maps/draw.js";
import { player } from "./player.js";

const BAZAAR = here("bazaar");
const TOKEN = "a-token-for-the-tests";

test("a restart is announced, and nobody leaves a private room unasked", async (t) => {
  const first = await serve(t, BAZAAR);
  const [ada, bo, cy] = await Promise.all([
    openTab(t, first),
    joinTab(t, first, { name: "bo" }),
    joinTab(t, first, { name: "cy" }),
  ]);
  await ada.page.getByLabel("Name").fill("ada");
  await press(ada, "New private room");
  await ada.playing();
  await bo.page.keyboard.press("KeyR");
  await until("the script has sent bo to a private room", () => bo.welcome.private);
  const [rooms, hub] = [[ada, bo].map(({ welcome }) => welcome.room), cy.welcome.room];
  await until("bo's address has it", () => bo.page.url().endsWith(rooms[1]));

  await first.stop("SIGTERM");
  for (const tab of [ada, cy]) await tab.shows("#state", "The server is restarting");
  await ada.screenshot("restarting");
  const second = await serve(t, BAZAAR, { listen: first.address, data: first.data });
  await cy.shows("#announcement", `You could not go back to ${hub}`);
  for (const tab of [ada, bo]) await tab.shows("#problem", "The private room is gone");
  await ada.screenshot("room-gone");

  await bo.page.reload();
  await bo.shows("#code-hint", "no such room");
  await press(ada, "Play");
  await ada.shows("#problem", "No room has that code");
  const listed = await (await fetch(`${second.url}api/rooms`)).json();
  assert.deepEqual(
    listed.rooms.map(({ heroes }) => heroes),
    [1],
  );
});

test("a restored room says whom it waits for, until they are back", async (t) => {
  const game = write(scratch(t), { "game.toml": "rooms.persist = true\nmaps.main.size = [60, 9]" });
  const flags = ["--grace", "600"];
  const first = await serve(t, game, { flags });
  const ada = await joinTab(t, first, { name: "ada" });
  const { resume } = await player(t, first, { name: "bo" }).hears("welcome");
  const { room, hero } = ada.welcome;

  await first.stop("SIGTERM");
  const second = await serve(t, game, { flags, listen: first.address, data: first.data });
  await ada.shows("#state", "Waiting for the other players");
  await ada.screenshot("waiting");
  await player(t, second, { resume }).hears("welcome");
  await ada.page.locator("#state").waitFor({ state: "hidden" });
  assert.deepEqual([ada.welcome.room, ada.welcome.hero], [room, hero]);
  assert.ok(await ada.page.isHidden("#announcement"));
  const { x } = ada.hero;
  await ada.hold("KeyD", "the hero walks again", () => ada.hero.x > x + 1);
});

test("an announcement, a kick and a ban each say what they are", async (t) => {
  const server = await serve(t, BAZAAR, { env: { PINCER_ADMIN_TOKEN: TOKEN } });
  const ada = await joinTab(t, server, { name: "ada" });
  const operator = async (action, body) => {
    const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` } };
    const url = `${server.url}admin/api/${action}`;
    assert.ok((await fetch(url, { ...request, body: JSON.stringify(body) })).ok);
  };
  await operator("announce", { text: "<i>Back at noon</i>" });
  await ada.shows("#announcement", "Server announcement<i>Back at noon</i>");
  assert.equal(await ada.page.locator("#notice p").count(), 0);
  await ada.screenshot("announcement");
  await press(ada, "Close");
  assert.ok(await ada.page.isHidden("#announcement"));

  const offence = { player: ada.welcome.player, reason: "<i>Spam</i>" };
  await operator("kick", offence);
  await ada.shows("#problem", /kicked.*may join again.*Reason: <i>Spam<\/i>/);
  await press(ada, "Play");
  await ada.playing();

  const seconds = 1000 * 24 * 3600;
  const year = new Date(Date.now() + seconds * 1000).getFullYear();
  await operator("ban", { ...offence, seconds });
  const banned = new RegExp(`banned from this server until .*${year}.*Reason: <i>Spam</i>`);
  await ada.shows("#problem", banned);
  await ada.screenshot("banned");
  await ada.page.goto(`${server.url}?name=ada`);
  await ada.shows("#problem", banned);
  await operator("ban", offence);
  await press(ada, "Play");
  await ada.shows("#problem", "The ban has no end");
});
