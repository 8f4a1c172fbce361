"""The command line."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from damier_gpu.network_file import COARSENESS


@dataclass(frozen=True)
class Options:
    directory: Path
    start: Path | None
    positions: int
    nodes: int
    pace: float
    passes: int
    teacher: int | None
    teacher_start: Path | None
    coarseness: float
    seed: int
    cpu: bool


def _within(least: float, most: float, kind: type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= float(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not from {least:g} to {most:g}")
        return kind(float(text))

    return number


def parse() -> Options:
    parser = argparse.ArgumentParser(
        prog="damier-gpu",
        description="Plays and trains in turn on one GPU, and writes DIRECTORY/final.net. The same command resumes.",
    )
    add, count, factor = parser.add_argument, _within(1, 1e15, int), _within(0.001, 10, float)
    # A search must fit a round, also when a blunder is searched again.
    nodes = _within(20, 5000, int)
    add("directory", type=Path, metavar="DIRECTORY", help="gets the samples, the checkpoint and the networks")
    add("--from", dest="start", type=Path, metavar="NETWORK", help="a deep network of 128 units, for a new run")
    add("--positions", type=count, default=10**9, metavar="N", help="how many to make in all (default: 1e9)")
    add("--nodes", type=nodes, default=200, metavar="N", help="the mean search of a move (default: %(default)s)")
    add("--pace", type=factor, default=0.5, metavar="X", help="multiplies the learning rates (default: %(default)s)")
    add("--passes", type=count, default=2, metavar="N", help="last passes with falling rates (default: %(default)s)")
    add("--teacher", type=int, choices=(256, 384, 512), help="the units of a wider network, which learns first")
    add("--teacher-from", dest="teacher_start", type=Path, metavar="NETWORK", help="the teacher of an earlier run")
    add("--coarseness", type=factor, default=COARSENESS, metavar="X", help="shrinks the file (default: %(default)s)")
    add("--seed", type=_within(0, 1e15, int), default=1, metavar="N", help="of the games (default: %(default)s)")
    add("--cpu", action="store_true", help="run without a GPU, as a slow check")
    return Options(**vars(parser.parse_args()))
