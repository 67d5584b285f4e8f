"""Sharing imagined battles out among processes.

The standard pools will not do here: one cannot stop a busy worker, and the other waits for ever on one that has died.
"""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, Self, cast

import msgspec

from otryad.analysis.runs import Counts, Start, play_run
from otryad.engine.registry import load_system
from otryad.engine.round.draft import Draft
from otryad.engine.tables.forecast import Opening, opening_of
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_JOBS = 60  # Windows cannot wait on many more.
BATCH_SECONDS = 0.05
MILESTONE = 50
"""However the battles are shared out, the running count is given at each multiple of this."""


class CancelledError(Exception):
    """The work was stopped on request."""


class Watch(NamedTuple):
    """All are called many times a second, in the caller's thread.

    `progress` gets the battles done and due, and `glimpse` the forecast as it stands so far.
    """

    progress: Callable[[int, int], object] = lambda done, due: None
    cancelled: Callable[[], bool] = lambda: False
    glimpse: Callable[[Any], object] | None = None


class Workers:
    """By default a worker for each core, which leaves this process free. With one job, this process does the work.

    Workers are spawned, as they must be on Windows, and last until the `with` block ends. They take a second or more
    to start, so this process plays until the first of them `has_reported`.
    """

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(_("The number of jobs is from 1 to {n}.", n=MAX_JOBS), field="jobs")
        self._size = 0 if jobs == 1 else jobs or min(_cores(), MAX_JOBS)
        self._workers: dict[Any, BaseProcess] = {}
        self._idle: list[Any] = []
        self.has_reported = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for worker in self._workers.values():
            worker.terminate()
        for line, worker in self._workers.items():
            worker.join()
            line.close()

    def play(self, start: Start, seed: int, battles: int) -> Iterator[Counts]:
        """The running count, always of the first so many battles: a batch that comes early waits for its turn.

        It is given even when it has not grown, so that a worker's slow battle does not hold up cancelling.
        """
        counts, early = Counts(), {}
        yield counts
        for parts in self._share_out(start, seed, _Batches(battles)):
            early.update(parts)
            if counts.battles not in early:
                yield counts
            while part := early.pop(counts.battles, None):
                counts.add(part)
                yield counts

    def _share_out(self, start: Start, seed: int, batches: "_Batches") -> Iterator[dict[int, Counts]]:
        """The batches that have just been played, by their first battles."""
        system_id, opening = start.system.base or start.system.id, opening_of(*start)
        task = (system_id, *map(msgspec.json.encode, (start.battle.catalogue, start.battle, start.draft)), seed)
        briefed, given = set(), dict[Any, range]()
        try:
            while batches.left or given:
                if len(self._workers) < min(self._size, batches.left):
                    self._hire(system_id)
                while self._idle and batches.left:
                    line = self._idle.pop()
                    given[line] = batches.next()
                    line.send((None if line in briefed else task, given[line]))
                    briefed.add(line)
                parts = {}
                if not self.has_reported:
                    batch = batches.next()
                    parts[batch.start] = batches.took(*_timed(start, opening, seed, batch))
                for line in wait(list(self._workers), 0 if parts else BATCH_SECONDS) if self._workers else ():
                    # What was not given in this call is a greeting, or is left from a forecast that ended early.
                    reply = cast("Any", line).recv()
                    if line in given:
                        parts[given.pop(line).start] = batches.took(*reply)
                    self._idle.append(line)
                    self.has_reported = True
                yield parts
        except (EOFError, ConnectionError):
            raise InputError(_("One of the forecast's processes has stopped. Try again with one job.")) from None

    def _hire(self, system_id: str) -> None:
        context = get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_work, args=(theirs, system_id), daemon=True)
        with _deaf_to_interrupts():
            worker.start()
            self._workers[ours] = worker
        theirs.close()


class _Batches:
    """Hands out the battles' numbers, about as many at a time as take BATCH_SECONDS."""

    def __init__(self, battles: int) -> None:
        self._numbers, self._size = range(battles), 1

    @property
    def left(self) -> int:
        return len(self._numbers)

    def next(self) -> range:
        size = min(self._size, MILESTONE - self._numbers.start % MILESTONE)
        batch, self._numbers = self._numbers[:size], self._numbers[size:]
        return batch

    def took(self, counts: Counts, seconds: float) -> Counts:
        self._size = max(1, min(2 * self._size, int(counts.battles * BATCH_SECONDS / max(seconds, 1e-6))))
        return counts


def _timed(start: Start, opening: Opening | None, seed: int, batch: range) -> tuple[Counts, float]:
    began = time.perf_counter()
    return play_run(start, seed, batch, opening), time.perf_counter() - began


def _work(line: Any, system_id: str) -> None:
    """Report for duty, then play each batch that comes, from the latest task. Ends when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole console; the parent deals with it.
    gc.set_threshold(20_000)  # Battles make few cycles, and looking for them every 700 objects costs 3%.
    with suppress(EOFError, ConnectionError):
        load_system(system_id)
        line.send(None)
        while True:
            task, batch = line.recv()
            if task:
                start, seed = _unpacked(*task[:-1]), task[-1]
                opening = opening_of(*start)
            line.send(_timed(start, opening, seed, batch))


def _unpacked(system_id: str, catalogue: bytes, battle: bytes, draft: bytes) -> Start:
    system = load_system(system_id).for_catalogue(catalogue)
    drafts: Any = Draft
    return Start(
        system,
        msgspec.json.decode(battle, type=system.battle),
        msgspec.json.decode(draft, type=drafts[system.order] | None),
    )


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Where a new process inherits this, Ctrl+C cannot catch it halfway through its imports."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
