"""Reads and searches a collection that `damier games import` has made.

The filters are the flags of `damier games find`, with `_` for `-`: `find(player="Groot", min_rating=2200, shot=True)`.
A name that fits several players gives a `UserWarning`, and the games of them all.
"""

from dataclasses import dataclass
from os import PathLike
from typing import TypeAlias

from damier import _native
from damier._native import Game

__all__ = ["Collection", "Continuation", "Exploration", "Heading"]

_Value: TypeAlias = str | int | bool | None


@dataclass(frozen=True)
class Heading:
    """A game's line in a list. A text is empty if the game does not have it."""

    id: int
    white: str
    black: str
    event: str
    site: str
    round: str
    date: str
    result: str
    white_rating: int | None
    black_rating: int | None
    variant: str
    plies: int
    ply: int
    """The plies before the position, pattern, material or shot that was looked for."""


@dataclass(frozen=True)
class Continuation:
    """One move, and how it fared for the side that played it."""

    move: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float | None
    """The share of the points, from 0 to 1."""
    rating: int | None
    """The mean rating of those who played it."""
    last_year: int | None
    examples: list[Heading]


@dataclass(frozen=True)
class Exploration:
    """What was played from a position."""

    games: int
    moves: list[Continuation]
    """The most played first."""


class Collection:
    """A collection, opened to be read. `at` is a game whose current position is looked for."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._native = _native.Collection(path)

    def count(self, at: Game | None = None, **filters: _Value) -> int:
        """The number of games that pass the filters."""
        return self._native.count(_pairs(at, filters))

    def find(
        self, at: Game | None = None, *, sort: str = "id", limit: int | None = None, **filters: _Value
    ) -> list[Heading]:
        """The games that pass the filters. `sort` is as for `--sort`, such as `-date`."""
        return [Heading(**fields) for fields in self._native.find(_pairs(at, filters), sort, limit)]

    def explore(self, at: Game | None = None, **filters: _Value) -> Exploration:
        """The moves from the position that is looked for, or else from the initial one."""
        games, moves = self._native.explore(_pairs(at, filters))
        for fields in moves:
            fields["examples"] = [Heading(**example) for example in fields["examples"]]
        return Exploration(games, [Continuation(**fields) for fields in moves])

    def game(self, game_id: int) -> Game:
        """A game's main line and tags."""
        return self._native.game(game_id)

    def pdn(self, game_id: int) -> str:
        """A game as PDN, with its comments and variations."""
        return self._native.pdn(game_id)


def _pairs(at: Game | None, filters: dict[str, _Value]) -> list[tuple[str, str]]:
    given = filters if at is None else {**filters, "variant": at.variant, "fen": at.fen}
    texts = {name: str(value).lower() if isinstance(value, bool) else value for name, value in given.items()}
    return [(name, str(value)) for name, value in texts.items() if value is not None]
