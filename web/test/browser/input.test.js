import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { browser } from "./browser.js";
import { joinTab, openTab, press, setGamepad } from "./client.js";
import { here, isFirefox, openPage, scratch, serve, until } from "./harness.js";
import { write } from "./maps/draw.js";

const BAZAAR = here("bazaar");

test("a double click, or a key that bounces, acts once", async (t) => {
  const ada = await joinTab(t, await serve(t, BAZAAR), { name: "ada" });
  const { page } = ada;
  await page.dblclick("#prompt");
  await page.getByRole("button", { name: "Pear" }).dblclick();
  // Slowly enough for the next upgrade to have taken the first one's place.
  await page.getByRole("button", { name: "Upgrade 1" }).click();
  await ada.shows("#menu", "Upgrade 2");
  await ada.ticks(10);
  await page.getByRole("button", { name: "Upgrade 2" }).dispatchEvent("click", { detail: 2 });
  await page.keyboard.press("Digit3");
  await ada.shows("#answer", "Not for sale");
  await ada.shows("#rows", "talks1pears1upgrades1");

  await ada.outwaitBounce();
  await page.evaluate(() => {
    for (const code of ["Digit2", "Digit2", "KeyE", "KeyE", "Digit1", "Digit1"]) {
      for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code }));
    }
  });
  await ada.ticks(10);
  await ada.shows("#rows", "talks2pears2upgrades2");
});

test("each press of a script's button counts, though no frame comes between them", async (t) => {
  const game = write(scratch(t), {
    "game.toml": `script = "main.luau"\nlook.buttons = "B=Go"\nmaps.main.size = [9, 9]`,
    "main.luau": `local count = 0
      pincer.on.buttons(function(event)
        count += event.pressed
        pincer.set_room_field("hud", { { label = "Presses", value = count } })
      end)`,
  });
  const ada = await joinTab(t, await serve(t, game), { name: "ada" });
  await ada.page.locator("#abilities li", { hasText: "Go" }).evaluate((button) => {
    for (let round = 0; round < 3; round++) {
      for (const type of ["keydown", "keyup"])
        dispatchEvent(new KeyboardEvent(type, { code: "KeyB" }));
      for (const type of ["pointerdown", "pointerup"])
        button.dispatchEvent(new PointerEvent(type, { bubbles: true }));
    }
  });
  await ada.shows("#rows", "Presses6");
});

test("each press of Invite copies the link, even on a page that is not secure", async (t) => {
  const ada = await openTab(t, await serve(t, BAZAAR));
  const { page } = ada;
  await page.getByLabel("Name").fill("ada");
  await press(ada, "New private room");
  await ada.playing();
  const link = page.getByLabel("Invite link");
  await page.evaluate(() => {
    window.copies = [];
    navigator.clipboard.writeText = async (text) => window.copies.push(text);
    addEventListener("copy", ({ target: { value, selectionStart, selectionEnd } }) =>
      window.copies.push(value.slice(selectionStart, selectionEnd)),
    );
  });
  await press(ada, "Invite");
  await ada.shows("#notice", "is copied");
  await page.evaluate(() => delete Navigator.prototype.clipboard);
  await press(ada, "Invite");
  await page.waitForFunction(() => window.copies.length === 2);
  assert.deepEqual(
    await page.evaluate(() => window.copies),
    Array(2).fill(await link.inputValue()),
  );
  assert.ok(await link.isVisible());
  await ada.hold("KeyS", "the hero still walks", () => ada.hero.y > 6);
});

test("an input method keeps its Escape and Tab", async (t) => {
  const { page } = await joinTab(t, await serve(t, BAZAAR), { name: "ada" });
  await page.keyboard.press("Enter");
  const box = page.getByLabel("Chat");
  for (const how of [{ isComposing: true }, { keyCode: 229 }]) {
    for (const key of ["Escape", "Tab"]) {
      const isLeftAlone = await box.evaluate(
        (input, init) => input.dispatchEvent(new KeyboardEvent("keydown", init)),
        { key, code: key, bubbles: true, cancelable: true, ...how },
      );
      assert.ok(isLeftAlone && (await box.isVisible()), key);
    }
  }
  assert.equal(await page.textContent("#chat button"), "Room");
  await page.keyboard.press("Escape");
  assert.ok(await box.isHidden());
});

test("a pad with no standard mapping leaves the aim alone, and still walks", async (t) => {
  const ada = await joinTab(t, await serve(t, BAZAAR), { name: "ada" });
  // Its triggers are axes that rest at -1, and one of its buttons is a switch.
  const odd = { mapping: "", buttons: [0, 7] };
  await setGamepad(ada, { ...odd, axes: [0, 0, -1, -1] });
  await ada.page.mouse.move(400, 420);
  await until("the hero faces the mouse", () => ada.hero.facing === 90);
  await ada.shows("#help", "WASD");
  await setGamepad(ada, { ...odd, axes: [0, 1, -1, -1] });
  await until("the hero walks", () => ada.hero.y > 7);
  assert.deepEqual([ada.hero.facing, ada.events], [90, []]);
});

test("the game plays in a frame that is denied gamepads", async (t) => {
  const server = await serve(t, BAZAAR);
  const html = `<iframe src="${server.url}?name=ada" allow="gamepad 'none'" width=780 height=580>`;
  const site = createServer((_, to) =>
    to.setHeader("content-type", "text/html").end(`${html}</iframe>`),
  );
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  t.after(() => site.close());
  const page = await openPage(t, browser, { fromDisk: false });
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  await page.frameLocator("iframe").locator("#health", { hasText: "100 / 100" }).waitFor();
  await assert.rejects(page.frames()[1].evaluate(() => navigator.getGamepads()));
});

test("no two abilities need the chord on which Firefox opens its menu", async (t) => {
  const ada = await joinTab(t, await serve(t, BAZAAR), { name: "ada" });
  const { keyboard, mouse } = ada.page;
  const keys = await ada.page.locator("#abilities kbd").allTextContents();
  assert.deepEqual(keys, ["Click", "Right", isFirefox ? "3" : "Shift", "R"]);

  // Where the menu opens all the same, the walk must not go on behind it.
  await keyboard.down("KeyS");
  await until("the hero walks", () => ada.hero.y > 6);
  await keyboard.down("ShiftLeft");
  await mouse.click(400, 420, { button: "right" });
  await ada.ticks(10);
  const isWalking = () => ada.inputs.at(-1).some((part) => part !== 0);
  await until("the walk is as it should be", () => isWalking() === !isFirefox);
});
