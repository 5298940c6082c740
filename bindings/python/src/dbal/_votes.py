"""Converts between a rows-by-members array and the core's vote bits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


def blank_words(rows: int, members: int) -> NDArray[np.uint64]:
    return np.zeros((rows, (members + 63) // 64), dtype="<u8")


def pack(votes: NDArray[Any]) -> NDArray[np.uint64]:
    words = blank_words(*votes.shape)
    octets = np.packbits(votes, axis=1, bitorder="little")
    words.view(np.uint8)[:, : octets.shape[1]] = octets
    return words


def unpack(words: NDArray[np.uint64], members: int) -> NDArray[np.uint8]:
    return np.unpackbits(words.view(np.uint8), axis=1, count=members, bitorder="little")
