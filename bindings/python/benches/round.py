"""benches/round.c through Python, with the same arguments, input and output."""

import sys
import time

import numpy as np

import dbal


def main(rows: int, dim: int, seed: int, most_labels: int) -> None:
    X = np.empty((rows, dim), dtype=np.float32)
    sys.stdin.buffer.readinto(X)
    labels = sys.stdin.buffer.read(rows)

    start, used = time.thread_time(), 0
    learner = dbal.Learner(X, seed=seed)
    while used < most_labels and (i := learner.ask()) is not None:
        learner.tell(i, labels[i])
        used += 1
    print(used, time.thread_time() - start)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
