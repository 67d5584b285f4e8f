"""Long calculations, run beside the desk. Their answers last until it is closed."""

import logging
import secrets
import threading
from collections.abc import Callable, Mapping
from contextvars import copy_context

from otryad.analysis.workers import CancelledError, Watch
from otryad.text import InputError, translator

_ = translator(__name__)
MOST_KEPT = 30
STOPPING = 10
"""Seconds that Stop waits for the figures so far. Only one very slow battle takes that long."""


class Job:
    """`basis` names the state that it starts from, and `asked` is its form. It ends with an `answer` or an `error`.

    Until then, `so_far` may hold its figures as they stand. One that is stopped before its first battle has neither.
    `by` is the co-GM who started it.
    """

    def __init__(self, game: str, kind: str, basis: str, asked: Mapping[str, str], by: str = "") -> None:
        self.id = secrets.token_hex(4)
        self.game, self.kind, self.basis, self.asked, self.by = game, kind, basis, asked, by
        self.done = self.due = 0
        self.so_far: object = None
        self.answer: object = None
        self.error: InputError | None = None
        self.begun, self.cancelled, self.ended = threading.Event(), threading.Event(), threading.Event()

    def advance(self, done: int, due: int) -> None:
        self.done, self.due = done, due
        self.begun.set()

    def glimpse(self, figures: object) -> None:
        self.so_far = figures


class Jobs:
    """One runs at a time, since it takes every core."""

    def __init__(self) -> None:
        self.running: Job | None = None
        self._lock = threading.Lock()
        self._finished: dict[tuple[str, str], Job] = {}

    def finished(self, game: str, kind: str) -> Job | None:
        """The latest, even if it was stopped."""
        return self._finished.get((game, kind))

    def start(self, job: Job, work: Callable[[Watch], object]) -> None:
        """Returns once the work is under way. Input that it refuses is raised here, to be shown beside its field."""
        with self._lock:
            if other := self.running:
                raise InputError(
                    _("A calculation for «{game}» is still running. Wait for it, or stop it.", game=other.game)
                )
            self.running = job
        # The context carries the language.
        threading.Thread(target=copy_context().run, args=(self._run, job, work), daemon=True).start()
        job.begun.wait()
        if job.error and not job.due:
            raise job.error

    def cancel(self, job_id: str) -> None:
        """By its id, so that an old page does not stop a newer job."""
        if (job := self.running) and job.id == job_id:
            job.cancelled.set()
            job.ended.wait(STOPPING)
            self._finish(job)

    def _run(self, job: Job, work: Callable[[Watch], object]) -> None:
        try:
            job.answer = work(Watch(job.advance, job.cancelled.is_set, job.glimpse))
        except CancelledError:
            pass
        except InputError as error:
            job.error = error
        except Exception:
            logging.getLogger("otryad").exception("A calculation failed")
            job.error = InputError(_("Otryad has failed; this is our fault. See its window, or otryad.log."))
        self._finish(job)
        job.begun.set()
        job.ended.set()

    def _finish(self, job: Job) -> None:
        with self._lock:
            if self.running is job:
                if job.due:
                    self._keep(job)
                self.running = None

    def _keep(self, job: Job) -> None:
        others = [pair for pair in self._finished.items() if pair[0] != (job.game, job.kind)]
        self._finished = dict([*others, ((job.game, job.kind), job)][-MOST_KEPT:])
