"""What stands at the top of every page of a game."""

from typing import NamedTuple

from otryad.engine.system import AnySystem
from otryad.games.access import reading
from otryad.games.lifecycle import from_sample, list_games
from otryad.store.database import Store
from otryad.text.spelling import fold


class Overview(NamedTuple):
    """`round` is the one being drafted, and `version` changes with every edit."""

    name: str
    system: AnySystem
    round: int
    version: int
    units: int
    over: bool
    winner: str | None
    has_draft: bool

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
        )


def has_game(store: Store, game: str) -> bool:
    return any(fold(listing.name) == fold(game) for listing in list_games(store))


def sample_titles(system: AnySystem) -> dict[str, str]:
    return {name: from_sample(system, name).battle.title or name for name in system.samples}
