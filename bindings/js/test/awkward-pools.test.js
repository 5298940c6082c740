// Pools that must simply work under default settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Learner } from "dbal";
import { answer, points, range, side, switches } from "./data.js";

const plain = points(1000);
const [zeros, ones] = [0, 1].map((label) => plain.filter((row) => side(row) === label));

/** Each is the rows that give the labels, and what the learner sees of each. */
const POOLS = {
  "one row": [ones.slice(0, 1)],
  "all rows equal": [new Array(100).fill(ones[0])],
  "most rows duplicates": [[...new Array(4000).fill(plain[0]), ...plain]],
  "constant and zero columns": [plain, (row) => [...row, 0, 7]],
  "collinear columns": [plain, (row) => [...row, ...row.map((value) => -3 * value)]],
  "zero rows": [[...new Array(5).fill([0, 0, 0]), ...plain]],
  "more columns than rows": [plain.slice(0, 30), (row) => new Array(50).fill(row).flat()],
  "tiny and huge columns": [plain, ([x, y, z]) => [1e-20 * x, 1e20 * y, z]],
  "a large offset": [plain, (row) => row.map((value) => 1e9 + value / 100)],
  "huge outliers": [plain, ([x, y, z], at) => [x, y, at < 5 ? 1e12 : z]],
  "sorted by class": [[...zeros, ...ones]],
  "classes in turn": [range(300).flatMap((at) => [zeros[at], ones[at]])],
};

for (const [name, [rows, seen = (row) => row]] of Object.entries(POOLS)) {
  test(`a separator is learned from ${name}`, () => {
    const [pool, labels] = [rows.map(seen), rows.map(side)];
    const learner = new Learner(pool);
    assert.ok(answer(learner, (index) => labels[index]).length < 200);
    const wrong = learner.predict(pool).filter((label, at) => label !== labels[at]);
    assert.ok(wrong.length <= 0.05 * pool.length && !learner.poorFit);
  });
}

test("a disjunction is learned among idle features and stray bits", () => {
  // Feature 0 is never on, 10 equals 7, and the 5 bits after it are no features.
  const rows = switches(1000, 16).map((row) => row.with(0, 0).with(10, row[7]));
  const words = rows.map((row) => row.reduce((word, bit, k) => word | (bit << k), 0));
  const bits = Uint8Array.from(words.flatMap((word) => [word & 0xff, word >> 8]));
  const learner = new Learner({ bits, dim: 11 }, { model: "disjunction" });
  answer(learner, (index) => rows[index][3] || rows[index][7]);
  const [first, second, ...others] = learner.literals;
  assert.deepEqual([learner.state, first, others], ["converged", 3, []]);
  assert.equal(second + learner.twins(second)[0], 7 + 10);
});
