import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";
import { FIRST_ID, Learner, Model, committee, version } from "dbal";
import { answer, errorRate, points, range, side, switches } from "./data.js";

const pool = points(2000);
const labelOf = (index) => side(pool[index]);
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

function taught(labels = Infinity, settings = {}) {
  const learner = new Learner(pool, settings);
  answer(learner, labelOf, labels);
  return learner;
}

test("a curve learns a band, and its exported model predicts alone", () => {
  const firsts = pool.map((row) => row[0]).sort((a, b) => a - b);
  const inBand = (row) => Number(firsts[500] < row[0] && row[0] < firsts[1500]);
  const learner = new Learner(pool, { model: "curve" });
  answer(learner, (index) => inBand(pool[index]), Infinity);
  const [model, fresh] = [new Model(learner.export()), points(1000, 3, 2)];
  assert.deepEqual([learner.state, learner.poorFit, model.model], ["converged", false, "curve"]);
  assert.deepEqual(model.predict(fresh), learner.predict(fresh));
  assert.ok(model.predict(fresh).filter((label, i) => label !== inBand(fresh[i])).length < 30);
  assert.throws(() => learner.weights, /another hypothesis class/);
});

test("a separator converges, and its weights are the rule that it predicts by", () => {
  const learner = taught();
  const { weights, bias } = learner;
  const fresh = points(1000, 3, 2);
  const rule = (row) => Number(row.reduce((sum, value, k) => sum + value * weights[k], bias) > 0);
  assert.equal(learner.state, "converged");
  assert.ok(learner.status.labels < 100 && learner.diameter < 0.02 && !learner.poorFit);
  assert.ok(errorRate(learner, fresh) < 0.03);
  assert.equal(errorRate(learner, fresh, rule), 0);
  assert.deepEqual(Array.from(learner.predictProba(fresh), Math.round), fresh.map(rule));
  assert.match(
    inspect(learner),
    /^Learner\(separator, \d+ labels, diameter 0\.0\d\d, converged\)$/,
  );
});

test("a lower epsilon makes a converged learner ask again", () => {
  const learner = taught(Infinity, { epsilon: 0.1 });
  assert.equal(learner.ask(), null);
  learner.epsilon = 0.001;
  assert.equal(learner.epsilon, 0.001);
  assert.notEqual(learner.ask(), null);
});

test("a disjunction names its literals and their twins", () => {
  const rows = switches(500, 20).map((row) => [...row, row[3]]);
  const learner = new Learner(rows, { model: "disjunction" });
  answer(learner, (index) => rows[index][3] || rows[index][11]);
  assert.deepEqual(new Set(learner.literals.map((k) => (k === 20 ? 3 : k))), new Set([3, 11]));
  assert.deepEqual([learner.twins(3), learner.twins(11)], [[20], []]);
});

test("a contradiction names a row by its id, and a correction ends it", () => {
  const learner = new Learner(pool, { noise: "none" });
  assert.equal(learner.status.conflict, null);
  const [, second] = learner.add([pool[0], pool[0]], [0, 1]);
  assert.deepEqual([learner.state, learner.status.conflict], ["contradiction", second]);
  learner.tell(second, 0);
  assert.equal(learner.state, "learning");
});

test("batches are distinct rows, and lead to convergence", () => {
  const learner = new Learner(pool);
  assert.equal(new Set(learner.askBatch(8)).size, 8);
  for (let batch; (batch = learner.askBatch(8)).length > 0;) {
    learner.tellMany(batch, batch.map(labelOf));
  }
  assert.equal(learner.state, "converged");
  assert.ok(new Learner(points(5)).askBatch(2 ** 32 - 1).length <= 5);
});

test("a stream keeps to its budget, and takes answers by id", () => {
  const learner = Learner.stream(3, { rowsPerQuestion: 50 });
  const ids = [];
  for (const row of points(10_000, 3, 3)) {
    const id = learner.offer(row);
    if (id === null) continue;
    ids.push(id);
    learner.tell(id, side(row));
  }
  assert.ok(ids.every((id) => id >= FIRST_ID));
  assert.equal(new Set(ids).size, ids.length);
  assert.ok(ids.length <= 1 + 10_000 / 50 && errorRate(learner, pool) < 0.05);
  assert.equal(learner.source, "stream");
});

