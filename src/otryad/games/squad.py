"""The squad's records between fights, which the GM keeps with moves of his own."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from otryad.engine.system import AnySystem
from otryad.games.access import reading
from otryad.games.drafts import look_at_draft
from otryad.games.odds import present_battle
from otryad.games.orders import give_order
from otryad.store.database import Store


class Records(NamedTuple):
    """`start` is the battle as last published. `now` counts the unpublished moves too."""

    system: AnySystem
    start: Any
    now: Any


def records(store: Store, game: str) -> Records:
    with reading(store, game) as journal:
        return Records(journal.system, journal.battle(), present_battle(journal))


def make_move(store: Store, game: str, unit: str | None, fields: Mapping[str, object]) -> list[str]:
    """Add a move to the feed, and return what the rules have against it."""
    (made,) = give_order(store, game, [unit] if unit else [], fields)
    return [each.text for each in look_at_draft(store, game).warnings if each.order == made.id and not each.allowed]
