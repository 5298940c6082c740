"""Translates between the caller's classes and the core's labels, which count from 0."""

from __future__ import annotations

import enum
import operator
from itertools import islice
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from ._arrays import as_array, as_frame
from ._native import lib

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import ArrayLike, NDArray


class _Skip(enum.Enum):
    SKIP = enum.auto()


# Not None, which a function that forgets to return would give for every row.
SKIP: Final = _Skip.SKIP
"""What `label_of` returns for a row that cannot be labelled."""


class Classes:
    """Names, in the order of the core's labels. It never changes, and old pickles hold one."""

    def __init__(self, names: Iterable[Any]) -> None:
        if isinstance(names, (str, bytes, set, frozenset)) or not np.iterable(names):
            raise TypeError(f"classes must be names in order, such as range(10), not {names!r}")
        most = lib.DBAL_MAX_CLASSES
        self.names = tuple(map(_plain, islice(names, most + 1)))
        if len(self.names) > most:
            raise ValueError(f"{self.names[most]!r} is a class too many: the limit is {most}")
        if len(self.names) < 2:
            raise ValueError(f"classes must be two or more names, not {self.names!r}")
        # Equal numbers hash alike, so True, 1.0 and NumPy's scalars all find the name 1.
        self._codes: dict[Any, int] = {}
        for code, name in enumerate(self.names):
            if type(name).__hash__ is None:
                raise TypeError(f"a class cannot be named by an unhashable {type(name).__name__}")
            if _is_missing(name):
                raise ValueError(f"a class cannot be named {name!r}, which stands for no label")
            if self._codes.setdefault(name, code) != code:
                raise ValueError(f"the class {name!r} is repeated: each needs a name of its own")

        alike = set(map(type, self.names)) in ({bool}, {int}, {float}, {str})
        self._array = np.array(self.names) if alike else np.empty(len(self), dtype=object)
        # One at a time, so that a name that is a tuple stays whole.
        for code, name in enumerate(self.names):
            self._array[code] = name
        self._are_codes = self._array.dtype.kind == "i" and self.names == tuple(range(len(self)))

    @staticmethod
    def named(names: Iterable[Any] | None) -> Classes:
        """With no names, the classes are 0 and 1."""
        return _ZERO_AND_ONE if names is None else Classes(names)

    @staticmethod
    def saved(names: Iterable[Any] | None, count: int, holder: str) -> Classes:
        """For a snapshot or a model, which holds only a count. With no names, they are 0 and up."""
        classes = Classes(range(count) if names is None else names)
        if len(classes) != count:
            raise ValueError(f"the {holder} has {count} classes, but classes= names {len(classes)}")
        return classes

    def __len__(self) -> int:
        return len(self.names)

    def encode(self, label: Any) -> int:
        try:
            # NumPy takes a microsecond to compare its bool with an int.
            return self._codes[bool(label) if type(label) is np.bool_ else label]
        except (KeyError, TypeError):
            label = _plain(label)
        expected = f"{', '.join(map(repr, self.names[:-1]))} or {self.names[-1]!r}"
        if type(label).__hash__ is None:
            raise TypeError(f"a label must be {expected}, not of type {type(label).__name__}")
        if label in self._codes:
            return self._codes[label]
        if _is_missing(label):
            raise ValueError(f"a label must be {expected}, not {label!r}: skip a row that has none")
        raise ValueError(
            f"the label {label!r} is not a class: a label must be {expected}, "
            "unless classes= or add_class names another"
        )

    def encode_all(self, labels: ArrayLike) -> NDArray[np.int32]:
        """The codes of an array of any shape."""
        if (frame := as_frame(labels)) is not None:
            return frame.codes(self.encode)
        array = as_array(labels, None if isinstance(labels, np.ndarray) else object)
        if array.dtype == object:
            codes = np.array([self.encode(label) for label in array.flat], dtype=np.int32)
        else:
            distinct, places = np.unique(array.ravel(), return_inverse=True)
            codes = np.array([self.encode(label) for label in distinct], dtype=np.int32)[places]
        return codes.reshape(array.shape)

    def encode_each(self, labels: ArrayLike, rows: int) -> NDArray[np.int32]:
        """The codes of one label for each row."""
        # The length is tried first, so that a wrong sequence is not copied however long it is.
        shape: tuple[int, ...] = (operator.length_hint(labels, rows),)
        if shape == (rows,):
            codes = self.encode_all(labels)
            if (shape := codes.shape) == (rows,):
                return codes
        raise ValueError(f"{rows} rows need labels of shape ({rows},), not {shape}")

    def decode_all(self, codes: NDArray[np.integer[Any]]) -> NDArray[Any]:
        # Looking up a million codes takes longer than predicting them.
        return codes if self._are_codes else self._array.take(codes)


def _plain(value: Any) -> Any:
    # As an item, a masked value would pass for 0.
    if hasattr(type(value), "filled") and np.ma.is_masked(value):
        return None
    return value.item() if isinstance(value, (np.generic, np.ndarray)) and not value.ndim else value


def _is_missing(value: Any) -> bool:
    # NaN differs from itself, and pandas.NA will not say.
    return value is None or value is SKIP or (value == value) is not True  # noqa: PLR0124


_ZERO_AND_ONE = Classes((0, 1))
