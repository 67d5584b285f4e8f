"""What stands between a hit and a machine."""

from otryad.engine.tables.tally import Tally
from otryad.systems.wanzer.model import Armour, Frame, Hit, Machine, Operation, Plating, Range, Tag, Weapon
from otryad.systems.wanzer.model.position import cover_against, is_indoors
from otryad.systems.wanzer.model.remembering import remembered
from otryad.systems.wanzer.model.sight import design_known_to
from otryad.systems.wanzer.model.terms import HANDS
from otryad.systems.wanzer.move import hooks
from otryad.systems.wanzer.sheet import build

CAPPED_AT = 2
_STOPPED_BY = {Tag.IMPACT: Plating.IMPACT, Tag.PIERCING: Plating.PIERCING, Tag.THERMAL: Plating.THERMAL}
_MAY_DO_NOTHING = frozenset((Tag.SMOKE, Tag.VACUUM))
_BODY = ("model", *Frame, "lost", "mended", "stripped", "ruined", *HANDS, *(f"{hand}_plating" for hand in HANDS))


def _plating_against(tags: tuple[Tag, ...]) -> Plating | None:
    """Nothing on a wanzer stops a cut, or damage of no type."""
    if Tag.CUTTING in tags:
        return None
    return next((_STOPPED_BY[tag] for tag in tags if tag in _STOPPED_BY), None)


@remembered(*_BODY)
def _fitted(
    battle: Operation, machine: Machine, tags: tuple[Tag, ...]
) -> tuple[Plating | None, tuple[Frame, ...], tuple[tuple[Plating, int], ...]]:
    """The first three fields of its `Armour` against a weapon with these tags."""
    catalogue, plating = battle.catalogue, _plating_against(tags)
    held = ((hand, build.item(catalogue, machine, hand)) for hand in HANDS if hand not in machine.ruined)
    return (
        plating,
        tuple(frame for frame, kind in build.plates(catalogue, machine) if kind is plating),
        tuple((getattr(machine, f"{hand}_plating"), item.armour) for hand, item in held if item and item.armour),
    )


def armour_against(battle: Operation, victim: Machine, hit: Hit) -> Tally:
    plating, plates, shields = _fitted(battle, victim, hit.weapon.tags)
    attacker = battle.units.get(hit.attacker or "")
    exposed = hit.past_cover or Tag.ARTILLERY in hit.weapon.tags
    armour = Armour(
        plating, plates, shields, 0, 0 if exposed else cover_against(battle, victim, attacker or victim), {}
    )
    if shields and not (hit.rear or hit.past_shield or victim.prone):
        armour.shield = armour.best_shield()
    if passives := hooks.passives(battle, victim):
        hooks.own_armour.fire(passives, hit, victim, armour)
    if hit.skills:
        hooks.foes_armour.fire(hit.skills, hit, armour)
    points = min(CAPPED_AT, len(armour.plates)) if battle.switches.armour_cap else len(armour.plates)
    secret = design_known_to(victim)
    tally = Tally.of("rule.armour", points, "armour", secret)
    if armour.shield:
        tally.add("special.shield", armour.shield, "shield", secret)
    for rule, value in armour.skills.items():
        tally.add(rule, value, "", secret)
    return tally.add("rule.cover", armour.cover, "cover")


def own_armour(battle: Operation, machine: Machine, plating: Plating) -> int:
    """What its frames and its skills put against a shot of that type, with neither a shield nor cover."""
    weapon = Weapon("", 0, (Tag(plating),))
    shot = Hit(id="", attacker=None, target=machine.id, weapon=weapon, damage=Tally([]), range=Range.NEAR)
    shot.past_cover = shot.past_shield = True
    return armour_against(battle, machine, shot).total


def harmless_outdoors(battle: Operation, victim: Machine, hit: Hit) -> bool:
    return Tag.VACUUM in hit.weapon.tags and not (hit.enclosed or is_indoors(battle, victim))


def damage_on_arrival(battle: Operation, victim: Machine, hit: Hit, damage: Tally) -> Tally:
    """Smoke does nothing, and nor does a vacuum bomb in the open, whatever was added to them."""
    if _MAY_DO_NOTHING.isdisjoint(hit.weapon.tags):
        return damage
    if Tag.SMOKE in hit.weapon.tags:
        return damage.copy().add("tag.smoke", -damage.total)
    if harmless_outdoors(battle, victim, hit):
        return damage.copy().add("tag.vacuum", -damage.total, "in_the_open")
    return damage
