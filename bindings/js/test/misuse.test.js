import assert from "node:assert/strict";
import { test } from "node:test";
import { FIRST_ID, Learner, Model, committee } from "dbal";
import { answer, points, side } from "./data.js";

const pool = points(100);
const learner = new Learner(pool);
answer(learner, (index) => side(pool[index]), 5);
const [snapshot, row] = [learner.save(), pool[0]];
const make = (settings) => new Learner(pool, settings);
const damaged = (bytes) => bytes.map((byte, at) => (at === 20 ? byte ^ 1 : byte));

const TYPE_ERRORS = [
  [() => learner.tell("3", 1), 'index must be a number, not "3"'],
  [() => learner.tell(null, 1), "index must be a number, not null"],
  [() => learner.tell(3n, 1), "not 3n"],
  [() => learner.tell(3), "label must be 0, 1, false or true, not undefined"],
  [() => learner.tell(3, Promise.resolve(1)), "not a value of type Promise"],
  [() => learner.tellMany([1, 2], [1]), "one label for each row"],
  [() => learner.tellMany(new Set([1]), [1]), "indices must be an array"],
  [() => learner.add([row], [1, 0]), "one label for each row"],
  [() => learner.add([row], 1), "labels must be an array"],
  [() => learner.add([row, [1, 2]], [1, 0]), "row 1 has 2 values, but row 0 has 3"],
  [() => learner.predict(row), "row 0 must be an array"],
  [() => learner.predict(new Array(2)), "row 0 must be an array, not undefined"],
  [() => learner.predict([[1, 2]]), "do not have dim features"],
  [() => learner.predict([row, [1, "2", 3]]), 'row 1, column 1: a value must be a number, not "2"'],
  [() => learner.predict([[1, 2, null]]), "row 0, column 2: a value must be a number, not null"],
  [() => learner.predict(new Float32Array(3)), "{ data, dim }"],
  [() => learner.predict({ data: row }), "dim must be a number"],
  [() => learner.predict({ data: new BigInt64Array(3), dim: 3 }), "must be a number, not 0n"],
  [() => learner.predict({ bits: [1], dim: 3 }), "bits must be a Uint8Array"],
  [() => learner.literals, "another hypothesis class"],
  [() => learner.offer(row), "another source"],
  [() => learner.askTrial(), "another source"],
  [() => learner.estimateSplit({ data: [...row, ...row], dim: 3 }, pool), "exactly one row"],
  [() => learner.work(), "steps must be a number"],
  [() => (learner.epsilon = "0.1"), "epsilon must be a number"],
  [() => Learner.stream(3).ask(), "another source"],
  [() => Learner.stream(3).askBatch(4), "another source"],
  [() => Learner.stream(3).offer(5), "must be an array, not 5"],
  [() => Learner.stream(3, { reservoirFormat: "f32" }).offer(row), "reservoirFormat"],
  [() => Learner.trials(3).weights, "another hypothesis class"],
  [() => Learner.load("text", pool), "a snapshot must be a Uint8Array"],
  [() => new Learner(), "rows must be an array of rows"],
  [() => make({ max_labels: 5 }), '"max_labels" is not a setting; they are seed, model'],
  [() => make({ structSize: 5 }), "is not a setting"],
  [() => make({ reserved: 0 }), "is not a setting"],
  [() => make({ bias: "no" }), "bias must be 0, 1, false or true"],
  [() => make({ maxLabels: null }), "maxLabels must be a number"],
  [() => make("disjunction"), "settings must be an object"],
];

