"""dbal's test error against labels on real data."""

import numpy as np
from dbal import Learner

from .datasets import DataSet
from .learning import Model, answer
from .peers import Curves


def dbal_curve(data: DataSet, model: Model, seed: int) -> list[float]:
    split, errors = data.split(seed), []
    learner = Learner(split.pool, model=model, classes=range(data.classes), epsilon=0, seed=seed)
    for count in data.counts:
        answer(learner, split.labels, count - learner.status.labels)
        errors.append(split.error(learner.predict(split.test)))
    return errors


def dbal_curves(data: DataSet, model: Model, seeds: int) -> Curves:
    return np.array([dbal_curve(data, model, seed) for seed in range(seeds)])
