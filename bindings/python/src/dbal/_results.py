"""The plain values that calls return."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._native import lib

if TYPE_CHECKING:
    from typing_extensions import Self

State = Literal["learning", "converged", "one_class", "pool_used_up", "log_full", "contradiction"]

STATES: dict[int, State] = {
    lib.DBAL_OK: "learning",
    lib.DBAL_CONVERGED: "converged",
    lib.DBAL_ONE_CLASS: "one_class",
    lib.DBAL_POOL_USED_UP: "pool_used_up",
    lib.DBAL_LOG_FULL: "log_full",
    lib.DBAL_CONTRADICTION: "contradiction",
}


class Status(NamedTuple):
    """Where a learner stands. The estimates are those of the last finished update."""

    state: State
    """Whether it wants more labels, and if not, why."""
    labels: int
    """Labels to learn from."""
    positives: int
    """How many of them are of the second class."""
    entries: int
    """Those labels, and any unanswered, skipped or audit rows."""
    diameter: float
    """The share of all rows on which two plausible hypotheses disagree, on average."""
    noise: float
    """The inferred share of rows whose label differs from the best hypothesis."""
    poor_fit: bool
    """Whether the labels are very noisy, or the hypothesis class is wrong."""
    conflict: int | None
    """In a contradiction, the first row whose label did not fit those before it."""
    labels_by_class: dict[Any, int]
    """How many of the labels each class has, in the order of `classes`."""
    unseen_classes: tuple[Any, ...]
    """The classes that have no label to learn from."""


class Interval(NamedTuple):
    """An estimate, and an interval that holds the true value about 95% of the time."""

    value: float
    low: float
    high: float


class Audit(NamedTuple):
    """What the labels of some random rows say of the current model."""

    rows: int
    """Audit rows that have been labelled."""
    accuracy: Interval
    """The share of the unlabelled rows that the model gets right."""


class Entry(NamedTuple):
    """One entry of the log."""

    row: int
    """The row's index in the pool, or its id."""
    label: Any
    """One of the classes, or None if the row is pending or skipped."""
    state: Literal["labelled", "pending", "skipped"]
    audit: bool
    """Whether it is held out for an audit."""


class _RowAndChance(NamedTuple):
    row: int
    """The row's index in the pool, or its id."""
    chance: float
    """Roughly the chance that the best hypothesis gives this row another label."""


class Suspect(_RowAndChance):
    """A label that may be wrong. It unpacks as `row, chance`, and has `label` by name only."""

    label: Any = None
    """The class that most of the committee would give the row, which may be the one that it has."""

    def __new__(cls, row: int, chance: float, label: Any = None) -> Self:
        suspect = super().__new__(cls, row, chance)
        suspect.label = label
        return suspect

    def __repr__(self) -> str:
        return f"Suspect(row={self.row}, chance={self.chance}, label={self.label!r})"


class Split(NamedTuple):
    """How a point divides the committee.

    With more than two classes, the one with the most votes stands for the second, and whichever
    other keeps the most of the diameter for the first.
    """

    support: float
    """The share of members that vote for the second class."""
    plus: float
    """What the pairs that both vote for it add to the average diameter."""
    minus: float
    """The same for the first class."""
    rho: float
    """Either label removes at least this share of the diameter's sum over pairs."""


def status_from(c: Any, labels_by_class: dict[Any, int]) -> Status:
    conflict = None if c.conflict == lib.DBAL_NO_ROW else c.conflict
    counts = c.labels, c.positives, c.entries
    estimates = c.diameter, c.noise, bool(c.poor_fit)
    unseen = tuple(name for name, labels in labels_by_class.items() if not labels)
    return Status(STATES[c.state], *counts, *estimates, conflict, labels_by_class, unseen)


def interval_from(c: Any) -> Interval:
    return Interval(c.value, c.low, c.high)


def entry_from(c: Any, classes: tuple[Any, ...]) -> Entry:
    if c.label >= 0:
        return Entry(c.index, classes[c.label], "labelled", bool(c.audit))
    pending = c.label == lib.DBAL_PENDING
    return Entry(c.index, None, "pending" if pending else "skipped", bool(c.audit))
