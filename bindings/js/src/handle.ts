/**
 * A C learner in a WebAssembly instance of its own, which is collected with it. The memory holds
 * the learner and the pool, in either order, and then the arguments of the call in hand.
 */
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
  /** The lowest address for the learner or the pool. */
  readonly #base: number;
  #learnerBytes: number;
  #pool: Placed | undefined;

  private constructor(core: Core, config: abi.Config, fixed: boolean) {
    const { dbal_memory_size, dbal_init, dbal_allow_growth } = core.exports;
    const settings = core.putStruct(abi.Config, config);
    this.core = core;
    this.config = config;
    this.#learnerBytes = core.size((out) => dbal_memory_size(settings, out));
    this.#base = core.allocate(this.#learnerBytes);
    this.learner = core.size((out) => dbal_init(settings, this.#base, this.#learnerBytes, out));
    this.grows = !fixed && !config.dropOldest;
    if (this.grows) core.check(dbal_allow_growth(this.learner));
  }

  static create(source: Source, dim: number, settings: unknown): Handle {
    const core = new Core();
    const fields = toFields(core, settings);
    const model = fields.model ?? models(core)[source === "trials" ? "disjunction" : "separator"];
    const defaults = core.struct(abi.Config, (out) =>
      core.exports.dbal_config_default_sized(out, abi.Config.size, model, dim),
    );
    const config = { ...defaults, ...fields, source: sources(core)[source] };
    return new Handle(core, config, "maxLabels" in fields);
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
    const handle = new Handle(core, { ...saved, ...fields }, "maxLabels" in fields);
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
    const result = core.frame(() => {
      const maxLabels = core.allocate(WORD);
      const bytes = core.size((out) => core.exports.dbal_growth_size(learner, out, maxLabels));
      const memory = core.allocate(bytes);
      const grown = core.size((out) => core.exports.dbal_grow(learner, memory, bytes, out));
      const result = call(grown);
      [this.learner, this.#learnerBytes] = [grown, bytes];
      this.config.maxLabels = core.takeSize(maxLabels);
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
