"""What Otryad.exe runs: the desk, with no console. Whatever goes wrong is shown in a message box, and logged.

Libraries are imported late, so that a missing one is reported like any other failure.
"""

import gc
import json
import os
import sqlite3
import sys
import threading
import time
import traceback
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from otryad.text import InputError, cause_of, translator, windows_zip

_ = translator(__name__)
LOCK_FILE, RUNNING_FILE, LOG_FILE = "desk.lock", "desk.running", "otryad.log"
LOG_BYTES = 1_000_000
PATIENCE = 90
"""Seconds that a second click waits for the first. An antivirus can make a first start slow."""
PROGRAM = str(windows_zip.FOLDER)


class Running(NamedTuple):
    link: str
    program: str


def main(spare_log: Path) -> None:
    """`spare_log` takes a failure if the games' folder cannot. Otryad.exe reports only what this could not."""
    log = spare_log
    with ExitStack() as logging:
        try:
            from otryad.store.database import home

            folder = home()
            with _writing_in(folder):
                folder.mkdir(parents=True, exist_ok=True)
                logging.enter_context(_output_to(folder / LOG_FILE))
            log = folder / LOG_FILE
            _open_desk(folder)
        except Exception as error:
            with suppress(OSError), _output_to(log):
                _note(traceback.format_exc())
            tell(_("Otryad could not start.\n\n{cause}\n\nThe details are in {path}", cause=_why(error), path=log))


def _why(error: Exception) -> str:
    """With what to do about it."""
    if not isinstance(error, InputError):
        advice = _(
            "Some of Otryad’s files may be missing or damaged; an antivirus can do that. "
            "Unpack the zip again, into a new folder. Your games are kept elsewhere."
        )
        return f"{type(error).__name__}: {error}\n\n{advice}"
    if windows_zip.COMMAND not in str(error):
        return str(error)
    advice = _(
        "To run that command, open the folder {folder}, type cmd in its address bar and press Enter.", folder=PROGRAM
    )
    return f"{error}\n\n{advice}"


def tell(message: str) -> None:
    """Returns when it has been read."""
    if sys.platform == "win32":
        import ctypes

        warning_in_front = 0x30 | 0x10000
        ctypes.windll.user32.MessageBoxW(None, message, _("Otryad"), warning_in_front)
    else:
        print(message, file=sys.__stderr__)


def _open_desk(folder: Path) -> None:
    """Serve, or show the desk that is served already. One that is still starting, or is quitting, is waited for."""
    give_up = time.monotonic() + PATIENCE
    while True:
        with _alone(folder) as is_alone:
            if is_alone:
                return _serve(folder)
        if running := _running(folder):
            return _show_again(running)
        if time.monotonic() > give_up:
            raise InputError(_("Another Otryad is running, but has not opened its desk. Restart the computer."))
        time.sleep(0.1)


@contextmanager
def _alone(folder: Path) -> Iterator[bool]:
    """SQLite's lock works on every system, and goes with the process however that ends."""
    with closing(sqlite3.connect(folder / LOCK_FILE, timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield lock.in_transaction


def _running(folder: Path) -> Running | None:
    with suppress(OSError, ValueError, TypeError):  # It is not written yet, or only half.
        return Running(*json.loads((folder / RUNNING_FILE).read_text(encoding="ascii")))
    return None


def _show_again(running: Running) -> None:
    if running.program != PROGRAM:  # Or he would take the old version for the update.
        tell(
            _(
                "Otryad is already running from {folder}, and that desk will open now. "
                "To change to this one, press Quit there and double-click again.",
                folder=running.program,
            )
        )
    _browse(running.link)


def _serve(folder: Path) -> None:
    def withdraw() -> None:
        """Emptied, since Windows will not delete a file that a second click is reading."""
        with _writing_in(folder):
            os.close(os.open(folder / RUNNING_FILE, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))

    def stop() -> None:
        server.should_exit = True
        withdraw()

    withdraw()  # A desk that was switched off at the wall has left its link.
    _note(f"Starting from {PROGRAM}")

    with _uncollected():
        from otryad.store.database import Store
        from otryad.web.app import create_app
        from otryad.web.http.quitting import offer_quit
        from otryad.web.http.server import listen, origin, server_for
        from otryad.web.http.settings import Settings, desk_key

    with listen("127.0.0.1", None) as listener, closing(Store()) as store:
        settings = Settings(desk_key(folder))
        server = server_for(app := create_app(store, settings))
        offer_quit(app, stop)
        link = f"{origin('127.0.0.1', listener)}/enter?key={settings.key}"
        with _writing_in(folder):
            (folder / RUNNING_FILE).write_text(json.dumps(Running(link, PROGRAM)), encoding="ascii")
        threading.Thread(target=_browse, args=(link,), daemon=True).start()
        gc.freeze()  # As in `otryad serve`.
        server.run(sockets=[listener])
    _note("Closed")


@contextmanager
def _uncollected() -> Iterator[None]:
    """Imports make many objects and next to no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _browse(link: str) -> None:
    if not webbrowser.open(link):
        tell(_("The browser did not open. Open this link in it; Ctrl+C copies this message.\n\n{link}", link=link))


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(_("{path} cannot be written: {cause}.", path=folder, cause=cause_of(error))) from error


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    with suppress(OSError):  # There is none yet, or a running desk has it open.
        if log.stat().st_size > LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))
    with log.open("a", 1, "utf-8", "backslashreplace") as file, redirect_stdout(file), redirect_stderr(file):
        yield


def _note(text: str) -> None:
    print(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S}", text)