test("designed trials find the culprits within their limit", () => {
  const learner = Learner.trials(100, { noise: "none", maxItems: 20 });
  for (let trial; (trial = learner.askTrial()) !== null;) {
    assert.ok(trial.reduce((sum, item) => sum + item) <= 20);
    learner.add([trial], [trial[7] || trial[64]]);
  }
  assert.deepEqual([learner.state, learner.literals], ["converged", [7, 64]]);
});

test("the log shows labels, skips, open questions and ids", () => {
  const learner = new Learner(pool);
  learner.tell(4, true);
  learner.tell(5, 1);
  learner.tell(5, false);
  learner.tell(6, 1);
  learner.forget(6);
  assert.deepEqual(learner.add([[9, 9, 9]], [1]), [FIRST_ID]);
  learner.skip(7);
  const [open] = learner.askBatch(1);
  const expected = [
    [4, 1],
    [5, 0],
    [FIRST_ID, 1],
    [7, "skipped"],
    [open, "pending"],
  ];
  assert.deepEqual(
    learner.entries(),
    expected.map(([index, label]) => ({
      index,
      label,
      state: typeof label === "string" ? label : "labelled",
      audit: false,
    })),
  );
  learner.forget(FIRST_ID);
  assert.equal(learner.status.labels, 2);
});

test("a wrong label is the first suspect", () => {
  const learner = taught();
  const [wrong] = learner.add([[0.9, -0.9, 0]], [0]);
  const [first, second] = learner.suspects(2);
  assert.ok(first.index === wrong && first.chance > 0.5 && second.chance <= first.chance);
  assert.equal(learner.suspects().length, learner.status.labels);
  assert.deepEqual(learner.suspects(0), []);
});

test("a pool can grow or be replaced, with every label kept", () => {
  const learner = taught(20);
  learner.setPool([...pool, ...points(500, 3, 2)]);
  learner.tell(2499, 1);
  learner.forget(2499);
  for (const [seed, count] of [100, 3000, 50, 60, 4000].entries()) {
    const rows = points(count, 3, 10 + seed);
    learner.replacePool(rows);
    learner.predict(pool);
    learner.tell(0, side(rows[0]));
    // This passes only if the row that the core read was the right one.
    assert.equal(Learner.load(learner.save(), rows).status.labels, 21 + seed);
  }
  assert.equal(learner.entries().filter(({ index }) => index >= FIRST_ID).length, 24);
});

test("an audit holds its labels out until it ends", () => {
  const learner = taught(15);
  const rows = learner.askAudit(100);
  learner.tellMany(rows, rows.map(labelOf));
  const { rows: count, accuracy } = learner.audit();
  const measured =
    1 -
    errorRate(
      learner,
      rows.map((index) => pool[index]),
    );
  assert.deepEqual([count, learner.status.labels], [100, 15]);
  assert.ok(Math.abs(accuracy.value - measured) < 1e-6);
  assert.ok(accuracy.low < accuracy.value && accuracy.value <= accuracy.high);
  assert.equal(learner.entries().filter(({ audit }) => audit).length, 100);
  learner.endAudit();
  assert.equal(learner.status.labels, 115);
});

test("work in slices asks what tell does", () => {
  const learner = new Learner(pool);
  let slices = 0;
  const asked = range(10).map(() => {
    while (learner.work(3)) slices++;
    const index = learner.ask();
    learner.record(index, labelOf(index));
    return index;
  });
  assert.deepEqual(asked, answer(new Learner(pool), labelOf, 10));
  assert.ok(slices > 10);
});

test("recorded examples are learned by the next work", () => {
  const [learner, rows] = [new Learner(pool), points(200, 3, 4)];
  assert.deepEqual(learner.recordExamples(rows, rows.map(side)), range(200, FIRST_ID));
  assert.ok(errorRate(learner, pool) > 0.2);
  assert.equal(learner.work(2 ** 32 - 1), false);
  assert.ok(errorRate(learner, pool) < 0.05);
});

