/** Settings, to and from the core's `dbal_config`. The core has the defaults and the ranges. */
import type { Classes, Naming } from "./classes.js";
import type { Core } from "./core.js";
import { nameOf } from "./errors.js";
import * as abi from "./generated/abi.js";
import { shown, toBit, toChoice, toNumber, toRecord, toUint32 } from "./input.js";

/** A hypothesis class. */
export type ModelName = "separator" | "curve" | "disjunction" | "small_curve";
/** Where questions come from. */
export type Source = "pool" | "stream" | "trials";

/** The settings whose type is not that of their field in C. */
interface Translated {
  /** The hypothesis class. */
  model: ModelName;
  /** Whether to infer how noisy the labels are, or to take every one as right. */
  noise: keyof typeof abi.NOISE;
  /** The same seed, settings and calls give the same questions everywhere. It has 64 bits. */
  seed: number | bigint;
  /** Separator or curve: fit an intercept. */
  bias: boolean;
  /** Separator or curve: scale each feature from the pool and, with a bias, centre it. */
  standardize: boolean;
  /** Disjunction: exactly so many literals. */
  literals: number | undefined;
  /** The log's room. With none, the log grows. */
  maxLabels: number | undefined;
  /** Stream: how recent rows are kept. "f64" takes any row, and the others only their own kind. */
  reservoirFormat: keyof typeof abi.FORMAT;
  /** Stream: the log does not grow, but drops its oldest label to make room. */
  dropOldest: boolean;
  /** Designed trials: at most so many items in one. */
  maxItems: number | undefined;
}

/** The fields that are no settings, or that follow from how a learner is made. */
const IMPLIED = ["structSize", "reserved", "unused", "dim", "source", "classes"] as const;

/** The settings that have a field each. */
type Fields = Translated & Omit<abi.Config, keyof Translated | (typeof IMPLIED)[number]>;

/** The value of every setting. */
export interface AllSettings<Name = never> extends Fields {
  /** The names of the classes, unless they are just 0 and 1. */
  classes: readonly Name[] | undefined;
}

/** Settings that differ from the defaults. */
export type Settings<Name = never> = Naming<Name> & {
  [Key in keyof Fields]?: Fields[Key] | undefined;
};

/** Settings that differ from a snapshot's. With `source`, a pool's labels can start a stream. */
export type LoadSettings<Name = never> = Settings<Name> & { source?: Source | undefined };

const NAMES = Object.keys(abi.Config.fields).filter(
  (name) => !IMPLIED.some((implied) => implied === name),
) as (keyof Fields)[];

interface Translation {
  toField(value: unknown, name: string, core: Core): number | bigint;
  fromField(field: number | bigint, core: Core): unknown;
}

export function models({ exports }: Core): Record<ModelName, number> {
  return {
    separator: exports.dbal_separator(),
    curve: exports.dbal_curve(),
    disjunction: exports.dbal_disjunction(),
    // With two classes this is the small curve, but it can take on more.
    small_curve: exports.dbal_small_multiclass_curve(),
  };
}

export function sources({ exports }: Core): Record<Source, number> {
  return {
    pool: exports.dbal_pool(),
    stream: exports.dbal_stream(),
    trials: exports.dbal_trials(),
  };
}

function choice(table: (core: Core) => Record<string, number>): Translation {
  return {
    toField: (value, name, core) => toChoice(value, name, table(core)),
    fromField: (field, core) => nameOf(table(core), Number(field)),
  };
}

function toSeed(value: unknown, name: string): bigint {
  if (typeof value !== "bigint" && !Number.isSafeInteger(toNumber(value, name))) {
    throw new RangeError(`${name} must be a safe integer or a bigint, not ${shown(value)}`);
  }
  const seed = BigInt(value as number | bigint);
  if (seed !== BigInt.asUintN(64, seed)) {
    throw new RangeError(`${name} must be from 0 to 2 ** 64 - 1, not ${shown(value)}`);
  }
  return seed;
}

/** The shortest decimal that is stored as this float, so that 0.01 reads back as 0.01. */
function shortestDecimal(float: number): number {
  const roundings = [1, 2, 3, 4, 5, 6, 7, 8].map((digits) => Number(float.toPrecision(digits)));
  return roundings.find((rounded) => Math.fround(rounded) === Math.fround(float)) ?? float;
}

const COUNT: Translation = { toField: (value, name) => toUint32(value, name), fromField: Number };
const FLAG: Translation = { toField: toBit, fromField: Boolean };
/** C writes "unset" as zero. */
const OPTIONAL: Translation = {
  toField: (value, name) => toUint32(value, name, 1),
  fromField: (field) => (field === 0 ? undefined : field),
};

/** Every setting is listed, so that a new field in the header does not compile until it is here. */
const TRANSLATIONS: Record<keyof Fields, Translation> = {
  model: choice(models),
  noise: choice(() => abi.NOISE),
  reservoirFormat: choice(() => abi.FORMAT),
  epsilon: { toField: toNumber, fromField: shortestDecimal },
  seed: {
    toField: toSeed,
    fromField: (seed) => (seed > Number.MAX_SAFE_INTEGER ? seed : Number(seed)),
  },
  bias: FLAG,
  standardize: FLAG,
  dropOldest: FLAG,
  literals: OPTIONAL,
  maxItems: OPTIONAL,
  maxLiterals: COUNT,
  maxLabels: COUNT,
  committee: COUNT,
  shortlist: COUNT,
  sampleRows: COUNT,
  scanRows: COUNT,
  bounces: COUNT,
  gramLabels: COUNT,
  reservoir: COUNT,
  rowsPerQuestion: COUNT,
  allowance: COUNT,
};

/** The fields that the caller's settings change. `Classes` reads the names of the classes. */
export function toFields(core: Core, settings: unknown): Partial<abi.Config> {
  const fields: Record<string, number | bigint> = {};
  for (const [key, value] of Object.entries(toRecord(settings))) {
    if (key === "classes") continue;
    const name = NAMES.find((name) => name === key);
    if (!name)
      throw new TypeError(`${shown(key)} is not a setting; they are ${NAMES.join(", ")}, classes`);
    if (value !== undefined) fields[name] = TRANSLATIONS[name].toField(value, name, core);
  }
  return fields;
}

/** The same for loading, where nothing else says what the source is to be. */
export function toLoadFields(core: Core, settings: unknown): Partial<abi.Config> {
  const { source, ...others } = toRecord(settings);
  const fields = toFields(core, others);
  if (source !== undefined) fields.source = toChoice(source, "source", sources(core));
  return fields;
}

export function toSettings(core: Core, config: abi.Config, classes: Classes): AllSettings<unknown> {
  const read = (name: keyof Fields): unknown => TRANSLATIONS[name].fromField(config[name], core);
  const fields = Object.fromEntries(NAMES.map((name) => [name, read(name)])) as unknown as Fields;
  return { ...fields, classes: classes.isPlain ? undefined : classes.names };
}
