/** What a learner reports, with names and nulls in place of C's codes. */
import type { ClassOf, Classes } from "./classes.js";
import { nameOf } from "./errors.js";
import * as abi from "./generated/abi.js";
import { shown } from "./input.js";

const STATES = {
  learning: abi.OK,
  converged: abi.CONVERGED,
  oneClass: abi.ONE_CLASS,
  poolUsedUp: abi.POOL_USED_UP,
  logFull: abi.LOG_FULL,
  contradiction: abi.CONTRADICTION,
} as const;

/** Whether a learner wants more labels, and if not, why. */
export type State = keyof typeof STATES;

/** Where a learner stands. The estimates are those of the last finished update. */
export interface Status<Name = never> extends Omit<abi.Status, "state" | "poorFit" | "conflict"> {
  state: State;
  /** The labels contradict the model so often that they are very noisy, or the class is wrong. */
  poorFit: boolean;
  /** In a contradiction, the first row whose label did not fit those before it. */
  conflict: number | null;
  /** How many of the labels each class has, in the order of `classes`. */
  labelsByClass: Map<ClassOf<Name>, number>;
  /** The classes that have no label to learn from. */
  unseenClasses: ClassOf<Name>[];
}

/** One entry of the log. */
export interface Entry<Name = never> {
  /** The row's index in the pool, or from `FIRST_ID` up, its id. */
  index: number;
  label: ClassOf<Name> | "pending" | "skipped";
  /** It tells a class that is named "pending" or "skipped" from a row that is so. */
  state: "labelled" | "pending" | "skipped";
  /** Whether it is held out for an audit. */
  audit: boolean;
}

/** A label that may be wrong. */
export interface Suspect<Name = never> extends abi.Suspect {
  /** The class that most of the committee would give the row, which may be the one that it has. */
  label: ClassOf<Name>;
}

const ANSWERS = { pending: abi.PENDING, skipped: abi.SKIPPED };

export function toState({ state }: abi.Status): State {
  return nameOf(STATES, state);
}

export function toStatus(
  status: abi.Status,
  labels: number[],
  { names }: Classes,
): Status<unknown> {
  return {
    ...status,
    state: toState(status),
    poorFit: status.poorFit !== 0,
    conflict: status.conflict === abi.NO_ROW ? null : status.conflict,
    labelsByClass: new Map(names.map((name, code) => [name, labels[code]])),
    unseenClasses: names.filter((_, code) => labels[code] === 0),
  };
}

export function toEntry({ index, label, audit }: abi.Entry, { names }: Classes): Entry<unknown> {
  const state = label < 0 ? nameOf(ANSWERS, label) : "labelled";
  return { index, label: label < 0 ? state : names[label], state, audit: audit !== 0 };
}

export function summarise({
  state,
  labels,
  diameter,
  poorFit,
  unseenClasses,
}: Status<unknown>): string {
  const parts = [`${labels} labels`, `diameter ${diameter.toFixed(3)}`, state];
  if (poorFit) parts.push("poor fit");
  if (state !== "learning" && unseenClasses.length > 0) {
    parts.push(`never met ${unseenClasses.map(shown).join(" or ")}`);
  }
  return parts.join(", ");
}
