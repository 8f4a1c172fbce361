"""Whole games through pydraughts' DXP client."""

import os
import random
import subprocess
import unittest
from unittest import mock

from draughts import BLACK, WHITE, Board
from draughts.engine import DXPEngine
from draughts.engines.dxp_communication import dxp_classes


class DxpGames(unittest.TestCase):
    def setUp(self) -> None:
        command = [os.environ["DAMIER"], "dxp", "--listen", "0", "--move-time", "0.02", "--param", "tt-size=18"]
        process = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(process.terminate)
        assert process.stdout
        self.log = process.stdout
        self.port = self.log.readline().strip().rpartition(":")[2]
        # The client sleeps for 7 s whenever it hangs up.
        self.enterContext(mock.patch.object(dxp_classes, "time"))

    def test_random_play_is_beaten_with_either_colour_and_a_take_back(self) -> None:
        chance = random.Random(1)
        for side, seconds in ((WHITE, 0), (BLACK, 60)):
            client, board = DXPEngine(options={"port": self.port}, initial_time=seconds), Board()
            try:
                while not board.is_over():
                    board.push(client.play(board).move if board.turn == side else chance.choice(board.legal_moves()))
                    # The client gets take-backs right only if the engine made the first move.
                    if side == WHITE and len(board.move_stack) == 7 and client.receiver.backreq_accepted is None:
                        accepted, board, _ = client.takeback(2, BLACK)
                        self.assertEqual((accepted, len(board.move_stack)), (True, 3))
            finally:
                client.quit()
            self.assertEqual(board.winner(), side)
            self.assertIn("damier", client.id["name"])
            ending = next(line for line in self.log if "plies:" in line)
            self.assertTrue(ending.startswith(f"won after {len(board.move_stack)} plies"), ending)
