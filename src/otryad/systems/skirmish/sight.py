"""Who sees whom. Anyone who is not hidden is in plain sight, but his sheet is his own side's secret."""

from otryad.engine.audience import EVERYONE, Audience, Reader
from otryad.engine.knowledge import outline, view_of
from otryad.engine.table import Table
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.events import Revealed
from otryad.systems.skirmish.fighter import Fighter

_IN_PLAIN_SIGHT = ("commander", "weapon", "melee_weapon", "cover", "wire", "nerve", "engaged_with")


def seen_by(battle: Skirmish, fighter: Fighter) -> Audience:
    return fighter.own_side if fighter.hidden else EVERYONE


def sees(battle: Skirmish, observer: Fighter, other: Fighter) -> bool:
    return (
        not other.hidden or other is observer or (other.side == observer.side and (other.player or not observer.player))
    )


def foes_in_sight(battle: Skirmish, fighter: Fighter) -> list[Fighter]:
    others = battle.units.values()
    return [other for other in others if other.side != fighter.side and other.can_act and sees(battle, fighter, other)]


def give_away(table: Table, fighter: Fighter) -> None:
    """An attack shows the attacker to everyone."""
    if fighter.hidden:
        fighter.hidden = False
        table.record(Revealed(audience=EVERYONE, unit=fighter.id))


def view(battle: Skirmish, reader: Reader) -> Skirmish:
    known = []
    for fighter in battle.units.values():
        if reader.may_read(fighter.own_side):
            known.append(fighter)
        elif reader.may_read(seen_by(battle, fighter)):
            known.append(_from_outside(battle, fighter))
    return view_of(battle, known)


def _from_outside(battle: Skirmish, fighter: Fighter) -> Fighter:
    """An ordinary soldier, as far as one can tell: whole, hurt or down."""
    usual = battle.catalogue.ranks["soldier"]
    wounds = min(fighter.wounds, 1, usual.health - 1) if fighter.is_standing else usual.health
    return outline(
        fighter,
        _IN_PLAIN_SIGHT,
        accuracy=usual.accuracy,
        melee=usual.melee,
        guts=usual.guts,
        health=usual.health,
        wounds=wounds,
    )
