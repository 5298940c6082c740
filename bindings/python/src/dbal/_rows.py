"""Describes the caller's data to the core, in place where the core reads its type."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Union

import numpy as np

from ._arrays import as_array, as_frame
from ._integers import as_count
from ._native import ffi, lib, refusal
from ._numbers import FORMATS, check_promoted, readable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class PackedBits(NamedTuple):
    """Rows of on-or-off features at one bit each. They serve wherever an array of rows does."""

    bits: ArrayLike
    """As from `numpy.packbits(X, axis=1, bitorder="little")`."""
    dim: int
    """Features in a row."""


Data = Union["ArrayLike", PackedBits]


class Rows:
    """A dbal_rows, with the array that it points into."""

    def __init__(self, data: Data, *, single: bool = False, copy_frame: bool = True) -> None:
        """With `single`, a 1-D array is taken for one row.

        Only rows that are dropped before the caller's code runs again can do without `copy_frame`.
        """
        self.columns: tuple[Any, ...] | None = None
        if type(data) is np.ndarray:
            array = data
        elif isinstance(data, PackedBits):
            array = as_array(data.bits)
        else:
            array, self.columns = _table(data, copy_frame)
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
        elif (code := FORMATS.get(array.dtype)) is None:
            array = readable(array)
            code = FORMATS[array.dtype]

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
            column = self.columns[place[1]] if self.columns else place[1]
            error = refusal(result, f"row {place[0]}, column {column!r}")
            # A frame's nulls reach the core as NaN.
            if self.columns and result == lib.DBAL_ERROR_NOT_FINITE:
                raise ValueError(f"{error}, or is null")
            raise error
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


def _table(data: Any, copy_frame: bool) -> tuple[NDArray[Any], tuple[Any, ...] | None]:
    """The values of a frame, a list or the like, and any names that its features have."""
    # A frame, or a table on disk, is copied by the next step.
    if len(shape := getattr(data, "shape", ())) == 2:
        _check_limits(*shape)
    if (frame := as_frame(data)) is not None:
        return frame.numbers(copy=copy_frame), frame.columns
    array = as_array(data)
    if isinstance(data, (list, tuple)):
        check_promoted(data, array)
    return array, None
