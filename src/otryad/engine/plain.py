"""Plain sight and a plain doctrine, for a system that has no rules of its own for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from operator import itemgetter

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import EVERYONE, Audience, Reader
from otryad.engine.secrets.knowledge import own_units
from otryad.engine.state import AnyBattle, Battle, O, U, Unit
from otryad.field.survey import Survey

_WORTH = itemgetter(0)


def seen_by(battle: AnyBattle, unit: Unit, fog: Survey | None = None) -> Audience:
    """A hidden unit is seen by nobody else. Any other is seen by all; or in `fog`, by those with a sight line."""
    if unit.hidden or not fog:
        return unit.own_side if unit.hidden else EVERYONE
    if unit.id in battle.seen_leaving:
        return unit.own_side + battle.seen_leaving[unit.id]
    circles = dict.fromkeys(unit.own_side)
    for other in battle.units.values():
        if other.side != unit.side and other.can_act and fog.sees(other, unit):
            circles[(audience.staff if other.is_lurking else audience.side)(other.side)[0]] = None
    return tuple(sorted(circles))


def units_seen(battle: Battle[U, O], reader: Reader, outlined: Callable[[U], U], fog: Survey | None = None) -> list[U]:
    """His own side's in full, and the others as an `outliner` has them."""
    own, units = own_units(battle, reader), []
    for key, unit in battle.units.items():
        if key in own:
            units.append(unit)
        elif not (fog or unit.hidden) or reader.may_read(seen_by(battle, unit, fog)):
            units.append(outlined(unit))
    return units


def best_orders(
    view: Battle[U, O],
    units: Sequence[U],
    options: Callable[[U, U | None], Iterable[tuple[float, O]]],
    close_in: Callable[[U, U | None], O],
) -> Iterator[O]:
    """The legal order with the best expected effect, or else a move. Both functions get the nearest foe in sight."""
    foes: dict[str, list[U]] = {}
    for unit in units:
        x, y = unit.x, unit.y
        if unit.side not in foes:
            foes[unit.side] = [foe for foe in view.units.values() if foe.side != unit.side and foe.can_act]
        nearest, least = None, inf
        for foe in foes[unit.side]:
            if (apart := (foe.x - x) ** 2 + (foe.y - y) ** 2) < least:
                nearest, least = foe, apart
        best = max(options(unit, nearest), key=_WORTH, default=None)
        yield best[1] if best else close_in(unit, nearest)
