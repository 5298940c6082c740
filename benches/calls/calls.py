"""Times each call of the Python package. benches/compare/features.py says how it is run."""

import sys
from collections.abc import Callable
from time import perf_counter
from typing import ParamSpec, TypeVar

import numpy as np
from dbal import Learner
from numpy.typing import NDArray

FIRST_ROWS, BATCH, REPEATS, OFFERS = 16, 8, 5, 1000

P = ParamSpec("P")
T = TypeVar("T")
lines: list[str] = []


def timed(name: str, call: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    start = perf_counter()
    result = call(*arguments, **keywords)
    seconds = perf_counter() - start
    lines.append(f"{name} {seconds}")
    return result


def time_pool(rows: NDArray[np.float32], labels: bytes, rounds: int) -> list[int]:
    learner = timed("init", Learner, rows[:FIRST_ROWS], epsilon=0)
    timed("set pool", learner.set_pool, rows)
    asked = []
    for _ in range(rounds):
        row = timed("ask", learner.ask)
        assert row is not None
        timed("tell", learner.tell, row, labels[row])
        asked.append(row)
    timed("predict", learner.predict, rows)
    timed("restore", Learner.load, timed("save", learner.save))
    for row in asked[:REPEATS]:
        batch = timed("batch", learner.ask_batch, BATCH)
        learner.tell_many(batch, [labels[index] for index in batch])
        timed("forget", learner.forget, row)
        asked += batch
    return asked


def time_stream(rows: NDArray[np.float32], labels: bytes) -> list[int]:
    learner = Learner(dim=rows.shape[1], source="stream", epsilon=0)
    asked = []
    for row in range(OFFERS):
        if (key := timed("offer", learner.offer, rows[row])) is not None:
            learner.tell(key, labels[row])
            asked.append(row)
    return asked


def main(path: str, count: int, dim: int, rounds: int, passes: int) -> None:
    with open(path, "rb") as file:
        rows = np.fromfile(file, np.float32, count * dim).reshape(count, dim)
        labels = np.fromfile(file, np.uint8).tobytes()
    for _ in range(passes):
        asked = time_pool(rows, labels, rounds) + time_stream(rows, labels)
        lines.append(f"asked {sum(asked)}")
    print("\n".join(lines))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
