"""Several server processes on one port. They are spawned, and need no signals: each ends when its parent does."""

import logging
import multiprocessing
import socket
import threading
import time
from contextlib import closing, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from otryad.store.database import Store
from otryad.text import InputError, translator
from otryad.web.app import create_app
from otryad.web.server import server_for
from otryad.web.settings import Settings

_ = translator(__name__)
SHORTEST_LIFE = 10
"""Seconds. A worker that ends sooner would only end again, so it is not replaced."""


def run_workers(listener: socket.socket, settings: Settings, count: int) -> None:
    """Until interrupted. They find the database as their parent did, by the environment."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    started: dict[BaseProcess, float] = {}
    try:
        while True:
            while len(started) < count:
                worker = context.Process(target=_work, args=(listener, settings, lifeline))
                worker.start()
                started[worker] = time.monotonic()
            wait([each.sentinel for each in started], timeout=1)  # On Windows, Ctrl+C does not break an endless wait.
            for ended in [each for each in started if not each.is_alive()]:
                if time.monotonic() - started.pop(ended) < SHORTEST_LIFE:
                    raise InputError(_("A server process failed as it started."))
                logging.getLogger("otryad").warning("A worker ended with code %s, and is replaced.", ended.exitcode)
    finally:
        held.close()
        for each in started:
            each.join()


def _work(listener: socket.socket, settings: Settings, lifeline: Any) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        server.should_exit = True

    with suppress(KeyboardInterrupt), closing(Store()) as store:
        server = server_for(create_app(store, settings))
        threading.Thread(target=watch, daemon=True).start()
        server.run(sockets=[listener])
