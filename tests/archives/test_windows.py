"""The Windows archive, under Wine."""

import json
import os
import re
import shutil
import signal
import unittest
import urllib.request
from pathlib import Path
from typing import Any

from unpacked import (
    LINUX,
    PERFT_SUITE,
    TIMEOUT,
    WINDOWS,
    WINDOWS_PROGRAM,
    WORK,
    new_folder,
    on_console,
    output,
    started,
    wait_until,
    windows_path,
)

SERVE = ["serve", "--listen", "127.0.0.1:0"]


class Contents(unittest.TestCase):
    def test_the_documents_have_windows_line_ends(self) -> None:
        documents = sorted(set(WINDOWS_PROGRAM.parent.iterdir()) - {WINDOWS_PROGRAM})
        names = ["GUIDE.txt", "LICENSE-APACHE.txt", "LICENSE-MIT.txt", "LICENSE-THIRD-PARTY.txt"]
        self.assertEqual([document.name for document in documents], names)
        for document in documents:
            self.assertEqual(set(re.findall(rb"\r*\n", document.read_bytes())), {b"\r\n"}, document.name)

    def test_only_the_systems_own_libraries_are_needed(self) -> None:
        headers = "\n".join(output("x86_64-w64-mingw32-objdump", "--private-headers", str(WINDOWS_PROGRAM)))
        needed = set(re.findall(r"dll name: (?!api-ms-win-)(\S+)\.dll", headers.lower()))
        own = {"advapi32", "bcrypt", "bcryptprimitives", "combase", "kernel32", "msvcrt", "ntdll", "ole32", "oleaut32"}
        self.assertIn("kernel32", needed)
        self.assertLessEqual(needed, own | {"shell32", "user32", "userenv", "ws2_32"})


class Engine(unittest.TestCase):
    def test_perft_of_a_suite_saved_by_notepad(self) -> None:
        suite = new_folder() / "perft.txt"
        suite.write_text(PERFT_SUITE.read_text(), encoding="utf-8-sig", newline="\r\n")
        self.assertEqual(output(*WINDOWS, "perft", "6", "--suite", windows_path(suite)), ["155 passed, 0 failed"])

    def test_bench_visits_the_same_nodes_as_on_linux(self) -> None:
        self.assertEqual(output(*WINDOWS, "bench")[-1].split()[0], output(*LINUX, "bench")[-1].split()[0])

    def test_a_gui_that_gives_no_argument_gets_hub(self) -> None:
        with started(*WINDOWS) as engine:
            engine.send("hub")
            self.assertRegex(engine.expect(".+")[0], "^id name=")
            engine.send("init", "pos start", "level infinite", "go analyze")
            engine.expect("^info .*depth=5")
            engine.send("stop")
            engine.expect(r"^done move=3\d-\d\d")
            engine.send("quit")
            self.assertEqual(engine.process.wait(TIMEOUT), 0)

    def test_a_dxp_game_from_each_end(self) -> None:
        for listener, caller in (WINDOWS, LINUX), (LINUX, WINDOWS):
            with started(*listener, "dxp", "--listen", "127.0.0.1:0", "--move-time", "0.01") as follower:
                address = follower.expect(r"^listening on (\S+)")[1]
                lines = output(
                    *caller, "dxp", "--connect", address, "--games", "1", "--moves", "0", "--move-time", "0.01"
                )
                self.assertRegex(lines[-1], r"^(\+1 =0 -0|\+0 =1 -0|\+0 =0 -1), 0 unfinished$")


