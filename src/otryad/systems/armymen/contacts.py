"""Gaining and losing contact. A squad keeps an enemy while any of its men has a line of sight to him."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import Audience
from otryad.engine.state import Whereabouts
from otryad.engine.tables.table import Table
from otryad.field.plane import Located, Point
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.events import Revealed, Spotted, Vanished
from otryad.systems.armymen.ground import in_line_of_sight, square_of, within
from otryad.systems.armymen.sight import circle_of, is_in_plain_view, knows
from otryad.systems.armymen.soldier import Soldier
from otryad.systems.armymen.views import from_outside

Circles = dict[str, list[Soldier]]


def watchers(table: Table, battle: Battle) -> Circles:
    """Those who can keep watch, by circle. Sorted, or which side goes first would depend on who is there unseen."""
    sides: Circles = {}
    lurking: Circles = {}  # They come last, since they listen to their sides.
    for soldier in battle.units.values():
        if soldier.can_act:
            circles = lurking if soldier.hidden and soldier.is_lurking else sides
            circles.setdefault(soldier.own_side[0], []).append(soldier)
    return {circle: circles[circle] for circles in (sides, lurking) for circle in table.in_order(circles)}


def make_contact(battle: Battle, watcher: Soldier, other: Soldier) -> None:
    circle = circle_of(watcher)
    battle.contacts.setdefault(circle, {})[other.id] = watcher.id
    battle.last_known.get(circle, {}).pop(other.id, None)


def give_away(table: Table, battle: Battle, soldier: Soldier) -> None:
    """An attack shows the attacker to every enemy with a line of sight to him."""
    come_out(battle, soldier)
    _show(table, battle, soldier, lambda other: other.can_act and in_line_of_sight(battle, other, soldier))


def join(table: Table, battle: Battle, helper: Soldier, helped: Soldier) -> None:
    """Whoever sees one of them sees both, or a man would be bandaged by nobody, or bandage the air."""
    if helper.own_side != helped.own_side:
        come_out(battle, helper)
        come_out(battle, helped)
    _show(table, battle, helper, lambda other: knows(battle, other, helped))
    _show(table, battle, helped, lambda other: knows(battle, other, helper))


def _show(table: Table, battle: Battle, soldier: Soldier, notices: Callable[[Soldier], bool]) -> None:
    told: Audience = ()
    aware = {soldier.side}
    for other in battle.units.values():
        if other.side in aware:
            continue
        if knows(battle, other, soldier):
            if not other.is_lurking:
                aware.add(other.side)
        elif notices(other):
            make_contact(battle, other, soldier)
            told += () if other.is_lurking else other.own_side
    if told:
        table.record(Revealed(audience=told, unit=soldier.id, at=square_of(soldier)))


def unseen_beside(battle: Battle, soldier: Soldier, spot: Point) -> list[Soldier]:
    """The enemies whom he would find next to him there. Only so is a fallen one ever found."""
    return [
        other
        for other in within(1, spot, battle.units.values())
        if other.side != soldier.side
        and other.whereabouts is not Whereabouts.LEFT
        and not knows(battle, soldier, other)
        and in_line_of_sight(battle, spot, other)
    ]


def meet(table: Table, battle: Battle, soldier: Soldier, foes: Sequence[Soldier]) -> None:
    """He sees them as he arrives, in time to act. They notice him only at the turn's close."""
    for foe in foes:
        make_contact(battle, soldier, foe)
    table.record(Spotted(audience=soldier.own_side, unit=soldier.id, others={foe.id: square_of(foe) for foe in foes}))


def come_out(battle: Battle, soldier: Soldier) -> None:
    """He stops lying hidden, and tells his side whom he has been watching. Enemies must still spot him."""
    if not soldier.hidden:
        return
    watched = battle.contacts.get(circle_of(soldier), {}) if soldier.is_lurking else {}
    soldier.hidden = False
    for other_id, watcher_id in watched.items():
        if watcher_id == soldier.id and other_id in battle.units:
            make_contact(battle, soldier, battle.units[other_id])


