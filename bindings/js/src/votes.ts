/** Vote bits, to and from rows that have a class for each member. */
import type { Classes } from "./classes.js";
import type { Core } from "./core.js";
import * as abi from "./generated/abi.js";
import { isList } from "./input.js";
import { type Rows, type Table, toTable, valueAt } from "./rows.js";

/** Rows that have a class for each member. Names that are strings need an array for each row. */
export type Votes = Rows | readonly ArrayLike<string | number | boolean>[];

export const VOTE_WORD_BYTES = 8;

/** The bytes of one mask of members. Words are little-endian, so member m is in byte m / 8. */
function maskBytes(members: number): number {
  return Math.ceil(members / (8 * VOTE_WORD_BYTES)) * VOTE_WORD_BYTES;
}

/** The bytes of one row's votes: a mask for each label from 1. */
export function voteBytes(members: number, classes: Classes): number {
  return maskBytes(members) * (classes.count - 1);
}

export function unpackVotes(bits: Uint8Array, members: number, classes: Classes): unknown[] {
  const [mask, width] = [maskBytes(members), voteBytes(members, classes)];
  const vote = (row: number, member: number): number => {
    const first = row * width + (member >> 3);
    let label = classes.count - 1;
    while (label > 0 && !((bits[first + (label - 1) * mask] >> (member % 8)) & 1)) label--;
    return label;
  };
  return Array.from({ length: bits.length / width }, (_, row) =>
    classes.decode(new Uint8Array(members).map((_, member) => vote(row, member))),
  );
}

/** Votes whose shape has been checked. */
export interface Ballot {
  table: Table;
  /** The core's label for one of the table's values. */
  encode: (value: number, name: string) => number;
}

export function toBallot(votes: unknown, classes: Classes, membersIfEmpty: number): Ballot {
  const encode = classes.encode.bind(classes);
  if (classes.isPlain || !Array.isArray(votes)) {
    return { table: toTable(votes, membersIfEmpty), encode };
  }
  // A table holds only numbers, so names are looked up first.
  const codes = votes.map((row: unknown, at) =>
    isList(row) ? Uint8Array.from(row, (vote) => encode(vote, `each vote in row ${at}`)) : row,
  );
  return { table: toTable(codes, membersIfEmpty), encode: (code) => code };
}

/** Copies votes into the core's memory, and returns the address of their `dbal_ballot`. */
export function putBallot(core: Core, { table, encode }: Ballot, classes: Classes): number {
  const [mask, width] = [maskBytes(table.dim), voteBytes(table.dim, classes)];
  const bits = new Uint8Array(table.count * width);
  for (let row = 0; row < table.count; row++) {
    const name = `each vote in row ${row}`;
    for (let member = 0; member < table.dim; member++) {
      const label = encode(valueAt(table, row, member), name);
      if (label > 0) bits[row * width + (label - 1) * mask + (member >> 3)] |= 1 << (member % 8);
    }
  }
  return core.putStruct(abi.Ballot, {
    bits: core.put(bits),
    rows: table.count,
    members: table.dim,
  });
}
