"""Positions, legal moves and self-play games as NumPy arrays, for those who train models of their own.

Square `n` has index `n - 1`, whoever is to move. Only this module needs NumPy.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from damier import _native
from damier._native import Game

__all__ = ["Batch", "legal_masks", "positions", "read_selfplay"]


@dataclass(frozen=True, eq=False)
class Batch:
    """Positions that were searched in self-play. Scores and results are those of the side to move."""

    positions: NDArray[np.uint8]
    legal_masks: NDArray[np.bool_]
    scores: NDArray[np.float32]
    """In men."""
    results: NDArray[np.int8]
    """1 for a win, 0 for a draw and -1 for a loss."""
    moves: NDArray[np.int64]
    """The search's move as an index into the flattened mask, or -1 where the game went on with a random one."""


def positions(games: Iterable[Game]) -> NDArray[np.uint8]:
    """Shape (N, 5, 50): White's men, White's kings, Black's men, Black's kings, and all ones if Black is to move."""
    return _planes(_native.planes(list(games)))


def legal_masks(games: Iterable[Game]) -> NDArray[np.bool_]:
    """Shape (N, 50, 50), by origin and target. Captures that differ only in the pieces they take share a cell."""
    return _masks(_native.masks(list(games)))


def read_selfplay(path: str | PathLike[str], batch_size: int = 4096) -> Iterator[Batch]:
    """The positions of a file that `damier selfplay` has written, in the order of play. The last batch may be short."""
    return (_batch(*parts) for parts in iter(_native.Samples(path, batch_size).read, None))


def _planes(data: bytearray) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8).reshape(-1, 5, 50)


def _masks(data: bytearray) -> NDArray[np.bool_]:
    return np.frombuffer(data, np.bool_).reshape(-1, 50, 50)


def _batch(planes: bytearray, masks: bytearray, labels: bytearray) -> Batch:
    hundredths, results, moves = np.frombuffer(labels, np.int16).reshape(-1, 3).T
    scores = (hundredths / 100).astype(np.float32)
    return Batch(_planes(planes), _masks(masks), scores, results.astype(np.int8), moves.astype(np.int64))
