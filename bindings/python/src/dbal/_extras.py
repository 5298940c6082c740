"""Names the extra to install when an optional library is missing."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator


@contextmanager
def needs_extra(extra: str, otherwise: str = "") -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"{error}: install dbal[{extra}]{otherwise}"
        raise ModuleNotFoundError(advice, name=error.name) from error
