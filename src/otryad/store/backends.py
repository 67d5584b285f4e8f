"""What differs between SQLite and PostgreSQL."""

import logging
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, exc, make_url

from otryad.store import backups
from otryad.text import InputError, cause_of, translator, windows_zip

_ = translator(__name__)
_log = logging.getLogger(__name__)
BUSY_SECONDS = 30


class Backend:
    engine: Engine
    place: str
    """Where the games are, for messages: never with a password."""
    begin_reading: str
    begin_writing: str

    def connect_to_read(self) -> Connection:
        return self.engine.connect()

    def explain(self, error: BaseException | None) -> str:
        return str(error).strip().partition("\n")[0]

    def has_lost_its_games(self) -> bool:
        """Asked of an empty database."""
        return False

    def adopt(self) -> None:
        """The database is known to be ours, or empty, and may now be changed."""

    def before_migrating(self, revision: str) -> None:
        pass

    def after_writing(self) -> None:
        pass


class SQLite(Backend):
    begin_reading = "BEGIN"
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                _("The folder {path} cannot be made: {cause}.", path=path.parent, cause=cause_of(error))
            ) from None
        self.path, self.place = path, str(path)
        self._was_there = path.exists()
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1
        )
        event.listen(self.engine, "connect", _configure)
        self._next_backup = 0.0

    def connect_to_read(self) -> Connection:
        """Even reading makes files beside the database, which a full or read-only disk forbids.

        If no change waits in those files, the database can be read alone, and the GM can still export his games.
        """
        try:
            return self.engine.connect()
        except exc.OperationalError as error:
            log = Path(f"{self.path}-wal")
            if _code(error.orig) == sqlite3.SQLITE_BUSY or (log.exists() and log.stat().st_size):
                raise
        address = f"{self.path.absolute().as_uri()}?mode=ro&immutable=1"
        alone = create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool)
        return alone.connect()

    def explain(self, error: BaseException | None) -> str:
        damaged = _("the file is damaged; «otryad restore» brings back a backup")
        unwritable = _("the file or its folder cannot be written to")
        causes = {
            sqlite3.SQLITE_CORRUPT: damaged,
            sqlite3.SQLITE_NOTADB: damaged,
            sqlite3.SQLITE_READONLY: unwritable,
            sqlite3.SQLITE_CANTOPEN: unwritable,
            sqlite3.SQLITE_FULL: _("the disk is full"),
            sqlite3.SQLITE_IOERR: _("the disk refused to read or write; it may be full"),
            sqlite3.SQLITE_BUSY: _("another program is keeping it busy"),
        }
        return causes.get(_code(error)) or super().explain(error)

    def has_lost_its_games(self) -> bool:
        """A crash or a cloud drive can leave a file of no bytes. One that was deleted is a fresh start."""
        return self._was_there and not self.path.stat().st_size and bool(backups.list_backups(self.path))

    def adopt(self) -> None:
        # The mode is kept in the file. If another process is in the way, it is setting the same one.
        with suppress(sqlite3.OperationalError), closing(self.engine.raw_connection()) as connection:
            connection.execute("PRAGMA journal_mode = WAL")

    def before_migrating(self, revision: str) -> None:
        backups.back_up(self.path, f"before-upgrade-{revision}")

    def after_writing(self) -> None:
        if time.time() < self._next_backup:
            return
        try:
            self._next_backup = backups.roll(self.path)
        except InputError as error:  # What was written is safe, so this must not look like its failure.
            self._next_backup = time.time() + backups.RETRY_SECONDS
            _log.warning("%s", error)


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves; sqlite3 would put it off until the first write.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


class PostgreSQL(Backend):
    """Writers queue on one advisory lock, so that every use case behaves as it does on SQLite."""

    begin_reading = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
    begin_writing = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'otryad')})"

    def __init__(self, url: str) -> None:
        try:
            address = make_url(url)
        except (exc.ArgumentError, ValueError):
            address = None
        if address is None or address.get_backend_name() not in ("postgresql", "postgres"):
            raise InputError(_("A database's address looks like postgresql://user:password@host/name."))
        self.place = address.set(query={}).render_as_string(hide_password=True)
        try:
            self.engine = create_engine(
                address.set(drivername="postgresql+psycopg"), pool_pre_ping=True, pool_timeout=None
            )
        except ImportError:
            raise InputError(
                _("The Windows zip cannot use PostgreSQL. That needs Otryad with Python: see docs/hosting.md.")
                if windows_zip.IS_RUNNING
                else _('PostgreSQL needs an extra: run pip install ".[postgresql]" in Otryad’s folder.')
            ) from None
