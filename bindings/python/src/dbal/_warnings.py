"""Warnings, which point at the caller's own line."""

from __future__ import annotations

import inspect
import warnings


class PoorFitWarning(UserWarning):
    """The labels contradict the model: they are very noisy, or its class cannot follow them."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    # From Python 3.12, `skip_file_prefixes` does this.
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
