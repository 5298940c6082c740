import assert from "node:assert/strict";
import { test } from "node:test";
import { Learner } from "dbal";
import { answer } from "./data.js";
import { MODELS, recording } from "./recording.js";

for (const model of MODELS) {
  const { pool, answers, questions, snapshot, savedAfter, settings } = recording(model);
  const labelOf = (index) => answers[index];
  // The recordings are of 16-bit rows, which round as 32-bit floats do. Plain arrays would not.
  const forms = {
    "Float32Array rows": pool.map((row) => Float32Array.from(row)),
    "an Int16Array": { data: Int16Array.from(pool.flat()), dim: pool[0].length },
  };

  for (const [form, rows] of Object.entries(forms)) {
    test(`a ${model} on ${form} repeats the recorded questions and snapshot`, () => {
      const learner = new Learner(rows, settings);
      const asked = answer(learner, labelOf, savedAfter);
      assert.deepEqual(learner.save(), snapshot);
      assert.deepEqual([...asked, ...answer(learner, labelOf)], questions);
    });

    test(`a ${model} on ${form} goes on from the recorded snapshot`, () => {
      const learner = Learner.load(snapshot, rows, { maxLabels: settings.maxLabels });
      assert.deepEqual(learner.save(), snapshot);
      assert.deepEqual(answer(learner, labelOf), questions.slice(savedAfter));
    });
  }
}
