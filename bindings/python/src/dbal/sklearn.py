"""A scikit-learn view of what a learner has learned. `Learner.classifier` makes one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._extras import needs_extra
from ._learner import Learner
from ._rows import Rows

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import unique_labels

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._model import Model
    from ._settings import Settings

__all__ = ["Classifier"]


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts with `model` until it is fitted, and then with what `fit` learned.

    A pipeline fits its earlier steps again before it calls `fit`, so a model that stayed as it was
    would misread their output. To keep it, wrap the whole pipeline in a FrozenEstimator.
    """

    # For pickles that hold only a model.
    settings: Settings | None = None

    def __init__(self, model: Model, settings: Settings | None = None) -> None:
        """`settings` are those that `fit` learns with. The rows and the log are its own."""
        self.model = model
        self.settings = settings

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes, sorted, as scikit-learn's metrics assume."""
        return np.sort(self._current.classes)

    @property
    def poor_fit_(self) -> bool:
        """Whether the labels that the model was learned from contradicted it."""
        return self._current.poor_fit

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Classifier:
        """Learns a new model from these rows and labels alone."""
        if y is None:
            raise ValueError(
                "fit learns a new model, so it requires y to be passed, but the target y is None. "
                "To keep a model, wrap it or its pipeline in sklearn.frozen.FrozenEstimator"
            )
        rows = Rows(X, copy_frame=False)
        settings: Settings = {
            "model": self.model._model,  # type: ignore[typeddict-item]
            **(self.settings or {}),
            "source": "pool",
            "dim": rows.dim,
            "max_labels": None,
            "drop_oldest": False,
        }
        learner = Learner(X, classes=self._classes_in(y), **settings)
        learner.tell_many(range(rows.count), y)
        self.model_ = learner.export()
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row."""
        return self._current.predict(X)

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """For each row, the chance of each of `classes_`."""
        return self._current.predict_proba(X)[:, np.argsort(self._current.classes)]

    @property
    def _current(self) -> Model:
        return getattr(self, "model_", self.model)

    def _classes_in(self, y: ArrayLike) -> NDArray[Any]:
        """The classes of y, in the model's order: a disjunction's second class is special.

        Ensembles rename the classes to their sorted places, so the names themselves may differ.
        """
        names: NDArray[Any] = unique_labels(y)
        if len(names) < 2:
            raise ValueError(f"fit needs labels of two or more classes, and y has {len(names)}")
        if len(names) != len(self.model.classes):
            return names
        return names[np.argsort(np.argsort(self.model.classes))]

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.model._model != "disjunction"
        return tags
