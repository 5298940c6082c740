// Times each call of the package. benches/compare/features.py says how it is run.
import { readFileSync } from "node:fs";
import { Learner } from "dbal";

const [FIRST_ROWS, BATCH, REPEATS, OFFERS] = [16, 8, 5, 1000];

const [count, dim, rounds, passes] = process.argv.slice(3).map(Number);
const { buffer } = new Uint8Array(readFileSync(process.argv[2]));
const data = new Float32Array(buffer, 0, count * dim);
const labels = new Uint8Array(buffer, data.byteLength);
const lines = [];

function timed(name, call) {
  const start = performance.now();
  const result = call();
  const seconds = (performance.now() - start) / 1e3;
  lines.push(`${name} ${seconds}`);
  return result;
}

function timePool() {
  const first = { data: data.subarray(0, FIRST_ROWS * dim), dim };
  const learner = timed("init", () => new Learner(first, { epsilon: 0 }));
  timed("set pool", () => learner.setPool({ data, dim }));
  const asked = [];
  while (asked.length < rounds) {
    const row = timed("ask", () => learner.ask());
    timed("tell", () => learner.tell(row, labels[row]));
    asked.push(row);
  }
  timed("predict", () => learner.predict({ data, dim }));
  const snapshot = timed("save", () => learner.save());
  timed("restore", () => Learner.load(snapshot));
  for (const row of asked.slice(0, REPEATS)) {
    const batch = timed("batch", () => learner.askBatch(BATCH));
    const answers = batch.map((index) => labels[index]);
    learner.tellMany(batch, answers);
    timed("forget", () => learner.forget(row));
    asked.push(...batch);
  }
  return asked;
}

function timeStream() {
  const learner = Learner.stream(dim, { epsilon: 0 });
  const asked = [];
  for (let row = 0; row < OFFERS; row++) {
    const values = data.subarray(row * dim, (row + 1) * dim);
    const id = timed("offer", () => learner.offer(values));
    if (id === null) continue;
    learner.tell(id, labels[row]);
    asked.push(row);
  }
  return asked;
}

for (let pass = 0; pass < passes; pass++) {
  const asked = [...timePool(), ...timeStream()];
  lines.push(`asked ${asked.reduce((sum, row) => sum + row)}`);
}
console.log(lines.join("\n"));
