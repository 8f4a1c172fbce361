import importlib.util
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import damier

from common import BUILT_IN, ROOT, played
from damier_gpu import network_file
from damier_gpu.weights import widened


@unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
class Command(unittest.TestCase):
    def test_a_run_resumes_after_a_kill_and_writes_networks_that_the_engine_plays(self):
        directory = self.enterContext(tempfile.TemporaryDirectory())
        command = [sys.executable, "-m", "damier_gpu", directory, "--cpu", "--from", BUILT_IN]
        command += ["--positions", "1000", "--pace", "0.05", "--teacher", "256"]
        with subprocess.Popen(command, cwd=ROOT / "tools/gpu", stdout=subprocess.PIPE, text=True) as killed:
            made = killed.stdout.readline().split()[0]
            killed.kill()
        output = subprocess.check_output(command, cwd=ROOT / "tools/gpu", text=True)
        self.assertTrue(output.startswith(f"resuming at {made} positions"), output)
        before = damier.Engine()
        for name in ("teacher-256", "final"):
            after = damier.Engine(network=f"{directory}/{name}.net")
            changes = [abs(after.evaluate(game) - before.evaluate(game)) for game in played(3)]
            self.assertTrue(0 < sum(changes) / len(changes) < 0.1, name)

    def test_a_teacher_goes_on_from_a_file_that_is_no_wider_than_it(self):
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        weights, calibration = network_file.read(BUILT_IN)
        weights["direct"][:, 0] += 2
        network_file.write(directory / "optimist.net", widened(weights, 384), calibration)
        command = [sys.executable, "-m", "damier_gpu", directory, "--cpu", "--from", BUILT_IN, "--positions", "1"]
        command += ["--pace", "0.001", "--teacher-from", directory / "optimist.net", "--teacher"]
        refused = subprocess.run([*command, "256"], cwd=ROOT / "tools/gpu", capture_output=True, text=True, check=False)
        self.assertIn("needs --teacher with at least its 384 units", refused.stderr)
        self.assertEqual(refused.stdout, "")
        subprocess.check_output([*command, "384"], cwd=ROOT / "tools/gpu")
        teacher = damier.Engine(network=directory / "teacher-384.net")
        self.assertGreater(teacher.evaluate(damier.Game()), 0.5)
