/**
 * A C learner in a WebAssembly instance of its own, which is collected with it. The memory holds
 * the learner and the pool, in either order, and then the arguments of the call in hand.
 */
import { Classes } from "./classes.js";
import { Core, WORD, aligned } from "./core.js";
import type { Refusal } from "./errors.js";
import * as abi from "./generated/abi.js";
import { type Table, locateBadValue, putRows } from "./rows.js";
import { type Source, models, sources, toFields, toLoadFields } from "./settings.js";

/** Where a pool lies in the core's memory. */
interface Placed {
  rows: number;
  address: number;
  bytes: number;
}

export class Handle {
  readonly core: Core;
  readonly config: abi.Config;
  /** The `dbal_learner *`, which is the address of its memory. That can move between calls. */
  learner: number;
  readonly grows: boolean;
  classes: Classes;
  /** The lowest address for the learner or the pool. */
  readonly #base: number;
  #learnerBytes: number;
  #pool: Placed | undefined;

  private constructor(core: Core, config: abi.Config, classes: Classes, fixed: boolean) {
    const { dbal_memory_size, dbal_init, dbal_allow_growth } = core.exports;
    const settings = core.putStruct(abi.Config, config);
    this.core = core;
    this.config = config;
    this.classes = classes;
    this.#learnerBytes = core.size((out) => dbal_memory_size(settings, out));
    this.#base = core.allocate(this.#learnerBytes);
    this.learner = core.size((out) => dbal_init(settings, this.#base, this.#learnerBytes, out));
    this.grows = !fixed && !config.dropOldest;
    if (this.grows) core.check(dbal_allow_growth(this.learner));
  }

  static create(source: Source, dim: number, settings: unknown): Handle {
    const core = new Core();
    const [fields, classes] = [toFields(core, settings), Classes.of(settings)];
    const model = fields.model ?? models(core)[source === "trials" ? "disjunction" : "separator"];
    const defaults = core.struct(abi.Config, (out) =>
      core.exports.dbal_config_default_sized(out, abi.Config.size, model, dim),
    );
    const config = {
      ...defaults,
      ...fields,
      source: sources(core)[source],
      classes: classes.count,
    };
    return new Handle(core, config, classes, "maxLabels" in fields);
  }

  static load(snapshot: Uint8Array, settings: unknown): Handle {
    const core = new Core();
    const fields = toLoadFields(core, settings);
    const saved = core.frame(() =>
      core.struct(abi.Config, (out) =>
        core.exports.dbal_config_from_snapshot_sized(
          out,
          abi.Config.size,
          core.put(snapshot),
          snapshot.length,
        ),
      ),
    );
    if ((fields.seed ?? saved.seed) !== saved.seed) {
      throw new RangeError("seed comes from the snapshot, and cannot be changed");
    }
    if (saved.model === core.exports.dbal_small_curve()) saved.model = models(core).small_curve;
    const classes = Classes.saved(settings, saved.classes, "snapshot");
    const handle = new Handle(core, { ...saved, ...fields }, classes, "maxLabels" in fields);
    handle.withRoom((learner) =>
      core.check(core.exports.dbal_restore(learner, core.put(snapshot), snapshot.length)),
    );
    handle.setEpsilon(handle.config.epsilon);
    return handle;
  }

  get poolRows(): number {
    return this.#pool?.rows ?? 0;
  }

  status(): abi.Status {
    const { core, learner } = this;
    return core.frame(() =>
      core.struct(abi.Status, (out) => core.exports.dbal_get_status(learner, out)),
    );
  }

  labelsByClass(): number[] {
    const { core, learner, classes } = this;
    return core.frame(() =>
      core.indices(classes.count, (out, count) =>
        core.exports.dbal_labels_by_class(learner, out, classes.count, count),
      ),
    );
  }

  addClass(name: unknown): void {
    const [core, classes] = [this.core, new Classes([...this.classes.names, name])];
    this.#grow(classes.count, (grown) =>
      core.check(core.exports.dbal_add_class(grown, core.allocate(WORD))),
    );
    this.classes = classes;
  }

  /** A separator's weights and bias: those of each class, or of the label 1 if they are plain. */
  separator(): { weights: Float64Array | Float64Array[]; bias: number | Float64Array } {
    const { core, learner, classes, config } = this;
    const { dim } = config;
    const rows = classes.names.map((_, label) =>
      core.array(Float64Array, dim + 1, (out) => {
        const bias = out + dim * Float64Array.BYTES_PER_ELEMENT;
        return core.exports.dbal_class_weights(learner, label, out, dim, bias);
      }),
    );
    const weights = rows.map((row) => row.slice(0, dim));
    const bias = Float64Array.from(rows, (row) => row[dim]);
    return classes.isPlain ? { weights: weights[1], bias: bias[1] } : { weights, bias };
  }

  setEpsilon(epsilon: number): void {
    this.core.check(this.core.exports.dbal_set_epsilon(this.learner, epsilon));
    this.config.epsilon = epsilon;
  }

  /** Makes a call that reads rows, and passes on its result. */
  withRows(table: Table, call: (rows: number) => number, address?: number): number {
    const rows = putRows(this.core, table, address);
    return locateBadValue(this.core, this.config.model, rows, call(rows));
  }

  /** The old pool stays whole until the new one is accepted, and then its memory is used again. */
  takePool(call: "dbal_set_pool" | "dbal_replace_pool", table: Table): void {
    const { core, learner } = this;
    const bytes = table.values.byteLength;
    const free = learner === this.#base ? aligned(learner + this.#learnerBytes) : this.#base;
    const fitsBelow = this.#pool && free + bytes <= this.#pool.address;
    this.#pool = core.frame(() => {
      const address = fitsBelow ? free : core.allocate(bytes);
      core.check(this.withRows(table, (rows) => core.exports[call](learner, rows), address));
      return { rows: table.count, address, bytes };
    });
    this.#compact();
  }

  save(contents: number): Uint8Array<ArrayBuffer> {
    const { core, learner } = this;
    return core.frame(() => {
      const bytes = core.size((out) => core.exports.dbal_snapshot_size(learner, contents, out));
      const out = core.allocate(bytes);
      core.size((written) => core.exports.dbal_save(learner, contents, out, bytes, written));
      return core.take(Uint8Array, out, bytes);
    });
  }

  /** Makes a call that may need the log to grow. If it is refused, even the growth is undone. */
  withRoom<Result>(call: (learner: number) => Result): Result {
    const { core, learner } = this;
    try {
      return core.frame(() => call(learner));
    } catch (error) {
      if ((error as Refusal).code !== "needsMemory") throw error;
    }
    return this.#grow(this.classes.count, call);
  }

  /** Makes a call in memory for so many classes, and for any larger log that the core asked for. */
  #grow<Result>(classes: number, call: (learner: number) => Result): Result {
    const { core, learner } = this;
    const result = core.frame(() => {
      const maxLabels = core.size((out) =>
        core.exports.dbal_growth_size(learner, core.allocate(WORD), out),
      );
      // The core asks for no memory if its log is fixed, so the size is found from the settings.
      const config = core.putStruct(abi.Config, { ...this.config, maxLabels, classes });
      const bytes = core.size((out) => core.exports.dbal_memory_size(config, out));
      const memory = core.allocate(bytes);
      const grown = core.size((out) => core.exports.dbal_grow(learner, memory, bytes, out));
      const result = call(grown);
      [this.learner, this.#learnerBytes] = [grown, bytes];
      Object.assign(this.config, { maxLabels, classes });
      return result;
    });
    this.#compact();
    return result;
  }

  /** Moves the learner as low as it can go. The pool stays, because the learner points to it. */
  #compact(): void {
    const { address, bytes } = this.#pool ?? { address: this.#base, bytes: 0 };
    const fitsBelow = this.#base + this.#learnerBytes <= address;
    const lowest = fitsBelow ? this.#base : aligned(address + bytes);
    this.core.move(this.learner, lowest, this.#learnerBytes);
    this.learner = lowest;
    this.core.top = Math.max(lowest + this.#learnerBytes, address + bytes);
  }
}
