// The Phaser starter as a user gets it: outside the checkout, with the SDK from `npm pack`.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { browser } from "./browser.js";
import { here, openPage, scratch, serve, until } from "./harness.js";
import { Tab } from "./tab.js";
import { distant } from "./proxy.js";

/** Lines that must not compile, which they would if the SDK's types were missing or loose. */
const MISUSE = `
import { join } from "pincer-sdk";
const game = await join("/ws", { name: "ada" });
// @ts-expect-error
game.on("hit", ({ amount }) => amount);
// @ts-expect-error
game.control({ move: "left" });
// @ts-expect-error
game.frame().hero.x;
// @ts-expect-error
game.welcome.tickRate;
`;

/** With the SDK's declarations checked too, which the starter's own settings skip. */
const ON_ITS_OWN = [
  "--ignoreConfig",
  "--noEmit",
  "--strict",
  "--target",
  "es2022",
  "--module",
  "nodenext",
];
const [GRASS, PATH, HERO] = [
  [0x5c, 0x94, 0x50],
  [0xc4, 0xa5, 0x6e],
  [0x5a, 0xa9, 0xff],
];

test("the Phaser starter installs, type-checks, builds and plays", async (t) => {
  const folder = scratch(t);
  const npm = (...words) =>
    promisify(execFile)("npm", words, { cwd: folder }).catch((error) =>
      assert.fail(`${error.message}${error.stdout}`),
    );
  const filter = (path) => !/(node_modules|public|package-lock\.json|\.tgz)$/.test(path);
  cpSync(here("../../examples/phaser"), folder, { recursive: true, filter });
  writeFileSync(`${folder}/src/misuse.ts`, MISUSE);
  await npm("pack", here("../.."));
  await npm("install", "--no-audit", "--no-fund");
  await npm("run", "build");
  await npm("exec", "--no", "--", "tsc", "src/misuse.ts", ...ON_ITS_OWN);

  const installed = `${folder}/node_modules/pincer-sdk`;
  assert.deepEqual(readdirSync(`${installed}/src`), ["sdk"]);
  assert.deepEqual(readdirSync(installed), [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "package.json",
    "src",
    "types",
  ]);

  const link = await distant(t, await serve(t, `${folder}/game`));
  const page = await openPage(t, browser, {
    viewport: { width: 560, height: 360 },
    fromDisk: false,
  });
  // With no GPU, WebGL at the full frame rate leaves a busy machine no time for a screenshot.
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 200);
  });
  const tab = new Tab(page);
  await page.goto(`${link.url}?name=ada`);
  await tab.shows("#status", /^Room \w+$/);
  await until("the map and the hero are drawn", async () => {
    const shares = await Promise.all([GRASS, PATH, HERO].map((color) => shareOf(page, color)));
    return shares[0] > 0.3 && shares[1] > 0.02 && shares[2] > 0.0005;
  });

  await page.keyboard.down("Space");
  await tab.hold("d", "the hero has met a monster", () => tab.hero.x > 17);
  await until("its blow has landed", () =>
    tab.events.some(({ type, by }) => type === "hit" && by === tab.welcome.hero),
  );
});

/** How much of the page has this colour. A WebGL canvas can be read only from a screenshot. */
async function shareOf(page, color) {
  const picture = (await page.screenshot()).toString("base64");
  return page.evaluate(
    async ([encoded, rgb]) => {
      const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      const { data } = pen.getImageData(0, 0, image.width, image.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        count += rgb.every((part, channel) => Math.abs(data[at + channel] - part) < 6);
      }
      return (4 * count) / data.length;
    },
    [picture, color],
  );
}
