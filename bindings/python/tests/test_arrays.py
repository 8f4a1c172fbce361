"""NumPy arrays."""

import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

import damier
from damier import arrays

SELFPLAY = Path(__file__).resolve().parents[3] / "tests/data/format-1.games"


class Arrays(unittest.TestCase):
    def test_planes_and_masks(self) -> None:
        games = [damier.Game("W:W28,K50:B23,K1"), damier.Game("B:W46:B5")]
        planes = arrays.positions(games)
        self.assertEqual([np.flatnonzero(plane).tolist() for plane in planes[0]], [[27], [49], [22], [0], []])
        self.assertTrue(planes[1, 4].all())
        self.assertEqual(np.argwhere(arrays.legal_masks(iter(games))).tolist(), [[0, 27, 18], [1, 4, 9]])
        self.assertEqual((arrays.positions([]).shape, arrays.legal_masks([]).shape), ((0, 5, 50), (0, 50, 50)))

    def test_self_play_in_batches(self) -> None:
        (whole,) = arrays.read_selfplay(SELFPLAY, 10**9)
        batches = list(arrays.read_selfplay(SELFPLAY, 7))
        self.assertEqual({len(batch.scores) for batch in batches[:-1]}, {7})
        np.testing.assert_array_equal(np.concatenate([batch.positions for batch in batches]), whole.positions)
        (searched,) = np.nonzero(whole.moves >= 0)
        self.assertTrue(whole.legal_masks.reshape(-1, 2500)[searched, whole.moves[searched]].all())
        self.assertGreater((whole.scores * whole.results).sum(), 0)

    def test_bad_input_names_its_cause(self) -> None:
        self.assertRaisesRegex(ValueError, "absent", arrays.read_selfplay, "absent")
        self.assertRaisesRegex(ValueError, "batch_size", arrays.read_selfplay, SELFPLAY, 0)
        self.assertRaisesRegex(ValueError, "at byte 0", next, arrays.read_selfplay(__file__))

    def test_the_rest_needs_no_numpy(self) -> None:
        script = "import sys; sys.modules['numpy'] = None; import damier; print(damier.perft(2))"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script]), b"81\n")
