"""The wheel, the npm tarball and the libraries by git URL, each in a fresh folder outside the checkout."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "target/dist"


def example(language: str) -> str:
    (found,) = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.M | re.S)
    return str(found)


class Libraries(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *command: str | Path) -> str:
        # The builds share what they compile with one another.
        environment = {"CARGO_TARGET_DIR": str(ROOT / "target/libraries"), **os.environ}
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True)

    def assert_finds_a_move(self, *command: str | Path) -> None:
        self.assertRegex(self.output(*command), r"^\d\d-\d\d -?\d(\.\d+)?\n$")

    def assert_python_works_from(self, source: str | Path) -> None:
        self.output(sys.executable, "-m", "venv", "env")
        self.output(self.folder / "env/bin/pip", "install", "--quiet", source)
        self.assert_finds_a_move(self.folder / "env/bin/python", "-c", example("python"))
        (package,) = self.folder.glob("env/lib/*/site-packages/damier")
        self.assertLessEqual({"py.typed", "_native.pyi", "_native.abi3.so"}, {file.name for file in package.iterdir()})

    def test_the_wheel(self) -> None:
        (wheel,) = DIST.glob("*-abi3-*.whl")
        self.assert_python_works_from(wheel)

    def test_python_by_git_url(self) -> None:
        self.assert_python_works_from(f"git+{ROOT.as_uri()}#subdirectory=bindings/python")

    def test_the_npm_tarball(self) -> None:
        (tarball,) = DIST.glob("*.tgz")
        (self.folder / "package.json").write_text('{ "type": "module" }')
        (self.folder / "main.ts").write_text(example("js"))
        self.output("npm", "install", "--no-audit", "--no-fund", tarball)
        tsc = ROOT / "bindings/wasm/node_modules/.bin/tsc"
        self.output(tsc, "--strict", "--module", "nodenext", "--target", "es2022", "main.ts")
        self.assert_finds_a_move("node", "main.js")

    def test_rust_by_git_url(self) -> None:
        self.output("cargo", "init", "--quiet", "--name", "fresh")
        self.output("cargo", "add", "--quiet", "damier-api", "--git", ROOT.as_uri())
        (self.folder / "src/main.rs").write_text(f"fn main() {{\n{example('rust')}}}\n")
        self.assert_finds_a_move("cargo", "run", "--quiet")
