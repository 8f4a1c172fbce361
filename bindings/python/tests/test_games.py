"""A collection that the binary makes, searched from Python."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import damier
from damier.games import Collection

PDN = """
[White "Groot,K. de"] [Black "Zoë"] [Date "2003.05.17"] [WhiteRating "2300"] 1. 32-28 {usual} 18-23 2. 33-29 2-0
[White "Zoë"] [Black "Groot, Anna"] [Date "2010"] 1. 32-28 19-23 1-1
"""


class CollectionTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "games.db"
        command = [Path(os.environ["BUILT"]) / "damier", "games", "import", "-", "--collection", self.path]
        subprocess.run([str(word) for word in command], input=PDN.encode(), check=True, capture_output=True)
        self.collection = Collection(self.path)

    def test_a_game_is_found_and_read(self) -> None:
        [heading] = self.collection.find(player="Kees de Groot", pattern="W28:B23", shot=False, since=2003)
        self.assertEqual((heading.black, heading.white_rating, heading.black_rating), ("Zoë", 2300, None))
        self.assertEqual((heading.date, heading.result, heading.ply), ("2003.05.17", "2-0", 2))
        self.assertEqual([mv.pdn for mv in self.collection.game(heading.id).moves], ["32-28", "18-23", "33-29"])
        self.assertIn("{usual}", self.collection.pdn(heading.id))
        self.assertEqual([it.white for it in self.collection.find(sort="-date", limit=1)], ["Zoë"])

    def test_a_position_is_explored(self) -> None:
        game = damier.Game()
        game.play("32-28")
        explored = self.collection.explore(game)
        self.assertEqual({it.move: it.score for it in explored.moves}, {"18-23": 0.0, "19-23": 0.5})
        self.assertEqual((explored.games, explored.moves[0].examples[0].ply), (2, 1))

    def test_a_name_of_several_players_gives_a_warning(self) -> None:
        with self.assertWarnsRegex(UserWarning, "fits 2 players"):
            self.assertEqual(self.collection.count(player="groot"), 2)

    def test_bad_input_names_its_cause(self) -> None:
        self.assertRaisesRegex(ValueError, "colour: there is no such filter", self.collection.find, colour="white")
        self.assertRaisesRegex(ValueError, "no game 9", self.collection.game, 9)
        self.assertRaisesRegex(ValueError, "no such file", Collection, self.path.with_name("other.db"))
