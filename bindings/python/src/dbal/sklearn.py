"""A scikit-learn view of what a learner has learned. `Learner.classifier` makes one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._extras import needs_extra

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._model import Model

__all__ = ["Classifier"]


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that is already fitted. Like a FrozenEstimator, it learns nothing in `fit`."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def classes_(self) -> NDArray[Any]:
        """The two classes, sorted, as scikit-learn's metrics assume."""
        return np.sort(self.model.classes)

    @property
    def poor_fit_(self) -> bool:
        """Whether the labels that the model was learned from contradicted it."""
        return self.model.poor_fit

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Classifier:
        """Changes nothing, so that a pipeline can be fitted around the model."""
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row."""
        return self.model.predict(X)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """For each row, the chance of each of `classes_`."""
        return self.model.predict_proba(X)[:, np.argsort(self.model.classes)]

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
