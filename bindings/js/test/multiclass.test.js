// Named classes, and more than two, with every feature.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Learner, Model, committee } from "dbal";
import { answer, points, range } from "./data.js";

const classes = ["owl", "ant", "elk", "cat"];
const centres = range(4).map((code) => [10 + 10 * (code % 2), 10 * (code >> 1)]);
const pool = points(400, 2).map((row, at) => row.map((value, k) => centres[at % 4][k] + 2 * value));
const labelOf = (index) => classes[index % 4];

const argmax = (values) => values.indexOf(Math.max(...values));
const accuracy = (names) => names.filter((name, at) => name === labelOf(at)).length / names.length;

function taught(rows = 40, settings = {}) {
  const learner = new Learner(pool, { classes, ...settings });
  learner.tellMany(range(rows), range(rows).map(labelOf));
  return learner;
}

for (const model of ["separator", "curve", "small_curve"]) {
  test(`a ${model} learns blobs from no labels, and is exported`, () => {
    const learner = new Learner(pool, { classes, model });
    const told = answer(learner, labelOf, 40).map(labelOf);
    assert.ok(accuracy(learner.predict(pool)) > 0.97);
    assert.deepEqual(
      [...learner.status.labelsByClass],
      classes.map((name) => [name, told.filter((label) => label === name).length]),
    );

    const chances = learner.predictProba(pool);
    assert.ok(chances.every((row) => Math.abs(row.reduce((a, b) => a + b) - 1) < 1e-5));
    assert.ok(accuracy(chances.map((row) => classes[argmax(row)])) > 0.97);
    const exported = new Model(learner.export(), { classes });
    assert.deepEqual(exported.predictProba(pool), chances);
    assert.deepEqual(exported.predict(centres), classes);
    assert.deepEqual([exported.predict([]), exported.predictProba([])], [[], []]);
    assert.deepEqual(Learner.load(learner.save(), pool, { classes }).settings, learner.settings);
  });
}

test("a table that is predicted in parts keeps each row's chances together", () => {
  const learner = taught();
  const all = learner.predictProba(range(25).flatMap(() => pool));
  assert.deepEqual(all.slice(-pool.length), learner.predictProba(pool));
});

test("the largest score is the prediction, for two names as for four", () => {
  const rows = points(300, 2, 5).map((row) => row.map((value) => 10 + 10 * value));
  const two = new Learner(pool, { classes: new Set([true, false]) });
  two.tellMany([0, 1, 2, 3], [true, 0, 1, false]);
  for (const learner of [taught(), two]) {
    const { weights, bias } = learner;
    const scores = ([x, y]) => weights.map(([a, b], code) => a * x + b * y + bias[code]);
    const best = rows.map((row) => learner.classes[argmax(scores(row))]);
    assert.deepEqual(learner.predict(rows), best);
  }
  assert.deepEqual(two.predictProba(centres).map(argmax), [0, 1, 0, 1]);
});

test("examples, batches, a suspect and an audit", () => {
  const learner = new Learner(pool, { classes });
  learner.add(centres, classes);
  for (const round of range(4)) {
    const batch = learner.askBatch(6 + round);
    learner.tellMany(batch, batch.map(labelOf));
  }
  for (const index of learner.askAudit(30)) learner.tell(index, labelOf(index));
  assert.ok(learner.audit().accuracy.value > 0.9);
  learner.endAudit();
  const [id] = learner.add([centres[2]], ["ant"]);
  const [{ index, label }] = learner.suspects(1);
  assert.deepEqual([index, label], [id, "elk"]);
});

test("a stream takes on classes as they come", () => {
  const learner = Learner.stream(2, { classes: classes.slice(0, 2), dropOldest: true });
  for (const [at, row] of pool.entries()) {
    const id = learner.offer(row);
    if (id === null) continue;
    if (!learner.classes.includes(labelOf(at))) learner.addClass(labelOf(at));
    learner.tell(id, labelOf(at));
  }
  assert.ok(accuracy(learner.predict(pool)) > 0.9);
});

test("a class that is never met is named once the learner stops", () => {
  const learner = new Learner(pool.slice(0, 40), { classes: [...classes, "yeti"] });
  assert.doesNotMatch(String(learner), /never/);
  answer(learner, labelOf);
  assert.deepEqual(learner.status.unseenClasses, ["yeti"]);
  assert.match(String(learner), /never met "yeti"/);
});

