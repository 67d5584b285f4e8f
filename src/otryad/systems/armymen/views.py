"""A reader's view of a battle: his own side whole, its contacts from outside, and the lost as last seen."""

from otryad.engine.secrets.audience import Reader
from otryad.engine.secrets.knowledge import outliner, own_units, view_of
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.sight import seen_by
from otryad.systems.armymen.soldier import ORDINARY, Shape, Soldier

_IN_PLAIN_SIGHT = (
    "commander", "vehicle", "weapon", "posture", "terrain", "height", "cover", "exposed", "moving", "surrendered",
    "last_seen", "story_marks",
)  # fmt: skip
_SHARE_LOST = {Shape.WHOLE: 0, Shape.WOUNDED: 0.2, Shape.BADLY_WOUNDED: 0.7, Shape.OUT: 1, Shape.DEAD: 2}
_STRESS_OF_PANIC = 4
_as_seen = outliner(_IN_PLAIN_SIGHT, "health", "strength", "wounds", "stress")


def view(battle: Battle, reader: Reader) -> Battle:
    units, own = {}, own_units(battle, reader)
    for soldier in battle.units.values():
        if soldier.id in own:
            units[soldier.id] = soldier
        elif reader.may_read(seen_by(battle, soldier)):
            units[soldier.id] = from_outside(battle, soldier)
    contacts = {circle: seen for circle, seen in battle.contacts.items() if seen and reader.may_read((circle,))}
    last_known = {circle: lost for circle, lost in battle.last_known.items() if lost and reader.may_read((circle,))}
    for lost in last_known.values():
        for soldier in lost.values():
            units.setdefault(soldier.id, soldier)
    return view_of(battle, units.values(), contacts=contacts, last_known=last_known, is_view=True)


def from_outside(battle: Battle, soldier: Soldier) -> Soldier:
    """An ordinary soldier or machine of his kind, as hurt and as frightened as he looks."""
    usual = battle.catalogue.vehicles[soldier.vehicle] if soldier.vehicle else ORDINARY
    wounds = round(usual.health * _SHARE_LOST[soldier.shape]) if soldier.wounds else 0
    stress = _STRESS_OF_PANIC if soldier.is_panicking and soldier.can_act else 0
    seen: Soldier = _as_seen(soldier, usual.health, usual.strength, wounds, stress)
    return seen
