/** The caller's classes, to and from the core's labels, which count from 0. */
import { MAX_CLASSES } from "./generated/abi.js";
import { type Label, shown, toBit, toRecord } from "./input.js";

/** `Named` where the classes have names, and `Plain` where they are just 0 and 1. */
export type IfNamed<Name, Named, Plain> = [Name] extends [never] ? Plain : Named;

/** A class, as it is reported. */
export type ClassOf<Name> = IfNamed<Name, Name, 0 | 1>;

/** A class, as it may be given. */
export type LabelOf<Name> = IfNamed<Name, Name, Label>;

/** Names for the classes of a model, or of a committee's votes. */
export interface Naming<Name = never> {
  /** From 2 to 64 strings, numbers or booleans. */
  classes?: Iterable<Name> | undefined;
}

/** False and true stand for 0 and 1, with names as without. */
function keyOf(name: unknown): unknown {
  return typeof name === "boolean" ? Number(name) : name;
}

/** Names in the order of the core's labels. It never changes. */
export class Classes {
  /** Two classes with no names. Their results are one number a row. */
  static readonly PLAIN = new Classes([0, 1]);

  readonly names: readonly unknown[];
  readonly #codes = new Map<unknown, number>();

  constructor(names: unknown) {
    if (typeof names !== "object" || !(Symbol.iterator in Object(names))) {
      throw new TypeError(`classes must be an array of names, not ${shown(names)}`);
    }
    const list = [];
    for (const name of names as Iterable<unknown>) {
      if (!["string", "number", "boolean"].includes(typeof name) || Number.isNaN(name)) {
        throw new TypeError(`a class must be a string, a number or a boolean, not ${shown(name)}`);
      }
      if (this.#codes.has(keyOf(name))) {
        throw new RangeError(`the class ${shown(name)} is repeated: each needs a name of its own`);
      }
      if (list.length === MAX_CLASSES) {
        throw new RangeError(`${shown(name)} is a class too many: the limit is ${MAX_CLASSES}`);
      }
      this.#codes.set(keyOf(name), list.length);
      list.push(name);
    }
    if (list.length < 2) {
      throw new RangeError(`classes must be two or more names, not ${list.length}`);
    }
    this.names = Object.freeze(list);
  }

  /** The classes that some settings name. With none named, `count` of them from 0. */
  static of(settings: unknown, count = 2): Classes {
    const { classes } = toRecord(settings);
    if (classes !== undefined) return new Classes(classes);
    return count === 2 ? Classes.PLAIN : new Classes(Array(count).keys());
  }

  /** The same for a snapshot or a model, whose count the names must match. */
  static saved(settings: unknown, count: number, holder: string): Classes {
    const classes = Classes.of(settings, count);
    if (classes.count !== count) {
      throw new RangeError(`the ${holder} has ${count} classes, but ${classes.count} are named`);
    }
    return classes;
  }

  get count(): number {
    return this.names.length;
  }

  get isPlain(): boolean {
    return this === Classes.PLAIN;
  }

  /** The chances that the core writes for a row. */
  get chancesARow(): number {
    return this.count === 2 ? 1 : this.count;
  }

  encode(label: unknown, name: string): number {
    if (this.isPlain) return toBit(label, name);
    const code = this.#codes.get(keyOf(label));
    if (code !== undefined) return code;
    const message = `${name} must be one of ${this.names.map(shown).join(", ")}, not ${shown(label)}`;
    const isOfTheirKind = this.names.some((known) => typeof keyOf(known) === typeof keyOf(label));
    throw isOfTheirKind ? new RangeError(message) : new TypeError(message);
  }

  decode(codes: Int32Array | Uint8Array): unknown {
    return this.isPlain ? codes : Array.from(codes, (code) => this.names[code]);
  }

  /** The core's chances, as rows by classes if they have names. */
  decodeChances(chances: Float32Array): unknown {
    if (this.isPlain) return chances;
    const { count } = this;
    if (count === 2) return Array.from(chances, (second) => Float32Array.of(1 - second, second));
    return Array.from({ length: chances.length / count }, (_, row) =>
      chances.subarray(row * count, (row + 1) * count),
    );
  }
}
