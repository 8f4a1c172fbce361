"""The two programs as `check` has unpacked them, and ways to run them."""

import contextlib
import os
import pty
import re
import select
import subprocess
import tempfile
import termios
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

WORK = Path(os.environ["ARCHIVES_WORK"])
(WINDOWS_PROGRAM,) = WORK.glob("*/*-windows-x86_64/damier.exe")
(LINUX_PROGRAM,) = WORK.glob("*/*-linux-x86_64/damier")
WINDOWS = ["wine", str(WINDOWS_PROGRAM)]
LINUX = ["env", f"DAMIER_DATA={WORK / 'no-data'}", str(LINUX_PROGRAM)]
PERFT_SUITE = Path(__file__).resolve().parent.parent / "data" / "perft.txt"
TIMEOUT = 120.0  # seconds: only a hang takes this long


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="Mes données ", dir=WORK))


def output(*command: str) -> list[str]:
    # These are files because a service that Wine starts inherits them, and would hold a pipe open for ever.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, timeout=TIMEOUT, cwd=WORK)
        out.seek(0)
        errors.seek(0)
        printed = out.read().decode(errors="replace")
        assert done.returncode == 0, f"status {done.returncode}: {printed}{errors.read().decode(errors='replace')}"
    return printed.splitlines()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)


class PipedProcess:
    """A running program on pipes, with its standard error merged into its output."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.process, self._input, self._output = process, process.stdin, process.stdout

    def send(self, *lines: str) -> None:
        self._input.write("".join(f"{line}\r\n" for line in lines).encode())
        self._input.flush()

    def expect(self, pattern: str) -> re.Match[str]:
        skipped = []
        for line in self._output:
            if found := re.search(pattern, line.decode().rstrip()):
                return found
            skipped.append(line)
        raise AssertionError(f"no {pattern!r} in {skipped}")


@contextlib.contextmanager
def started(*command: str) -> Iterator[PipedProcess]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, cwd=WORK) as process:
        watchdog = threading.Timer(TIMEOUT, process.kill)
        watchdog.start()
        try:
            yield PipedProcess(process)
        finally:
            watchdog.cancel()
            process.kill()


class Console:
    """A program on a terminal, which Wine presents to it as a console of its own."""

    def __init__(self, terminal: int, process: subprocess.Popen[bytes]) -> None:
        self.process, self._terminal, self.shown = process, terminal, b""

    def type(self, keys: str) -> None:
        # Wine takes the terminal over only when the program first reads from it.
        wait_until(lambda: not termios.tcgetattr(self._terminal)[3] & termios.ICANON)
        os.write(self._terminal, keys.encode())

    def expect(self, text: str) -> None:
        """Waits for a text. Spaces are ignored, since Wine draws some of them by moving the cursor."""
        wanted = "".join(text.split()).encode()
        while wanted not in re.sub(rb"\x1b\[[0-9;?]*[A-Za-z]|\s", b"", self.shown):
            assert select.select([self._terminal], [], [], TIMEOUT)[0], f"no {text!r} in {self.shown!r}"
            self.shown += os.read(self._terminal, 4096)


@contextlib.contextmanager
def on_console(*command: str) -> Iterator[Console]:
    ours, theirs = pty.openpty()
    in_session = ["setsid", "--ctty", *command]
    with subprocess.Popen(
        in_session, stdin=theirs, stdout=theirs, stderr=theirs, cwd=WINDOWS_PROGRAM.parent
    ) as process:
        try:
            yield Console(ours, process)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
