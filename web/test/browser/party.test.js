import assert from "node:assert/strict";
import { test } from "node:test";
import { createRoom } from "../../src/sdk/index.js";
import { joinTab, setGamepad } from "./client.js";
import { serve, until } from "./harness.js";

const [Y, BACK] = [3, 8];
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

async function press(tab, button) {
  await setGamepad(tab, { buttons: [button] });
  await setGamepad(tab, {});
}

const buttonOf = ({ page }, row, name) =>
  page.locator("#party li", { hasText: row }).getByRole("button", { name });

const kingOf = ({ view }) => view?.entities.find(({ kind }) => kind === "hollow_king");

test("two players in different rooms form a party, queue, and fight the king through a restart", async (t) => {
  const server = await serve(t, "dungeon");
  const { code: room } = await createRoom(server.url);
  const [ada, bob] = await Promise.all([
    joinTab(t, server, { name: "ada", class: "ranger" }, PHONE),
    joinTab(t, server, { name: "<b>bob", class: "knight", room }),
  ]);
  assert.notEqual(ada.welcome.room, bob.welcome.room);

  // Ada invites by touch, Bob accepts with a pad, and gets the lead and queues with a mouse.
  await ada.page.tap("#party-opener");
  await bob.page.waitForSelector("#party-opener");
  const invite = async (name) => {
    await ada.page.fill("#party input", name);
    await ada.page.tap("#party form button");
  };
  await invite("nobody");
  await ada.shows("#party", "No such player is online.");
  await invite("<B>BOB");
  await bob.shows("#party-summary", "ada invites you");
  await press(bob, BACK);
  await press(bob, Y);
  await bob.shows("#party .highlighted", "Accept");
  await bob.screenshot("party-invitation");
  await press(bob, Y);
  await bob.shows("#menu", "ada is in another room");
  await buttonOf(ada, "<b>bob", "Lead").waitFor();
  await ada.screenshot("party-phone");
  await buttonOf(ada, "<b>bob", "Lead").tap();
  await buttonOf(bob, "Raid", "Queue").click();
  await ada.shows("#party", "searching");
  await bob.shows("#party-summary", "Raid: searching");
  await bob.screenshot("party-queue");

  // The king does not wait for a slow test, so both attack from now on. With no mouse, Ada aims at him.
  const tabs = [ada, bob];
  for (const { page } of tabs) await page.keyboard.down("Space");
  await until("both are matched", () => tabs.every(({ welcome }) => welcome.mode === "raid"));
  assert.equal(ada.welcome.room, bob.welcome.room);
  const wounded = (below) =>
    until("the king is wounded", () => kingOf(bob)?.health < below && kingOf(bob));
  const king = await wounded((await until("the king is in view", () => kingOf(bob))).max_health);

  const before = tabs.map(({ welcome }) => welcome);
  await server.stop("SIGTERM");
  await serve(t, "dungeon", { listen: server.address, data: server.data });
  await until("both are back", () =>
    tabs.every((tab, at) => tab.welcome !== before[at] && kingOf(tab)),
  );
  const seats = (welcomes) => welcomes.map(({ room: code, hero }) => [code, hero]);
  assert.deepEqual(seats(tabs.map(({ welcome }) => welcome)), seats(before));
  assert.equal(kingOf(bob).id, king.id);
  assert.ok(kingOf(bob).health <= king.health);
  await wounded(kingOf(bob).health);
  await bob.screenshot("party-raid");

  // Only a server that still has the party can take Ada out of it.
  await bob.page.click("#party-summary");
  await buttonOf(bob, "ada", "Remove").click();
  await ada.shows("#notice", "You were removed from the party.");
});

test("an input method keeps its Escape in the party's panel", async (t) => {
  const { page } = await joinTab(t, await serve(t, "dungeon"), { name: "ada" });
  await page.click("#party-opener");
  const field = page.getByLabel("A player to invite");
  await field.dispatchEvent("keydown", { key: "Escape", isComposing: true });
  assert.ok(await field.isVisible());
  await field.press("Escape");
  assert.ok(await field.isHidden());
});
