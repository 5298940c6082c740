"""The C library, and its results as exceptions. cffi releases the GIL in every call."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import _dbal_native

if TYPE_CHECKING:
    from numpy.typing import NDArray

ffi: Any = _dbal_native.ffi
lib: Any = ffi.dlopen(os.path.join(os.path.dirname(_dbal_native.__file__), "libdbal.so"))

_EXCEPTIONS = {
    lib.DBAL_ERROR_ROW_INDEX: IndexError,
    lib.DBAL_ERROR_FEATURE_INDEX: IndexError,
    lib.DBAL_ERROR_UNKNOWN_ID: IndexError,
    lib.DBAL_ERROR_WRONG_CLASS: TypeError,
    lib.DBAL_ERROR_WRONG_SOURCE: TypeError,
}


def text(string: Any) -> str:
    return str(ffi.string(string), "utf-8")


def message(result: int) -> str:
    return text(lib.dbal_result_message(result))


def refusal(result: int, context: str = "") -> Exception:
    kind = _EXCEPTIONS.get(result, ValueError)
    return kind(f"{context}: {message(result)}" if context else message(result))


def check(result: int) -> int:
    """Raises if the call was refused, and otherwise returns its outcome."""
    if result < 0:
        raise refusal(result)
    return result


def pointer(c_type: str, array: NDArray[Any]) -> Any:
    """A contiguous array as C sees it. The result keeps the array alive."""
    return ffi.from_buffer(f"{c_type}[]", array)
