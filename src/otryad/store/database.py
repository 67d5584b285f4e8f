"""Opening the database, keeping it up to date, and its transactions."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from sqlalchemy import URL, Connection, create_engine, event, exc, inspect, text

from otryad.store.schema import REVISION
from otryad.text import InputError, translator

_ = translator(__name__)
BUSY_SECONDS = 30


def home() -> Path:
    chosen = os.environ.get("OTRYAD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("otryad", appauthor=False)


class Store:
    """All of one GM's games, in one SQLite file."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / "otryad.sqlite3"
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._failure(error) from None
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)), connect_args={"timeout": BUSY_SECONDS}
        )
        event.listen(self._engine, "connect", _configure)
        # Threads that queue here wait a few milliseconds; SQLite's own retries would stall for hundreds.
        self._writer = threading.Lock()
        self._upgrade()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One writer at a time. An error inside leaves nothing changed."""
        with self._writer, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except (exc.IntegrityError, exc.ProgrammingError):
            raise
        except exc.DatabaseError as error:
            raise self._failure(error.orig) from None

    def _upgrade(self) -> None:
        with self.reading() as connection:
            found = _revision(connection)
        if found == REVISION:
            return
        if found is not None and found > REVISION:
            raise InputError(_("{path} was saved by a newer Otryad. Update this one.", path=self.path))
        from alembic import command, config  # Slow to import, and seldom needed.

        with self.writing() as connection:
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "otryad.store:migrations")
            command.upgrade(settings, "head")

    def _failure(self, cause: object) -> InputError:
        return InputError(_("Cannot use the games in {path}: {cause}.", path=self.path, cause=cause))


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves; sqlite3 would put it off until the first write.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return found
