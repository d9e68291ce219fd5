import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, until } from "./harness.js";
import { joinTab } from "./client.js";
import { heard, listen } from "./sounds.js";

test("a hero is safe in the camp, takes the portal, and fights the first wave", async (t) => {
  const ada = await joinTab(t, await serve(t, "dungeon"), {
    name: "ada",
    class: "knight",
  });
  await ada.shows("#rows", "Enter the portal");
  await ada.draws("Dungeon");
  await ada.screenshot("camp");
  assert.deepEqual(
    ada.events.filter(({ type }) => type === "hit"),
    [],
  );

  await listen(ada);
  await ada.hold("KeyW", "the hero is in the dungeon", () => ada.map.name === "cloister");
  await ada.shows("#rows", "Wave1 of 8");
  // With the mouse untouched, each blow finds the nearest foe.
  await ada.hold("Space", "a wolf dies", () =>
    ada.events.some(({ type, by }) => type === "death" && by === ada.welcome.hero),
  );
  await ada.draws("15");
  await ada.shows("#rows", /Score[1-9]/);
  await ada.screenshot("fight");
  assert.ok(await ada.page.isVisible("#mute"));
  await until("the fight is heard", async () => (await heard(ada)).some((it) => /^\d/.test(it)));
  await until("a wolf bites", () => ada.events.some(({ ability }) => ability === "bite"));
});
