from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[3]


def plane(rows=2000, dim=4, seed=0):
    """Random rows, and their labels under a separator."""
    X = np.random.default_rng(seed).normal(size=(rows, dim))
    return X, (X[:, 0] - 2 * X[:, 1] > 0.3).astype(int)


def culprits(rows=1000, dim=21):
    """Random on-or-off rows, and their labels under the disjunction of features 3 and 17."""
    X = np.random.default_rng(0).random((rows, dim)) < 0.3
    return X, X[:, 3] | X[:, 17]


def questions(learner, y, most=10_000):
    """Answers from y until the learner stops, and returns the rows that it asked about."""
    asked = []
    while len(asked) < most and (i := learner.ask()) is not None:
        asked.append(i)
        learner.tell(i, y[i])
    return asked


def accuracy(model, X, y):
    return np.mean(model.predict(X) == y)
