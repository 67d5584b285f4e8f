"""Use dist/Otryad-windows.zip under Wine as a GM would: `python -m tools.check_windows [ZIP]`.

It is unpacked to a path with Cyrillic and spaces, in a new Wine prefix. The browser is a script that notes its link.
"""

import argparse
import io
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from PIL import Image

from tools.build_windows import ZIP
from tools.manual import broken_links

PATIENCE = 120
STARTS = 3
TICKS = 100
# Wine has its own copies of these libraries, and Windows has none: the zip must bring them.
OVERRIDES = "vcruntime140,vcruntime140_1,msvcp140=n;mscoree,mshtml,winemenubuilder.exe="
GAME = "Баррикада"


def until(ready: Callable[[], Any], what: str) -> Any:
    give_up = time.monotonic() + PATIENCE
    while not (found := ready()):
        if time.monotonic() > give_up:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(0.02)
    return found


class Windows:
    def __init__(self, folder: Path, display: str) -> None:
        self.folder, self.drive, self._links = folder, folder / "wine" / "drive_c", folder / "links"
        self._links.touch()
        (browser := folder / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >> "{self._links}"\n', encoding="utf-8")
        browser.chmod(0o755)
        self._environment = {"HOME": str(folder), "PATH": f"{folder}:{os.environ['PATH']}", "DISPLAY": display}
        self._environment |= {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": OVERRIDES}
        self._environment |= {"LANG": "C.UTF-8", "OTRYAD_LANG": "ru"}

    def spawn(self, *command: str | Path, **options: Any) -> subprocess.Popen[bytes]:
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, env=self._environment, **streams | {"cwd": self.folder} | options)

    def links(self) -> list[str]:
        return self._links.read_text(encoding="utf-8").split()

    def click(self, program: Path) -> tuple[subprocess.Popen[bytes], httpx.Client, float]:
        """The process, a browser on the desk, and the seconds to its first page."""
        before, began = len(self.links()), time.perf_counter()
        process = self.spawn("wine", program / "Otryad.exe")
        link = until(lambda: self.links()[before:], "the browser to be opened")[0]
        origin, _enter, key = link.partition("/enter?key=")
        browser = httpx.Client(base_url=origin, trust_env=False, timeout=PATIENCE, follow_redirects=True)
        assert "Новый бой" in browser.get(link).text
        seconds = time.perf_counter() - began
        browser.headers["authorization"] = f"Bearer {key}"
        browser.event_hooks["response"] = [check_status]
        return process, browser, seconds

    def command(self, program: Path, *arguments: str) -> str:
        with self.spawn("wine", "cmd", "/c", "otryad-cli.cmd", *arguments, cwd=program, stdout=subprocess.PIPE) as cli:
            return cli.communicate(timeout=PATIENCE)[0].decode()

    def pythons(self) -> list[float]:
        """The processor time of each Python that a click has started."""
        seconds = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # It has ended, or is someone else's.
                if (process / "cwd").samefile(self.folder) and (process / "comm").read_text() == "pythonw.exe\n":
                    seconds.append(sum(map(int, (process / "stat").read_text().split()[13:15])) / TICKS)
        return seconds

    def text_of(self, mask: str) -> str:
        return "".join(file.read_text(encoding="utf-8") for file in self.drive.glob(f"users/*/{mask}"))


@contextmanager
def new_windows(folder: Path) -> Iterator[Windows]:
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE) as screen:
        windows = Windows(folder, f":{int(screen.stdout.readline())}")
        try:
            (folder / "wine").mkdir()
            for command in (["wineserver", "--persistent"], ["wineboot", "--init"], ["winecfg", "-v", "win10"]):
                assert windows.spawn(*command).wait() == 0, command
            add_random_numbers(windows)
            yield windows
        except BaseException:
            print(windows.text_of("**/otryad.log"), file=sys.stderr)
            raise
        finally:
            windows.spawn("wineserver", "--kill").wait()  # Only what runs in this folder's Windows.
            screen.terminate()


def add_random_numbers(windows: Windows) -> None:
    """Libraries written in Rust ask Windows 10 for ProcessPrng. An older Wine has it only under its former name."""
    if not (library := windows.drive / "windows" / "system32" / "bcryptprimitives.dll").exists():
        exports = windows.folder / "exports.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
        subprocess.run(["ld", "-m", "i386pep", "--dll", "--entry", "0", "-o", library, exports], check=True)


def check_status(reply: httpx.Response) -> None:
    assert not reply.is_error, (reply.url.path, reply.read().decode())


