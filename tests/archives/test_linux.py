"""The Linux archive."""

import os
import shutil
import unittest

from unpacked import LINUX, LINUX_PROGRAM, PERFT_SUITE, new_folder, output, started


class Contents(unittest.TestCase):
    def test_the_program_comes_with_its_documents(self) -> None:
        names = sorted(path.name for path in LINUX_PROGRAM.parent.rglob("*") if path.is_file() and path.stat().st_size)
        documents = ["GUIDE.txt", "LICENSE-APACHE.txt", "LICENSE-MIT.txt", "LICENSE-THIRD-PARTY.txt"]
        self.assertEqual(names, [*documents, "_damier", "damier", "damier.1", "damier.bash", "damier.fish"])

    def test_bash_completes_a_command(self) -> None:
        script = 'source "$0"; COMP_WORDS=(damier per) COMP_CWORD=1; _damier damier per damier; echo "${COMPREPLY[@]}"'
        self.assertEqual(output("bash", "-c", script, str(LINUX_PROGRAM.parent / "completions/damier.bash")), ["perft"])


class EmptyRoot(unittest.TestCase):
    def setUp(self) -> None:
        self.root = new_folder()
        shutil.copy(LINUX_PROGRAM, self.root)
        as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
        self.damier = [*as_root, "env", "--ignore-environment", "/usr/sbin/chroot", str(self.root), "/damier"]

    def test_it_counts_and_searches(self) -> None:
        shutil.copy(PERFT_SUITE, self.root)
        self.assertEqual(output(*self.damier, "perft", "6", "--suite", "perft.txt"), ["155 passed, 0 failed"])
        self.assertEqual(output(*self.damier, "bench")[-1].split()[0], output(*LINUX, "bench")[-1].split()[0])

    def test_it_speaks_hub(self) -> None:
        with started(*self.damier) as engine:
            engine.send("hub", "init", "pos start", "level depth=8", "go analyze")
            engine.expect(r"^done move=3\d-\d\d")

    def test_it_runs_a_match(self) -> None:
        engines = ["--engine", "name=a /damier hub", "--engine", "name=b /damier hub"]
        output(*self.damier, "match", *engines, "--games", "2", "--nodes", "500", "--pdn", "games.pdn")
        self.assertRegex(output(*self.damier, "pdn", "check", "games.pdn")[-1], r"^2 games, \d+ plies, 0 bad$")

    def test_it_serves(self) -> None:
        with started(*self.damier, "serve", "--listen", "127.0.0.1:0", "--db", "games.db") as server:
            server.expect("^listening on http://127.0.0.1:")
