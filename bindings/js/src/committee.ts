/**
 * Select and the diameter for a committee of your own. Votes are rows, with a 0 or a 1 for each
 * member. A `sample` is the votes on a few hundred random rows of the data.
 */
import { WORD, sharedCore } from "./core.js";
import * as abi from "./generated/abi.js";
import { toUint32 } from "./input.js";
import { type Rows, toTable } from "./rows.js";
import { putBallot } from "./votes.js";

/** Two members, the fewest allowed, so that an empty table is refused for having no rows. */
const MEMBERS_IF_EMPTY = 2;

/** The committee's average diameter, with a 95% interval. */
export function diameter(sample: Rows): abi.Interval {
  const [core, votes] = [sharedCore(), toTable(sample, MEMBERS_IF_EMPTY)];
  return core.frame(() =>
    core.struct(abi.Interval, (out) =>
      core.exports.dbal_committee_diameter(putBallot(core, votes), out),
    ),
  );
}

/** The index of the candidate to get labelled. */
export function select(candidates: Rows, sample: Rows): number {
  const [core, votes] = [sharedCore(), toTable(sample, MEMBERS_IF_EMPTY)];
  const choices = toTable(candidates, votes.dim);
  return core.frame(() =>
    core.size((out) =>
      core.exports.dbal_committee_select(putBallot(core, choices), putBallot(core, votes), out),
    ),
  );
}

/** Up to `size` distinct candidates that split the committee jointly, best first. */
export function selectBatch(candidates: Rows, sample: Rows, size: number): number[] {
  const [core, votes] = [sharedCore(), toTable(sample, MEMBERS_IF_EMPTY)];
  const choices = toTable(candidates, votes.dim);
  const capacity = Math.min(toUint32(size, "size", 1), choices.count);
  return core.frame(() =>
    core.indices(capacity, (out, count) =>
      core.exports.dbal_committee_select_batch(
        putBallot(core, choices),
        putBallot(core, votes),
        core.allocate(choices.count * WORD),
        out,
        capacity,
        count,
      ),
    ),
  );
}
