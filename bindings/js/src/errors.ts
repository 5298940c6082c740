/** The core's refusals, as JavaScript's own errors. */
import * as abi from "./generated/abi.js";

/** The cause of a refusal: its `DBAL_ERROR_` name in camel case, or a full log. */
export type ErrorCode = keyof typeof abi.ERROR | "logFull";

/** What the core's refusals are thrown as. */
export type Refusal = (TypeError | RangeError) & { code: ErrorCode };

const CODES = { ...abi.ERROR, logFull: abi.LOG_FULL };

/** The wrong kind of thing was given. Every other refusal is of a wrong value. */
const TYPE_ERRORS: readonly ErrorCode[] = [
  "dimMismatch",
  "labelCount",
  "noPool",
  "notOneRow",
  "streamFormat",
  "wrongClass",
  "wrongSource",
];

/** The name that a table of constants gives to a value. */
export function nameOf<Name extends string>(table: Record<Name, number>, value: number): Name {
  return (Object.keys(table) as Name[]).find((name) => table[name] === value) as Name;
}

export function refusal(result: number, text: string): Refusal {
  const code = nameOf(CODES, result);
  // The core's texts spell the settings as C does.
  const message = text.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const error = TYPE_ERRORS.includes(code) ? new TypeError(message) : new RangeError(message);
  return Object.assign(error, { code });
}
