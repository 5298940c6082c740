/** The caller's rows, in a form that the core reads. */
import { type Core, WORD, sharedCore } from "./core.js";
import * as abi from "./generated/abi.js";
import { isList, shown, tagOf, toUint32 } from "./input.js";

/** One row's features: an array or a typed array. */
export type Row = ArrayLike<number | boolean>;

/** Rows that lie one after another in `data`, with `dim` features each. */
export interface FlatRows {
  data: Row;
  dim: number;
}

/** Rows of on-or-off features. Feature k is bit `k % 8` of a row's byte `k >> 3`. */
export interface PackedRows {
  bits: Uint8Array;
  dim: number;
}

/** A table of rows. */
export type Rows = readonly Row[] | FlatRows | PackedRows;

const ARRAYS = { f64: Float64Array, f32: Float32Array, i16: Int16Array, u8: Uint8Array };
/** Rust's largest array, with 32-bit addresses. */
const MAX_TABLE_BYTES = 2 ** 31 - 1;
type Numeric = keyof typeof ARRAYS;
type Values = Float64Array | Float32Array | Int16Array | Uint8Array;

/** Rows whose shape has been checked. The core checks their values. */
export interface Table {
  values: Values;
  format: Numeric | "bits";
  count: number;
  dim: number;
}

/** The format that holds a list's values exactly. */
function formatOf(list: unknown): Numeric {
  const tag = tagOf(list).replace("Clamped", "");
  return (Object.keys(ARRAYS) as Numeric[]).find((format) => ARRAYS[format].name === tag) ?? "f64";
}

/** The core would refuse these too, but only after they had been copied. */
function checkLimits(count: number, dim: number, bytes: number): void {
  const shape = `${count} rows of ${dim}: `;
  if (count > abi.MAX_ROWS) throw sharedCore().refusal(abi.ERROR_TOO_MANY_ROWS, shape);
  if (dim > abi.MAX_DIM) throw sharedCore().refusal(abi.ERROR_DIM, shape);
  if (bytes > MAX_TABLE_BYTES) {
    throw new RangeError(`${shape}a table must take less than 2 GiB in WebAssembly`);
  }
}

function copyNumbers(list: ArrayLike<unknown>, out: Values, start: number, dim: number): void {
  for (let at = 0; at < list.length; at++) {
    const value = list[at];
    if (typeof value !== "number" && typeof value !== "boolean") {
      const place = `row ${Math.floor((start + at) / dim)}, column ${at % dim}`;
      throw new TypeError(`${place}: a value must be a number, not ${shown(value)}`);
    }
    out[start + at] = Number(value);
  }
}

function fromNested(rows: readonly unknown[], dimIfEmpty: number): Table {
  const lists = Array.from(rows, (row, index) => {
    if (!isList(row)) throw new TypeError(`row ${index} must be an array, not ${shown(row)}`);
    return row;
  });
  const dim = lists.at(0)?.length ?? dimIfEmpty;
  const ragged = lists.findIndex((row) => row.length !== dim);
  if (ragged >= 0) {
    throw new TypeError(`row ${ragged} has ${lists[ragged].length} values, but row 0 has ${dim}`);
  }
  const format = lists.every((row) => row.constructor === lists[0].constructor)
    ? formatOf(lists[0])
    : "f64";
  checkLimits(lists.length, dim, lists.length * dim * ARRAYS[format].BYTES_PER_ELEMENT);
  const values = new ARRAYS[format](lists.length * dim);
  for (const [index, row] of lists.entries()) copyNumbers(row, values, index * dim, dim);
  return { values, format, count: lists.length, dim };
}

function wholeRows(name: string, length: number, each: number): number {
  if (length % each !== 0) {
    throw new RangeError(`${name} has length ${length}, which is not whole rows of ${each}`);
  }
  return length / each;
}

function fromFlat(data: unknown, dim: number): Table {
  if (!isList(data)) throw new TypeError(`data must be an array, not ${shown(data)}`);
  const [format, count] = [formatOf(data), wholeRows("data", data.length, dim)];
  checkLimits(count, dim, data.length * ARRAYS[format].BYTES_PER_ELEMENT);
  if (tagOf(data) === ARRAYS[format].name) return { values: data as Values, format, count, dim };
  const values = new ARRAYS[format](data.length);
  copyNumbers(data, values, 0, dim);
  return { values, format, count, dim };
}

function fromPacked(bits: unknown, dim: number): Table {
  // The bytes of any other array would pass for rows that the caller never meant.
  if (tagOf(bits) !== "Uint8Array") {
    throw new TypeError(`bits must be a Uint8Array, not ${shown(bits)}`);
  }
  const values = bits as Uint8Array;
  const count = wholeRows("bits", values.length, Math.ceil(dim / 8));
  checkLimits(count, dim, values.length);
  return { values, format: "bits", count, dim };
}

export function toTable(rows: unknown, dimIfEmpty = 1): Table {
  if (Array.isArray(rows)) return fromNested(rows, dimIfEmpty);
  const { data, bits, dim } = Object(rows) as Record<string, unknown>;
  if (data !== undefined) return fromFlat(data, toUint32(dim, "dim", 1));
  if (bits !== undefined) return fromPacked(bits, toUint32(dim, "dim", 1));
  throw new TypeError(
    `rows must be an array of rows, { data, dim } or { bits, dim }, not ${shown(rows)}`,
  );
}

function rowLength({ format, dim }: Table): number {
  return format === "bits" ? Math.ceil(dim / 8) : dim;
}

export function valueAt(table: Table, row: number, column: number): number {
  const start = row * rowLength(table);
  if (table.format !== "bits") return table.values[start + column];
  return (table.values[start + (column >> 3)] >> (column % 8)) & 1;
}

/** A view of the rows from `first` up to `end`. */
export function sliceRows(table: Table, first: number, end: number): Table {
  const values = table.values.subarray(first * rowLength(table), end * rowLength(table));
  return { ...table, values, count: end - first };
}

/** Copies rows into the core's memory, and returns the address of their descriptor. */
export function putRows(core: Core, table: Table, address?: number): number {
  const data = core.put(table.values, address);
  const descriptor = core.allocate(abi.Rows.size);
  core.exports[`dbal_rows_${table.format}`](descriptor, data, table.count, table.dim);
  return descriptor;
}

/** Passes on the result of a call that read rows. If it refused a value, this says which. */
export function locateBadValue(
  core: Core,
  model: number,
  rows: number,
  result: number,
  firstRow = 0,
): number {
  if (result === abi.ERROR_NOT_FINITE || result === abi.ERROR_NOT_BINARY) {
    const [row, column] = [core.allocate(WORD), core.allocate(WORD)];
    if (core.exports.dbal_check_rows(model, rows, row, column) === result) {
      const place = `row ${firstRow + core.takeSize(row)}, column ${core.takeSize(column)}: `;
      throw core.refusal(result, place);
    }
  }
  return result;
}
