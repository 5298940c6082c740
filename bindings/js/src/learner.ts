/** The learner: each method checks its arguments and makes one call of the core. */
import type { ClassOf, IfNamed, LabelOf } from "./classes.js";
import { type Core, WORD } from "./core.js";
import { nameOf } from "./errors.js";
import * as abi from "./generated/abi.js";
import { Handle } from "./handle.js";
import { isList, toBytes, toChoice, toNumber, toUint32, toWords } from "./input.js";
import { type Chances, type Predictions, predict } from "./predict.js";
import { type PackedRows, type Row, type Rows, type Table, toTable } from "./rows.js";
import {
  type AllSettings,
  type LoadSettings,
  type Settings,
  type Source,
  sources,
  toSettings,
} from "./settings.js";
import {
  type Entry,
  type State,
  type Status,
  type Suspect,
  summarise,
  toEntry,
  toState,
  toStatus,
} from "./status.js";
import { VOTE_WORD_BYTES, unpackVotes, voteBytes } from "./votes.js";

/**
 * Says which example to get labelled next, learns from each answer, and says when to stop.
 *
 * An index names a row of the pool, and an id a row from elsewhere. Either serves for `index`.
 *
 * `Name` is the type of the names in `classes`. With none, the classes are 0 and 1.
 */
export class Learner<Name = never> {
  /**
   * Is told if the labels contradict the model, when the questions end and when the model is first
   * used. Replace it to show that in your own way.
   */
  onPoorFit = (message: string): void => {
    console.warn(message);
  };

  readonly #handle: Handle;
  #warnedIn: State | null = null;

  /** A learner that picks its questions from a pool of rows, which it copies. */
  constructor(pool: Rows, settings?: Settings<Name>);
  /** @internal */
  constructor(handle: Handle);
  constructor(pool: Rows | Handle, settings: Settings<Name> = {}) {
    if (pool instanceof Handle) {
      this.#handle = pool;
    } else {
      const table = toTable(pool);
      this.#handle = Handle.create("pool", table.dim, settings);
      this.#handle.takePool("dbal_set_pool", table);
    }
  }

  /** A learner for rows of `dim` features that arrive one at a time: see `offer`. */
  static stream<Name = never>(dim: number, settings: Settings<Name> = {}): Learner<Name> {
    return new Learner<Name>(Handle.create("stream", toUint32(dim, "dim"), settings));
  }

  /** A learner that designs trials, to find the culprits among `dim` items: see `askTrial`. */
  static trials<Name = never>(dim: number, settings: Settings<Name> = {}): Learner<Name> {
    return new Learner<Name>(Handle.create("trials", toUint32(dim, "dim"), settings));
  }

  /**
   * The learner that was saved, in any language. One that had a pool needs it again to go on, but
   * not to predict. `settings` replace the saved ones. The log grows unless they have `maxLabels`.
   * A snapshot holds no names, so give `classes` again.
   */
  static load<Name = never>(
    snapshot: ArrayBuffer | ArrayBufferView,
    pool?: Rows | null,
    settings: LoadSettings<Name> = {},
  ): Learner<Name> {
    const learner = new Learner<Name>(Handle.load(toBytes(snapshot, "a snapshot"), settings));
    if (pool !== undefined && pool !== null) learner.setPool(pool);
    return learner;
  }

  // Questions

