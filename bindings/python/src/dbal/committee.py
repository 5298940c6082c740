"""Select and the diameter for a committee of your own, such as a forest or an ensemble.

Predictions are arrays of **rows by members**: `np.column_stack([m.predict(X) for m in members])`.
They hold 0 and 1, or the names in `classes`, of which there may be up to 64.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._integers import as_count
from ._labels import Classes
from ._native import check, ffi, lib, pointer, refusal
from ._results import Interval, interval_from
from ._votes import pack

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import ArrayLike

__all__ = ["diameter", "select", "select_batch"]


class _Ballot:
    """A dbal_ballot, with the bits that it points to."""

    def __init__(self, predictions: ArrayLike, classes: Classes) -> None:
        # Members by rows is an easy mistake, and is refused before it is copied.
        shape: tuple[int, ...] = getattr(predictions, "shape", ())
        if len(shape) == 2 and shape[1] > lib.DBAL_MAX_COMMITTEE:
            raise refusal(lib.DBAL_ERROR_VOTES, f"shape {shape}")
        votes = classes.encode_all(predictions)
        if votes.ndim != 2:
            raise ValueError(f"predictions must be rows by members, not of shape {votes.shape}")
        self._bits = pointer("uint64_t", pack(votes, len(classes)))
        self.classes = len(classes)
        self.c = ffi.new("dbal_ballot *", (self._bits, *votes.shape))


def _ballots(
    candidates: ArrayLike, sample: ArrayLike, classes: Iterable[Any] | None
) -> tuple[_Ballot, _Ballot]:
    names = Classes.named(classes)
    first, second = _Ballot(candidates, names), _Ballot(sample, names)
    if first.c.members != second.c.members:
        raise ValueError(
            f"the candidates have {first.c.members} members and the sample has "
            f"{second.c.members}: predictions must be rows by members"
        )
    return first, second


def diameter(sample: ArrayLike, *, classes: Iterable[Any] | None = None) -> Interval:
    """The share of rows on which two members disagree, from predictions on random rows."""
    ballot, interval = _Ballot(sample, Classes.named(classes)), ffi.new("dbal_interval *")
    check(lib.dbal_multiclass_diameter(ballot.classes, ballot.c, interval))
    return interval_from(interval)


def select(
    candidates: ArrayLike, sample: ArrayLike, *, classes: Iterable[Any] | None = None
) -> int:
    """Which row of `candidates` to get labelled.

    `sample` holds the same members' predictions on a few hundred random rows. It measures the
    distances between them.
    """
    choices, distances = _ballots(candidates, sample, classes)
    index = ffi.new("size_t *")
    check(lib.dbal_multiclass_select(choices.classes, choices.c, distances.c, index))
    return int(index[0])


def select_batch(
    candidates: ArrayLike, sample: ArrayLike, size: int, *, classes: Iterable[Any] | None = None
) -> list[int]:
    """Up to `size` distinct rows of `candidates` that split the committee jointly, best first."""
    choices, distances = _ballots(candidates, sample, classes)
    size = as_count(size, "size", clip=choices.c.rows)
    scratch = ffi.new("float[]", choices.c.rows)
    batch, count = ffi.new("size_t[]", size), ffi.new("size_t *")
    ballots = choices.classes, choices.c, distances.c
    check(lib.dbal_multiclass_select_batch(*ballots, scratch, batch, size, count))
    return list(batch[0 : count[0]])
