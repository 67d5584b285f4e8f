"""Who sees whom. Anyone in one fighter's sight is known to the whole side.

On an open plane all who are not hidden are in sight. On a map or in smoke it takes a sight line, and a side that
loses one remembers where it saw him last.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import EVERYONE, Audience
from otryad.engine.secrets.onlookers import in_both, without
from otryad.engine.state import Whereabouts
from otryad.engine.tables.table import Table
from otryad.systems.skirmish.battle import Sighting, Skirmish
from otryad.systems.skirmish.events import Revealed, SightChanged
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.lookouts import Lookouts, all_watched, foes_among, sides_of, watching
from otryad.systems.skirmish.riders import is_shut_in, ride_of, riders_of
from otryad.systems.skirmish.terrain import Way, clear_from

_LEFT, _CAPTIVE = Whereabouts.LEFT, Whereabouts.CAPTIVE


def seen_by(battle: Skirmish, fighter: Fighter) -> Audience:
    if fighter.hidden or (fighter.aboard and is_shut_in(battle, fighter)):
        return fighter.own_side
    if not battle.has_fog:
        return EVERYONE
    return battle.in_sight.get(fighter.id) or watching(battle, fighter)


def witnesses(battle: Skirmish, fighter: Fighter, other: Fighter | None) -> Audience:
    return in_both(seen_by(battle, fighter), seen_by(battle, other)) if other else seen_by(battle, fighter)


def blind_to(battle: Skirmish, attacker: Fighter, victim: Fighter) -> Audience:
    """Who sees the victim, but not the attacker."""
    return without(battle, seen_by(battle, victim), seen_by(battle, attacker))


def knows(battle: Skirmish, observer: Fighter, other: Fighter) -> bool:
    """Whether he knows where the other is now, if only from a comrade."""
    if other.side == observer.side:
        return not (other.hidden and other.is_lurking) or observer.is_lurking
    if other.hidden or other.last_seen or (other.aboard and is_shut_in(battle, other)):
        return False
    seen = battle.in_sight.get(other.id) or seen_by(battle, other)
    return seen == EVERYONE or observer.own_side[0] in seen


def known_foes(battle: Skirmish, fighter: Fighter) -> list[Fighter]:
    side = fighter.side
    return [
        other
        for other in battle.units.values()
        if other.side != side
        and other.can_act
        and (other.vehicle is None or other.is_manned)
        and knows(battle, fighter, other)
    ]


def foes_in_sight(battle: Skirmish, fighter: Fighter) -> list[Fighter]:
    """Those whom he sees with his own eyes."""
    return clear_from(battle, fighter, known_foes(battle, fighter))


def why_no_target(battle: Skirmish, fighter: Fighter, named: str | None) -> str:
    """One whom his side does not see is refused in the same words as one who does not exist."""
    if not named or named == fighter.id:
        return "target_unstated"
    target = battle.units.get(named)
    return "target_out" if target and not target.can_act and knows(battle, fighter, target) else "no_target"


def give_away(table: Table, battle: Skirmish, fighter: Fighter) -> None:
    """An attack shows the attacker to everyone who has a sight line to him, and with him all who share his vehicle."""
    if fighter.hidden:
        fighter.hidden = False
        look_at(battle, fighter)
        table.record(Revealed(audience=seen_by(battle, fighter), unit=fighter.id))
        for other in riders_of(battle, fighter) if fighter.vehicle else filter(None, [ride_of(battle, fighter)]):
            give_away(table, battle, other)


def show_together(table: Table, battle: Skirmish, one: Fighter, other: Fighter) -> None:
    """Nobody stays hidden who lays hands on one in the open, or he would be bandaged or dragged by nobody."""
    if one.hidden != other.hidden or one.own_side != other.own_side:
        give_away(table, battle, one)
        give_away(table, battle, other)


@contextmanager
def sight_held(battle: Skirmish) -> Iterator[None]:
    """Work out once who sees whom. Within a turn, whoever falls has still seen who shot him."""
    look_around(battle)
    try:
        yield
    finally:
        battle.in_sight = {}


def look_around(battle: Skirmish) -> None:
    if battle.has_fog:
        seers, foes = all_watched(battle)
        battle.in_sight.update(seers)
        for key, circles in foes.items():
            _sighted(battle, battle.units[key], circles)


def look_at(battle: Skirmish, *fighters: Fighter) -> None:
    """For those who have just moved, or come out of hiding."""
    if battle.has_fog:
        lookouts = Lookouts(battle)
        for fighter in fighters:
            _note(battle, fighter, lookouts.watching(fighter), lookouts.sides)


def before_fog(battle: Skirmish) -> None:
    """Smoke is about to rise on an open plane, so all note where they saw the others last."""
    sides = sides_of(battle)
    for fighter in () if battle.has_fog else battle.units.values():
        _note(battle, fighter, seen_by(battle, fighter), sides)


def remember(battle: Skirmish, fighter: Fighter) -> None:
    """Those who are watching him note what has become of him, in case they lose sight of him."""
    if fighter.id in battle.in_sight:
        _note(battle, fighter, battle.in_sight[fighter.id], sides_of(battle))


def seen_all_along(battle: Skirmish, fighter: Fighter, way: Way) -> Audience:
    if fighter.hidden:
        return fighter.own_side
    lookouts, seen = Lookouts(battle), EVERYONE
    for square in way:
        seen = in_both(seen, lookouts.watching(fighter, square))
    return seen


def report_contacts(table: Table, battle: Skirmish, before: dict[str, Audience]) -> None:
    """Tell each side whom it has come to see since `before`, and whom it has lost."""
    if not (table.is_read and (before or battle.clouds)):
        return
    looking = (fighter.side for fighter in battle.units.values() if fighter.keeps_watch and not fighter.is_lurking)
    for side in dict.fromkeys(looking):
        told = audience.side(side)
        for fighter in battle.units.values():
            # To say nothing of one who has left unseen would tell that he has.
            if fighter.side != side and (fighter.can_act or fighter.id in battle.seen_leaving) and not fighter.hidden:
                then = before.get(fighter.id) or (fighter.own_side if is_shut_in(battle, fighter) else EVERYONE)
                was, now = (told[0] in seen or seen == EVERYONE for seen in (then, seen_by(battle, fighter)))
                if was != now and (was or fighter.can_act):
                    table.record(SightChanged(audience=told, unit=fighter.id, side=side, seen=now))


def _note(battle: Skirmish, fighter: Fighter, seen: Audience, sides: tuple[str, ...]) -> None:
    battle.in_sight[fighter.id] = seen
    if not fighter.hidden and (circles := foes_among(seen, sides, fighter.side)):
        _sighted(battle, fighter, circles)


def _sighted(battle: Skirmish, fighter: Fighter, circles: Audience) -> None:
    where = fighter.whereabouts
    sighting = Sighting(fighter.x, fighter.y, battle.round, not fighter.is_standing, where is _LEFT, where is _CAPTIVE)
    sightings = battle.sightings.setdefault(fighter.id, {})
    for circle in circles:
        sightings[circle] = sighting
