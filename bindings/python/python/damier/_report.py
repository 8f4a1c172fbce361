"""The results of a search."""

from dataclasses import dataclass

from damier._native import Move


@dataclass(frozen=True)
class Line:
    """A principal variation and its score."""

    score: float
    moves: list[Move]


@dataclass(frozen=True)
class Report:
    """The result of a search, or of one of its iterations."""

    best: Move | None
    """The move to play, if there is a legal one."""
    score: float
    """In men, for the side to move. Beyond 80, a win is proven."""
    lines: list[Line]
    """The line to play comes first."""
    depth: int
    nodes: int
    time: float
    """In seconds."""
