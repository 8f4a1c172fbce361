"""Where the work runs: on a GPU, or slowly on the CPU, which serves for checks."""

from dataclasses import dataclass

import torch

from damier_gpu.kernels import FOR_CPU, FOR_GPU, Kernels
from damier_gpu.selfplay import SAMPLE_WORDS


@dataclass(frozen=True)
class Device:
    name: str
    kernels: Kernels
    players: int
    batch_size: int
    table_pieces: int
    max_samples: int


def gpu() -> Device:
    if not torch.cuda.is_available():
        raise ValueError("PyTorch finds no CUDA GPU; --cpu runs a slow check without one")
    torch.backends.cuda.matmul.allow_tf32 = True
    card = torch.cuda.get_device_properties(0)
    kernels = Kernels(FOR_GPU, lambda array: torch.from_numpy(array).cuda())
    # The tables, the players and a batch take most of what is left out here.
    max_samples = max(card.total_memory - (17 << 30), 1 << 30) // (8 * SAMPLE_WORDS)
    players = 6 * 128 * card.multi_processor_count
    return Device("cuda", kernels, players, batch_size=196_608, table_pieces=5, max_samples=max_samples)


def cpu() -> Device:
    # The kernels use one thread, and idle ones would spin beside them.
    torch.set_num_threads(1)
    kernels = Kernels(FOR_CPU, lambda array: torch.from_numpy(array).clone())
    return Device("cpu", kernels, players=1, batch_size=256, table_pieces=3, max_samples=1 << 22)
