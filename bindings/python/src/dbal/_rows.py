"""Describes the caller's data to the core, in place where the core reads its type."""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any, NamedTuple, Union

import numpy as np

from ._arrays import as_array
from ._integers import as_count
from ._native import ffi, lib, refusal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# Narrowest first: any other type becomes the first that holds it.
_FORMATS: dict[np.dtype[Any], int] = {
    np.dtype(np.uint8): lib.DBAL_FORMAT_U8,
    np.dtype(np.int16): lib.DBAL_FORMAT_I16,
    np.dtype(np.float32): lib.DBAL_FORMAT_F32,
    np.dtype(np.float64): lib.DBAL_FORMAT_F64,
}
_LARGEST_EXACT_INTEGER = 2**53


class PackedBits(NamedTuple):
    """Rows of on-or-off features at one bit each. They serve wherever an array of rows does."""

    bits: ArrayLike
    """As from `numpy.packbits(X, axis=1, bitorder="little")`."""
    dim: int
    """Features in a row."""


Data = Union["ArrayLike", PackedBits]


class Rows:
    """A dbal_rows, with the array that it points into."""

    def __init__(self, data: Data, *, single: bool = False) -> None:
        """With `single`, a 1-D array is taken for one row."""
        self.columns: tuple[Any, ...] | None = None
        if type(data) is np.ndarray:
            array = data
        elif isinstance(data, PackedBits):
            array = as_array(data.bits)
        else:
            array, self.columns = _table(data)
        # A view of our own keeps its shape whatever the caller does to theirs.
        array = array[np.newaxis] if single and array.ndim == 1 else array.view()
        if array.ndim != 2:
            raise ValueError(
                f"rows must be a 2-D array, not of shape {array.shape}: "
                "reshape to (1, -1) for one row, or to (-1, 1) for one feature"
            )
        count, dim = array.shape
        _check_limits(count, dim)
        if isinstance(data, PackedBits):
            octets, dim, code = dim, as_count(data.dim, "dim"), lib.DBAL_FORMAT_BITS
            if array.dtype != np.uint8 or octets != (dim + 7) // 8:
                raise ValueError(f"{dim} packed bits take {(dim + 7) // 8} uint8 values a row")
        elif (code := _FORMATS.get(array.dtype)) is None:
            array = _readable(array)
            code = _FORMATS[array.dtype]

        self.array = array
        self.count: int = count
        self.dim: int = dim
        self.c = ffi.new("dbal_rows *", (_address(array), count, dim, *array.strides, code))

    @property
    def data(self) -> Data:
        """What makes these rows again."""
        packed = self.c.format == lib.DBAL_FORMAT_BITS
        return PackedBits(self.array, self.dim) if packed else self.array

    def expect_columns(self, columns: tuple[Any, ...] | None) -> Rows:
        """The core knows features by position, so a reordered frame would be misread."""
        if self.columns and columns:
            for ours, theirs in zip(self.columns, columns):
                if ours != theirs:
                    raise ValueError(f"found column {ours!r} where the first frame had {theirs!r}")
        return self

    def check(self, result: int, model: Any) -> int:
        """Raises if a call on these rows was refused, and says which value was at fault."""
        if result >= 0:
            return result
        if result == lib.DBAL_ERROR_DIM_MISMATCH:
            raise refusal(result, f"shape {(self.count, self.dim)}")
        place = ffi.new("size_t[2]")
        if result in (lib.DBAL_ERROR_NOT_FINITE, lib.DBAL_ERROR_NOT_BINARY):
            lib.dbal_check_rows(model, self.c, place, place + 1)
            raise refusal(result, f"row {place[0]}, column {place[1]}")
        raise refusal(result)


def _check_limits(count: int, dim: int) -> None:
    """The core would refuse these too, but only after a copy or an output had been made."""
    if count > lib.DBAL_MAX_ROWS:
        raise refusal(lib.DBAL_ERROR_TOO_MANY_ROWS, f"shape {(count, dim)}")
    if dim > lib.DBAL_MAX_DIM:
        raise refusal(lib.DBAL_ERROR_DIM, f"shape {(count, dim)}")


def _address(array: NDArray[Any]) -> Any:
    """Where the first value is. A buffer is much the quicker way, but must be contiguous."""
    if array.flags.c_contiguous:
        return ffi.from_buffer(array)
    return ffi.cast("void *", array.__array_interface__["data"][0])


def _table(data: Any) -> tuple[NDArray[Any], tuple[Any, ...] | None]:
    """The values of a frame, a list or the like, and any names that its features have."""
    # A table on disk, or a frame of mixed types, is copied by the next step.
    if len(shape := getattr(data, "shape", ())) == 2:
        _check_limits(*shape)
    array = as_array(data)
    _check_promoted(data, array)
    # An Arrow table's `columns` are its values.
    for names in "column_names", "columns":
        if hasattr(type(data), names):
            return array, tuple(getattr(data, names))
    return array, tuple(data.index) if _is_pandas(data) else None


def _is_pandas(data: Any) -> bool:
    return hasattr(type(data), "iloc")


def _check_promoted(data: Any, array: NDArray[Any]) -> None:
    """Beside a float, NumPy has already rounded an integer, so the original must be looked at."""
    may_mix = isinstance(data, (list, tuple)) or _is_pandas(data)
    if not may_mix or array.dtype != np.float64 or not array.size:
        return
    if max(-array.min(), array.max()) >= _LARGEST_EXACT_INTEGER:
        originals = np.asarray(data.astype(object) if _is_pandas(data) else data, dtype=object)
        for value in originals[np.abs(array) >= _LARGEST_EXACT_INTEGER]:
            if isinstance(value, numbers.Integral):
                _check_integer(int(value))


def _readable(array: NDArray[Any]) -> NDArray[Any]:
    kind = array.dtype.kind
    if kind == "b":
        return array.view(np.uint8)
    if kind == "O":
        _check_objects(array)
    elif kind not in "iuf":
        raise TypeError(f"rows must hold real numbers or bools, not {array.dtype}")
    wide_enough = (dtype for dtype in _FORMATS if np.can_cast(array.dtype, dtype))
    # This comes first, so that a table too large for the memory is refused before it is read.
    copy = array.astype(next(wide_enough, np.dtype(np.float64)), order="C")
    if kind in "iu" and array.size:
        _check_integer(int(array.min()))
        _check_integer(int(array.max()))
    return copy


def _check_objects(array: NDArray[Any]) -> None:
    """A frame with both bool and float columns arrives as objects. So does one with text."""
    for kind in set(map(type, array.flat)):
        if not issubclass(kind, (numbers.Real, np.bool_)):
            raise TypeError(f"rows must hold real numbers or bools, not {kind.__name__}")
        if issubclass(kind, numbers.Integral):
            _check_integer(max(abs(int(value)) for value in array.flat if type(value) is kind))


def _check_integer(value: int) -> None:
    if abs(value) > _LARGEST_EXACT_INTEGER:
        raise ValueError(
            f"the integer {value} is beyond 2**53, where float64 would round it: "
            "subtract an offset from its column, or convert to float64 yourself"
        )
