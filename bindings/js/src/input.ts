/** Checks of arguments that WebAssembly would otherwise round, wrap or coerce in silence. */

/** 0 or 1; or false or true. */
export type Label = number | boolean;

const MAX_UINT32 = 2 ** 32 - 1;

/** A value as an error message should show it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value.toString()}n`;
  return Object(value) === value ? `a value of type ${tagOf(value)}` : String(value);
}

/** The built-in type's name. Unlike `instanceof`, it holds for values from another realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function toNumber(value: unknown, name: string): number {
  if (typeof value !== "number")
    throw new TypeError(`${name} must be a number, not ${shown(value)}`);
  return value;
}

export function toUint32(value: unknown, name: string, least = 0): number {
  const number = toNumber(value, name);
  if (!Number.isInteger(number) || number < least || number > MAX_UINT32) {
    throw new RangeError(
      `${name} must be an integer from ${least} to ${MAX_UINT32}, not ${number}`,
    );
  }
  return number;
}

export function toBit(value: unknown, name: string): number {
  if (value === 0 || value === 1 || typeof value === "boolean") return Number(value);
  const message = `${name} must be 0, 1, false or true, not ${shown(value)}`;
  throw typeof value === "number" ? new RangeError(message) : new TypeError(message);
}

export function toRecord(settings: unknown): Record<string, unknown> {
  if (tagOf(settings) !== "Object") {
    throw new TypeError(`settings must be an object, not ${shown(settings)}`);
  }
  return settings as Record<string, unknown>;
}

/** Indices or labels, each checked by `convert`. */
export function toWords(
  values: unknown,
  name: string,
  convert: (value: unknown, name: string) => number,
): Uint32Array {
  if (!isList(values)) throw new TypeError(`${name} must be an array, not ${shown(values)}`);
  return new Uint32Array(values.length).map((_, at) => convert(values[at], `${name}[${at}]`));
}

/** The constant that `table` has for a name. */
export function toChoice<Value>(value: unknown, name: string, table: Record<string, Value>): Value {
  if (typeof value === "string" && Object.hasOwn(table, value)) return table[value];
  const choices = Object.keys(table).map(shown).join(", ");
  const message = `${name} must be one of ${choices}, not ${shown(value)}`;
  throw typeof value === "string" ? new RangeError(message) : new TypeError(message);
}

export function toBytes(value: unknown, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  if (tagOf(value) === "ArrayBuffer") return new Uint8Array(value as ArrayBuffer);
  throw new TypeError(`${name} must be a Uint8Array or an ArrayBuffer, not ${shown(value)}`);
}
