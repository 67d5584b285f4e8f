"""Otryad.exe's Python, on a real port. The browser and the message box only note what they are given."""

import json
import queue
import sys
import threading
from functools import cache

import httpx
import pytest

from otryad.cli import launcher
from otryad.store.database import database_file
from otryad.web import app
from otryad.web.http import server

PATIENCE = 60
bare_app = cache(app.bare_app)


class Computer:
    def __init__(self, spare_log):
        self.links, self.told, self.spare_log, self.has_browser = queue.Queue(), queue.Queue(), spare_log, True

    def browse(self, link):
        self.links.put(link)
        return self.has_browser

    def click(self):
        thread = threading.Thread(target=launcher.main, args=(self.spare_log,), daemon=True)
        thread.start()
        return thread

    def fail(self):
        launcher.main(self.spare_log)
        assert self.links.empty()
        return self.told.get_nowait()

    def link(self):
        return self.links.get(timeout=PATIENCE)


def ended(thread):
    thread.join(PATIENCE)
    return not thread.is_alive()


def quit_desk(link, thread):
    origin, _enter, key = link.partition("/enter?key=")
    reply = httpx.post(f"{origin}/quit", headers={"authorization": f"Bearer {key}"}, trust_env=False, timeout=PATIENCE)
    assert "Otryad is closed" in reply.text
    assert ended(thread)


@pytest.fixture
def computer(tmp_path, monkeypatch):
    made = Computer(tmp_path / "spare.log")
    monkeypatch.setattr(launcher.webbrowser, "open", made.browse)
    monkeypatch.setattr(launcher, "tell", made.told.put)
    monkeypatch.setattr(server, "USUAL_PORT", 0)
    monkeypatch.setattr(app, "bare_app", bare_app)
    monkeypatch.setattr(bare_app(), "asgi_handler", bare_app().asgi_handler)  # It is put back afterwards.
    for stream in ("stdout", "stderr"):  # As under pythonw.exe.
        monkeypatch.setattr(sys, stream, None)
    return made


def test_a_second_click_opens_the_running_desk_and_quit_ends_it(computer, home):
    first, link = computer.click(), computer.link()
    assert "New battle" in httpx.get(link, follow_redirects=True, trust_env=False, timeout=PATIENCE).text
    assert ended(computer.click())
    assert (computer.link(), first.is_alive()) == (link, True)
    quit_desk(link, first)
    log = (home / launcher.LOG_FILE).read_text(encoding="utf-8")
    assert (log.count("Starting"), log.count("Closed"), link.partition("key=")[2] in log) == (1, 1, False)
    assert (computer.told.empty(), (home / launcher.RUNNING_FILE).read_bytes()) == (True, b"")


def test_an_update_says_that_the_old_version_is_still_running(computer, monkeypatch):
    monkeypatch.setattr(launcher, "PROGRAM", "C:\\Старый Отряд")
    old, link = computer.click(), computer.link()
    monkeypatch.setattr(launcher, "PROGRAM", "C:\\Новый Отряд")
    assert ended(computer.click())
    assert "already running from C:\\Старый Отряд" in computer.told.get_nowait()
    assert computer.link() == link
    quit_desk(link, old)


def test_a_click_waits_for_a_desk_that_is_quitting_and_then_starts_its_own(computer, home, monkeypatch):
    home.mkdir()
    waits = threading.Event()
    monkeypatch.setattr(launcher, "_running", lambda folder: waits.set())
    with launcher._alone(home):
        clicked = computer.click()
        assert waits.wait(PATIENCE)
        assert computer.links.empty()
    quit_desk(computer.link(), clicked)


def test_a_link_left_by_a_power_cut_is_not_followed_and_a_long_log_is_set_aside(computer, home):
    home.mkdir()
    (home / launcher.RUNNING_FILE).write_text(json.dumps(["stale", launcher.PROGRAM]))
    (home / launcher.LOG_FILE).write_bytes(b"." * (launcher.LOG_BYTES + 1))
    clicked = computer.click()
    quit_desk(computer.link(), clicked)
    assert (home / launcher.LOG_FILE).stat().st_size < 1000 < (home / "otryad.old.log").stat().st_size


def test_without_a_browser_the_link_is_shown(computer):
    computer.has_browser = False
    clicked, link = computer.click(), computer.link()
    assert link in computer.told.get(timeout=PATIENCE)
    quit_desk(link, clicked)


def test_a_desk_that_never_opens_is_not_waited_for_for_ever(computer, home, monkeypatch):
    home.mkdir()
    monkeypatch.setattr(launcher, "PATIENCE", 0)
    with launcher._alone(home):
        assert "Another Otryad is running" in computer.fail()


def test_damaged_games_are_shown_and_logged_and_left_alone(computer, home, monkeypatch):
    monkeypatch.setenv("OTRYAD_LANG", "ru")
    home.mkdir()
    database_file().write_bytes(spoiled := b"spoiled" * 1000)
    told = computer.fail()
    assert [words for words in ("не запустился", str(database_file()), launcher.LOG_FILE) if words not in told] == []
    assert "StoreError" in (home / launcher.LOG_FILE).read_text(encoding="utf-8")
    assert database_file().read_bytes() == spoiled


def test_the_command_that_restores_them_is_the_zips_own(computer, home, monkeypatch):
    monkeypatch.setattr(launcher.windows_zip, "IS_RUNNING", True)
    home.mkdir()
    database_file().write_bytes(b"spoiled" * 1000)
    told = computer.fail()
    assert ("«otryad-cli restore»" in told, f"{launcher.PROGRAM}, type cmd" in told) == (True, True)


def test_a_missing_library_is_shown_and_logged(computer, home, monkeypatch):
    monkeypatch.setitem(sys.modules, "otryad.web.app", None)
    told = computer.fail()
    assert ("ModuleNotFoundError" in told, "Unpack the zip again" in told) == (True, True)
    assert "Traceback" in (home / launcher.LOG_FILE).read_text(encoding="utf-8")


def test_if_the_games_folder_cannot_be_written_the_log_goes_elsewhere(computer, home):
    home.touch()
    told = computer.fail()
    assert "a file of that name is in the way" in told
    assert told.endswith(str(computer.spare_log))
    assert "FileExistsError" in computer.spare_log.read_text(encoding="utf-8")