class Matches(unittest.TestCase):
    def setUp(self) -> None:
        folder = new_folder()
        engine = windows_path(Path(shutil.copy(WINDOWS_PROGRAM, folder / "rival.exe")))
        self.games = windows_path(folder / "les parties.pdn")
        self.match = [*WINDOWS, "match", "--games", "20", "--nodes", "5000", "--report-every", "1", "--pdn", self.games]
        self.match += ["--engine", f'name=a "{engine}" hub', "--engine", f'name=b "{engine}"']

    def engines(self) -> int:
        in_utf16 = "".join(output("wine", "wmic", "process", "get", "name"))
        return in_utf16.replace("\0", "").count("rival.exe")

    def test_ctrl_c_stops_a_match_and_resume_finishes_it(self) -> None:
        with started(*self.match) as runner:
            runner.expect("^3 games")
            runner.process.send_signal(signal.SIGINT)
            runner.expect("with --resume")
            self.assertEqual(runner.process.wait(TIMEOUT), 130)
        self.assertEqual(self.engines(), 0)
        resumed = "\n".join(output(*self.match, "--resume"))
        self.assertRegex(resumed, r"Resumed after ([3-9]|1\d) games")
        self.assertEqual(sum(map(int, re.findall(r"\+(\d+) =(\d+) -(\d+)", resumed)[-1])), 20)
        self.assertRegex(output(*WINDOWS, "pdn", "check", self.games)[-1], r"^20 games, \d+ plies, 0 bad$")

    def test_no_engine_outlives_a_killed_runner(self) -> None:
        with started(*self.match, "--nodes", "1000000000"):
            wait_until(lambda: self.engines() == 2)
        wait_until(lambda: self.engines() == 0)


class Tables(unittest.TestCase):
    def test_three_pieces_give_the_same_files_as_on_linux_in_the_data_directory(self) -> None:
        (local,) = Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local")
        shutil.rmtree(local / "damier", ignore_errors=True)
        on_linux = new_folder()
        output(*WINDOWS, "tb", "build", "--pieces", "3")
        output(*WINDOWS, "tb", "verify", "--pieces", "3")
        output(*LINUX, "tb", "build", "--pieces", "3", "--dir", str(on_linux))
        self.assertTrue(list(on_linux.glob("*.dtb")))
        output("diff", "--recursive", str(local / "damier/tables"), str(on_linux))


class Browser:
    """An HTTP client that keeps the server's cookie."""

    def __init__(self) -> None:
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def ask(self, url: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(url, data, {"content-type": "application/json"})
        with self._opener.open(request, timeout=TIMEOUT) as answer:
            return json.load(answer)

    def move(self, server: str, game: Any) -> Any:
        choice = {"revision": game["revision"], "move": game["legal"][0]["hub"]}
        return self.ask(f"{server}api/games/{game['id']}/move", choice)


class Server(unittest.TestCase):
    def test_a_game_survives_a_killed_server(self) -> None:
        browser, serve = Browser(), [*WINDOWS, *SERVE, "--db", windows_path(new_folder() / "games.db")]
        with started(*serve) as server:
            url = server.expect(r"^listening on (\S+)")[1]
            game = browser.move(url, browser.ask(f"{url}api/games", {"level": "easy", "side": "white"}))
        with started(*serve) as server:
            url = server.expect(r"^listening on (\S+)")[1]
            self.assertEqual(browser.ask(f"{url}api/me")["game"], game)
            self.assertEqual(len(browser.move(url, game)["moves"]), 4)
            server.process.send_signal(signal.SIGINT)
            self.assertEqual(server.process.wait(TIMEOUT), 0)

    def test_open_hands_the_address_to_the_browser(self) -> None:
        links = WORK / "links"
        with started(*WINDOWS, *SERVE, "--open") as server:
            url = server.expect(r"^listening on (\S+)")[1]
            wait_until(lambda: links.exists() and url in links.read_text().split())


class Consoles(unittest.TestCase):
    def test_a_console_of_its_own_shows_the_menu(self) -> None:
        with on_console(*WINDOWS) as console:
            console.expect("Type a number")
            console.type("2\r")
            console.expect("Jeu de dames à Orléans")
            console.type("4\r")
            self.assertEqual(console.process.wait(TIMEOUT), 0)

    def test_a_command_prompt_gets_hub(self) -> None:
        with on_console("wine", "cmd", "/c", "damier.exe") as console:
            console.expect("waiting for Hub commands")
            console.type("quit\r")
            self.assertEqual(console.process.wait(TIMEOUT), 0)

    def test_the_board_is_drawn_in_colour(self) -> None:
        with on_console(*WINDOWS, "show") as console:
            console.expect("ongoing")
            self.assertRegex(console.shown, rb"\x1b\[[0-9;]*[39]1m[^w]*?b")
