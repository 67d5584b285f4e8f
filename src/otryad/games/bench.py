"""All of a round in the making, read at one moment, for a door that shows it whole."""

from typing import Any, NamedTuple

from otryad.engine.audience import GM
from otryad.engine.draft import Draft
from otryad.engine.resolution import Round
from otryad.engine.system import AnySystem
from otryad.engine.telling import Cast
from otryad.games.access import battle_in_draft, play, reading
from otryad.report.compose import cast_for
from otryad.report.worksheet import Worksheet, worksheet
from otryad.store.database import Store


class Bench(NamedTuple):
    """`battle` is what an order would find: the GM's changes made, and in a feed the moves so far."""

    system: AnySystem
    battle: Any
    draft: Draft[Any]
    played: Round
    cast: Cast[Any]
    sheet: Worksheet


def bench(store: Store, game: str) -> Bench:
    with reading(store, game) as journal:
        system, draft = journal.system, journal.draft()
        played = play(journal, draft)
        battle = played.after if system.feed else battle_in_draft(journal)
        return Bench(
            system,
            battle,
            draft,
            played,
            cast_for(system, played, GM),
            worksheet(system, draft, played, journal.version),
        )


def last_moves(store: Store, game: str) -> dict[str, int]:
    """The round of each unit's latest order, looking back ten rounds; those who have waited longest come first."""
    with reading(store, game) as journal:
        played = [
            (number, order.unit)
            for number in range(max(1, journal.round - 10), journal.round)
            for order in journal.publications(number)[-1].record.orders
        ]
        played += [(journal.round, order.unit) for order in journal.draft().orders.values()]
    latest: dict[str, int] = {}
    for number, unit in played:
        latest.pop(unit, None)
        latest[unit] = number
    return latest
