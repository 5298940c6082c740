"""Turns the caller's sequences into arrays, or into frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._frames import Frame


def as_array(data: Any, dtype: type | None = None) -> NDArray[Any]:
    """numpy.asarray, but for the inputs whose meaning it would lose."""
    if hasattr(type(data), "nnz"):
        raise TypeError(
            f"sparse matrices are not supported: make this {type(data).__name__} dense first"
        )
    parts = data if isinstance(data, (list, tuple)) else [data]
    may_be_masked = any(hasattr(kind, "filled") for kind in set(map(type, parts)))
    if may_be_masked and any(map(np.ma.is_masked, parts)):
        raise ValueError("masked values are not supported: fill them or leave them out")
    return np.asarray(data, dtype=dtype)


def as_frame(data: Any) -> Frame | None:
    """A data frame or a series of any library, or None for other data."""
    if isinstance(data, (np.ndarray, list, tuple, range)):
        return None
    # Importing narwhals takes several times as long as importing dbal, and arrays do not need it.
    from ._frames import Frame

    return Frame.of(data)
