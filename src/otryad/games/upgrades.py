"""Noticing when a new release resolves a draft differently from how the GM last saw it."""

import hashlib
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from otryad import engine
from otryad.engine.resolution import Round
from otryad.games.access import play_as_of
from otryad.report.compose import THE_GM, compose
from otryad.report.edition import changes
from otryad.store import codec
from otryad.store.journal import Journal


def remember_result(journal: Journal, played: Round) -> None:
    """Note what the GM is being shown, and under which rules. The round then counts as drafted."""
    latest = journal.entries("resolve", round_number=journal.round)[-1:]
    now = (_fingerprint(journal.system.folder), codec.encode(played.record))
    if [(entry.key, entry.body) for entry in latest] != [now] or not journal.has_draft():
        journal.put("resolve", now[0], played.record)


def changed_by_upgrade(journal: Journal) -> list[str]:
    """The lines that differ when what he last saw is played again, with the same dice, by today's rules."""
    for entry in journal.entries("resolve", round_number=journal.round)[-1:]:
        if entry.body and entry.key != _fingerprint(journal.system.folder):
            today = play_as_of(journal, entry.version)
            seen = replace(today, record=codec.decode(journal.system, "resolve", entry.body))
            was, now = (compose(journal.system, played, THE_GM).lines() for played in (seen, today))
            return [str(line) for line in changes(was, now)]
    return []


@cache
def _fingerprint(system_folder: Path) -> str:
    """Of the rules' source, since a version number need not change with them."""
    folders = (Path(engine.__file__).parent, system_folder)
    sources = (path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:16]
