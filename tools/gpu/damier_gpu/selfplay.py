"""Games that go on from one call to the next, each time with a new network."""

from typing import NamedTuple

import numpy as np

from damier_gpu.kernels import Buffer, Kernels
from damier_gpu.tables import Tables
from damier_gpu.weights import LAYER_STACKS, ONE, SECOND_WIDTH, Weights, quantised, sums_of_factors

# The only width that cuda/network.h plays.
WIDTH = 128
# A sample has this many words of 64 bits: three bitboards and a label.
SAMPLE_WORDS = 4
LOOKAHEAD = 0.87


class Counters(NamedTuple):
    samples: int = 0
    nodes: int = 0
    games: int = 0
    decided: int = 0


def upload_network(kernels: Kernels, weights: Weights) -> list[Buffer]:
    """The fields of `Network` in cuda/network.h."""
    whole = quantised(weights)
    patterns = np.round((sums_of_factors(weights["factors"]) + weights["residuals"]) * ONE).clip(-ONE, ONE - 1)
    fields = [
        (patterns + ONE).astype(np.uint8),
        (whole["pieces"] + 512).reshape(-1, 4)[:, [0, 2, 1, 3]],
        whole["second"][:, :-1].astype(np.int8).reshape(LAYER_STACKS, WIDTH // 16, 16, SECOND_WIDTH).swapaxes(2, 3),
        whole["second"][:, -1].astype(np.int32),
        whole["head"].astype(np.int8),
        whole["direct"],
    ]
    return [kernels.upload(np.ascontiguousarray(field)) for field in fields]


class SelfPlay:
    def __init__(self, kernels: Kernels, tables: Tables, players: int, seed: int, counters: Counters) -> None:
        """The counts go on from `counters`."""
        self.kernels, self.tables = kernels, tables
        # A resumed run must not play its first games again.
        self.seed = int(np.random.SeedSequence([seed, counters.samples]).generate_state(1, np.uint64)[0])
        self.players = kernels.upload(np.zeros((players, kernels.player_bytes), np.uint8))
        self.counters = kernels.upload(np.array(counters, np.int64))

    def play(self, weights: Weights, ring: Buffer, nodes: int, steps: int) -> Counters:
        """Takes so many steps of the search in each game, and writes the samples of those that end to `ring`."""
        network = upload_network(self.kernels, weights)
        settings = [*self.tables, *network, ring, self.counters, len(ring), nodes, LOOKAHEAD]
        self.kernels.run("Play", len(self.players), *settings, self.players, steps, self.seed)
        return Counters(*self.counters.tolist())
