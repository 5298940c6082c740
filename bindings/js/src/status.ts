/** What a learner reports, with names and nulls in place of C's codes. */
import { nameOf } from "./errors.js";
import * as abi from "./generated/abi.js";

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
export interface Status extends Omit<abi.Status, "state" | "poorFit" | "conflict"> {
  state: State;
  /** The labels contradict the model so often that they are very noisy, or the class is wrong. */
  poorFit: boolean;
  /** In a contradiction, the first row whose label did not fit those before it. */
  conflict: number | null;
}

/** One entry of the log. */
export interface Entry {
  /** The row's index in the pool, or from `FIRST_ID` up, its id. */
  index: number;
  label: 0 | 1 | "pending" | "skipped";
  /** Whether it is held out for an audit. */
  audit: boolean;
}

const ANSWERS = { pending: abi.PENDING, skipped: abi.SKIPPED };

export function toStatus(status: abi.Status): Status {
  return {
    ...status,
    state: nameOf(STATES, status.state),
    poorFit: status.poorFit !== 0,
    conflict: status.conflict === abi.NO_ROW ? null : status.conflict,
  };
}

export function toEntry({ index, label, audit }: abi.Entry): Entry {
  return {
    index,
    label: label === 0 || label === 1 ? label : nameOf(ANSWERS, label),
    audit: audit !== 0,
  };
}