for (const settings of [{}, { maxLabels: 50 }, { model: "small_curve" }]) {
  test(`classes are added with no label lost, with ${JSON.stringify(settings)}`, () => {
    const first = new Learner(pool, settings);
    first.tellMany([0, 1, 4, 5], [0, 1, 0, 1]);
    const learner = Learner.load(first.save(), pool, { ...settings, classes: ["owl", "ant"] });
    const entries = learner.entries();
    for (const name of ["elk", "cat"]) learner.addClass(name);
    assert.deepEqual(learner.entries(), entries);
    assert.deepEqual(learner.settings, { ...first.settings, classes });
    learner.tellMany(range(40), range(40).map(labelOf));
    assert.ok(accuracy(learner.predict(pool)) > 0.97);
  });
}

test("a fixed log stays fixed, and another goes on growing", () => {
  const fixed = taught(8, { maxLabels: 8 });
  fixed.addClass("yeti");
  assert.throws(() => fixed.tell(8, "yeti"), { code: "logFull" });

  const growing = Learner.load(fixed.save(), pool, { classes: fixed.classes });
  growing.tellMany(range(20), range(20).map(labelOf));
  growing.addClass("nessie");
  growing.tellMany(range(50), range(50).map(labelOf));
  assert.equal(growing.status.labels, 50);
});

test("a snapshot goes on exactly, and with no names its classes count from 0", () => {
  const learner = taught(8);
  const unnamed = Learner.load(learner.save(), pool);
  assert.deepEqual([unnamed.classes, new Model(learner.export()).classes], [range(4), range(4)]);
  const asked = answer(unnamed, (index) => index % 4, 5);
  assert.deepEqual(answer(learner, labelOf, 5), asked);
});

test('a class may be named "skipped"', () => {
  const learner = new Learner(pool);
  learner.addClass("skipped");
  learner.tell(0, "skipped");
  learner.skip(1);
  const states = learner.entries().map(({ state }) => state);
  assert.deepEqual(states, ["labelled", "skipped"]);
});

test("votes, and a committee of one's own", () => {
  const learner = taught(40, { committee: 72 });
  const votes = learner.votes(pool);
  assert.ok(range(72).some((member) => accuracy(votes.map((row) => row[member])) > 0.97));
  const pairsApart = votes.flatMap((row) => row.map((a) => row.filter((b) => a !== b).length));
  const disagreement = pairsApart.reduce((a, b) => a + b) / (pool.length * 72 * 71);
  assert.ok(Math.abs(committee.diameter(votes, { classes }).value - disagreement) < 1e-5);
  assert.ok(Math.abs(learner.estimateDiameter(pool).value - disagreement) < 1e-5);

  // Only the last row splits the members.
  const own = [
    ["elk", "elk"],
    ["owl", "owl"],
    ["elk", "cat"],
  ];
  assert.equal(committee.select(own, own, { classes: classes.values() }), 2);
  const flat = { data: [7, 7, 7, 9, 9, 9, 7, 8, 8], dim: 3 };
  assert.equal(committee.selectBatch(flat, flat, 2, { classes: [9, 8, 7] })[0], 2);
});

test("bad input is refused by name, and changes nothing", () => {
  const learner = taught(8);
  const snapshot = learner.save();
  const make = (classes) => new Learner(pool, { classes });
  for (const [call, name, message] of [
    [() => learner.tell(9, "yak"), "RangeError", /"owl", "ant", "elk", "cat", not "yak"/],
    [() => learner.tellMany([9, 10], ["ant", 2]), "TypeError", /labels\[1\] .* not 2/],
    [() => learner.addClass("elk"), "RangeError", /"elk" is repeated/],
    [() => learner.addClass(), "TypeError", /not undefined/],
    [() => make([1, 2, true]), "RangeError", /true is repeated/],
    [() => make(["one"]), "RangeError", /two or more/],
    [() => make([0, NaN]), "TypeError", /not NaN/],
    [() => make(3), "TypeError", /array of names, not 3/],
    [() => make("ab"), "TypeError", /array of names/],
    [() => make(null), "TypeError", /array of names/],
    [() => make(range(65)), "RangeError", /64 is a class too many/],
    [() => make(range(64)).addClass("more"), "RangeError", /"more" is a class too many/],
    [() => Learner.trials(5, { classes }), "RangeError", /2 for a model that takes no more/],
    [() => Learner.load(snapshot, pool, { classes: [0, 1] }), "RangeError", /has 4 classes, but 2/],
    [() => new Model(learner.export(), { classes: range(5) }), "RangeError", /4 classes, but 5/],
    [() => committee.diameter([["owl", "yak"]], { classes }), "RangeError", /row 0 .* not "yak"/],
  ]) {
    assert.throws(call, { name, message });
  }
  assert.deepEqual([learner.save(), learner.classes], [snapshot, classes]);

  const disjunction = Learner.trials(5);
  assert.throws(() => disjunction.addClass(2), { code: "classes" });
  assert.deepEqual(disjunction.classes, [0, 1]);
});
