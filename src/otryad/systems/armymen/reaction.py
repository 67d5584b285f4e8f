"""Who acts when: the highest Reaction roll first, and he may wait for someone."""

from collections.abc import Iterator, Mapping, Sequence

from otryad.engine.secrets.audience import GM_ONLY
from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.command import MOST_REROLLS
from otryad.systems.armymen.events import LetGoFirst
from otryad.systems.armymen.orders import Order
from otryad.systems.armymen.sight import as_known, seen_by
from otryad.systems.armymen.soldier import Soldier

REACTION, REROLL = "reaction", "reroll"


def by_reaction(
    table: Table, battle: Battle, soldiers: Sequence[Soldier], orders: Mapping[str, Order], attempt: int = 0
) -> list[Soldier]:
    """Ties are rolled again in secret, since a tie may be with someone unseen.

    Each man's rerolls are his own dice, so the order of any two does not depend on who else is there.
    """
    by_total: dict[int, list[Soldier]] = {}
    for soldier in soldiers:
        if attempt:
            roll = Roll(soldier.id, REROLL, max(1, soldier.reaction), 6, Tally(), GM_ONLY, str(attempt))
        else:
            roll = Roll(soldier.id, REACTION, soldier.reaction, 6, Tally())
            if (order := orders.get(soldier.id)) and order.reaction_dice:
                roll.order = order.rolled_aside(order.reaction_dice)
            if table.is_read:
                roll.audience = soldier.own_side if order and order.has_provisos else seen_by(battle, soldier)
        by_total.setdefault(table.total(roll), []).append(soldier)
    ranked = []
    for total in sorted(by_total, reverse=True):
        tied = by_total[total]
        is_settled = len(tied) == 1 or attempt == MOST_REROLLS
        ranked += tied if is_settled else by_reaction(table, battle, tied, orders, attempt + 1)
    return ranked


def show_reaction(table: Table, battle: Battle, soldier: Soldier, orders: Mapping[str, Order]) -> None:
    """One who only waits rolls none, so the roll of one who might have only waited is shown once he stirs."""
    if table.is_read and soldier.id in orders and orders[soldier.id].has_provisos:
        table.disclose(Roll(soldier.id, REACTION, soldier.reaction, 6, Tally()), seen_by(battle, soldier))


def with_waiting(
    table: Table, battle: Battle, ranked: Sequence[Soldier], orders: Mapping[str, Order]
) -> Iterator[Soldier]:
    """One who out-rolled the man he waits for acts right after him; or last of all, if that man never acts.

    Waiting for one who is out of sight always puts him last: when that one acts, and whether at all, is a secret.
    """
    waiting: dict[str, list[Soldier]] = {}
    last: list[Soldier] = []
    active, come_up = {soldier.id for soldier in ranked}, set()
    for soldier in ranked:
        come_up.add(soldier.id)
        order = orders.get(soldier.id)
        awaited = as_known(battle, soldier, order.after) if order and order.after else None
        in_sight = awaited is not None and awaited is battle.units.get(awaited.id)
        if awaited and not (in_sight and awaited.id in come_up) and soldier.holds_field:
            (waiting.setdefault(awaited.id, []) if in_sight and awaited.id in active else last).append(soldier)
            table.record(LetGoFirst(audience=soldier.own_side, unit=soldier.id, other=awaited.id))
        else:
            yield from _and_followers(soldier, waiting) if waiting else (soldier,)
    for soldier in last:
        yield from _and_followers(soldier, waiting)


def _and_followers(soldier: Soldier, waiting: dict[str, list[Soldier]]) -> Iterator[Soldier]:
    queue = [soldier]
    while queue:
        yield (first := queue.pop())
        queue += reversed(waiting.pop(first.id, ()))
