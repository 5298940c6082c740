/** Exported models. */
import { type ClassOf, Classes, type Naming } from "./classes.js";
import { WORD, sharedCore } from "./core.js";
import * as abi from "./generated/abi.js";
import { toBytes } from "./input.js";
import { type Chances, type Predictions, predict } from "./predict.js";
import { type Rows, toTable } from "./rows.js";
import { type ModelName, models } from "./settings.js";

/** A learned rule, which predicts with no learner and no pool. */
export class Model<Name = never> {
  /** Its hypothesis class. */
  readonly model: ModelName;
  readonly #bytes: Uint8Array;
  readonly #classes: Classes;

  /**
   * Opens the bytes from `Learner.export`, or the words that another language exported. They hold
   * no names, so give `classes` again.
   */
  constructor(exported: ArrayBuffer | ArrayBufferView, naming: Naming<Name> = {}) {
    this.#bytes = toBytes(exported, "a model").slice();
    const core = sharedCore();
    [this.model, this.#classes] = core.frame(() => {
      const [words, count] = [core.put(this.#bytes), Math.floor(this.#bytes.length / WORD)];
      // Counting the classes checks the words, and tells whether they are of the model that is tried.
      const countClasses = (model: ModelName, out: number): number =>
        core.exports.dbal_model_classes(models(core)[model], words, count, out);
      const opens = (model: ModelName): boolean =>
        countClasses(model, core.allocate(WORD)) !== abi.ERROR_WRONG_CLASS;
      const model = (["separator", "curve"] as const).find(opens) ?? "disjunction";
      const classes = core.size((out) => countClasses(model, out));
      return [model, Classes.saved(naming, classes, "model")] as const;
    });
  }

  /** The classes, in the order of the chances of `predictProba`. */
  get classes(): readonly ClassOf<Name>[] {
    return this.#classes.names as ClassOf<Name>[];
  }

  /** The class of each row. */
  predict(rows: Rows): Predictions<Name> {
    return this.#apply("labels", rows) as Predictions<Name>;
  }

  /** For each row, the chance of each of `classes`; or with no names, the chance of 1. */
  predictProba(rows: Rows): Chances<Name> {
    return this.#apply("chances", rows) as Chances<Name>;
  }

  #apply(kind: "labels" | "chances", rows: Rows): unknown {
    const [core, table] = [sharedCore(), toTable(rows)];
    const call = kind === "labels" ? "dbal_model_predict" : "dbal_model_predict_proba";
    return core.frame(() => {
      const model = models(core)[this.model];
      const [words, count] = [core.put(this.#bytes), Math.floor(this.#bytes.length / WORD)];
      // An empty array has no width to match the model's.
      return predict(kind, { core, classes: this.#classes }, model, table, (part, out) =>
        table.count === 0 ? abi.OK : core.exports[call](model, words, count, part, out),
      );
    });
  }
}
