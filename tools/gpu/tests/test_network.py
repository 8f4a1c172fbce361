import tempfile
import unittest
from pathlib import Path

import damier
import numpy as np

from common import BUILT_IN, ROOT, built_in, kernels, played, positions_of, scattered
from damier_gpu import network_file
from damier_gpu.selfplay import upload_network
from damier_gpu.weights import ONE, PATTERN_ROWS, sums_of_factors, widened

NO_CALIBRATION = {"calibration-per-man": "0", "calibration-per-piece": "0"}
GAMES = [*played(10), *scattered(3000, range(2, 41))]


class Network(unittest.TestCase):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory()), "test.net")

    def engine_scores(self, weights):
        network_file.write(self.path, weights, NO_CALIBRATION)
        engine = damier.Engine(network=self.path)
        return [round(100 * engine.evaluate(game)) for game in GAMES]

    def test_the_scores_are_the_engines(self):
        scores = np.zeros(len(GAMES), np.int32)
        kernels().run("Evaluate", len(GAMES), *upload_network(kernels(), built_in()), positions_of(GAMES), scores)
        # The kernels' scores are four times as fine, and end at 20 men.
        np.testing.assert_array_equal(np.trunc(scores / 4), np.clip(self.engine_scores(built_in()), -2000, 2000))
        self.assertGreater(len(set(scores)), 1000)

    def test_a_network_is_written_as_it_was_read_less_its_uncertainty_heads(self):
        network_file.write(self.path, *network_file.read(BUILT_IN))
        written, read = (path.read_bytes()[network_file.ENVELOPE.size :] for path in (self.path, BUILT_IN))
        heads = 2 * 22 * (2 * (128 + 32) + 4 * 3)
        self.assertTrue(written == read.replace(b"uncertainty heads\n", b"", 1)[:-heads])

    def test_a_widened_network_gives_the_same_scores(self):
        # Halving the evidence would store the residuals more coarsely.
        wide = widened(built_in(), 256) | {"evidence": built_in()["evidence"]}
        self.assertEqual(self.engine_scores(wide), self.engine_scores(built_in()))

    def test_a_file_that_cannot_be_used_says_why(self):
        whole, flat = BUILT_IN.read_bytes(), (ROOT / "tests/data/format-1.net").read_bytes()
        for contents, cause in [(b"", "not a network"), (whole[:-1], "damaged"), (flat, "format 1")]:
            self.path.write_bytes(contents)
            with self.assertRaisesRegex(ValueError, cause):
                network_file.read(self.path)


class Training(unittest.TestCase):
    def test_the_backward_pass_is_the_transpose_of_the_forward_pass(self):
        rng, samples = np.random.default_rng(1), np.pad(positions_of(GAMES), [(0, 0), (0, 1)])
        weights = [rng.integers(-9, 10, (rows, 4)).astype(np.float32) for rows in (PATTERN_ROWS, 822)]
        gradients = [np.zeros_like(matrix) for matrix in weights]
        sums, slopes = (rng.integers(-9, 10, (len(GAMES), 4)).astype(np.float32) for _ in range(2))
        kernels().run("FirstLayer", len(GAMES), samples, *weights, sums, 1, False)
        kernels().run("FirstLayer", len(GAMES), samples, *gradients, slopes, 1, True)
        self.assertEqual(np.vdot(sums, slopes), sum(map(np.vdot, weights, gradients)))
        self.assertTrue(all(matrix.any() for matrix in gradients))

    def test_a_pattern_is_its_factors_and_a_residual_that_follows_its_gradient(self):
        factors, before = (built_in()[name][..., :4].copy() for name in ("factors", "residuals"))
        patterns, residuals, gradients = np.zeros_like(before), before.copy(), np.zeros_like(before)
        gradients[::2] = 1
        expected = (sums_of_factors(factors) + before - gradients / 8).clip(-1, (ONE - 1) / ONE)
        rates = np.full(PATTERN_ROWS, 1 / 8, np.float32)
        kernels().run("UpdatePatterns", PATTERN_ROWS, patterns, residuals, gradients, factors, rates, 1)
        np.testing.assert_array_equal(patterns, expected)
        np.testing.assert_array_equal(residuals[::2], (expected - sums_of_factors(factors))[::2])
        self.assertFalse(gradients.any())
