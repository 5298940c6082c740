"""The peer to beat: a plain loop of margin sampling over a scikit-learn classifier."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from .problems import Labels, Rows

# scikit-learn has no type annotations.
Estimator = Any


@contextmanager
def unchecked() -> Iterator[None]:
    """Turns off the checks of input that scikit-learn lets a user turn off, for its best speed."""
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield


def scores(model: Estimator, rows: Rows) -> Rows:
    """As decision_function, but faster: it makes no checks, and never widens the rows."""
    if isinstance(model, RandomForestClassifier):
        return np.asarray(model.predict_proba(rows)[:, 1] - 0.5)
    margins: Rows
    if isinstance(model, SVC):
        kernel = rbf_kernel(rows, model.support_vectors_.astype(rows.dtype), model._gamma)
        margins = kernel @ model.dual_coef_[0].astype(rows.dtype)
    else:
        margins = rows @ model.coef_[0].astype(rows.dtype)
    margins += float(model.intercept_[0])
    return margins


def margin_loop(model: Estimator, rows: Rows, labels: Labels, start: list[int]) -> Iterator[None]:
    """Pauses before its first round and after each. Round n fits `start` and n - 1 more labels."""
    labelled = list(start)
    while True:
        yield
        model.fit(rows[labelled], labels[labelled])
        margins = scores(model, rows)
        np.abs(margins, out=margins)
        margins[labelled] = np.inf
        labelled.append(int(margins.argmin()))
