"""Whole games through pydraughts' Hub client, which is also that of lidraughts-bot."""

import os
import random
import unittest
from concurrent.futures import ThreadPoolExecutor

from draughts import BLACK, WHITE, Board
from draughts.engine import HubEngine, Limit, PlayResult


class HubGames(unittest.TestCase):
    def setUp(self) -> None:
        # The client takes any line that it does not expect, `error` included, for a reason to warn.
        self.enterContext(self.assertNoLogs("pydraughts", "WARNING"))
        self.engine = HubEngine([os.environ["DAMIER"], "hub"])
        self.addCleanup(self.quit)
        self.engine.configure({"variant": "normal", "tt-size": "18", "book-ply": "20", "initial-time": "15"})
        self.engine.init()

    def quit(self) -> None:
        self.engine.quit()
        self.engine.p.communicate()
        self.assertEqual(self.engine.p.returncode, 0)

    def play(self, board: Board, limit: Limit, ponder: bool = False) -> PlayResult:
        result: PlayResult = self.engine.play(board, limit, ponder)
        self.assertIn("score", self.engine.info)
        return result

    def test_the_greeting_is_understood(self) -> None:
        self.assertEqual(self.engine.id["name"], "damier")
        self.assertEqual(self.engine.variants, {"normal", "killer", "bt", "losing", "frisian"})
        self.assertLessEqual({"book", "threads", "tt-size", "bb-size"}, self.engine.options)

    def test_random_play_is_beaten_with_either_colour(self) -> None:
        chance = random.Random(1)
        for side, limit in ((WHITE, Limit(depth=6)), (BLACK, Limit(nodes=20_000))):
            board = Board()
            while not board.is_over():
                move = self.play(board, limit).move if board.turn == side else chance.choice(board.legal_moves())
                assert move is not None
                board.push(move)
            self.assertEqual(board.winner(), side)

    def test_a_whole_game_of_each_variant(self) -> None:
        chance = random.Random(3)
        for variant, hub_name in (
            ("frisian", "frisian"),
            ("frysk!", "frisian"),
            ("antidraughts", "losing"),
            ("breakthrough", "bt"),
        ):
            with self.subTest(variant):
                self.engine.configure({"variant": hub_name})
                board = Board(variant)
                while not board.is_over():
                    legal = board.legal_moves()
                    move = self.play(board, Limit(nodes=5000)).move if board.turn == WHITE else chance.choice(legal)
                    assert move is not None
                    self.assertIn(move.steps_move, [known.steps_move for known in legal])
                    board.push(move)
                self.assertEqual(board.winner(), WHITE)

    def test_a_game_on_the_clock_with_pondering(self) -> None:
        """Every other expected reply is played, and so is a hit. The clock is low enough to be sent as negative."""
        chance, board, limit = random.Random(2), Board(), Limit(time=0.05, inc=0.1)
        result = self.play(board, Limit(movetime=0.01))
        hits = 0
        with ThreadPoolExecutor(1) as background:
            while result.move and not board.push(result.move).is_over():
                if not result.ponder or (expected := board.copy().push(result.ponder)).is_over():
                    if board.push(chance.choice(board.legal_moves())).is_over():
                        break
                    result = self.play(board, limit)
                    continue
                pondering = background.submit(self.play, expected, limit, ponder=True)
                # The client has no way to wait for its own `go`, but by a hit.
                while self.engine._last_sent != "go ponder":
                    self.assertFalse(pondering.done())
                reply = result.ponder if len(board.move_stack) % 4 == 1 else chance.choice(board.legal_moves())
                board.push(reply)
                if reply is result.ponder:
                    self.engine.ponderhit()
                    result, hits = pondering.result(), hits + 1
                    continue
                self.engine.stop()
                pondering.result()
                if board.is_over():
                    break
                result = self.play(board, limit)
        self.assertTrue(board.is_over())
        self.assertGreater(hits, 0)
