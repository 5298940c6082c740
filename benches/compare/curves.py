"""dbal's test error against labels on real data."""

import numpy as np
from dbal import Learner

from .datasets import DataSet, Split
from .learning import Model, answer
from .peers import COUNTS, Curves


def dbal_curve(split: Split, model: Model, seed: int) -> list[float]:
    learner, errors = Learner(split.pool, model=model, epsilon=0, seed=seed), []
    for count in COUNTS:
        answer(learner, split.labels, count - learner.status.labels)
        errors.append(split.error(learner.predict(split.test)))
    return errors


def dbal_curves(data: DataSet, model: Model, seeds: int) -> Curves:
    return np.array([dbal_curve(data.split(seed), model, seed) for seed in range(seeds)])
