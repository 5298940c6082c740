/**
 * Select and the diameter for a committee of your own. Votes are rows, with a 0 or a 1 for each
 * member, or one of `classes`. A `sample` is the votes on a few hundred random rows of the data.
 */
import { Classes, type Naming } from "./classes.js";
import { WORD, sharedCore } from "./core.js";
import * as abi from "./generated/abi.js";
import { toUint32 } from "./input.js";
import { type Votes, putBallot, toBallot } from "./votes.js";

/** Two members, the fewest allowed, so that an empty table is refused for having no rows. */
const MEMBERS_IF_EMPTY = 2;

/** The committee's average diameter, with a 95% interval. */
export function diameter(sample: Votes, naming: Naming<unknown> = {}): abi.Interval {
  const [core, classes] = [sharedCore(), Classes.of(naming)];
  const votes = toBallot(sample, classes, MEMBERS_IF_EMPTY);
  return core.frame(() =>
    core.struct(abi.Interval, (out) =>
      core.exports.dbal_multiclass_diameter(classes.count, putBallot(core, votes, classes), out),
    ),
  );
}

/** The index of the candidate to get labelled. */
export function select(candidates: Votes, sample: Votes, naming: Naming<unknown> = {}): number {
  const [core, classes] = [sharedCore(), Classes.of(naming)];
  const votes = toBallot(sample, classes, MEMBERS_IF_EMPTY);
  const choices = toBallot(candidates, classes, votes.table.dim);
  return core.frame(() =>
    core.size((out) =>
      core.exports.dbal_multiclass_select(
        classes.count,
        putBallot(core, choices, classes),
        putBallot(core, votes, classes),
        out,
      ),
    ),
  );
}

/** Up to `size` distinct candidates that split the committee jointly, best first. */
export function selectBatch(
  candidates: Votes,
  sample: Votes,
  size: number,
  naming: Naming<unknown> = {},
): number[] {
  const [core, classes] = [sharedCore(), Classes.of(naming)];
  const votes = toBallot(sample, classes, MEMBERS_IF_EMPTY);
  const choices = toBallot(candidates, classes, votes.table.dim);
  const capacity = Math.min(toUint32(size, "size", 1), choices.table.count);
  return core.frame(() =>
    core.indices(capacity, (out, count) =>
      core.exports.dbal_multiclass_select_batch(
        classes.count,
        putBallot(core, choices, classes),
        putBallot(core, votes, classes),
        core.allocate(choices.table.count * WORD),
        out,
        capacity,
        count,
      ),
    ),
  );
}
