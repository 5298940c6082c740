// Takes the README's picture of the demo, part of the way through a run.
//
//     CHROMIUM=PROGRAM node screenshot.js FILE
import { openDemo, withPage } from "../test/browser/chromium.js";

const [SEED, ROUNDS] = [12, 20];

await withPage(
  async (page) => {
    const play = await openDemo(page, SEED);
    await play(ROUNDS);
    await page.mouse.move(0, 0);
    await page.screenshot({ path: process.argv[2] });
  },
  { viewport: { width: 1188, height: 648 }, reducedMotion: "reduce" },
);
