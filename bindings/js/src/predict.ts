/** Predictions, for a learner and for an exported model. */
import type { Classes, IfNamed } from "./classes.js";
import type { Core } from "./core.js";
import { type Table, locateBadValue, putRows, sliceRows } from "./rows.js";

/** Rows pass through so much of the core's memory, which stays in the cache and need not grow. */
const PART_BYTES = 2 ** 17;

/** The class of each row. */
export type Predictions<Name = never> = IfNamed<Name, Name[], Int32Array>;
/** For each row, the chance of each class; or with no names, the chance of 1. */
export type Chances<Name = never> = IfNamed<Name, Float32Array[], Float32Array>;

/** Runs `write`, which predicts labels or chances, and gives them in the caller's terms. */
export function predict(
  kind: "labels" | "chances",
  { core, classes }: { core: Core; classes: Classes },
  model: number,
  table: Table,
  write: (rows: number, out: number) => number,
): unknown {
  const words = (each: number): ArrayBuffer => predictInParts(core, model, table, each, write);
  if (kind === "labels") return classes.decode(new Int32Array(words(1)));
  return classes.decodeChances(new Float32Array(words(classes.chancesARow)));
}

/** The words that `call` writes, `each` to a row. */
function predictInParts(
  core: Core,
  model: number,
  table: Table,
  each: number,
  call: (rows: number, out: number) => number,
): ArrayBuffer {
  const words = new Uint32Array(table.count * each);
  const step = Math.ceil((PART_BYTES * table.count) / table.values.byteLength) || 1;
  // An empty table is shown to the core too, which checks its width.
  for (let first = 0; first === 0 || first < table.count; first += step) {
    const part = sliceRows(table, first, Math.min(first + step, table.count));
    core.frame(() => {
      const rows = putRows(core, part);
      const write = (out: number): number =>
        locateBadValue(core, model, rows, call(rows, out), first);
      words.set(core.array(Uint32Array, part.count * each, write), first * each);
    });
  }
  return words.buffer;
}
