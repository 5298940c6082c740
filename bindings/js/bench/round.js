// Times a round of ask and tell in JavaScript beside one in C, on the same pools.
//
//     node round.js build/round
//
// Fails if the two use different numbers of labels.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Learner } from "dbal";
import { answer, generator, range } from "../test/data.js";

const POOL = 10_000;
const MOST_LABELS = 200;
const SEEDS = 9;

function sphere(dim, seed) {
  const random = generator(seed + 1);
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const direction = () => {
    const row = range(dim).map(normal);
    const length = Math.hypot(...row);
    return row.map((value) => value / length);
  };
  const [truth, rows] = [direction(), range(POOL).map(direction)];
  const margin = (row) => row.reduce((sum, value, k) => sum + value * truth[k], 0);
  const labels = Uint8Array.from(rows, (row) => margin(row) > 0);
  return { data: Float32Array.from(rows.flat()), dim, labels, seed };
}

function timeC({ data, dim, labels, seed }) {
  const input = Buffer.concat([Buffer.from(data.buffer), labels]);
  const output = execFileSync(process.argv[2], [POOL, dim, seed, MOST_LABELS], { input });
  const [used, seconds] = output.toString().split(" ").map(Number);
  return { used, microseconds: (1e6 * seconds) / used };
}

/** Like C's, this is CPU time. It includes making the instance and copying the pool. */
function timeJavaScript({ data, dim, labels, seed }) {
  const start = process.cpuUsage();
  const learner = new Learner({ data, dim }, { seed });
  const used = answer(learner, (index) => labels[index], MOST_LABELS).length;
  const { user, system } = process.cpuUsage(start);
  return { used, microseconds: (user + system) / used };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

console.log("| Features | C, µs | JavaScript, µs | Ratio |\n|---|---|---|---|");
for (const dim of [10, 50, 384]) {
  const times = range(SEEDS).map((seed) => {
    const problem = sphere(dim, seed);
    // The two take turns, and each keeps the faster of its two runs.
    const turns = range(2).map(() => [timeC(problem), timeJavaScript(problem)]);
    for (const [c, script] of turns) assert.equal(script.used, c.used);
    return [0, 1].map((side) => Math.min(...turns.map((turn) => turn[side].microseconds)));
  });
  const [c, script] = [0, 1].map((side) => median(times.map((time) => time[side])));
  console.log(`| ${dim} | ${c.toFixed(0)} | ${script.toFixed(0)} | ${(script / c).toFixed(1)} |`);
}
