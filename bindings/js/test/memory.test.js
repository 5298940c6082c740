import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Learner, Model } from "dbal";
import { Handle } from "../dist/handle.js";
import { toTable } from "../dist/rows.js";
import { answer, points, range, side } from "./data.js";

const pool = points(3000);
const labelOf = (index) => side(pool[index]);
const QUICK = { epsilon: 0, committee: 8 };
const DEFAULT_ROOM = roomOf(new Learner(pool));

/** Only a log that cannot grow reports its room, so this loads the learner into one. */
function roomOf(learner) {
  const fixed = Learner.load(learner.save(), null, { source: "stream", dropOldest: true });
  return fixed.settings.maxLabels;
}

/** Runs `use` on a learner that must grow, and on one that need not, and compares them. */
function assertGrowthIsUnseen(make, use) {
  const [growing, roomy] = [make(QUICK), make({ ...QUICK, maxLabels: 8 * DEFAULT_ROOM })];
  assert.deepEqual(use(growing), use(roomy));
  assert.deepEqual(growing.entries(), roomy.entries());
  assert.deepEqual(growing.status, roomy.status);
  assert.deepEqual(growing.export(), roomy.export());
  assert.ok(roomOf(growing) > DEFAULT_ROOM);
}

function nearlyFull(settings) {
  const [learner, rows] = [new Learner(pool, settings), range(DEFAULT_ROOM - 4)];
  learner.tellMany(rows, rows.map(labelOf));
  return learner;
}

const more = range(10, 2000);
const WAYS_TO_FILL = {
  tell: (learner) => answer(learner, labelOf, 10),
  record: (learner) => more.forEach((index) => learner.record(index, labelOf(index))),
  skip: (learner) => more.forEach((index) => learner.skip(index)),
  tellMany: (learner) => learner.tellMany(more, more.map(labelOf)),
  add: (learner) => learner.add(pool, pool.map(side)),
  recordExamples: (learner) => learner.recordExamples(pool.slice(-10), pool.slice(-10).map(side)),
  askBatch: (learner) => learner.askBatch(10),
  askAudit: (learner) => learner.askAudit(10),
};

for (const [name, fill] of Object.entries(WAYS_TO_FILL)) {
  test(`the log grows unseen under ${name}`, () => {
    assertGrowthIsUnseen(nearlyFull, (learner) => [fill(learner), answer(learner, labelOf, 3)]);
  });
}

test("a stream's log grows unseen", () => {
  assertGrowthIsUnseen(
    (settings) => Learner.stream(3, settings),
    (learner) => {
      const known = pool.slice(0, DEFAULT_ROOM - 4);
      learner.add(known, known.map(side));
      return points(20_000, 3, 2).map((row) => {
        const id = learner.offer(row);
        if (id !== null) learner.tell(id, side(row));
        return id;
      });
    },
  );
});

test("a given maxLabels is kept, and a label that does not fit is an error", () => {
  const learner = new Learner(pool, { maxLabels: 5 });
  const asked = answer(learner, labelOf);
  const unasked = range(10).find((index) => !asked.includes(index));
  assert.equal(learner.state, "logFull");
  const before = learner.save();
  for (const call of [
    () => learner.tell(unasked, 1),
    () => learner.record(unasked, 1),
    () => learner.skip(unasked),
    () => learner.tellMany([unasked], [1]),
    () => learner.add([pool[0]], [1]),
    () => learner.recordExamples([pool[0]], [1]),
  ]) {
    assert.throws(call, { name: "RangeError", code: "logFull", message: /maxLabels/ });
  }
  assert.deepEqual(learner.save(), before);
});

test("a loaded learner grows, even from a full log, unless it is given maxLabels", () => {
  const full = new Learner(pool, { ...QUICK, maxLabels: 5 });
  answer(full, labelOf);
  const loaded = Learner.load(full.save(), pool);
  assert.equal(loaded.state, "learning");
  assert.equal(answer(loaded, labelOf, 40).length, 40);
  assert.equal(answer(Learner.load(full.save(), pool, { maxLabels: 8 }), labelOf).length, 3);
});

test("a learner's own settings leave its log growing, or fixed, as it was", () => {
  const learner = new Learner(pool, QUICK);
  assert.equal(learner.settings.maxLabels, undefined);
  const loaded = Learner.load(learner.save(), pool, learner.settings);
  const rows = pool.slice(0, DEFAULT_ROOM + 10);
  loaded.recordExamples(rows, rows.map(side));
  assert.equal(loaded.status.labels, rows.length);
  assert.equal(new Learner(pool, { maxLabels: 5 }).settings.maxLabels, 5);
});

test("a log that drops its oldest labels does not grow", () => {
  const rows = pool.slice(0, DEFAULT_ROOM + 10);
  const learner = Learner.load(Learner.stream(3, { ...QUICK, dropOldest: true }).save());
  learner.recordExamples(rows, rows.map(side));
  assert.equal(learner.status.labels, DEFAULT_ROOM);
});

