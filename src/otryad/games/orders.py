"""Taking orders: from a pasted thread, or field by field."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from otryad.engine.state import AnyBattle, Order
from otryad.engine.telling import Cast
from otryad.engine.values import Form, find_unit
from otryad.games.access import battle_in_draft, drafting
from otryad.intake.threads import read_thread
from otryad.report.worksheet import OrderRow, order_row
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.text import InputError, translator
from otryad.text.spelling import fold

_ = translator(__name__)


class Taken(NamedTuple):
    """`unread` is the text in which no order was found."""

    orders: list[OrderRow]
    unread: list[str]


def take_orders(store: Store, game: str, thread: str, *, dry_run: bool = False) -> Taken:
    """Each order replaces its unit's earlier one. A feed appends instead, and skips the posts that it has."""
    with drafting(store, game) as journal:
        battle, draft = battle_in_draft(journal), journal.draft()
        reading = read_thread(journal.system, battle, thread)
        orders = [order for order in reading.orders if not (journal.system.feed and order.id in draft.orders)]
        for order in () if dry_run else orders:
            journal.put("order", order.id, order)
        return Taken(_rows(journal, battle, orders), reading.unread)


def give_order(
    store: Store,
    game: str,
    units: Sequence[str],
    fields: Mapping[str, object],
    *,
    entry: str | None = None,
    seen: int | None = None,
) -> list[OrderRow]:
    """One order for a unit or a group. In a feed, `entry` is the move to correct, which keeps its dice."""
    with drafting(store, game) as journal:
        system, battle = journal.system, battle_in_draft(journal)
        values = Form(system.order, system.glossary, battle).read_all(fields)
        if "action" not in values:
            raise InputError(_("An order needs an action."), field="action")
        orders = []
        for unit_id in find_group(battle, units):
            order_id = (entry or secrets.token_hex(4)) if system.feed else unit_id
            orders.append(system.order(id=order_id, unit=unit_id, **values))
            journal.put("order", order_id, orders[-1], seen=seen)
        return _rows(journal, battle, orders)


def withdraw_order(store: Store, game: str, order: str) -> None:
    """Take an order out of the draft without a trace, as if it had never come."""
    with drafting(store, game) as journal:
        journal.put("order", find_order(battle_in_draft(journal), list(journal.draft().orders.values()), order).id)


def find_order(battle: AnyBattle, orders: Sequence[Order], reference: str) -> Order:
    """An order by its id, or a unit's latest by the unit's name."""
    if found := next((order for order in orders if order.id == reference), None):
        return found
    unit = find_unit(battle, reference)
    if found := next((order for order in reversed(orders) if order.unit == unit.id), None):
        return found
    raise InputError(_("{name} has no order this round.", name=unit.name))


def find_group(battle: AnyBattle, names: Sequence[str]) -> list[str]:
    """The ids of the units named. «Культист» also stands for «Культист 1», «Культист 2» and so on."""
    ids = []
    for name in names:
        numbered = [
            unit.id
            for unit in battle.units.values()
            if unit.can_act and fold(unit.name).rstrip("0123456789") == f"{fold(name)} "
        ]
        exact = any(fold(unit.name) == fold(name) for unit in battle.units.values())
        ids += numbered if numbered and not exact else [find_unit(battle, name).id]
    return list(dict.fromkeys(ids))


def _rows(journal: Journal, battle: Any, orders: Sequence[Order]) -> list[OrderRow]:
    cast = Cast(journal.system.glossary, battle, battle)
    return [order_row(order, cast) for order in orders]
