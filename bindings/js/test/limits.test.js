import assert from "node:assert/strict";
import { test } from "node:test";
import { Learner, committee } from "dbal";
import { points } from "./data.js";

const learner = new Learner(points(50));
/** Rows that share one array, so that they take no memory until they are copied. */
const repeated = (count, dim) => new Array(count).fill(new Float64Array(dim));
/** Pages that are never touched cost nothing either. */
const untouched = new Uint8Array(2 ** 31);
const TOO_MANY_LABELS = untouched.subarray(0, 2 ** 26);

for (const [call, cause] of [
  [() => new Learner({ data: untouched, dim: 1 }), /more than 2147483647 rows/],
  [() => new Learner({ bits: untouched, dim: 8 }), /more than 2147483647 rows/],
  [() => new Learner({ data: untouched, dim: 4 }), /less than 2 GiB/],
  [() => new Learner({ data: new Int8Array(untouched.buffer, 0, 2 ** 28), dim: 4 }), /2 GiB/],
  [() => new Learner(repeated(3000, 100_000)), /less than 2 GiB/],
  [() => new Learner(repeated(100, 2 ** 20 + 1)), /from 1 to 1048576/],
  [() => committee.diameter(repeated(3000, 100_000)), /less than 2 GiB/],
  [() => learner.predict(repeated(100, 2 ** 20 + 1)), /from 1 to 1048576/],
  [() => learner.tellMany(TOO_MANY_LABELS, TOO_MANY_LABELS), /limit of 131072/],
  [() => learner.add({ bits: TOO_MANY_LABELS, dim: 3 }, TOO_MANY_LABELS), /limit of 131072/],
  [() => learner.tellMany([1], TOO_MANY_LABELS), /one label for each row/],
  [() => Learner.stream(3, { maxLabels: 2 ** 17 + 1 }), /from 1 to 131072/],
  [() => Learner.stream(3, { committee: 1032 }), /from 8 to 1024/],
]) {
  test(`${String(call).slice("() => ".length)} is refused before any large copy`, () => {
    const peakKilobytes = () => process.resourceUsage().maxRSS;
    const before = peakKilobytes();
    assert.throws(call, cause);
    assert.ok(peakKilobytes() - before < 50_000);
    assert.deepEqual(learner.entries(), []);
  });
}
