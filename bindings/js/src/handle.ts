/**
 * A C learner in a WebAssembly instance of its own, which is collected with it. The memory holds
 * the learner, then the pool, then the arguments of the call in hand.
 */
import { Core, aligned } from "./core.js";
import * as abi from "./generated/abi.js";
import { type Table, locateBadValue, putRows } from "./rows.js";
import { type Source, models, sources, toFields, toLoadFields } from "./settings.js";

/** Where a table's values lie in the core's memory. */
interface Placed extends Omit<Table, "values"> {
  address: number;
  bytes: number;
}

export class Handle {
  readonly core: Core;
  readonly config: abi.Config;
  /** The `dbal_learner *`. */
  readonly learner: number;
  readonly grows: boolean;
  readonly #learnerEnd: number;
  #pool: Placed | undefined;

  private constructor(core: Core, config: abi.Config, fixed: boolean) {
    const { dbal_memory_size, dbal_init } = core.exports;
    const settings = core.putStruct(abi.Config, config);
    const bytes = core.size((out) => dbal_memory_size(settings, out));
    const memory = core.allocate(bytes);
    this.core = core;
    this.config = config;
    this.learner = core.size((out) => dbal_init(settings, memory, bytes, out));
    this.#learnerEnd = aligned(core.top);
    this.grows = !fixed && !config.dropOldest;
  }

  static create(source: Source, dim: number, settings: unknown): Handle {
    const core = new Core();
    const fields = toFields(core, settings);
    const model = fields.model ?? models(core)[source === "trials" ? "disjunction" : "separator"];
    const defaults = core.struct(abi.Config, (out) =>
      core.exports.dbal_config_default(out, model, dim),
    );
    const config = { ...defaults, ...fields, source: sources(core)[source] };
    return new Handle(core, config, "maxLabels" in fields);
  }

  static load(snapshot: Uint8Array, settings: unknown): Handle {
    const core = new Core();
    const fields = toLoadFields(core, settings);
    const saved = core.frame(() =>
      core.struct(abi.Config, (out) =>
        core.exports.dbal_config_from_snapshot(out, core.put(snapshot), snapshot.length),
      ),
    );
    if ((fields.seed ?? saved.seed) !== saved.seed) {
      throw new RangeError("seed comes from the snapshot, and cannot be changed");
    }
    const handle = new Handle(core, { ...saved, ...fields }, "maxLabels" in fields);
    handle.#restore(snapshot);
    handle.setEpsilon(handle.config.epsilon);
    return handle;
  }

  get poolRows(): number {
    return this.#pool?.count ?? 0;
  }

  status(): abi.Status {
    const { core, learner } = this;
    return core.frame(() =>
      core.struct(abi.Status, (out) => core.exports.dbal_get_status(learner, out)),
    );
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
    const { values, ...shape } = table;
    const bytes = values.byteLength;
    const fitsBelow = this.#pool && this.#learnerEnd + bytes <= this.#pool.address;
    this.#pool = core.frame(() => {
      const address = fitsBelow ? this.#learnerEnd : core.allocate(bytes);
      core.check(this.withRows(table, (rows) => core.exports[call](learner, rows), address));
      return { ...shape, address, bytes };
    });
    core.top = this.#pool.address + bytes;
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

  /**
   * This learner, or a larger copy if so many more entries would fill a log that may grow. One
   * slot is kept spare, because a log that fills exactly stops the questions.
   */
  withRoomFor(entries: number): Handle {
    const capacity = this.config.maxLabels;
    if (!this.grows || capacity === abi.MAX_LABELS) return this;
    const needed = this.status().entries + entries + 1;
    if (needed <= capacity) return this;

    const maxLabels = Math.min(Math.max(2 * capacity, needed), abi.MAX_LABELS);
    // The config's pointers are to static data, which every instance has at the same address.
    const larger = new Handle(new Core(), { ...this.config, maxLabels }, false);
    larger.#restore(this.save(abi.SAVE_EVERYTHING));
    if (this.#pool) {
      const { address, bytes, ...shape } = this.#pool;
      const values = this.core.take(Uint8Array, address, bytes);
      larger.takePool("dbal_set_pool", { ...shape, values });
    }
    return larger;
  }

  #restore(snapshot: Uint8Array): void {
    const { core, learner } = this;
    core.frame(() =>
      core.check(core.exports.dbal_restore(learner, core.put(snapshot), snapshot.length)),
    );
  }
}
