"""What stands at the top of every page of a game, and in the list of games."""

from typing import NamedTuple

from otryad.engine.system import AnySystem
from otryad.games.access import reading, writing
from otryad.games.lifecycle import list_games
from otryad.store.database import Store
from otryad.text.spelling import fold

_ARCHIVED = "archived"


class Overview(NamedTuple):
    """`round` is the one being drafted, and `version` changes with every edit.

    `opening` is the battle's number until its first round is published.
    """

    name: str
    system: AnySystem
    round: int
    version: int
    units: int
    over: bool
    winner: str | None
    has_draft: bool
    opening: int | None

    @property
    def is_closed(self) -> bool:
        """Whether no round can be drafted. A feed goes on after the battle, with downtime."""
        return self.over and not self.system.feed


def overview(store: Store, game: str) -> Overview:
    with reading(store, game) as journal:
        battle = journal.battle()
        return Overview(
            journal.name,
            journal.system,
            journal.round,
            journal.version,
            len(battle.units),
            battle.over,
            battle.winner,
            journal.has_draft(),
            battle.number if journal.round == 1 or journal.opens_battle() else None,
        )


def has_game(store: Store, game: str) -> bool:
    return any(fold(listing.name) == fold(game) for listing in list_games(store))


def is_archived(store: Store, game: str) -> bool:
    with reading(store, game) as journal:
        return bool(journal.setting(_ARCHIVED, bool))


def set_archived(store: Store, game: str, *, archived: bool) -> None:
    """An archived game only leaves the desk's list of those to continue."""
    with writing(store, game) as journal:
        journal.put_setting(_ARCHIVED, archived)
