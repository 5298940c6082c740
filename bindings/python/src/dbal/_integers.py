"""Indices and counts. C's are unsigned, so a negative one must not get that far."""

from __future__ import annotations

import operator
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import as_array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def as_integer(value: Any, name: str) -> int:
    # A bool here is a mask, or a label in the wrong place.
    if not isinstance(value, (bool, np.bool_)):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {value!r}")


def as_index(value: Any) -> int:
    index = value if type(value) is int else as_integer(value, "an index")
    if not 0 <= index <= sys.maxsize:
        raise IndexError(f"index {index} is out of range: indices count up from 0")
    return index


def as_indices(values: ArrayLike) -> NDArray[np.uintp]:
    array = as_array(values, object)
    if array.ndim != 1:
        raise ValueError(f"indices must be a 1-D sequence, not of shape {array.shape}")
    return np.array([as_index(value) for value in array], dtype=np.uintp)


def as_count(value: Any, name: str, *, least: int = 1, clip: int = sys.maxsize) -> int:
    """An "up to so many" argument. More than `clip` could never be had, so it is cut to that."""
    count = as_integer(value, name)
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {count}")
    return min(count, clip)
