"""Margin sampling in each active-learning library. Each loop pauses as `margin_loop` does."""

from collections.abc import Iterator
from typing import Any, Self

import modAL.models.learners
import numpy as np
from modAL.uncertainty import classifier_uncertainty
from modAL.utils.selection import multi_argmax
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_X_y
from small_text import (
    LeastConfidence,
    PoolBasedActiveLearner,
    SklearnClassifierFactory,
    SklearnDataset,
)

from .margin import Estimator
from .problems import Labels, Rows


def check_with_old_keyword(*arrays: Any, force_all_finite: bool, **options: Any) -> Any:
    return check_X_y(*arrays, ensure_all_finite=force_all_finite, **options)


# modAL uses a keyword that scikit-learn has since renamed.
modAL.models.learners.check_X_y = check_with_old_keyword


class Narrow(LogisticRegression):  # type: ignore[misc]
    """liblinear's weights are doubles, which would have every round convert the whole pool."""

    def fit(self, X: Rows, y: Labels, sample_weight: Rows | None = None) -> Self:
        super().fit(X, y, sample_weight)
        self.coef_: Rows = self.coef_.astype(np.float32)
        self.intercept_: Rows = self.intercept_.astype(np.float32)
        return self


def narrow(model: Estimator) -> Narrow:
    return Narrow(**model.get_params())


# With two classes, least confidence picks the row of least margin, and costs the libraries less.
def modal(model: Estimator, rows: Rows, labels: Labels, start: list[int]) -> Iterator[None]:
    labelled = list(start)

    # Its examples delete each labelled row, which copies the pool. Passing over them is faster.
    def least_confident(learner: Any, pool: Rows) -> Any:
        uncertainty = classifier_uncertainty(learner, pool)
        uncertainty[labelled] = -np.inf
        return multi_argmax(uncertainty)

    learner = modAL.models.ActiveLearner(narrow(model), least_confident, rows[start], labels[start])
    while True:
        yield
        asked, _ = learner.query(rows)
        learner.teach(rows[asked], labels[asked])
        labelled.extend(asked)


def activeml(model: Estimator, rows: Rows, labels: Labels, start: list[int]) -> Iterator[None]:
    classifier = SklearnClassifier(narrow(model), classes=[0, 1], random_state=0)
    strategy = UncertaintySampling(method="least_confident", random_state=0)
    known = np.full(len(rows), np.nan)
    labelled = list(start)
    while True:
        yield
        known[labelled] = labels[labelled]
        # Left to `query`, the fit would go through the whole pool.
        classifier.fit(rows[labelled], known[labelled])
        labelled.extend(strategy.query(rows, known, classifier, fit_clf=False))


def small_text(model: Estimator, rows: Rows, labels: Labels, start: list[int]) -> Iterator[None]:
    pool = SklearnDataset(rows, labels.astype(int), target_labels=np.arange(2))
    factory = SklearnClassifierFactory(narrow(model), num_classes=2)
    learner = PoolBasedActiveLearner(factory, LeastConfidence(), pool, reuse_model=True)
    learner.initialize_data(np.array(start), pool.y[start])
    while True:
        yield
        learner.update(pool.y[learner.query(num_samples=1)])


# By the names of their packages.
LOOPS = {"modAL-python": modal, "scikit-activeml": activeml, "small-text": small_text}