test("a snapshot keeps the settings, and load may change them", () => {
  const settings = {
    seed: 2n ** 64n - 1n,
    epsilon: 0.02,
    noise: "none",
    bias: false,
    committee: 16,
  };
  const learner = taught(3, settings);
  assert.deepEqual({ ...learner.settings, ...settings }, learner.settings);
  assert.deepEqual(Learner.load(learner.save().buffer, pool).settings, learner.settings);
  const changed = Learner.load(learner.save("labels"), pool, { committee: 32, epsilon: 0.3 });
  assert.deepEqual(changed.entries(), learner.entries());
  assert.deepEqual(
    [changed.votes([pool[0]])[0].length, Learner.load(changed.save()).epsilon],
    [32, 0.3],
  );
  assert.ok(learner.save("labels").length < learner.save().length);
  assert.deepEqual(new Learner(pool, learner.settings).settings, learner.settings);
});

test("a pool's labels start a stream", () => {
  const snapshot = taught(10).save();
  const stream = Learner.load(snapshot, null, { source: "stream" });
  assert.equal(stream.source, "stream");
  assert.equal(stream.entries().filter(({ index }) => index >= FIRST_ID).length, 10);
  assert.ok(pool.some((row) => stream.offer(row) !== null));
  assert.throws(() => Learner.load(snapshot, null, { source: "river" }), /source must be one of/);
});

test("a snapshot predicts with no pool, and can take another", () => {
  const learner = taught(20);
  const loaded = Learner.load(learner.save());
  assert.deepEqual(loaded.predict(pool), learner.predict(pool));
  assert.throws(() => loaded.ask(), { code: "noPool" });
  loaded.replacePool(points(100, 3, 9));
  assert.ok(loaded.ask() < 100 && loaded.status.labels === 20);
});

test("an exported model of either class predicts as its learner does", () => {
  const rows = switches(200, 10);
  for (const name of ["separator", "disjunction"]) {
    const learner = new Learner(rows, { model: name });
    answer(learner, (index) => rows[index][2], 15);
    const unaligned = Uint8Array.of(0, ...learner.export()).subarray(1);
    const model = new Model(unaligned);
    unaligned.fill(0);
    assert.equal(model.model, name);
    assert.deepEqual(model.predict(rows), learner.predict(rows));
    assert.deepEqual(model.predictProba(rows), learner.predictProba(rows));
    assert.deepEqual([model.predict([]).length, learner.predict([]).length], [0, 0]);
  }
});

test("the estimators agree with the votes", () => {
  const learner = taught(5, { committee: 72 });
  const votes = learner.votes(pool);
  const ayes = votes.map((row) => row.reduce((sum, vote) => sum + vote));
  const diameter = ayes.reduce((sum, n) => sum + (2 * n * (72 - n)) / (72 * 71), 0) / pool.length;
  const interval = learner.estimateDiameter(pool);
  assert.ok(Math.abs(interval.value - diameter) < 1e-6 && interval.low < interval.high);
  assert.deepEqual(committee.diameter(votes), interval);
  const question = learner.ask();
  const split = learner.estimateSplit(pool[question], pool);
  assert.equal(
    split.support,
    Math.fround(learner.votes([pool[question]])[0].filter(Boolean).length / 72),
  );
  assert.ok(split.rho > 0.3 && Math.max(split.plus, split.minus) < diameter);
});

test("a committee of thresholds is asked about its middle", () => {
  const votes = range(101).map((x) => range(100).map((threshold) => x > threshold));
  assert.equal(committee.select(votes, votes), 50);
  const batch = committee.selectBatch(votes, votes, 3);
  assert.deepEqual([batch[0], new Set(batch).size], [50, 3]);
  const packed = { bits: Uint8Array.of(0b0001, 0b0011, 0b1111), dim: 4 };
  assert.equal(committee.select(packed, packed), 1);
});

test("the version is the crate's", () => {
  assert.ok(read("../../../Cargo.toml").includes(`\nversion = "${version}"\n`));
});
