"""The engine, and its agreement with the binary and the Rust library."""

import contextlib
import io
import json
import os
import pickle
import re
import signal
import subprocess
import threading
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import damier

ROOT = Path(__file__).resolve().parents[3]
BUILT = Path(os.environ["BUILT"])


class Searching(unittest.TestCase):
    def setUp(self) -> None:
        self.engine, self.game = damier.Engine(hash_mib=1), damier.Game()

    def test_lines_and_progress(self) -> None:
        seen: list[damier.Report] = []
        report = self.engine.search(self.game, depth=4, lines=3, progress=seen.append)
        self.assertEqual([each.depth for each in seen], [1, 2, 3, 4])
        self.assertEqual(len({line.moves[0] for line in report.lines}), 3)
        self.assertEqual((report.best, report.score), (report.lines[0].moves[0], report.lines[0].score))
        self.assertEqual(pickle.loads(pickle.dumps(report)), report)

    def test_each_kind_of_limit_ends_a_search(self) -> None:
        cases: list[dict[str, Any]] = [{"time": 0.01}, {"clock": 0.2, "increment": 0.01}, {"skill": 3, "seed": 1}]
        for limits in cases:
            self.assertIn(self.engine.search(self.game, **limits).best, self.game.legal_moves())

    def test_a_new_game_searches_as_a_new_engine_does(self) -> None:
        first = self.engine.search(self.game, depth=8)
        self.engine.new_game()
        self.assertEqual(self.engine.search(self.game, depth=8).nodes, first.nodes)

    def test_evaluation_and_tables_are_for_the_side_to_move(self) -> None:
        self.assertLess(self.engine.evaluate(damier.Game("B:W31-50:B1-18")), -1)
        fens = ["W:WK46:B5", "W:W46:BK5", "W:WK46:BK4", None]
        self.assertEqual([self.engine.probe(damier.Game(fen)) for fen in fens], ["win", "loss", "draw", None])

    def test_a_book_is_played_only_if_given_and_only_in_its_variant(self) -> None:
        with_book = damier.Engine(hash_mib=1, book=ROOT / "tests/data/format-1.book")
        report = with_book.search(self.game, depth=4)
        self.assertIn(report.best, self.game.legal_moves())
        self.assertEqual((report.depth, report.nodes), (0, 0))
        self.assertEqual(self.engine.search(self.game, depth=4).depth, 4)
        self.assertRaisesRegex(ValueError, "book", with_book.search, damier.Game(variant="frisian"), depth=4)
        self.assertRaisesRegex(ValueError, "test_engine.py", damier.Engine, book=__file__)

    def test_another_thread_runs_and_can_stop_an_endless_search(self) -> None:
        stop = threading.Event()
        threading.Timer(0.1, stop.set).start()
        self.assertIn(self.engine.search(self.game, stop=stop).best, self.game.legal_moves())

    def test_ctrl_c_ends_a_search_or_a_count(self) -> None:
        cases: list[Callable[[], object]] = [lambda: self.engine.search(self.game), lambda: damier.perft(30)]
        for endless in cases:
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
                endless()
        self.assertEqual(self.engine.search(self.game, depth=2).depth, 2)

    def test_an_exception_in_progress_ends_the_search(self) -> None:
        with self.assertRaises(ZeroDivisionError):
            self.engine.search(self.game, progress=lambda _: 1 / 0)

    def test_a_busy_engine_says_so(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "the engine is searching"):
            self.engine.search(self.game, progress=lambda _: self.engine.new_game())

    def test_bad_input_names_its_cause(self) -> None:
        limits: list[tuple[dict[str, Any], str]] = [
            ({"nodes": -5}, "-5 is negative"),
            ({"depth": 2**70}, "too large"),
            ({"time": float("nan")}, "time cannot be NaN"),
            ({"clock": -1}, "clock cannot be -1"),
            ({"skill": 21}, "skill must be within 1-20"),
        ]
        for arguments, cause in limits:
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                self.engine.search(self.game, **arguments)
        self.assertRaisesRegex(ValueError, "threads", damier.Engine, threads=0)
        self.assertRaisesRegex(ValueError, "test_engine.py", damier.Engine, network=__file__)


class Agreement(unittest.TestCase):
    def test_the_binary_rust_and_python_find_the_same(self) -> None:
        for case in (ROOT / "bindings/same-results.txt").read_text().splitlines():
            variant, nodes, fen = case.split()
            flags = ["--variant", variant, "--nodes", nodes, "--fen", fen, "--lines", "1", "--json"]
            binary = json.loads(subprocess.check_output([BUILT / "damier", "analyze", *flags]))
            rust = subprocess.check_output([BUILT / "examples/best_move", *case.split()], text=True).split()
            python = damier.Engine().search(damier.Game(fen, variant), nodes=int(nodes))
            expected = (binary["best"], binary["lines"][0]["score"], binary["nodes"])
            with self.subTest(case):
                self.assertEqual((rust[0], float(rust[1]), int(rust[2])), expected)
                self.assertEqual((str(python.best), python.score, python.nodes), expected)

    def test_the_examples_in_the_docs_run(self) -> None:
        for page in "README.md", "docs/library.md":
            examples = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
            self.assertTrue(examples, page)
            for example in examples:
                with self.subTest(example), contextlib.redirect_stdout(io.StringIO()) as printed:
                    exec(example, {})
                    self.assertTrue(printed.getvalue())
