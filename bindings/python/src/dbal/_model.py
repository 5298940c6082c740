"""Predictions, from a live learner or from an exported model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from ._labels import Classes
from ._native import check, ffi, lib, pointer
from ._rows import Data, Rows
from ._settings import MODELS

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import NDArray


class Predictor(ABC):
    """What a learner and an exported model share."""

    _classes: Classes
    _columns: tuple[Any, ...] | None
    _lock: AbstractContextManager[Any] = nullcontext()

    @property
    def classes(self) -> tuple[Any, ...]:
        """The classes, in the order of the columns of `predict_proba`."""
        return self._classes.names

    @abstractmethod
    def _predict_into(self, rows: Rows, output: Any, *, chances: bool) -> None: ...

    def predict(self, X: Data) -> NDArray[Any]:
        """The class of each row. A learner predicts at every moment, and that changes nothing."""
        rows = Rows(X, copy_frame=False).expect_columns(self._columns)
        codes = np.empty(rows.count, dtype=np.int32)
        self._predict_into(rows, pointer("int32_t", codes), chances=False)
        return self._classes.decode_all(codes)

    def predict_proba(self, X: Data) -> NDArray[np.float64]:
        """For each row, the chance of each of `classes`: an array of rows by classes."""
        rows = Rows(X, copy_frame=False).expect_columns(self._columns)
        # The core trusts the size of the output, so no other thread may add a class meanwhile.
        with self._lock:
            classes = len(self._classes)
            chances = np.empty((rows.count, classes if classes > 2 else 1), dtype=np.float32)
            self._predict_into(rows, pointer("float", chances), chances=True)
        if classes > 2:
            # scikit-learn checks that a row sums to 1 to more digits than a float32 has.
            wide = chances.astype(np.float64)
            wide /= wide.sum(axis=1, keepdims=True)
            return wide
        both = np.empty((rows.count, 2))
        both[:, 1:] = chances
        np.subtract(1.0, both[:, 1], out=both[:, 0])
        return both


class Model(Predictor):
    """What a learner has learned, with no learner and no pool. `Learner.export` makes one.

    It never changes, and it pickles. `bytes(model)` is the block of words that C's
    `dbal_model_predict` takes, little-endian, and `Model(block)` opens one.
    """

    def __init__(
        self,
        block: bytes,
        *,
        classes: Iterable[Any] | None = None,
        columns: Iterable[Any] | None = None,
        poor_fit: bool = False,
    ) -> None:
        """`columns` are the names that a frame must have, in order, to be predicted."""
        self.poor_fit = poor_fit
        """Whether the labels contradicted it. A pickle keeps this, but the block does not."""
        data = bytes(memoryview(block))
        self._words = np.frombuffer(data, "<u4", count=len(data) // 4).astype(np.uint32)
        self._columns = None if columns is None else tuple(columns)
        self._model, count = self._find_model()
        self._classes = Classes.saved(classes, count, "model")

    def __bytes__(self) -> bytes:
        return self._words.astype("<u4").tobytes()

    def __repr__(self) -> str:
        words = f"{self._model}, classes {self.classes}, {self._words.nbytes} bytes"
        return f"<dbal.Model: {words}{', poor fit' if self.poor_fit else ''}>"

    def _call(self, function: Any, model: str, *arguments: Any) -> int:
        words = pointer("uint32_t", self._words)
        return int(function(MODELS[model], words, len(words), *arguments))

    def _predict_into(self, rows: Rows, output: Any, *, chances: bool) -> None:
        function = lib.dbal_model_predict_proba if chances else lib.dbal_model_predict
        rows.check(self._call(function, self._model, rows.c, output), MODELS[self._model])

    def _find_model(self) -> tuple[str, int]:
        """Checks the block, and gives its hypothesis class and how many classes it has."""
        classes = ffi.new("size_t *")
        for model in MODELS:
            result = self._call(lib.dbal_model_classes, model, classes)
            if result != lib.DBAL_ERROR_WRONG_CLASS:
                break
        check(result)
        return model, classes[0]
