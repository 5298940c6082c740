"""Owns what a dbal_learner points to, and moves it to more memory when its log must grow."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._native import check, ffi, lib, pointer
from ._rows import Rows
from ._settings import changed


class Core:
    """One learner of a fixed size. It has no lock: `Learner` holds one around every use."""

    def __init__(self, config: Any) -> None:
        size, handle = ffi.new("size_t *"), ffi.new("dbal_learner **")
        check(lib.dbal_memory_size(config, size))
        # Left uninitialised, so the pages of an unused log are never touched.
        self._memory = pointer("uint64_t", np.empty((size[0] + 7) // 8, dtype=np.uint64))
        check(lib.dbal_init(config, self._memory, size[0], handle))
        self.handle = handle[0]
        self.config = config
        self.capacity: int = config.max_labels
        self.pool: Rows | None = None
        self.found_edits = False
        self._borrowed: list[Rows] = []
        self._status = ffi.new("dbal_status *")

    def status(self) -> Any:
        """A dbal_status, which the next call of this overwrites."""
        check(lib.dbal_get_status(self.handle, self._status))
        return self._status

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

        def set_or_replace(handle: Any, rows: Any) -> int:
            result: int = lib.dbal_set_pool(handle, rows)
            self.found_edits = result == lib.DBAL_ERROR_POOL_CHANGED
            return int(lib.dbal_replace_pool(handle, rows)) if self.found_edits else result

        self.take_pool(set_or_replace, pool)

    def save(self, contents: int) -> bytes:
        size = ffi.new("size_t *")
        check(lib.dbal_snapshot_size(self.handle, contents, size))
        snapshot = ffi.new("char[]", size[0])
        check(lib.dbal_save(self.handle, contents, snapshot, len(snapshot), size))
        return bytes(ffi.buffer(snapshot))

    @classmethod
    def restored(cls, config: Any, snapshot: bytes) -> Core:
        core = cls(config)
        check(lib.dbal_restore(core.handle, snapshot, len(snapshot)))
        core.config = changed(config, {})
        saved = saved_config(snapshot)
        core.config.epsilon, core.config.seed = saved.epsilon, saved.seed
        return core

    def with_room(self, entries: int) -> Core:
        """A larger copy whose log holds so many entries, or as many as any can."""
        if self.capacity == lib.DBAL_MAX_LABELS:
            return self
        larger = min(max(entries, 2 * self.capacity), lib.DBAL_MAX_LABELS)
        config = changed(self.config, {"max_labels": larger})
        core = self.restored(config, self.save(lib.DBAL_SAVE_EVERYTHING))
        if self.pool is not None:
            core.take_own_pool(self.pool)
        return core


def saved_config(snapshot: bytes) -> Any:
    config = ffi.new("dbal_config *")
    check(lib.dbal_config_from_snapshot(config, snapshot, len(snapshot)))
    return config
