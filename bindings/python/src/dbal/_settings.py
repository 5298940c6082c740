"""Keyword settings, to and from a dbal_config. The defaults and the limits are the core's."""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

import numpy as np

from ._integers import as_integer
from ._native import check, ffi, lib

if TYPE_CHECKING:
    from collections.abc import Mapping


class Settings(TypedDict, total=False):
    """The keywords of `Learner`. docs/settings.md gives each one's meaning, default and range."""

    model: Literal["separator", "curve", "disjunction", "small_curve"]
    source: Literal["pool", "stream", "trials"]
    dim: int
    epsilon: float
    noise: Literal["auto", "none"]
    bias: bool
    standardize: bool
    max_literals: int
    literals: int | None
    max_labels: int | None
    committee: int
    seed: int
    shortlist: int
    sample_rows: int
    scan_rows: int
    bounces: int
    gram_labels: int
    reservoir: int
    reservoir_format: Literal["f32", "f64", "i16", "u8", "bits"]
    rows_per_question: int
    allowance: int
    drop_oldest: bool
    max_items: int | None


def _constants(prefix: str) -> dict[str, Any]:
    names = (name for name in dir(lib) if name.startswith(prefix))
    return {name.removeprefix(prefix).lower(): getattr(lib, name) for name in names}


MODELS = {
    "separator": lib.dbal_separator(),
    "curve": lib.dbal_curve(),
    "disjunction": lib.dbal_disjunction(),
    # With two classes this is the small curve, but it can take on more.
    "small_curve": lib.dbal_small_multiclass_curve(),
}
_CHOICES = {
    "model": MODELS,
    "source": {"pool": lib.dbal_pool(), "stream": lib.dbal_stream(), "trials": lib.dbal_trials()},
    "noise": _constants("DBAL_NOISE_"),
    "reservoir_format": _constants("DBAL_FORMAT_"),
}
# `classes` is a count in C, and follows from the names.
_NOT_SETTINGS = ("struct_size", "reserved", "classes", "unused")
_NAMES = [name for name, _ in ffi.typeof("dbal_config").fields if name not in _NOT_SETTINGS]
_FLAGS = ("bias", "standardize", "drop_oldest")
_ZERO_MEANS_UNSET = ("literals", "max_items")
# The core refuses this for every count, with a message that gives the range.
_OUT_OF_RANGE = 2**32 - 1


def default_config(model: str, dim: int, classes: int) -> Any:
    config = ffi.new("dbal_config *")
    size = ffi.sizeof("dbal_config")
    check(lib.dbal_config_default_sized(config, size, to_c("model", model), to_c("dim", dim)))
    config.classes = classes
    return config


def changed(config: Any, settings: Mapping[str, Any]) -> Any:
    """A copy of a config, with these settings."""
    config = ffi.new("dbal_config *", config[0])
    for name, value in settings.items():
        if name not in _NAMES:
            raise TypeError(f"there is no setting {name!r}; there are {', '.join(_NAMES)}")
        if name != "max_labels" or value is not None:
            setattr(config, name, to_c(name, value))
    return config


def settings_of(config: Any) -> Settings:
    return cast(Settings, {name: _from_c(name, getattr(config, name)) for name in _NAMES})


def to_c(name: str, value: Any) -> Any:
    if name in _CHOICES:
        if not isinstance(value, str) or value not in _CHOICES[name]:
            choices = ", ".join(map(repr, _CHOICES[name]))
            raise ValueError(f"{name} must be one of {choices}, not {value!r}")
        return _CHOICES[name][value]
    if name in _FLAGS:
        if not isinstance(value, (bool, np.bool_)):
            raise TypeError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    if name == "epsilon":
        if not isinstance(value, numbers.Real):
            raise TypeError(f"epsilon must be a number, not {value!r}")
        return float(value)
    if name in _ZERO_MEANS_UNSET and value is None:
        return 0
    number = as_integer(value, name)
    if name == "seed":
        if not 0 <= number < 2**64:
            raise ValueError(f"seed must be from 0 to 2**64 - 1, not {number}")
        return number
    least = 1 if name in _ZERO_MEANS_UNSET else 0
    return number if least <= number < _OUT_OF_RANGE else _OUT_OF_RANGE


def _from_c(name: str, value: Any) -> Any:
    if name in _CHOICES:
        return next(word for word, choice in _CHOICES[name].items() if choice == value)
    if name in _FLAGS:
        return bool(value)
    if name == "epsilon":
        # The shortest decimal of the same float32: 0.01, not 0.009999999776.
        return float(str(np.float32(value)))
    return None if name in _ZERO_MEANS_UNSET and value == 0 else value
