"""The desk's long calculations: the one that is running, and the last answers.

They are kept apart from the games, in a file that all of a server's processes share and that may be deleted.
"""

import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import NamedTuple

import msgspec

from otryad.store.database import StoreError, home
from otryad.text import InputError, translator

_ = translator(__name__)
MOST_KEPT = 30
LONGEST_SILENCE = 15
"""Seconds. A job that has not reported for longer has died with its process."""

_TABLE = """CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT, kind TEXT, basis TEXT, asked TEXT,
    done INTEGER DEFAULT 0, due INTEGER DEFAULT 0, answer BLOB, error TEXT, heard REAL
)"""


class Job(NamedTuple):
    """`basis` names the state that it started from, and `asked` is its form. It ends with an `answer` or an `error`."""

    id: int
    game: str
    kind: str
    basis: str
    asked: dict[str, str]
    done: int
    due: int
    answer: bytes | None
    error: str | None


def begin(game: str, kind: str, basis: str, asked: Mapping[str, str]) -> int:
    """One runs at a time, since it takes every core."""
    with _opened() as connection:
        connection.execute("BEGIN IMMEDIATE")
        if other := _running(connection):
            raise InputError(
                _(
                    "A calculation for «{game}» is still running. Wait for it, or stop it.",
                    game=other.game,
                )
            )
        connection.execute("DELETE FROM jobs WHERE heard IS NOT NULL")
        row = (game, kind, basis, msgspec.json.encode(asked), time.time())
        added = connection.execute("INSERT INTO jobs (game, kind, basis, asked, heard) VALUES (?, ?, ?, ?, ?)", row)
        return added.lastrowid or 0


def report(job: int, done: int, due: int) -> bool:
    """Whether the job is still wanted."""
    with _opened() as connection:
        change = "UPDATE jobs SET done = ?, due = ?, heard = ? WHERE id = ? AND heard IS NOT NULL"
        return connection.execute(change, (done, due, time.time(), job)).rowcount > 0


def end(job: int, answer: bytes | None = None, error: str | None = None) -> None:
    with _opened() as connection:
        connection.execute("UPDATE jobs SET answer = ?, error = ?, heard = NULL WHERE id = ?", (answer, error, job))
        latest = "SELECT max(id) FROM jobs WHERE heard IS NULL GROUP BY game, kind ORDER BY 1 DESC LIMIT ?"
        connection.execute(f"DELETE FROM jobs WHERE heard IS NULL AND id NOT IN ({latest})", (MOST_KEPT,))


def cancel(job: int) -> None:
    """One that has ended meanwhile keeps its answer."""
    with _opened() as connection:
        connection.execute("DELETE FROM jobs WHERE id = ? AND heard IS NOT NULL", (job,))


def running() -> Job | None:
    with _opened() as connection:
        return _running(connection)


def finished(game: str, kind: str) -> Job | None:
    with _opened() as connection:
        return _find(connection, "heard IS NULL AND game = ? AND kind = ?", game, kind)


def _running(connection: sqlite3.Connection) -> Job | None:
    return _find(connection, "heard > ?", time.time() - LONGEST_SILENCE)


def _find(connection: sqlite3.Connection, condition: str, *values: object) -> Job | None:
    row = connection.execute(f"SELECT {', '.join(Job._fields)} FROM jobs WHERE {condition}", values).fetchone()
    return Job(*row)._replace(asked=msgspec.json.decode(row[4])) if row else None


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = home() / "forecasts.cache"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=LONGEST_SILENCE)) as connection, connection:
            connection.execute(_TABLE)
            yield connection
    except (sqlite3.DatabaseError, OSError) as error:
        raise StoreError(
            _(
                "Cannot use {place}: {cause}. It holds only forecasts, so you may delete it.",
                place=path,
                cause=error,
            )
        ) from None
