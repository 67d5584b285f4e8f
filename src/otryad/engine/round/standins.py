"""Orders for the units that have none, so that nobody stalls a round."""

from collections.abc import Collection, Iterable, Iterator
from typing import Literal, TypeAlias

from msgspec.structs import replace

from otryad.engine.mission.leaving import is_leaving
from otryad.engine.mission.pursuit import pursue
from otryad.engine.provisos.foreseeing import repeated
from otryad.engine.round.events import Absent
from otryad.engine.secrets.knowledge import side_reader
from otryad.engine.state import B, O, Source, U, WhenAway
from otryad.engine.system import System
from otryad.engine.tables.table import Table

_DOCTRINE = Source.DOCTRINE
Auto: TypeAlias = bool | Literal["absent"]
"""Whether the doctrine plays all who have no order. For the "absent", it leaves hidden NPCs in their ambush."""


def stand_ins(system: System[B, U, O], table: Table, battle: B, ordered: Collection[str], *, auto: Auto) -> Iterator[O]:
    """With `auto` the doctrine plays them all. Without, it plays only the NPCs that are not lying hidden,
    and a feed gets nothing: there, nobody waits for anybody."""
    if system.pace.one_order_each:
        return _round_orders(system, table, battle, ordered, auto=auto)
    return _feed_moves(system, table, battle, ordered, auto=auto) if auto else iter(())


def _feed_moves(
    system: System[B, U, O], table: Table, battle: B, ordered: Collection[str], *, auto: Auto
) -> Iterator[O]:
    waiting = [unit for unit in battle.units.values() if unit.id not in ordered]
    while waiting:
        unit = waiting.pop(0)
        if not unit.can_act or (unit.is_lurking and auto is not True):
            continue
        view = system.known(battle, side_reader(unit.side, npc=not unit.player))
        for order in _by_doctrine(pursue(system, view, [unit])):
            if responder := system.doctrine.responder(battle, order, waiting):
                waiting.sort(key=lambda each: each is not responder)
            table.awaits_a_move = responder is not None
            yield order
            table.awaits_a_move = False
    yield from _by_doctrine(system.doctrine.closing_orders(battle))


def _round_orders(
    system: System[B, U, O], table: Table, battle: B, ordered: Collection[str], *, auto: Auto
) -> Iterator[O]:
    groups: dict[tuple[str, bool], list[U]] = {}
    for unit in battle.units.values():
        if unit.can_act and unit.id not in ordered:
            groups.setdefault((unit.side, unit.hidden and unit.is_lurking), []).append(unit)
    for (side, lurking), units in groups.items():
        # NPCs in the open know only what their side's players do, or their moves would betray a hidden comrade.
        view = system.known(battle, side_reader(side, npc=lurking))
        left_to_doctrine = []
        for unit in units:
            if battle.last_orders and is_leaving(
                battle, unit
            ):  # It takes several rounds, and he need not say it again.
                if unit.player:
                    table.record(Absent(audience=unit.own_side, unit=unit.id, stand_in=WhenAway.REPEAT))
                yield replace(battle.last_orders[unit.id], source=Source.DEFAULT)
            elif auto is True or ((auto or unit.when_away is WhenAway.DOCTRINE) if unit.player else not unit.hidden):
                left_to_doctrine.append(unit)
                if unit.player and not auto:
                    table.record(Absent(audience=unit.own_side, unit=unit.id, stand_in=WhenAway.DOCTRINE))
            elif order := _by_default(system, table, view, unit, battle.last_orders.get(unit.id)):
                yield replace(order, source=Source.DEFAULT)
        yield from _by_doctrine(pursue(system, view, left_to_doctrine))


def _by_doctrine(orders: Iterable[O]) -> Iterator[O]:
    for order in orders:
        order.source = _DOCTRINE
        yield order


def _by_default(system: System[B, U, O], table: Table, view: B, unit: U, last: O | None) -> O | None:
    repeats = unit.player and unit.when_away is WhenAway.REPEAT
    again = repeated(system, view, unit, last) if repeats and last else None
    if unit.player:
        stand_in = WhenAway.REPEAT if again else WhenAway.KEEP_DOWN
        table.record(Absent(audience=unit.own_side, unit=unit.id, stand_in=stand_in))
    return again or system.doctrine.keep_down(unit)
