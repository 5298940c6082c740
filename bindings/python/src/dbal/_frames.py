"""Reads data frames and series through narwhals, so that every library gets the same checks."""

from __future__ import annotations

from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import narwhals.stable.v2 as nw
import numpy as np

from ._numbers import LARGEST_EXACT_INTEGER, not_numbers, readable

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from numpy.typing import NDArray

_EAGER = (nw.DataFrame, nw.Series)
# The core reads these as they are.
_READABLE = (nw.Boolean, nw.UInt8, nw.Int16, nw.Float32, nw.Float64)
# These may hold numbers or anything else, so their values must tell.
_OPAQUE = (nw.Object, nw.Unknown, nw.Categorical, nw.Enum)
# Every library turns a mix of these into an array.
_MIXABLE = (*_READABLE, nw.Int8, nw.Int32, nw.Int64)
# A mix may come as Python objects, so with more rows it is quicker to read each column.
_FEW_ROWS = 100


class Frame:
    """A data frame, or a series, which is either one row or a list of labels."""

    def __init__(self, data: nw.DataFrame[Any] | nw.Series[Any]) -> None:
        self._data = data

    @classmethod
    def of(cls, data: Any) -> Frame | None:
        wrapped = nw.from_native(data, allow_series=True, pass_through=True)
        if isinstance(wrapped, nw.LazyFrame):
            raise TypeError(f"this {type(data).__name__} is lazy: collect it into memory first")
        if not isinstance(wrapped, _EAGER) and hasattr(data, "__arrow_c_stream__"):
            wrapped = _from_arrow_stream(data)
        return cls(wrapped) if isinstance(wrapped, _EAGER) else None

    @property
    def columns(self) -> tuple[Any, ...] | None:
        """The features' names. A row has them only where its library gives it an index."""
        if isinstance(self._data, nw.DataFrame):
            return tuple(self._data.columns)
        index = nw.maybe_get_index(self._data)
        return None if index is None else tuple(index)

    def numbers(self, *, copy: bool) -> NDArray[Any]:
        """The values as an array, with NaN for a null.

        Without `copy`, it may share memory with a parent frame or an array. No library says when,
        and the caller who edits those has no reason to think that this frame changes too.
        """
        if isinstance(self._data, nw.Series):
            array = self._row(self._data)
        elif (whole := _all_at_once(self._data)) is not None:
            array = whole
        else:
            return _column_by_column(self._data)
        return array.copy(order="K") if copy else array

    def codes(self, encode: Callable[[Any], int]) -> NDArray[np.int32]:
        """The code of each label."""
        if isinstance(self._data, nw.Series):
            return _codes(self._data, encode)
        codes = np.empty(self._data.shape, dtype=np.int32)
        for place, name in enumerate(self._data.columns):
            codes[:, place] = _codes(self._data.get_column(name), encode)
        return codes

    def _row(self, row: nw.Series[Any]) -> NDArray[Any]:
        try:
            return _numbers(row)
        except (TypeError, ValueError) as error:
            refusal = error
        # Only now is it worth the time to find the column.
        for place, name in enumerate(self.columns or ()):
            with _naming(name):
                _numbers(row[place : place + 1])
        raise refusal


def _from_arrow_stream(data: Any) -> nw.DataFrame[Any]:
    for backend in ("pyarrow", "polars"):
        if find_spec(backend):
            return nw.from_arrow(data, backend=backend)
    raise TypeError(f"reading this {type(data).__name__} needs pyarrow or polars")


def _all_at_once(frame: nw.DataFrame[Any]) -> NDArray[Any] | None:
    """The values, if no column needs a check of its own. pandas is slow to hand those out."""
    dtypes = {type(dtype) for dtype in frame.schema.dtypes()}
    if len(dtypes) == 1 and dtypes.issubset(_READABLE):
        array = frame.to_numpy()
        # Bools with nulls come as objects.
        return None if array.dtype == object else array
    # With a column of 64 bits, `_column_by_column` would give float64 too.
    if len(frame) <= _FEW_ROWS and dtypes.issubset(_MIXABLE) and dtypes & {nw.Int64, nw.Float64}:
        with suppress(TypeError):  # from a null
            array = frame.to_numpy().astype(np.float64)
            if (np.abs(array) < LARGEST_EXACT_INTEGER).all():
                return array
    return None


def _column_by_column(frame: nw.DataFrame[Any]) -> NDArray[Any]:
    """Each column is checked alone: beside a float, a large integer would already be rounded."""
    columns = []
    for name in frame.columns:
        with _naming(name):
            columns.append(_numbers(frame.get_column(name)))
    return np.stack(columns).T if columns else np.empty(frame.shape)


def _numbers(column: nw.Series[Any]) -> NDArray[Any]:
    if column.is_empty():
        return np.empty(0)
    dtype = column.dtype
    # Among floats, a null becomes NaN by itself.
    if not dtype.is_float() and column.null_count():
        nulls, values = column.is_null().to_numpy(), np.full(len(column), np.nan)
        values[~nulls] = _numbers(column.drop_nulls())
        return values
    if dtype in (nw.Int128, nw.UInt128):  # NumPy has no such type
        return readable(np.array(column.to_list(), dtype=object))
    if dtype.is_integer() or dtype.is_float() or dtype in (nw.Boolean, *_OPAQUE):
        return readable(column.to_numpy())
    raise not_numbers(type(dtype).__name__)


def _codes(labels: nw.Series[Any], encode: Callable[[Any], int]) -> NDArray[np.int32]:
    with _naming(labels.name):
        if labels.null_count():
            place = labels.is_null().to_numpy().argmax()
            raise ValueError(f"label {place} is null: skip a row that has none")
        return np.array([encode(label) for label in labels.to_list()], dtype=np.int32)


@contextmanager
def _naming(column: Any) -> Iterator[None]:
    """Puts the column's name, if it has one, in a refusal."""
    try:
        yield
    except (TypeError, ValueError) as error:
        if column in (None, ""):
            raise
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"column {column!r}: {error}") from None
