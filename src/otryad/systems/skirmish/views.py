"""A reader's view of a skirmish. He knows where those in sight are, but only his own side's sheets."""

from msgspec.structs import replace

from otryad.engine.secrets.audience import Reader
from otryad.engine.secrets.knowledge import outliner, own_units, view_of
from otryad.engine.state import ON_FIELD, Whereabouts
from otryad.systems.skirmish.battle import Sighting, Skirmish
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.lookouts import all_watched
from otryad.systems.skirmish.riders import is_shut_in, kind_of

_IN_PLAIN_SIGHT = (
    "commander", "weapon", "melee_weapon", "cover", "wire", "nerve", "engaged_with", "vehicle", "crew", "has_riders",
    "aboard", "story_marks",
)  # fmt: skip
_GUESSED = ("accuracy", "melee", "guts", "health", "wounds")
_as_seen = outliner(_IN_PLAIN_SIGHT, *_GUESSED)
_as_remembered = outliner(("vehicle",), *_GUESSED, "last_seen", "x", "y", "whereabouts")


def view(battle: Skirmish, reader: Reader) -> Skirmish:
    seers, own, known = all_watched(battle).seers if battle.has_fog else None, own_units(battle, reader), []
    for fighter in battle.units.values():
        if fighter.id in own:
            known.append(fighter)
        elif not fighter.hidden and (reader.may_read(seers[fighter.id]) if seers else not is_shut_in(battle, fighter)):
            known.append(_from_outside(battle, fighter))
        elif fighter.id in battle.sightings and (sighting := _last_sighting(battle, fighter, reader)):
            known.append(_from_memory(battle, fighter, sighting))
    view = view_of(battle, known)
    for fighter in known:
        if fighter.assumed and (fighter.engaged_with or fighter.aboard):
            # He may be fighting a third side's man round the corner.
            foes = tuple(foe for foe in fighter.engaged_with if _is_in_sight(view, foe))
            aboard = fighter.aboard if fighter.aboard and _is_in_sight(view, fighter.aboard) else None
            view.units[fighter.id] = replace(fighter, engaged_with=foes, aboard=aboard)
    return view


def _is_in_sight(view: Skirmish, fighter_id: str) -> bool:
    return fighter_id in view.units and not view.units[fighter_id].last_seen


def _last_sighting(battle: Skirmish, fighter: Fighter, reader: Reader) -> Sighting | None:
    sightings, last = battle.sightings[fighter.id], None
    for sighting in sightings.values():
        if last is None or sighting.round > last.round:
            made_by = tuple([circle for circle, other in sightings.items() if other == sighting])
            last = sighting if reader.may_read(fighter.own_side + made_by) else last
    return last


def _ordinary(battle: Skirmish, fighter: Fighter) -> tuple[int, int, int, int]:
    usual = battle.catalogue.ranks["soldier"]
    return usual.accuracy, usual.melee, usual.guts, kind_of(battle, fighter).health if fighter.vehicle else usual.health


def _from_outside(battle: Skirmish, fighter: Fighter) -> Fighter:
    """An ordinary soldier, as far as one can tell: whole, hurt or down."""
    accuracy, melee, guts, health = _ordinary(battle, fighter)
    wounds = (1 if fighter.wounds and health > 1 else 0) if fighter.is_standing else health
    seen: Fighter = _as_seen(fighter, accuracy, melee, guts, health, wounds)
    return seen


def _from_memory(battle: Skirmish, fighter: Fighter, sighting: Sighting) -> Fighter:
    """Who he is, and where and when he was last seen. The fallen stay where they fell."""
    accuracy, melee, guts, health = _ordinary(battle, fighter)
    when = 0 if sighting.down or sighting.fled or sighting.captive else sighting.round
    where = Whereabouts.LEFT if sighting.fled else Whereabouts.CAPTIVE if sighting.captive else ON_FIELD
    remembered: Fighter = _as_remembered(
        fighter, accuracy, melee, guts, health, health if sighting.down else 0, when, sighting.x, sighting.y, where
    )
    return remembered
