import assert from "node:assert/strict";
import { test } from "node:test";
import { joinTab, setGamepad } from "./client.js";
import { here, serve } from "./harness.js";

test("a grid shows icons, counts and tooltips, to a mouse, keys and a pad", async (t) => {
  const ada = await joinTab(t, await serve(t, here("bazaar")), { name: "ada" });
  const { page } = ada;
  await page.click("#prompt");
  await page.getByRole("button", { name: "Browse" }).click();
  const cell = (name) => page.getByRole("button", { name });
  await cell("Crown").click({ force: true });
  await ada.shows("#tooltip", "CrownSold out");
  assert.equal(await page.locator(".grid:last-of-type > div > *").count(), 12);
  const icons = (name) => cell(name).locator(".icon").count();
  assert.deepEqual([await icons("Gem"), await icons("Crown")], [1, 0]);

  await ada.outwaitBounce();
  await cell("Gem, 5").click();
  await cell("<i>Pear</i>, × 1").hover();
  await ada.shows("#tooltip", "<i>Pear</i> × 1<i>Ripe</i>");
  await ada.screenshot("grid");
  await ada.outwaitBounce();
  await page.keyboard.press("Digit1");
  await ada.shows("#tooltip", "× 2");

  // What is only shown has no number, so that key is still its ability's.
  await page.keyboard.press("Digit3");
  await ada.shows("#abilities .cooling", "Rush");
  await setGamepad(ada, { buttons: [15] });
  await ada.shows("#tooltip", "GemShiny");
  await ada.outwaitBounce();
  await setGamepad(ada, { buttons: [3] });
  await ada.shows("#rows", "pears3");
});

test("the town's shop sells from a grid into a bag", async (t) => {
  const ada = await joinTab(t, await serve(t, here("../../../examples/town")), { name: "ada" });
  await ada.hold("KeyW", "the hero is at the shop", () => ada.hero.y < 2.5);
  await ada.shows("#prompt", "Shop");
  await ada.page.keyboard.press("KeyE");
  await ada.page.getByRole("button", { name: "Tonic, 2" }).click();
  await ada.page.getByRole("button", { name: "Tonic, × 1" }).hover();
  await ada.shows("#rows", "Coins8");
  await ada.shows("#tooltip", "Tonic × 1");
  await ada.screenshot("shop");
});
