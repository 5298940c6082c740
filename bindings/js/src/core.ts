/** One instance of the WebAssembly module, and its memory. */
import { type Refusal, refusal } from "./errors.js";
import * as abi from "./generated/abi.js";
import { wasmBase64 } from "./generated/wasm.js";
import { type Layout, readStruct, writeStruct } from "./layout.js";

interface Exports extends abi.Functions {
  memory: { readonly buffer: ArrayBuffer; grow: (pages: number) => number };
  __heap_base: { readonly value: number };
}

interface ArrayType<Values> {
  new (buffer: ArrayBuffer): Values;
  readonly BYTES_PER_ELEMENT: number;
}

const PAGE_BYTES = 2 ** 16;
const ADDRESSABLE_BYTES = 2 ** 32;
/** The bytes in a `size_t`, a pointer, a label or a float. */
export const WORD = 4;

let compiled: WebAssembly.Module | undefined;
let shared: WeakRef<Core> | undefined;

function compile(): WebAssembly.Module {
  const text = atob(wasmBase64);
  return new WebAssembly.Module(new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)));
}

/** An instance for calls that keep nothing in it. Its memory is freed when it falls out of use. */
export function sharedCore(): Core {
  const core = shared?.deref() ?? new Core();
  shared = new WeakRef(core);
  return core;
}

export function aligned(address: number): number {
  return Math.ceil(address / abi.ALIGNMENT) * abi.ALIGNMENT;
}

/**
 * The memory is used as a stack. Growing it detaches every view, so none leaves this class: data
 * is copied in and out, and callers hold addresses.
 */
export class Core {
  readonly exports: Exports;
  /** The first free address. */
  top: number;
  #view: DataView<ArrayBuffer>;

  constructor() {
    compiled ??= compile();
    this.exports = new WebAssembly.Instance(compiled).exports as unknown as Exports;
    this.top = this.exports.__heap_base.value;
    this.#view = new DataView(this.exports.memory.buffer);
  }

  /** Runs `body`, and frees what it allocated. */
  frame<Result>(body: () => Result): Result {
    const top = this.top;
    try {
      return body();
    } finally {
      this.top = top;
    }
  }

  allocate(bytes: number): number {
    const address = aligned(this.top);
    const end = address + bytes;
    if (end >= ADDRESSABLE_BYTES) {
      throw new RangeError("this needs more than the 4 GiB that WebAssembly can address");
    }
    if (end > this.#view.byteLength) {
      this.exports.memory.grow(Math.ceil((end - this.#view.byteLength) / PAGE_BYTES));
      this.#view = new DataView(this.exports.memory.buffer);
    }
    this.top = end;
    return address;
  }

  /** Copies values in, to new memory unless an address is given. Returns the address. */
  put(values: ArrayBufferView, address = this.allocate(values.byteLength)): number {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    new Uint8Array(this.#view.buffer).set(bytes, address);
    return address;
  }

  /** Copies bytes within the memory. The two places may overlap. */
  move(from: number, to: number, bytes: number): void {
    if (from !== to) new Uint8Array(this.#view.buffer).copyWithin(to, from, from + bytes);
  }

  putStruct<Struct>(layout: Layout<Struct>, struct: Struct): number {
    const address = this.allocate(layout.size);
    writeStruct(this.#view, layout, address, struct);
    return address;
  }

  take<Values>(type: ArrayType<Values>, address: number, count: number): Values {
    return new type(this.#view.buffer.slice(address, address + count * type.BYTES_PER_ELEMENT));
  }

  /** A `size_t`. It is unsigned, as ids need. */
  takeSize(address: number): number {
    return this.#view.getUint32(address, true);
  }

  /** The struct that `call` writes. */
  struct<Struct>(layout: Layout<Struct>, call: (out: number) => number): Struct {
    const out = this.allocate(layout.size);
    this.check(call(out));
    return readStruct(this.#view, layout, out);
  }

  /** The `size_t` that `call` writes. */
  size(call: (out: number) => number): number {
    const out = this.allocate(WORD);
    this.check(call(out));
    return this.takeSize(out);
  }

  /** The `count` values that `call` writes. */
  array<Values>(type: ArrayType<Values>, count: number, call: (out: number) => number): Values {
    const out = this.allocate(count * type.BYTES_PER_ELEMENT);
    this.check(call(out));
    return this.take(type, out, count);
  }

  /** The indices that `call` writes, with their count. */
  indices(capacity: number, call: (out: number, count: number) => number): number[] {
    const out = this.allocate(capacity * WORD);
    const count = this.size((count) => call(out, count));
    return Array.from(this.take(Uint32Array, out, count));
  }

  /** The structs that `call` writes, with their count. */
  structs<Struct>(
    layout: Layout<Struct>,
    capacity: number,
    call: (out: number, count: number) => number,
  ): Struct[] {
    const out = this.allocate(capacity * layout.size);
    const length = this.size((count) => call(out, count));
    return Array.from({ length }, (_, at) =>
      readStruct(this.#view, layout, out + at * layout.size),
    );
  }

  /** Throws if the call was refused, and otherwise passes on its outcome. */
  check(result: number): number {
    if (result < 0) throw this.refusal(result);
    return result;
  }

  /** Like `check` for a call that gives an answer, which a full log does not store. */
  checkStored(result: number): number {
    if (result === abi.LOG_FULL) throw this.refusal(result);
    return this.check(result);
  }

  refusal(result: number, place = ""): Refusal {
    const text = new Uint8Array(this.#view.buffer, this.exports.dbal_result_message(result));
    return refusal(result, place + new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
  }
}