const RANGE_ERRORS = [
  [() => learner.tell(1.5, 1), "index must be an integer from 0 to 4294967295, not 1.5"],
  [() => learner.tell(-1, 1), "not -1"],
  [() => learner.tell(NaN, 1), "not NaN"],
  [() => learner.tell(2 ** 32 + 1, 1), "not 4294967297"],
  [() => learner.tell(100, 1), "past the end of the pool"],
  [() => learner.tell(1, 2 ** 32 + 1), "label must be 0, 1"],
  [() => learner.record(1, 0.5), "label must be 0, 1"],
  [() => learner.tellMany([1, 2.5], [1, 1]), "indices[1] must be an integer"],
  [() => learner.tellMany([1, 2], [1, -1]), "labels[1] must be 0, 1"],
  [() => learner.tellMany([1, 100], [1, 1]), "past the end of the pool"],
  [() => learner.skip(-1), "index must be an integer"],
  [() => learner.forget(2 ** 32), "index must be an integer"],
  [() => learner.twins(3), "not below dim"],
  [() => learner.twins(0.5), "feature must be an integer"],
  [() => learner.askBatch(0), "size must be an integer from 1"],
  [() => learner.askAudit(-1), "size must be an integer from 1"],
  [() => learner.suspects(1.5), "limit must be an integer"],
  [() => learner.work(2 ** 32), "steps must be an integer"],
  [() => learner.add([row, [0, NaN, 0]], [1, 1]), "row 1, column 1: a value is NaN"],
  [() => learner.setPool([...pool, [0, 0, Infinity]]), "row 100, column 2: a value is NaN"],
  [() => learner.setPool(points(100, 3, 2)), "differs there"],
  [() => learner.replacePool([]), "there are no rows"],
  [() => learner.estimateSplit([0, 0, NaN], pool), "row 0, column 2"],
  [() => learner.estimateSplit(row, [row, [NaN, 0, 0]]), "row 1, column 0"],
  [() => learner.predict({ data: [1, 2, 3, 4], dim: 3 }), "not whole rows of 3"],
  [() => learner.predict({ data: [], dim: 0 }), "dim must be an integer from 1"],
  [() => learner.save("all"), 'contents must be one of "everything", "labels"'],
  [() => (learner.epsilon = NaN), "epsilon must be at least 0"],
  [() => new Learner([]), "there are no rows"],
  [() => new Learner([[]]), "dim must be from 1"],
  [() => make({ model: "disjunction" }), "row 0, column 0: a disjunction's features"],
  [() => make({ model: "toString" }), 'model must be one of "separator", "curve", "disjunction"'],
  [() => make({ committee: 2 ** 32 + 64 }), "committee must be an integer"],
  [() => make({ committee: 12 }), "multiple of 8"],
  [() => make({ maxLabels: 0 }), "maxLabels must be from 1"],
  [() => make({ literals: 0 }), "literals must be an integer from 1"],
  [() => make({ seed: -1 }), "seed must be from 0"],
  [() => make({ seed: 2n ** 64n }), "seed must be from 0"],
  [() => make({ seed: 2 ** 53 }), "safe integer or a bigint"],
  [() => Learner.stream(2 ** 32 + 3), "dim must be an integer"],
  [() => Learner.stream(2 ** 20, { maxLabels: 2 ** 17 }), "more memory than can be addressed"],
  [() => Learner.stream(3).tell(FIRST_ID, 1), "no entry of the log has this id"],
  [() => Learner.trials(3, { model: "separator" }), "need a disjunction"],
  [() => Learner.load(damaged(snapshot), pool), "undamaged snapshot"],
  [() => Learner.load(new Uint8Array(), pool), "undamaged snapshot"],
  [() => Learner.load(snapshot, points(100, 3, 2)), "differs there"],
  [() => Learner.load(snapshot, pool, { maxLabels: 4 }), "more entries than maxLabels"],
  [() => Learner.load(snapshot, pool, { seed: 1 }), "seed comes from the snapshot"],
  [() => new Model(damaged(learner.export())), "not a whole model"],
  [() => new Model(new Uint8Array()), "not a whole model"],
  [() => new Model(learner.export()).predict([[0, NaN, 0]]), "row 0, column 1"],
  [() => committee.diameter([[0, 2]]), "each vote in row 0 must be 0, 1"],
  [() => committee.diameter([[1]]), "2 to 1024 members"],
  [() => committee.diameter([]), "there are no rows"],
  [() => committee.select([[0, 1]], [[0, 1, 1]]), "votes must be whole rows"],
  [() => committee.select([], [[0, 1]]), "there are no rows"],
];

for (const [type, cases] of [
  [TypeError, TYPE_ERRORS],
  [RangeError, RANGE_ERRORS],
]) {
  for (const [call, text] of cases) {
    test(`${String(call).slice("() => ".length)} is a ${type.name}, and changes nothing`, () => {
      const settings = learner.settings;
      assert.throws(call, (error) => error instanceof type && error.message.includes(text));
      assert.deepEqual([learner.save(), learner.settings], [snapshot, settings]);
    });
  }
}

test("the learner goes on as if nothing had been tried", () => {
  const go = (learner) => answer(learner, (index) => side(pool[index]));
  assert.deepEqual(go(learner), go(Learner.load(snapshot, pool)));
});
