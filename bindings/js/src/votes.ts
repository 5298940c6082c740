/** Vote bits, to and from rows that have a 0 or a 1 for each member. */
import type { Core } from "./core.js";
import * as abi from "./generated/abi.js";
import { toBit } from "./input.js";
import { type Table, valueAt } from "./rows.js";

export const VOTE_WORD_BYTES = 8;

/** The bytes of one row's votes. Words are little-endian, so member m is in byte m / 8. */
export function voteBytes(members: number): number {
  return Math.ceil(members / (8 * VOTE_WORD_BYTES)) * VOTE_WORD_BYTES;
}

export function unpackVotes(bits: Uint8Array, members: number): Uint8Array[] {
  const width = voteBytes(members);
  return Array.from({ length: bits.length / width }, (_, row) =>
    new Uint8Array(members).map(
      (_, member) => (bits[row * width + (member >> 3)] >> (member % 8)) & 1,
    ),
  );
}

/** Copies votes into the core's memory, and returns the address of their `dbal_ballot`. */
export function putBallot(core: Core, votes: Table): number {
  const width = voteBytes(votes.dim);
  const bits = new Uint8Array(votes.count * width);
  for (let row = 0; row < votes.count; row++) {
    const name = `each vote in row ${row}`;
    for (let member = 0; member < votes.dim; member++) {
      bits[row * width + (member >> 3)] |= toBit(valueAt(votes, row, member), name) << (member % 8);
    }
  }
  return core.putStruct(abi.Ballot, {
    bits: core.put(bits),
    rows: votes.count,
    members: votes.dim,
  });
}
