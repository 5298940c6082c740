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


def class_scores(model: Estimator, rows: Rows) -> Rows:
    """The same for more than two classes, as classes by rows."""
    if isinstance(model, RandomForestClassifier):
        return np.asarray(model.predict_proba(rows).T)
    if isinstance(model, SVC):
        return np.asarray(model.decision_function(rows).T)
    table: Rows = model.coef_.astype(rows.dtype) @ rows.T
    table += model.intercept_[:, None].astype(rows.dtype)
    return table


def leads(model: Estimator, rows: Rows) -> Rows:
    """How far each row's likeliest class is ahead of the next."""
    if len(model.classes_) == 2:
        margins = scores(model, rows)
        return np.abs(margins, out=margins)
    # A running top two is several times faster than a partition.
    first, *others = class_scores(model, rows)
    second = np.full_like(first, -np.inf)
    for other in others:
        np.maximum(second, np.minimum(first, other), out=second)
        np.maximum(first, other, out=first)
    return np.asarray(first - second)


def predictions(model: Estimator, rows: Rows) -> Rows:
    two = len(model.classes_) == 2
    places = scores(model, rows) > 0 if two else class_scores(model, rows).argmax(axis=0)
    return np.asarray(model.classes_[places.astype(int)])


def margin_loop(model: Estimator, rows: Rows, labels: Labels, start: list[int]) -> Iterator[None]:
    """Pauses before its first round and after each. Round n fits `start` and n - 1 more labels."""
    labelled = list(start)
    while True:
        yield
        # A warm start cannot take on another class.
        if hasattr(model, "classes_") and labels[labelled[-1]] not in model.classes_:
            model.__dict__.pop("coef_", None)
        model.fit(rows[labelled], labels[labelled])
        margins = leads(model, rows)
        margins[labelled] = np.inf
        labelled.append(int(margins.argmin()))