test("a refused call does not grow the log", () => {
  const learner = nearlyFull(QUICK);
  const before = learner.save();
  assert.throws(
    () => learner.tellMany([...more, pool.length], [...more, 0].map(labelOf)),
    RangeError,
  );
  assert.deepEqual(learner.save(), before);
});

test("results outlive later calls and the growth of the memory", () => {
  const learner = new Learner(pool);
  answer(learner, labelOf, 10);
  const model = new Model(learner.export());
  const results = () => [
    learner.predict(pool),
    learner.weights,
    learner.save(),
    learner.votes(pool),
    model.predict(pool),
  ];
  const early = results();
  const large = { data: new Float64Array(3_000_000), dim: 3 };
  learner.estimateSplit(pool[0], large);
  assert.deepEqual(model.predict(large), learner.predict(large));
  assert.deepEqual(early, results());
});

test("a pool and arguments that lie above 2 GiB are read rightly", () => {
  const handle = Handle.create("pool", 3, {});
  // Pages that are never touched cost nothing. The pool then straddles the sign bit.
  handle.core.allocate(2 ** 31 - handle.core.top - 4000);
  const [high, low] = [new Learner(handle), new Learner(pool)];
  high.setPool(pool);
  const results = (learner) => [
    answer(learner, labelOf),
    learner.askAudit(5),
    learner.predictProba(pool),
    learner.entries(),
    learner.save(),
  ];
  assert.ok(handle.core.top > 2 ** 31);
  assert.deepEqual(results(high), results(low));
  assert.throws(() => high.predict([pool[0], [0, NaN, 0]]), /row 1, column 1/);
});

test("a large table is predicted in parts, with no more memory and its own row numbers", () => {
  const handle = Handle.create("pool", 3, {});
  const learner = new Learner(handle);
  learner.setPool(pool);
  answer(learner, labelOf);
  const data = new Float64Array(100 * pool.length * 3);
  for (const copy of range(100)) data.set(pool.flat(), copy * pool.length * 3);
  const before = handle.core.exports.memory.buffer.byteLength;
  for (const predictor of [learner, new Model(learner.export())]) {
    const once = predictor.predictProba(pool);
    const all = predictor.predictProba({ data, dim: 3 });
    assert.ok(all.every((chance, row) => chance === once[row % pool.length]));
    const bad = { data: data.with(-2, NaN), dim: 3 };
    assert.throws(() => predictor.predict(bad), /row 299999, column 1/);
  }
  assert.ok(handle.core.exports.memory.buffer.byteLength - before < data.byteLength / 10);
});

test("pools that are replaced or refused leave no memory behind", () => {
  const handle = Handle.create("pool", 3, {});
  const tables = [3000, 20_000, 10, 9000].map((count) => toTable(points(count)));
  const bad = toTable([...pool, [0, 0, NaN]]);
  const bytesAfter = (rounds) => {
    for (const table of range(rounds).flatMap(() => tables)) {
      handle.takePool("dbal_replace_pool", table);
      assert.throws(() => handle.takePool("dbal_replace_pool", bad), RangeError);
    }
    return handle.core.exports.memory.buffer.byteLength;
  };
  assert.equal(bytesAfter(3), bytesAfter(20));
});

test("a log that grows leaves only its first place behind, and its pool can still change", () => {
  const [growing, roomy] = [{}, { maxLabels: 16 * DEFAULT_ROOM }].map((room) => {
    const handle = Handle.create("pool", 3, { ...QUICK, ...room });
    const [learner, first] = [new Learner(handle), handle.core.top];
    learner.setPool(pool);
    range(3).forEach(() => learner.recordExamples(pool, pool.map(side)));
    const { top } = handle.core;
    const asked = [3000, 200_000, 10, 3000].map((count) => {
      const rows = points(count);
      learner.replacePool(rows);
      return answer(learner, (index) => side(rows[index]), 2);
    });
    return { first, top, asked };
  });
  assert.ok(growing.top <= roomy.top + growing.first);
  assert.deepEqual(growing.asked, roomy.asked);
});

test("a learner's instance is collected with it", async (context) => {
  const memories = [];
  const { Instance } = WebAssembly;
  context.after(() => (WebAssembly.Instance = Instance));
  WebAssembly.Instance = class extends Instance {
    constructor(module) {
      super(module);
      memories.push(new WeakRef(this.exports.memory));
    }
  };
  range(20).forEach(() => new Learner(pool).ask());
  await setImmediate();
  globalThis.gc();
  assert.equal(memories.length, 20);
  // The engine may keep the latest in a cache of its own.
  assert.ok(memories.filter((memory) => memory.deref()).length <= 1);
});