  /** The row to get labelled next, or null if there is none: `state` then says why. */
  ask(): number | null {
    const index = this.#call(({ core, learner }) => {
      const out = core.allocate(WORD);
      return core.check(core.exports.dbal_ask(learner, out)) === abi.OK ? core.takeSize(out) : null;
    });
    return index ?? this.#withWarning(null);
  }

  /** Up to `size` rows to get labelled together, best first. With none, `state` says why. */
  askBatch(size: number): number[] {
    const batch = this.#askSeveral("dbal_ask_batch", size);
    return batch.length > 0 ? batch : this.#withWarning(batch);
  }

  /** Shows a stream's next row. If it is worth a label, returns the id to `tell` that under. */
  offer(row: Row | PackedRows): number | null {
    const table = this.#oneRow(row);
    return this.#log((core, learner) => {
      const id = core.allocate(WORD);
      const result = this.#handle.withRows(table, (rows) =>
        core.exports.dbal_offer(learner, rows, id),
      );
      return core.check(result) === abi.OK ? core.takeSize(id) : null;
    });
  }

  /**
   * The next trial, with a 1 for each item in it; or null, and `state` says why. Give its result
   * with `add`: 1 if it failed.
   */
  askTrial(): Uint8Array | null {
    const trial = this.#call(({ core, learner, config: { dim } }) => {
      const out = core.allocate(dim);
      const result = core.check(core.exports.dbal_ask_trial(learner, out, dim));
      return result === abi.OK ? core.take(Uint8Array, out, dim) : null;
    });
    return trial ?? this.#withWarning(null);
  }

  // Answers

  /** Learns the label of any row, asked for or not. Telling a row again replaces its label. */
  tell(index: number, label: LabelOf<Name>): void {
    this.#answer("dbal_tell", index, label);
  }

  /** Learns several labels in one update: all of them or none. */
  tellMany(indices: ArrayLike<number>, labels: ArrayLike<LabelOf<Name>>): void {
    this.#checkCount(indices);
    const rows = toWords(indices, "indices", toUint32);
    const answers = this.#labels(labels, rows.length);
    this.#log((core, learner) =>
      core.checkStored(
        core.exports.dbal_tell_many(learner, core.put(rows), core.put(answers), rows.length),
      ),
    );
  }

  /** Learns labelled examples from outside the pool, all of them or none. Returns their ids. */
  add(rows: Rows, labels: ArrayLike<LabelOf<Name>>): number[] {
    return this.#addExamples("dbal_add", rows, labels);
  }

  /** Takes on one more class, as the last of `classes`. Every label is kept. */
  addClass(name: Name): void {
    this.#handle.addClass(name);
  }

  /** Like `tell`, but leaves the learning to `work` or the next question. */
  record(index: number, label: LabelOf<Name>): void {
    this.#answer("dbal_record", index, label);
  }

  /** Like `add`, but leaves the learning to `work` or the next question. */
  recordExamples(rows: Rows, labels: ArrayLike<LabelOf<Name>>): number[] {
    return this.#addExamples("dbal_record_examples", rows, labels);
  }

  /** Does up to `steps` small steps of the work before the next question. True if any is left. */
  work(steps: number): boolean {
    const { core, learner } = this.#handle;
    return core.check(core.exports.dbal_work(learner, toUint32(steps, "steps"))) === abi.MORE_WORK;
  }

  // Corrections

  /** Says that a row cannot be labelled, so that neither it nor a copy is asked about again. */
  skip(index: number): void {
    const row = toUint32(index, "index");
    this.#log((core, learner) => core.checkStored(core.exports.dbal_skip(learner, row)));
  }

  /** Removes a row's label, or its skip, as if it had never been given. */
  forget(index: number): void {
    const { core, learner } = this.#handle;
    core.check(core.exports.dbal_forget(learner, toUint32(index, "index")));
  }

  /** The labels, likeliest to be wrong first: all of them, or at most `limit`. */
  suspects(limit?: number): Suspect<Name>[] {
    const most = limit === undefined ? Infinity : toUint32(limit, "limit");
    const capacity = Math.min(most, this.#handle.status().labels);
    return this.#call(({ core, learner }) =>
      core.structs(abi.Correction, capacity, (out, count) =>
        core.exports.dbal_corrections(learner, out, capacity, count),
      ),
    ).map((suspect) => ({ ...suspect, label: this.classes[suspect.label] }));
  }

  /** The log: the labels that are learned from, oldest first, and then the other entries. */
  entries(): Entry<Name>[] {
    const capacity = this.#handle.status().entries;
    return this.#call(({ core, learner }) =>
      core.structs(abi.Entry, capacity, (out, count) =>
        core.exports.dbal_entries(learner, out, capacity, count),
      ),
    ).map((entry) => toEntry(entry, this.#handle.classes) as Entry<Name>);
  }

  /** Takes a pool that has grown. It must hold every logged row unchanged at its index. */
  setPool(pool: Rows): void {
    this.#handle.takePool("dbal_set_pool", toTable(pool, this.dim));
  }

  /** Takes any other pool. Every label is kept, and those whose rows have moved get ids. */
  replacePool(pool: Rows): void {
    this.#handle.takePool("dbal_replace_pool", toTable(pool, this.dim));
  }

  // Audit

  /** Up to `size` random unlabelled rows. Their labels, given by `tell`, are held out. */
  askAudit(size: number): number[] {
    return this.#askSeveral("dbal_ask_audit", size);
  }

  /** The model's accuracy on the unlabelled rows, as the audit's labels measure it. */
  audit(): abi.Audit {
    return this.#call(({ core, learner }) =>
      core.struct(abi.Audit, (out) => core.exports.dbal_get_audit(learner, out)),
    );
  }

  /** Ends the audit, and learns from its labels. */
  endAudit(): void {
    const { core, learner } = this.#handle;
    core.check(core.exports.dbal_end_audit(learner));
  }

  // The result

  /** The class of each row. */
  predict(rows: Rows): Predictions<Name> {
    return this.#predict("labels", rows) as Predictions<Name>;
  }

  /** For each row, the chance of each of `classes`; or with no names, the chance of 1. */
  predictProba(rows: Rows): Chances<Name> {
    return this.#predict("chances", rows) as Chances<Name>;
  }

  /**
   * A separator's weights for each class, in your own units: a row has the class of the largest
   * weights . row + bias. With no names there is one set, and the label is 1 where that is above 0.
   */
  get weights(): IfNamed<Name, Float64Array[], Float64Array> {
    return this.#useModel((handle) => handle.separator()).weights as this["weights"];
  }

  /** A separator's intercept for each class; or with no names, the only one. */
  get bias(): IfNamed<Name, Float64Array, number> {
    return this.#useModel((handle) => handle.separator()).bias as this["bias"];
  }

  /** A disjunction's features, in rising order. */
  get literals(): number[] {
    return this.#useModel(({ core, learner }) =>
      core.indices(abi.MAX_LITERALS, (out, count) =>
        core.exports.dbal_literals(learner, out, abi.MAX_LITERALS, count),
      ),
    );
  }

  /** The other features that equal `feature` in every row of the pool. */
  twins(feature: number): number[] {
    return this.#call(({ core, learner, config: { dim } }) =>
      core.indices(dim, (out, count) =>
        core.exports.dbal_twins(learner, toUint32(feature, "feature"), out, dim, count),
      ),
    );
  }

  /** The model alone, for `new Model` or for another language. */
  export(): Uint8Array<ArrayBuffer> {
    return this.#useModel(({ core, learner }) => {
      const words = core.size((out) => core.exports.dbal_export_size(learner, out));
      return core.array(Uint8Array, words * WORD, (out) =>
        core.exports.dbal_export(learner, out, words),
      );
    });
  }

  /** A snapshot for `Learner.load`. With only "labels" it is smaller, but asks other questions. */
  save(contents: keyof typeof abi.SAVE = "everything"): Uint8Array<ArrayBuffer> {
    return this.#handle.save(toChoice(contents, "contents", abi.SAVE));
  }

  // Where it stands

  /** Where the learner stands. */
  get status(): Status<Name> {
    const handle = this.#handle;
    return toStatus(handle.status(), handle.labelsByClass(), handle.classes) as Status<Name>;
  }

  /** "learning", or why there is no question. */
  get state(): State {
    return toState(this.#handle.status());
  }

  /** The share of all rows on which two plausible hypotheses disagree. It is not the error. */
  get diameter(): number {
    return this.#handle.status().diameter;
  }

  /** The labels contradict the model so often that they are very noisy, or the class is wrong. */
  get poorFit(): boolean {
    return this.#handle.status().poorFit !== 0;
  }

  /** The threshold of the stop rule. A learner that had stopped may go on once it is lowered. */
  get epsilon(): number {
    return this.settings.epsilon;
  }

  set epsilon(epsilon: number) {
    this.#handle.setEpsilon(toNumber(epsilon, "epsilon"));
  }

  /** Features in a row. */
  get dim(): number {
    return this.#handle.config.dim;
  }

  /** The classes, in the order of the chances of `predictProba`. */
  get classes(): readonly ClassOf<Name>[] {
    return this.#handle.classes.names as ClassOf<Name>[];
  }

  /** Where its questions come from. */
  get source(): Source {
    return nameOf(sources(this.#handle.core), this.#handle.config.source);
  }

  /** Every setting. `maxLabels` is undefined if the log grows. */
  get settings(): Readonly<AllSettings<Name>> {
    const { core, config, classes, grows } = this.#handle;
    const settings = toSettings(core, config, classes) as AllSettings<Name>;
    return Object.freeze(grows ? { ...settings, maxLabels: undefined } : settings);
  }

  toString(): string {
    return `Learner(${this.settings.model}, ${summarise(this.status)})`;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  // Inside the committee

  /** The average diameter with a 95% interval, taking `rows` as a random sample of the data. */
  estimateDiameter(rows: Rows): abi.Interval {
    const table = toTable(rows, this.dim);
    return this.#call((handle) =>
      handle.core.struct(abi.Interval, (out) =>
        handle.withRows(table, (rows) =>
          handle.core.exports.dbal_estimate_diameter(handle.learner, rows, out),
        ),
      ),
    );
  }

  /** How well `point` splits the committee, with distances measured on `rows`. */
  estimateSplit(point: Row | PackedRows, rows: Rows): abi.Split {
    const [points, sample] = [this.#oneRow(point), toTable(rows, this.dim)];
    return this.#call((handle) =>
      handle.core.struct(abi.Split, (out) =>
        handle.withRows(points, (points) =>
          handle.withRows(sample, (rows) =>
            handle.core.exports.dbal_estimate_split(handle.learner, points, 0, rows, out),
          ),
        ),
      ),
    );
  }

  /** For each row, what each member of the committee predicts. */
  votes(rows: Rows): IfNamed<Name, Name[], Uint8Array>[] {
    const [table, members] = [toTable(rows, this.dim), this.#handle.config.committee];
    const bytes = table.count * voteBytes(members, this.#handle.classes);
    const bits = this.#call((handle) =>
      handle.core.array(Uint8Array, bytes, (out) =>
        handle.withRows(table, (rows) =>
          handle.core.exports.dbal_votes(handle.learner, rows, out, bytes / VOTE_WORD_BYTES),
        ),
      ),
    );
    return unpackVotes(bits, members, this.#handle.classes) as IfNamed<Name, Name[], Uint8Array>[];
  }

  #call<Result>(body: (handle: Handle) => Result): Result {
    return this.#handle.core.frame(() => body(this.#handle));
  }

  #useModel<Result>(body: (handle: Handle) => Result): Result {
    return this.#withWarning(this.#call(body));
  }

  /** Warns of a poor fit once while it learns and once when it stops, so as not to flood a loop. */
  #withWarning<Result>(result: Result): Result {
    const [before, status] = [this.#warnedIn, this.#handle.status()];
    this.#warnedIn = status.poorFit ? toState(status) : null;
    if (this.#warnedIn !== null && this.#warnedIn !== before) {
      const { model } = this.settings;
      const cure = model === "separator" ? '. Try model: "curve"' : "";
      const cause = `the labels are very noisy, or no ${model} follows them${cure}`;
      this.onPoorFit(`dbal: do not trust ${this.toString()}: ${cause}`);
    }
    return result;
  }

  /** Makes a call that may add entries to the log. */
  #log<Result>(body: (core: Core, learner: number) => Result): Result {
    return this.#handle.withRoom((learner) => body(this.#handle.core, learner));
  }

  #askSeveral(call: "dbal_ask_batch" | "dbal_ask_audit", size: number): number[] {
    // With no pool the size stays above zero, so that the core names the real fault.
    const most = Math.min(Math.max(this.#handle.poolRows, 1), abi.MAX_LABELS);
    const capacity = Math.min(toUint32(size, "size", 1), most);
    return this.#log((core, learner) =>
      core.indices(capacity, (out, count) => core.exports[call](learner, out, capacity, count)),
    );
  }

  #answer(call: "dbal_tell" | "dbal_record", index: number, label: LabelOf<Name>): void {
    const [row, answer] = [toUint32(index, "index"), this.#handle.classes.encode(label, "label")];
    this.#log((core, learner) => core.checkStored(core.exports[call](learner, row, answer)));
  }

  #addExamples(
    call: "dbal_add" | "dbal_record_examples",
    rows: Rows,
    labels: ArrayLike<LabelOf<Name>>,
  ): number[] {
    this.#checkCount(labels);
    const table = toTable(rows, this.dim);
    const answers = this.#labels(labels, table.count);
    const firstId = this.#log((core, learner) =>
      core.size((out) =>
        core.checkStored(
          this.#handle.withRows(table, (rows) =>
            core.exports[call](learner, rows, core.put(answers), out),
          ),
        ),
      ),
    );
    return Array.from(answers, (_, at) => firstId + at);
  }

  #predict(kind: "labels" | "chances", rows: Rows): unknown {
    const table = toTable(rows, this.dim);
    const call = kind === "labels" ? "dbal_predict" : "dbal_predict_proba";
    return this.#useModel((handle) =>
      predict(kind, handle, handle.config.model, table, (part, out) =>
        handle.core.exports[call](handle.learner, part, out),
      ),
    );
  }

  /** C takes the number of labels on trust, so it is checked here. */
  #labels(labels: ArrayLike<LabelOf<Name>>, rows: number): Uint32Array {
    if (isList(labels) && labels.length !== rows)
      throw this.#handle.core.refusal(abi.ERROR_LABEL_COUNT);
    return toWords(labels, "labels", (label, name) => this.#handle.classes.encode(label, name));
  }

  /** Refuses more answers than any log holds, before they are copied. */
  #checkCount(answers: unknown): void {
    const { core, config } = this.#handle;
    if (isList(answers) && answers.length > abi.MAX_LABELS && !config.dropOldest) {
      const count = `${answers.length} labels are over the limit of ${abi.MAX_LABELS}: `;
      throw core.refusal(abi.LOG_FULL, count);
    }
  }

  #oneRow(row: Row | PackedRows): Table {
    const table = toTable("dim" in Object(row) ? row : [row]);
    if (table.count !== 1) throw this.#handle.core.refusal(abi.ERROR_NOT_ONE_ROW);
    return table;
  }
}
