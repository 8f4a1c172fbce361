import unittest

import damier
import numpy as np

from common import built_in, game_of, kernels, tables
from damier_gpu.selfplay import SAMPLE_WORDS, Counters, SelfPlay

NEW_RUN = Counters()


def play(seed, counters=NEW_RUN):
    ring = np.zeros((5000, SAMPLE_WORDS), np.uint64)
    made = SelfPlay(kernels(), tables(), 4, seed, counters).play(built_in(), ring, nodes=100, steps=120_000).samples
    samples = ring[counters.samples : made]
    return samples[:, :3].tolist(), samples.view(np.float32)[:, 6]


class Games(unittest.TestCase):
    def test_samples_are_quiet_and_their_labels_follow_the_engines_scores(self):
        (positions, labels), engine = play(seed=1), damier.Engine()
        games = [game_of(*position) for position in positions]
        self.assertGreater(len(games), 500)
        self.assertFalse(any(move.captures for game in games for move in game.legal_moves()))
        scores = np.array([engine.search(game, nodes=1000).score for game in games])
        self.assertGreater(np.corrcoef(labels, 1 / (1 + np.exp(-2 * scores)))[0, 1], 0.85)

    def test_a_seed_gives_the_same_games_but_not_after_a_resume(self):
        first = play(seed=1)[0]
        self.assertEqual(play(seed=1)[0], first)
        for other in [play(seed=2)[0], play(seed=1, counters=Counters(samples=1))[0]]:
            self.assertLess(sum(position in first for position in other), len(first) / 50)
