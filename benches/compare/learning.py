"""Drives dbal as a user would."""

from time import process_time
from typing import Literal, NamedTuple

from dbal import Learner

from .problems import Labels, Rows

Model = Literal["separator", "curve", "disjunction"]
REAL_MODELS: tuple[Model, ...] = ("curve", "separator")
MOST_TIMED_LABELS = 200


class Timing(NamedTuple):
    labels: int
    # CPU seconds a label, with and without the making of the learner.
    whole: float
    rounds_only: float


def answer(learner: Learner, labels: Labels, most: int) -> int:
    """Answers up to `most` questions, and returns how many there were."""
    for count in range(most):
        row = learner.ask()
        if row is None:
            return count
        learner.tell(row, labels[row])
    return most


def time_rounds(rows: Rows, labels: Labels, seed: int, model: Model = "separator") -> Timing:
    start = process_time()
    learner = Learner(rows, model=model, seed=seed)
    made = process_time()
    count = answer(learner, labels, MOST_TIMED_LABELS)
    end = process_time()
    return Timing(count, (end - start) / count, (end - made) / count)
