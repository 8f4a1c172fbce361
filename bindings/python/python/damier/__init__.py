"""A fast engine for international (10x10) draughts and its variants.

>>> game = Game()
>>> game.play("32-28")
>>> Engine().search(game, nodes=10_000).best in game.legal_moves()
True

Bad input raises `ValueError` with the cause. `damier.arrays` has NumPy arrays for training, and `damier.games`
searches a game collection.
"""

from damier._native import VERSION, Engine, Game, Move, parse_pdn, perft, read_pdn
from damier._report import Line, Report

__version__ = VERSION
__all__ = ["Engine", "Game", "Line", "Move", "Report", "parse_pdn", "perft", "read_pdn"]
