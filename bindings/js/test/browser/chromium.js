import { chromium } from "playwright-core";

const DEMO = new URL("../../../../build/demo/index.html", import.meta.url).href;

/** Runs `use` on a new page of the browser that CHROMIUM names. An error on the page is thrown. */
export async function withPage(use, options = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    const page = await browser.newPage(options);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    if (errors.length > 0) throw errors[0];
  } finally {
    await browser.close();
  }
}

/** Opens the demo with its clock stopped. The function that this returns plays so many rounds. */
export async function openDemo(page, seed) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.goto(`${DEMO}?seed=${seed}`);
  return async (rounds) => {
    await page.getByRole("button", { name: "Let it play" }).click();
    const labels = () => page.locator("#chosen .label").count();
    const goal = (await labels()) + rounds;
    const pause = page.getByRole("button", { name: "Pause" });
    while (await pause.isVisible()) {
      await ((await labels()) < goal ? page.clock.runFor(200) : pause.click());
    }
  };
}
