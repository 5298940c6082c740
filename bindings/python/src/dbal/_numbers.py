"""Brings values to a type that the core reads, and refuses those that would lose their meaning."""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any

import numpy as np

from ._native import lib

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Narrowest first: any other type becomes the first that holds it.
FORMATS: dict[np.dtype[Any], int] = {
    np.dtype(np.uint8): lib.DBAL_FORMAT_U8,
    np.dtype(np.int16): lib.DBAL_FORMAT_I16,
    np.dtype(np.float32): lib.DBAL_FORMAT_F32,
    np.dtype(np.float64): lib.DBAL_FORMAT_F64,
}
LARGEST_EXACT_INTEGER = 2**53


def not_numbers(kind: object) -> TypeError:
    return TypeError(f"rows must hold real numbers or bools, not {kind}")


def check_promoted(values: Any, array: NDArray[Any]) -> None:
    """Beside a float, NumPy has already rounded an integer, so the list must be looked at."""
    if array.dtype != np.float64 or not array.size:
        return
    if max(-array.min(), array.max()) >= LARGEST_EXACT_INTEGER:
        for value in np.asarray(values, dtype=object)[np.abs(array) >= LARGEST_EXACT_INTEGER]:
            if isinstance(value, numbers.Integral):
                _check_integer(int(value))


def readable(array: NDArray[Any]) -> NDArray[Any]:
    """The same values in one of `FORMATS`."""
    if array.dtype in FORMATS:
        return array
    kind = array.dtype.kind
    if kind == "b":
        return array.view(np.uint8)
    if kind == "O":
        _check_objects(array)
    elif kind not in "iuf":
        raise not_numbers(array.dtype)
    wide_enough = (dtype for dtype in FORMATS if np.can_cast(array.dtype, dtype))
    # This comes first, so that a table too large for the memory is refused before it is read.
    copy = array.astype(next(wide_enough, np.dtype(np.float64)), order="C")
    if kind in "iu" and array.size:
        _check_integer(int(array.min()))
        _check_integer(int(array.max()))
    return copy


def _check_objects(array: NDArray[Any]) -> None:
    for kind in set(map(type, array.flat)):
        if not issubclass(kind, (numbers.Real, np.bool_)):
            raise not_numbers(kind.__name__)
        if issubclass(kind, numbers.Integral):
            _check_integer(max(abs(int(value)) for value in array.flat if type(value) is kind))


def _check_integer(value: int) -> None:
    if abs(value) > LARGEST_EXACT_INTEGER:
        raise ValueError(
            f"the integer {value} is beyond 2**53, where float64 would round it: "
            "subtract an offset from its column, or convert to float64 yourself"
        )