def follow(table: Table, battle: Battle, mover: Soldier, path: Sequence[Point]) -> None:
    """Those who lose sight of him on this path remember the last square where they saw him."""
    for circle, contacts in battle.contacts.items() if battle.ground or battle.clouds else ():
        if mover.id in contacts and not _keeps(battle, circle, mover):
            _lose(table, battle, circle, mover, _last_seen_on(battle, _men_of(battle, circle), path))


def _last_seen_on(battle: Battle, men: Sequence[Soldier], path: Sequence[Point]) -> Point:
    return next((square for square in reversed(path) if _watcher(battle, men, square)), path[0])


def _men_of(battle: Battle, circle: str) -> list[Soldier]:
    return [man for man in battle.units.values() if circle in man.own_side and man.can_act]


def check_contacts(table: Table, battle: Battle) -> None:
    """Drop those whom nobody sees any longer, since the watchers have moved or fallen."""
    for circle, contacts in battle.contacts.items():
        for other_id in list(contacts):
            other = battle.units.get(other_id)
            if other is None:
                del contacts[other_id]
            elif not _keeps(battle, circle, other):
                _lose(table, battle, circle, other, other)


def hide_or_reveal(battle: Battle, soldier: Soldier) -> None:
    """The GM has set `hidden`: every enemy forgets him, or else every enemy learns where he is."""
    for contacts in battle.contacts.values():
        contacts.pop(soldier.id, None)
    for lost in battle.last_known.values():
        lost.pop(soldier.id, None)
    for other in () if soldier.hidden else battle.units.values():
        if other.side != soldier.side:
            battle.contacts.setdefault(audience.side(other.side)[0], {})[soldier.id] = ""


def recall(battle: Battle, soldier: Soldier, earlier: Battle) -> None:
    known: tuple[tuple[dict[str, dict[str, Any]], dict[str, dict[str, Any]]], ...] = (
        (battle.contacts, earlier.contacts),
        (battle.last_known, earlier.last_known),
    )
    for now, then in known:
        for circle in sorted(now.keys() | then.keys()):
            if soldier.id in then.get(circle, ()):
                now.setdefault(circle, {})[soldier.id] = then[circle][soldier.id]
            elif now.get(circle, {}).pop(soldier.id, None) is not None and not now[circle] and circle not in then:
                del now[circle]


def displace(battle: Battle, soldier: Soldier) -> None:
    """The GM has moved him. Whoever cannot see the new square forgets him, rather than lose sight of him there."""
    for circle, contacts in battle.contacts.items():
        if soldier.id in contacts and not _keeps(battle, circle, soldier):
            del contacts[soldier.id]


def _keeps(battle: Battle, circle: str, other: Soldier) -> bool:
    contacts = battle.contacts[circle]
    # Whoever saw him last most likely still does.
    last = battle.units.get(contacts[other.id])
    if last and last.can_act and last.own_side[0] == circle and in_line_of_sight(battle, last, other):
        return True
    men = _men_of(battle, circle)
    if men and men[0].side != other.side and (watcher := _watcher(battle, men, other)):
        contacts[other.id] = watcher.id
        return True
    return False


def _watcher(battle: Battle, men: Iterable[Soldier], where: Located) -> Soldier | None:
    for man in men:
        if in_line_of_sight(battle, man, where):
            return man
    return None


def _lose(table: Table, battle: Battle, circle: str, other: Soldier, where: Located) -> None:
    del battle.contacts[circle][other.id]
    if is_in_plain_view(battle, other):
        return
    remembered = replace(from_outside(battle, other), last_seen=battle.round)
    if (where.x, where.y) != (other.x, other.y):
        remembered.x, remembered.y, remembered.cover = where.x, where.y, False
    if type(remembered) is not Soldier:  # What house rules add to a sheet is not remembered.
        remembered = Soldier(**{key: getattr(remembered, key) for key in Soldier.__struct_fields__})
    battle.last_known.setdefault(circle, {})[other.id] = remembered
    if (
        table.is_read
        and other.can_act
        and any(man.can_act and circle_of(man) == circle for man in battle.units.values())
    ):
        table.record(Vanished(audience=(circle,), unit=other.id, at=square_of(where)))
