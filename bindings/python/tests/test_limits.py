"""Past a limit, the refusal comes before any large allocation."""

import tracemalloc

import numpy as np
import pytest
from common import plane

import dbal

X = plane(rows=50)[0]
TOO_MANY_ROWS, TOO_WIDE, TOO_MANY_LABELS = 2**31, 2**20 + 1, 2**17 + 1


def ones(*shape, dtype=np.int64):
    """An array that takes no memory until it is converted."""
    return np.broadcast_to(dtype(1), shape)


class OnDisk:
    """Like an HDF5 data set, which is read whole when it becomes an array."""

    shape = (TOO_MANY_ROWS, 4)

    def __array__(self, dtype=None, copy=None):
        raise AssertionError("it was read")


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda _: dbal.Learner(ones(TOO_MANY_ROWS, 4)), "more than 2147483647 rows"),
        (lambda _: dbal.Learner(OnDisk()), "more than 2147483647 rows"),
        (lambda _: dbal.Learner(ones(100, TOO_WIDE)), "from 1 to 1048576"),
        (lambda _: dbal.Learner(source="stream", dim=2**40), "from 1 to 1048576"),
        (lambda _: dbal.Learner(X, max_labels=TOO_MANY_LABELS), "from 1 to 131072"),
        (lambda _: dbal.Learner(X, committee=1032), "from 8 to 1024"),
        (lambda learner: learner.predict(ones(TOO_MANY_ROWS, 4, dtype=np.float32)), "more than"),
        (lambda learner: learner.votes(ones(TOO_MANY_ROWS, 4, dtype=np.float32)), "more than"),
        (lambda learner: learner.add(ones(TOO_MANY_LABELS, 4), ones(TOO_MANY_LABELS)), "131072"),
        (lambda learner: learner.tell_many(range(10**6), ones(10**6)), "131072"),
        (lambda learner: learner.tell_many([1], range(10**6)), r"not \(1000000,\)"),
        (lambda _: dbal.committee.diameter(ones(32, 10**6)), "2 to 1024 members"),
    ],
)
def test_the_limit_is_named_and_nothing_is_copied(call, cause):
    learner = dbal.Learner(X)
    before = learner.save()
    tracemalloc.start()
    with pytest.raises(ValueError, match=cause):
        call(learner)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
    assert learner.save() == before
