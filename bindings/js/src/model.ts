/** Exported models. */
import { WORD, sharedCore } from "./core.js";
import * as abi from "./generated/abi.js";
import { toBytes } from "./input.js";
import { predictInParts } from "./predict.js";
import { type Rows, putRows, toTable } from "./rows.js";
import { type ModelName, models } from "./settings.js";

/** A learned rule, which predicts with no learner and no pool. */
export class Model {
  /** Its hypothesis class. */
  readonly model: ModelName;
  readonly #bytes: Uint8Array;

  /** Opens the bytes from `Learner.export`, or the words that another language exported. */
  constructor(exported: ArrayBuffer | ArrayBufferView) {
    this.#bytes = toBytes(exported, "a model").slice();
    // Predicting no rows checks the words, and tells whether they are of the class that is tried.
    const core = sharedCore();
    const opens = (model: ModelName): boolean => {
      const result = core.frame(() =>
        core.exports.dbal_model_predict(
          models(core)[model],
          core.put(this.#bytes),
          Math.floor(this.#bytes.length / WORD),
          putRows(core, toTable([])),
          core.allocate(WORD),
        ),
      );
      if (result === abi.ERROR_DAMAGED_MODEL) throw core.refusal(result);
      return result !== abi.ERROR_WRONG_CLASS;
    };
    this.model = (["separator", "curve"] as const).find(opens) ?? "disjunction";
  }

  /** The label, 0 or 1, of each row. */
  predict(rows: Rows): Int32Array {
    return new Int32Array(this.#apply("dbal_model_predict", rows));
  }

  /** For each row, the chance that it would be labelled 1. */
  predictProba(rows: Rows): Float32Array {
    return new Float32Array(this.#apply("dbal_model_predict_proba", rows));
  }

  #apply(call: "dbal_model_predict" | "dbal_model_predict_proba", rows: Rows): ArrayBuffer {
    const [core, table] = [sharedCore(), toTable(rows)];
    // An empty array has no width to match the model's.
    if (table.count === 0) return new ArrayBuffer(0);
    return core.frame(() => {
      const model = models(core)[this.model];
      const [words, count] = [core.put(this.#bytes), Math.floor(this.#bytes.length / WORD)];
      return predictInParts(core, model, table, (part, out) =>
        core.exports[call](model, words, count, part, out),
      );
    });
  }
}
