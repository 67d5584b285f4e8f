"""Opening a game, and playing its draft."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from otryad.dice.sources import NamedDice, round_key
from otryad.engine.draft import Draft
from otryad.engine.resolution import Round, amended, resolve
from otryad.report.worksheet import Worksheet, worksheet
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.text import InputError, translator

_ = translator(__name__)


@contextmanager
def reading(store: Store, game: str) -> Iterator[Journal]:
    with store.reading() as connection:
        yield Journal(connection, game)


@contextmanager
def writing(store: Store, game: str) -> Iterator[Journal]:
    with store.writing() as connection:
        yield Journal(connection, game)


@contextmanager
def drafting(store: Store, game: str) -> Iterator[Journal]:
    """For work on the round's draft. A feed goes on after the battle, with downtime."""
    with writing(store, game) as journal:
        if not journal.system.feed and journal.battle().over:
            raise InputError(_("The battle is over. Undo reopens its last round."))
        yield journal


def play(journal: Journal, draft: Draft[Any] | None = None, *, auto: bool = False) -> Round:
    return resolve(journal.system, journal.battle(), draft or journal.draft(), _dice(journal), auto=auto)


def play_as_of(journal: Journal, version: int) -> Round:
    return resolve(journal.system, journal.battle(version), journal.draft(version), _dice(journal))


def _dice(journal: Journal) -> NamedDice:
    return NamedDice(round_key(journal.secret, journal.round))


def battle_in_draft(journal: Journal) -> Any:
    """The battle that orders and amendments refer to: with the GM's changes so far."""
    return amended(journal.system, journal.battle(), journal.draft())


def current_worksheet(journal: Journal) -> Worksheet:
    draft = journal.draft()
    return worksheet(journal.system, draft, play(journal, draft), journal.version)
