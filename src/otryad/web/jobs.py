"""Long calculations, run one at a time beside the desk. Their results last until the desk is closed."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextvars import copy_context

from otryad.analysis.crew import CancelledError, Watch
from otryad.text import InputError, translator

_ = translator(__name__)
MOST_KEPT = 30
_FIRST_SIGN = 2
"""Seconds to wait for a job to begin or to refuse its input."""


class Job:
    """`version` is the game's when the job began."""

    def __init__(self, game: str, kind: str, version: int) -> None:
        self.game, self.kind, self.version = game, kind, version
        self.done = self.due = 0
        self.result: object = None
        self.error: InputError | None = None
        self.begun, self.cancelled, self.ended = threading.Event(), threading.Event(), threading.Event()

    def advance(self, done: int, due: int) -> None:
        self.done, self.due = done, due
        self.begun.set()


class Jobs:
    """`processes` is how many play the battles; by default, one for each core."""

    def __init__(self, processes: int | None = None) -> None:
        self.processes = processes
        self._lock = threading.Lock()
        self._last: Job | None = None
        self._finished: OrderedDict[tuple[str, str], Job] = OrderedDict()

    @property
    def running(self) -> Job | None:
        last = self._last
        return last if last and not last.ended.is_set() else None

    def finished(self, game: str, kind: str) -> Job | None:
        """The latest that was not cancelled."""
        return self._finished.get((game, kind))

    def start(self, job: Job, work: Callable[[Watch], object]) -> None:
        """Input that the work refuses at once is raised here, so that it can be shown beside its field."""
        with self._lock:
            if other := self.running:
                raise InputError(
                    _("A calculation for «{game}» is still running. Wait for it, or stop it.", game=other.game)
                )
            self._last = job
        # The context carries the language.
        threading.Thread(target=copy_context().run, args=(self._run, job, work), daemon=True).start()
        if not job.begun.wait(_FIRST_SIGN):
            job.begun.set()  # From now on an error is kept for the page.
        if job.error:
            raise job.error

    def cancel(self) -> None:
        if job := self.running:
            job.cancelled.set()
            job.ended.wait(_FIRST_SIGN)

    def _run(self, job: Job, work: Callable[[Watch], object]) -> None:
        try:
            job.result = work(Watch(job.advance, job.cancelled.is_set))
        except CancelledError:
            pass
        except InputError as error:
            job.error = error
        except Exception:
            logging.getLogger("otryad").exception("A calculation failed")
            job.error = InputError(_("Otryad has failed; this is our fault. The details are in its window."))
        with self._lock:
            if job.result is not None or (job.error and job.begun.is_set()):
                self._finished[job.game, job.kind] = job
                self._finished.move_to_end((job.game, job.kind))
            if len(self._finished) > MOST_KEPT:
                self._finished.popitem(last=False)
        job.ended.set()
        job.begun.set()
