/** Predictions, for a learner and for an exported model. */
import type { Core } from "./core.js";
import { type Table, locateBadValue, putRows, sliceRows } from "./rows.js";

/** Rows pass through so much of the core's memory, which stays in the cache and need not grow. */
const PART_BYTES = 2 ** 17;

/** The word that `call` writes for each row. */
export function predictInParts(
  core: Core,
  model: number,
  table: Table,
  call: (rows: number, out: number) => number,
): ArrayBuffer {
  const words = new Uint32Array(table.count);
  const step = Math.ceil((PART_BYTES * table.count) / table.values.byteLength) || 1;
  // An empty table is shown to the core too, which checks its width.
  for (let first = 0; first === 0 || first < table.count; first += step) {
    const part = sliceRows(table, first, Math.min(first + step, table.count));
    core.frame(() => {
      const rows = putRows(core, part);
      const write = (out: number): number =>
        locateBadValue(core, model, rows, call(rows, out), first);
      words.set(core.array(Uint32Array, part.count, write), first);
    });
  }
  return words.buffer;
}
