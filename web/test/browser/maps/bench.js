// Times the frames of a hero who walks on a small map and on a large one: `npm run bench:maps`.

import { test } from "node:test";
import { joinTab } from "../client.js";
import { scratch, serve } from "../harness.js";
import { field } from "./work.js";

const FRAMES = 600;

/** Runs in the page, and gives the milliseconds of each frame's script, the shortest first. */
function timeFrames(count) {
  const [request, times] = [window.requestAnimationFrame, []];
  return new Promise((done) => {
    window.requestAnimationFrame = (draw) =>
      request((now) => {
        const start = performance.now();
        draw(now);
        // The canvas paints late unless it is read.
        document.querySelector("#world").getContext("2d").getImageData(0, 0, 1, 1);
        if (times.push(performance.now() - start) === count) done(times.toSorted((a, b) => a - b));
      });
  });
}

for (const side of [128, 512]) {
  test(`a map of ${side} x ${side}`, async (t) => {
    const server = await serve(t, field(scratch(t), side));
    const tab = await joinTab(t, server, { name: "ada" }, { drawsEveryFrame: true });
    await tab.page.keyboard.down("KeyD");
    const times = await tab.page.evaluate(timeFrames, FRAMES);
    const at = (share) => times[Math.floor(share * FRAMES)].toFixed(1);
    t.diagnostic(`A frame takes ${at(0.5)} ms at the median, and ${at(0.99)} ms at p99.`);
  });
}