def play(desk: httpx.Client) -> None:
    api, page = f"/api/v1/games/{GAME}", f"/games/{GAME}"
    desk.post("/new", data={"name": GAME, "system": "skirmish", "source": "sample"})
    desk.post(f"{api}/thread", json={"text": "Джек: стреляю в Вожака"})
    desk.post(f"{api}/resolve", json={"auto": True})
    desk.post(f"{api}/publish", json={})
    assert desk.get(api).json()["round"] == 2
    assert "Джек" in desk.get(f"{api}/post", params={"round": 1}).text
    for tab in ("roster", "orders", "draft", "post", "map", "players"):
        assert GAME in desk.get(f"{page}/{tab}").text
    print("A round: ok")

    for kind in ("png", "jpg"):
        picture = Image.open(io.BytesIO(desk.get(f"{api}/map", params={"format": kind}).content))
        assert len(picture.getcolors(2**24)) > 100
    print("A map picture: ok")

    desk.post(f"{page}/forecast/start", data={"battles": 40, "seed": 1})
    until(lambda: not desk.get(f"{page}/forecast/progress").json()["job"], "the forecast")
    assert 'class="figure"' in desk.get(f"{page}/forecast").text
    print("A forecast on the desk: ok")

    exported = desk.get(f"{page}/export").content
    desk.post("/api/v1/imports", params={"name": "Копия"}, content=exported)
    assert desk.get("/api/v1/games/Копия").json()["round"] == 2
    roster = {"file": ("отряд.xlsx", desk.get(f"{page}/roster.xlsx").content)}
    desk.post("/new", data={"name": "Таблица", "system": "skirmish", "source": "file"}, files=roster)
    assert "Джек" in desk.get("/games/Таблица/roster").text
    assert desk.get("/api/v1/openapi.json").json()["paths"]
    print("An export and a spreadsheet, both read back: ok")


def read_manual(desk: httpx.Client, program: Path) -> None:
    assert broken_links(program) == []
    pages = desk.get(f"/games/{GAME}/players").text + desk.get(f"/games/{GAME}/co-gms").text
    named = set(re.findall(r"docs[\\/]([\w.-]+\w)", pages))
    assert "hosting.ru.html" in named
    assert all((program / "docs" / name).is_file() for name in named), named
    print("The manual is there, with its links, its pictures and the pages that the desk names: ok")


def quit_desk(process: subprocess.Popen[bytes], desk: httpx.Client) -> None:
    assert "закрыт" in desk.post("/quit").text
    assert process.wait(PATIENCE) == 0
    desk.close()


def use(windows: Windows, archive: Path) -> None:
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(program := windows.drive / "Мои игры" / "Отряд (новый)")
    unpacked = sorted(program.rglob("*"))
    process, desk, first = windows.click(program)
    play(desk)
    read_manual(desk, program)

    again, same_desk, second = windows.click(program)
    assert (again.wait(PATIENCE), same_desk.base_url) == (0, desk.base_url)
    print("A second click opens the running desk: ok")

    forecast = ("forecast", GAME, "--battles", "40", "--seed", "1", "--json", "--jobs")
    one, two = (json.loads(windows.command(program, *forecast, jobs)) for jobs in "12")
    assert (one, two["battles"]) == (two, 40)
    print("A forecast on two workers, the same as on one: ok")

    assert GAME in windows.command(program, "list")
    assert "otryad-cli restore" in windows.command(program, "restore", "--help")
    print("A table and help in the console: ok")

    desk.post(f"/games/{GAME}/forecast/start", data={"battles": 20_000})
    until(lambda: len(windows.pythons()) > 1, "the workers")
    quit_desk(process, desk)
    until(lambda: not windows.pythons(), "the workers to end")
    assert sorted(program.rglob("*")) == unpacked
    print("Quit in the middle of a forecast leaves no process, and nothing in the program's folder: ok")

    program, later = program.rename(program.with_name("Обновление")), []
    for _start in range(STARTS):
        process, desk, seconds = windows.click(program)
        later.append((seconds, sum(windows.pythons())))
        assert GAME in desk.get("/").text
        quit_desk(process, desk)
    assert "Traceback" not in windows.text_of("AppData/Local/otryad/otryad.log")
    print("Another folder finds the same games: ok")
    load = os.getloadavg()[0]
    fail(windows, program)
    seconds, busy = map(statistics.median, zip(*later, strict=True))
    print(f"The zip: {archive.stat().st_size / 1e6:.0f} MB. From a click to the first page, at a load of {load:.1f}:")
    print(f"  the very first start: {first:.1f} s; with the desk already running: {second:.1f} s")
    print(f"  later, the median of {STARTS}: {seconds:.1f} s, and {busy:.1f} s of Python's processor time")


def fail(windows: Windows, program: Path) -> None:
    def is_shown_and_logged(folder: Path, log: str, words: str) -> None:
        process = windows.spawn("wine", folder / "Otryad.exe")
        until(lambda: words in windows.text_of(log), f"«{words}» in the log")
        box = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^(Otryad|Отряд)$"]
        assert windows.spawn(*box, "windowfocus", "--sync", "key", "Return").wait(PATIENCE) == 0
        process.wait(PATIENCE)

    next(windows.drive.glob("users/*/AppData/Local/otryad/otryad.sqlite3")).write_bytes(b"spoiled" * 1000)
    is_shown_and_logged(program, "AppData/Local/otryad/otryad.log", "«otryad-cli restore»")
    shutil.rmtree(program / "python" / "lib" / "otryad")
    is_shown_and_logged(program, "**/Temp/otryad.log", "No module named 'otryad'")
    shutil.copy(program / "Otryad.exe", windows.drive)
    is_shown_and_logged(windows.drive, "**/Temp/otryad.log", "no python folder")
    print("Damaged games, a damaged program and one that is not unpacked are each shown and logged: ok")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", nargs="?", type=Path, default=ZIP)
    if not (archive := parser.parse_args().zip).is_file():
        sys.exit(f"There is no {archive}. Build it: python -m tools.build_windows")
    if missing := [name for name in ("wine", "Xvfb", "xdotool", "ld") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first; see docs/windows.md.")
    with tempfile.TemporaryDirectory() as name, new_windows(Path(name)) as made:
        use(made, archive)
