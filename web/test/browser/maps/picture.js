// Remakes docs/images/map-art.png from the game that `pincer new` writes: `npm run picture`.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { browser } from "../browser.js";
import { here, pincer, scratch, serve } from "../harness.js";
import { rasterize } from "./likeness.js";
import { joinCounting } from "./work.js";

/** The whole map, at twice its size. */
const viewport = { width: 768, height: 448 };

const figure = (caption, png) => `<figure style="margin: 0">
  <img width="${viewport.width}" style="display: block; image-rendering: pixelated"
    src="data:image/png;base64,${png.toString("base64")}">
  <figcaption style="padding: 8px">${caption}</figcaption></figure>`;

test("a map as Tiled draws it, beside the same map in the game", async (t) => {
  const folder = `${scratch(t)}/game`;
  execFileSync(pincer(), ["new", folder]);
  // The camera follows the hero, who therefore starts in the middle.
  const map = `${folder}/maps/cellar.tmx`;
  const start = /type="start" x="\d+" y="\d+"/;
  writeFileSync(map, readFileSync(map, "utf8").replace(start, `type="start" x="192" y="112"`));

  const tab = await joinCounting(t, await serve(t, folder), { viewport, name: "ada" });
  await tab.page.waitForFunction(() => window.images.tiles > 0);
  await tab.ticks(20);
  const played = await tab.page.screenshot();
  const page = await browser.newPage({ viewport: { width: 2 * viewport.width + 16, height: 100 } });
  await page.setContent(`<body style="display: flex; gap: 16px; margin: 0; background: #0b0c14;
    color: #eee; font: 24px sans-serif; text-align: center">
    ${figure("In Tiled", rasterize(t, map))}${figure("In the game", played)}`);
  await page.screenshot({ path: here("../../../docs/images/map-art.png"), fullPage: true });
});
