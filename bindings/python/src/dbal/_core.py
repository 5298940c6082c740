"""Owns what a dbal_learner points to, and moves it to more memory when it must grow."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._native import check, ffi, lib, pointer
from ._rows import Rows
from ._settings import MODELS
from ._warnings import warn

_POOL_EDITED = (
    "a logged row of the pool was changed in place. Every label is kept, as by replace_pool: "
    "that of a changed row now has an id, and stands for the row's old values"
)


class Core:
    """One learner. It has no lock: `Learner` holds one around every use."""

    def __init__(self, config: Any, *, fixed: bool) -> None:
        size = ffi.new("size_t *")
        check(lib.dbal_memory_size(config, size))
        self.handle = _in_new_memory(lib.dbal_init, config, size[0])
        self.config = config
        self.grows = not (fixed or config.drop_oldest)
        if self.grows:
            check(lib.dbal_allow_growth(self.handle))
        self.pool: Rows | None = None
        self._borrowed: list[Rows] = []
        self._status = ffi.new("dbal_status *")

    def call(self, function: Any, *arguments: Any) -> int:
        """Makes a call that may need the log to grow."""
        result: int = function(self.handle, *arguments)
        if result == lib.DBAL_ERROR_NEEDS_MEMORY:
            self.grow()
            result = function(self.handle, *arguments)
        return result

    def status(self) -> Any:
        """A dbal_status, which the next call of this overwrites."""
        check(lib.dbal_get_status(self.handle, self._status))
        return self._status

    def labels_by_class(self) -> list[int]:
        counts, classes = ffi.new("size_t[]", lib.DBAL_MAX_CLASSES), ffi.new("size_t *")
        check(lib.dbal_labels_by_class(self.handle, counts, len(counts), classes))
        return list(counts[0 : classes[0]])

    def take_pool(self, function: Any, pool: Rows) -> None:
        # A KeyboardInterrupt can hide which pool the core ended with, so both must outlive it.
        self._borrowed.append(pool)
        result = function(self.handle, pool.c)
        if result < 0:
            self._borrowed.pop()
        pool.check(result, self.config.model)
        self.pool, self._borrowed = pool, [pool]

    def take_own_pool(self, pool: Rows) -> None:
        """Takes back the pool that it was saved with, which the caller may have edited in place."""
        self.take_pool(self._set_or_replace, pool)

    def save(self, contents: int) -> bytes:
        size = ffi.new("size_t *")
        check(lib.dbal_snapshot_size(self.handle, contents, size))
        snapshot = ffi.new("char[]", size[0])
        check(lib.dbal_save(self.handle, contents, snapshot, len(snapshot), size))
        return bytes(ffi.buffer(snapshot))

    def restore(self, snapshot: bytes) -> None:
        check(self.call(lib.dbal_restore, snapshot, len(snapshot)))

    def grow(self, *, more_classes: int = 0) -> None:
        """Moves to memory for any larger log that the core has asked for, and for more classes."""
        size, config = ffi.new("size_t *"), ffi.new("dbal_config *", self.config[0])
        check(lib.dbal_growth_size(self.handle, size, ffi.addressof(config, "max_labels")))
        # The core asks for no memory if its log is fixed, so the size is found from the settings.
        config.classes = len(self.labels_by_class()) + more_classes
        check(lib.dbal_memory_size(config, size))
        smaller, self.handle = self.handle, _in_new_memory(lib.dbal_grow, self.handle, size[0])
        # The old learner looks for rows edited in place, since that would change the questions.
        if self.pool is not None and (result := self._set_or_replace(smaller, self.pool.c)) < 0:
            self.handle = smaller
            self.pool.check(result, self.config.model)

    def _set_or_replace(self, handle: Any, rows: Any) -> int:
        result: int = lib.dbal_set_pool(handle, rows)
        if result == lib.DBAL_ERROR_POOL_CHANGED:
            result = lib.dbal_replace_pool(self.handle, rows)
            warn(_POOL_EDITED)
        return result


def _in_new_memory(function: Any, origin: Any, size: int) -> Any:
    """The handle that `function` makes in so many bytes."""
    # Left uninitialised, so the pages of an unused log are never touched.
    memory = pointer("uint64_t", np.empty((size + 7) // 8, dtype=np.uint64))
    handle = ffi.new("dbal_learner **")
    check(function(origin, memory, size, handle))
    # The handle keeps its memory alive, so that no KeyboardInterrupt can part the two.
    return ffi.gc(handle[0], lambda _: memory)


def saved_config(snapshot: bytes) -> Any:
    config = ffi.new("dbal_config *")
    size = ffi.sizeof("dbal_config")
    check(lib.dbal_config_from_snapshot_sized(config, size, snapshot, len(snapshot)))
    if config.model == lib.dbal_small_curve():
        config.model = MODELS["small_curve"]
    return config
