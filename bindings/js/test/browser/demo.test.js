import assert from "node:assert/strict";
import { test } from "node:test";
import { generator, table } from "../data.js";
import { openDemo, withPage } from "./chromium.js";

const diameter = async (page, name) =>
  Number(/[\d.]+/.exec(await page.textContent(`#${name} output`))[0]);

test("the visitor answers with the buttons and the keys, and can start again", () =>
  withPage(async (page) => {
    await openDemo(page, 1);
    await page.getByRole("button", { name: "Blue" }).click();
    await page.getByRole("button", { name: "Orange" }).click();
    await page.keyboard.press("o");
    assert.match(await page.textContent("#message"), /^Question 4/);
    const count = (selector) => page.locator(selector).count();
    const selectors = ["#chosen .label.blue", "#chosen .label.orange", "#random .label"];
    assert.deepEqual(await Promise.all(selectors.map(count)), [1, 2, 3]);
    await page.getByRole("button", { name: "New line" }).click();
    assert.equal(await count(".label"), 0);
  }));

test("left to play, dbal's lines close in on the true one, ahead of random questions", () =>
  withPage(async (page) => {
    const play = await openDemo(page, 1);
    const placeOf = (shape) =>
      shape.style.transform.match(/-?[\d.]+(e-?\d+)?(?=rad|px)/g).map(Number);
    const [trueAngle, trueOffset] = await page.locator("#chosen .half.blue").evaluate(placeOf);
    assert.ok((await diameter(page, "chosen")) > 30);

    await play(100);
    assert.match(await page.textContent("#message"), /^Converged after \d+ labels/);
    assert.ok(await page.getByRole("button", { name: "Blue" }).isDisabled());
    const chosen = await diameter(page, "chosen");
    assert.ok(chosen < 2 && 2 * chosen < (await diameter(page, "random")));

    let close = 0;
    const members = await page.locator("#chosen .member").all();
    for (const member of members) {
      const [angle, offset] = await member.evaluate(placeOf);
      if (Math.cos(angle - trueAngle) > 0.99 && Math.abs(offset - trueOffset) < 0.1) close++;
    }
    assert.ok(close > 0.9 * members.length);
  }));

test("answers that no line fits are shown as such, to the end", () =>
  withPage(async (page) => {
    await openDemo(page, 1);
    const coins = table(1, 1500, generator(1))[0];
    const messages = await page.evaluate((coins) => {
      const find = (selector) => globalThis.document.querySelector(selector);
      const [blue, orange, message] = ["#blue", "#orange", "#message"].map(find);
      const shown = [];
      for (let at = 0; at < coins.length && !blue.disabled; at++) {
        (coins[at] < 0.5 ? blue : orange).click();
        if (message.className === "poor-fit") shown.push(message.textContent);
      }
      return shown;
    }, coins);
    assert.match(messages[0], /No line fits these answers well/);
    assert.match(messages.at(-1), /^Stopped after \d+ labels, but no line fits/);
  }));

test("the page fits a phone", () =>
  withPage(
    async (page) => {
      await openDemo(page, 1);
      assert.equal(await page.locator("html").evaluate((root) => root.scrollWidth), 360);
    },
    { viewport: { width: 360, height: 740 } },
  ));
