import assert from "node:assert/strict";
import { test } from "node:test";
import { Learner } from "dbal";
import { answer, generator, points, range, side } from "./data.js";

const pool = points(2000, 2);
const signs = points(2000, 10).map((row) => row.map((value) => value > 0));
const coins = range(2000).map(generator(7)).map(Math.round);
const KNOWN = range(200);

/** A learner that has been told some random rows, and the warnings that it gives from now on. */
function taught(rows, labels, settings) {
  const [learner, warnings] = [new Learner(rows, { maxLabels: 230, ...settings }), []];
  learner.tellMany(KNOWN, labels.slice(0, KNOWN.length));
  learner.onPoorFit = (message) => warnings.push(message);
  return [learner, warnings];
}

for (const [name, model, rows, labels] of [
  ["coin flips", "separator", pool, coins],
  ["XOR", "separator", pool, pool.map(([x, y]) => x * y > 0)],
  ["a conjunction", "disjunction", signs, signs.map(([x, y]) => x && y)],
]) {
  test(`a run on ${name} warns once as it ends`, () => {
    const [learner, warnings] = taught(rows, labels, { model });
    answer(learner, (index) => labels[index]);
    assert.match(warnings[0], new RegExp(`poor fit.*no ${model} follows them`));
    learner.predict(rows);
    assert.equal(warnings.length, 1);
    assert.ok(learner.poorFit && String(learner).includes("poor fit"));
  });
}

test("a run that is cut short warns when its model is used", () => {
  for (const [use, model] of [
    [(learner) => learner.predict(signs), "separator"],
    [(learner) => learner.predictProba(signs), "separator"],
    [(learner) => learner.weights, "separator"],
    [(learner) => learner.export(), "separator"],
    [(learner) => learner.askBatch(4), "separator"],
    [(learner) => learner.literals, "disjunction"],
  ]) {
    const [learner, warnings] = taught(signs, coins, { model, maxLabels: KNOWN.length });
    use(learner);
    assert.equal(warnings.length, 1, String(use));
  }
});

test("designed trials warn as they end, on the console by default", (context) => {
  const warn = context.mock.method(console, "warn", () => {});
  const learner = Learner.trials(10, { maxLabels: KNOWN.length });
  learner.add(signs.slice(0, KNOWN.length), coins.slice(0, KNOWN.length));
  assert.equal(learner.askTrial(), null);
  assert.match(warn.mock.calls[0].arguments[0], /do not trust/);
});

test("a good fit is quiet", () => {
  const [learner, warnings] = taught(pool, pool.map(side));
  answer(learner, (index) => side(pool[index]));
  learner.predict(pool);
  assert.deepEqual(warnings, []);
});
