"""Converts between a rows-by-members array and the core's masks, one for each label from 1."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


def blank_words(rows: int, members: int, classes: int) -> NDArray[np.uint64]:
    return np.zeros((rows, classes - 1, (members + 63) // 64), dtype="<u8")


def pack(votes: NDArray[Any], classes: int) -> NDArray[np.uint64]:
    rows, members = votes.shape
    words = blank_words(rows, members, classes)
    for label in range(1, classes):
        octets = np.packbits(votes == label, axis=1, bitorder="little")
        words.view(np.uint8)[:, label - 1, : octets.shape[1]] = octets
    return words


def unpack(words: NDArray[np.uint64], members: int) -> NDArray[np.uint8]:
    votes = np.zeros((len(words), members), dtype=np.uint8)
    for label, masks in enumerate(words.view(np.uint8).swapaxes(0, 1), 1):
        votes += label * np.unpackbits(masks, axis=1, count=members, bitorder="little")
    return votes
