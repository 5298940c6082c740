import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Learner } from "dbal";
import { answer, errorRate, range, switches } from "./data.js";

const DIM = 11;
const rows = switches(300, DIM);
const flat = rows.flat();
const byte = (bits) => bits.reduce((sum, bit, k) => sum | (bit << k), 0);
const pack = (row) => [byte(row.slice(0, 8)), byte(row.slice(8))];
const TYPES = [
  Float64Array,
  Float32Array,
  Int32Array,
  Uint16Array,
  Int16Array,
  Uint8Array,
  Uint8ClampedArray,
];

const FORMS = {
  booleans: rows.map((row) => row.map(Boolean)),
  "typed rows": rows.map((row) => Float32Array.from(row)),
  "a flat array": { data: flat, dim: DIM },
  "a view with an offset": { data: Float32Array.of(9, 9, ...flat, 9).subarray(2, -1), dim: DIM },
  "a Buffer": { data: Buffer.from(flat), dim: DIM },
  "another realm's array": { data: runInNewContext("Float32Array").from(flat), dim: DIM },
  "packed bits": { bits: Uint8Array.from(rows.flatMap(pack)), dim: DIM },
  ...Object.fromEntries(TYPES.map((type) => [type.name, { data: type.from(flat), dim: DIM }])),
};

function run(pool) {
  const learner = new Learner(pool, { model: "disjunction" });
  return [answer(learner, (index) => rows[index][1] || rows[index][9]), learner.predict(pool)];
}

for (const [name, form] of Object.entries(FORMS)) {
  test(`rows as ${name} give the same run`, () => assert.deepEqual(run(form), run(rows)));
}

test("Unix times a few seconds apart are told apart", () => {
  const start = 1_700_000_000;
  const times = range(60, start).map((time) => [time]);
  const isLate = ([time]) => Number(time > start + 37);
  const forms = [
    times,
    { data: Uint32Array.from(times.flat()), dim: 1 },
    [Float32Array.of(start), ...times.slice(1)],
  ];
  for (const pool of forms) {
    const learner = new Learner(pool, { noise: "none", epsilon: 0.001 });
    answer(learner, (index) => isLate(times[index]));
    assert.equal(errorRate(learner, times, isLate), 0);
  }
});

test("the pool is copied", () => {
  const data = Uint8Array.from(flat);
  const learner = new Learner({ data, dim: DIM }, { model: "disjunction" });
  data.fill(0);
  assert.deepEqual(
    answer(learner, (index) => rows[index][1] || rows[index][9]),
    run(rows)[0],
  );
});

test("a stream takes packed rows", () => {
  const learner = Learner.stream(DIM, { model: "disjunction", reservoirFormat: "bits" });
  for (const row of rows) {
    const id = learner.offer({ bits: Uint8Array.from(pack(row)), dim: DIM });
    if (id !== null) learner.tell(id, row[9]);
  }
  assert.deepEqual(learner.literals, [9]);
});

test("packed bits must be a Uint8Array", () => {
  const refusal = { name: "TypeError", message: /bits must be a Uint8Array/ };
  const learner = Learner.trials(8);
  for (const bits of [Float32Array.of(1), Int32Array.of(1), new ArrayBuffer(1), [1]]) {
    assert.throws(() => learner.predict({ bits, dim: 8 }), refusal);
  }
  assert.equal(learner.predict({ bits: Buffer.of(1, 2), dim: 8 }).length, 2);
});
