"""Running a long calculation beside the desk. `store.jobs` keeps its progress and its answer."""

import logging
import threading
from collections.abc import Callable
from contextvars import copy_context

from otryad.analysis.crew import CancelledError, Watch
from otryad.store import jobs
from otryad.text import InputError, translator

_ = translator(__name__)
_PULSE = 0.25
"""Seconds between reports."""


def launch(job: int, work: Callable[[Watch], bytes]) -> None:
    """Returns once the work is under way. Input that it refuses is raised here, to be shown beside its field."""
    run = _Run(job)
    # The context carries the language.
    threading.Thread(target=copy_context().run, args=(run.do, work), daemon=True).start()
    threading.Thread(target=run.keep_reporting, daemon=True).start()
    run.begun.wait()
    if run.refusal:
        raise run.refusal


class _Run:
    def __init__(self, job: int) -> None:
        self.begun, self._cancelled, self._ended = threading.Event(), threading.Event(), threading.Event()
        self.refusal: InputError | None = None
        self._job, self._progress = job, (0, 0)

    def do(self, work: Callable[[Watch], bytes]) -> None:
        try:
            jobs.end(self._job, work(Watch(self._advance, self._cancelled.is_set)))
        except CancelledError:
            pass
        except InputError as error:
            self._fail(error)
        except Exception:
            logging.getLogger("otryad").exception("A calculation failed")
            self._fail(InputError(_("Otryad has failed; this is our fault. The details are in its window.")))
        finally:
            self._ended.set()
            self.begun.set()

    def keep_reporting(self) -> None:
        """In a thread of its own, so that a slow stretch of the work is not taken for its death."""
        while not self._ended.wait(_PULSE):
            if not jobs.report(self._job, *self._progress):
                self._cancelled.set()
                return

    def _advance(self, done: int, due: int) -> None:
        self._progress = done, due
        self.begun.set()

    def _fail(self, error: InputError) -> None:
        if self.begun.is_set():
            jobs.end(self._job, error=str(error))
        else:
            self.refusal = error
            jobs.cancel(self._job)
