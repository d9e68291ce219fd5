import assert from "node:assert/strict";
import { test } from "node:test";
import { joinTab, openTab, press } from "./client.js";
import { here, serve, until } from "./harness.js";

const BAZAAR = here("bazaar");

/** Presses Play, and gives the player's id. */
async function play(tab) {
  await press(tab, "Play");
  await tab.playing();
  return tab.welcome.player;
}

test("the form offers the last name, and knows it in any case", async (t) => {
  const server = await serve(t, BAZAAR);
  const tab = await joinTab(t, server, { name: "Ada" });
  const [{ player }, name] = [tab.welcome, tab.page.getByLabel("Name")];
  await tab.page.goto(server.url);
  await tab.shows("#name-hint", "Continue as Ada");
  assert.equal(await name.inputValue(), "Ada");
  await name.fill("ada ");
  assert.equal(await play(tab), player);

  await press(tab, "Leave");
  await name.fill("Bo");
  await tab.shows("#name-hint", "A new hero");
  assert.notEqual(await play(tab), player);
  await tab.page.goto(server.url);
  await tab.shows("#name-hint", "Continue as Bo");
  await press(tab, "Ada");
  assert.equal(await play(tab), player);
});

test("the address bar is an invitation, which can be opened or pasted", async (t) => {
  const server = await serve(t, BAZAAR);
  const ada = await joinTab(t, server, { name: "ada", mode: "night" });
  const { room, hero } = ada.welcome;
  const address = await ada.page.evaluate(() => location.href);
  assert.equal(address, `${server.url}?room=${room}`);
  await ada.page.reload();
  await ada.playing();
  assert.equal(ada.welcome.hero, hero);

  const bo = await openTab(t, server, { room });
  const [code, night] = [bo.page.getByLabel("Room code"), bo.page.getByLabel("Night")];
  await bo.shows("#code-hint", "A public room, with 1 of 64");
  await until("the room's mode is shown", () => night.isChecked());
  assert.equal(await bo.page.getByLabel("Name").inputValue(), "");
  await code.clear();
  await bo.page.getByLabel("Day").check();
  await code.fill(`Come and play: <${address}>.`);
  await until("the room's mode is shown again", () => night.isChecked());
  assert.equal(await code.inputValue(), room);
  await bo.page.getByLabel("Name").fill("bo");
  await bo.screenshot("invited");
  await play(bo);
  assert.equal(bo.welcome.room, room);
});

test("a guest goes to another browser by a link, and takes nobody's place there", async (t) => {
  const server = await serve(t, BAZAAR);
  const [home, away] = await Promise.all([1, 2].map(() => joinTab(t, server, { name: "Zoë (&)" })));
  const players = [home, away].map(({ welcome }) => welcome.player);
  await press(home, "Leave");
  await home.page.getByText("take it to another browser").click();
  const link = await until("there is a link", () => home.page.getByLabel("Hero link").inputValue());
  await home.screenshot("hero-link");

  await press(away, "Leave");
  await away.page.evaluate((url) => void (location.href = url), link);
  await away.shows("#name-hint", "is now in this browser, as Zoë (&) 2");
  assert.equal(await away.page.evaluate(() => location.href), server.url);
  assert.equal(await play(away), players[0]);
  await press(away, "Leave");
  await press(away, "Zoë (&)");
  assert.equal(await play(away), players[1]);

  await home.page.getByLabel("Room code").fill(`${server.url}#hero=Eve&key=cut-short`);
  // Firefox sends this by itself only in the window that has the focus.
  await home.page.getByLabel("Room code").dispatchEvent("change");
  await home.shows("#name-hint", "Eve is now");
  await play(home);
  await home.shows("#announcement", "does not know the Eve");
});

test("a guest outlasts the clearing of what scripts have stored", async (t) => {
  const server = await serve(t, BAZAAR);
  const ada = await joinTab(t, server, { name: "Ada" });
  const { player } = ada.welcome;
  const [cookie] = await until("the server has set a cookie", async () => {
    const cookies = await ada.page.context().cookies();
    return cookies.length > 0 && cookies;
  });
  assert.deepEqual([cookie.httpOnly, cookie.path], [true, "/play/guests"]);
  await ada.page.evaluate(() => [localStorage, sessionStorage].forEach((it) => it.clear()));
  await ada.page.goto(server.url);
  await ada.shows("#name-hint", "Continue as Ada");
  assert.equal(await play(ada), player);

  for (const body of ["a; Domain=b", "a".repeat(4000)]) {
    assert.equal((await fetch(`${server.url}play/guests`, { method: "PUT", body })).status, 400);
  }
});
