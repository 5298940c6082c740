// The runs in tests/recorded, whose README gives these settings.
import { readFileSync } from "node:fs";

export const MODELS = ["separator", "curve", "disjunction"];

export function recording(model) {
  const read = (kind) =>
    readFileSync(new URL(`../../../tests/recorded/${model}.${kind}`, import.meta.url));
  const lines = (kind) => read(kind).toString().trim().split("\n");
  const pool = lines("csv").map((line) => line.split(",").map(Number));
  return {
    pool,
    answers: pool.map((row) => row.pop()),
    questions: lines("questions").map(Number),
    snapshot: new Uint8Array(read("snapshot")),
    savedAfter: 10,
    settings: { model, seed: 7, maxLabels: 64, gramLabels: 0 },
  };
}
