"""What stands between a hit and a machine."""

from dataclasses import dataclass

from otryad.engine.tally import Tally
from otryad.systems.wanzer import build, hooks
from otryad.systems.wanzer.battle import Operation
from otryad.systems.wanzer.exchange import Hit, Weapon
from otryad.systems.wanzer.machine import Machine
from otryad.systems.wanzer.position import cover_against, is_indoors
from otryad.systems.wanzer.sight import design_known_to
from otryad.systems.wanzer.terms import HANDS, Frame, Plating, Tag

CAPPED_AT = 2
_STOPPED_BY = {Tag.IMPACT: Plating.IMPACT, Tag.PIERCING: Plating.PIERCING, Tag.THERMAL: Plating.THERMAL}


@dataclass(slots=True)
class Armour:
    """The parts that count against one hit, for skills to change.

    `plating` is the type that stops it, `plates` names a frame for each such point, and `shields` are those carried.
    """

    plating: Plating | None
    plates: list[Frame]
    shields: list[tuple[Plating, int]]
    shield: int
    cover: int
    skills: dict[str, int]

    def best_shield(self, off_type: int = 0) -> int:
        if self.plating is None:
            return 0
        return max((points if kind is self.plating else off_type for kind, points in self.shields), default=0)


def plating_against(weapon: Weapon) -> Plating | None:
    """Nothing on a wanzer stops a cut, or damage of no type."""
    if Tag.CUTTING in weapon.tags:
        return None
    return next((_STOPPED_BY[tag] for tag in weapon.tags if tag in _STOPPED_BY), None)


def armour_against(battle: Operation, victim: Machine, hit: Hit) -> Tally:
    catalogue, plating = battle.catalogue, plating_against(hit.weapon)
    attacker = battle.units.get(hit.attacker or "")
    exposed = hit.past_cover or Tag.ARTILLERY in hit.weapon.tags
    held = ((hand, build.item(catalogue, victim, hand)) for hand in HANDS if hand not in victim.ruined)
    armour = Armour(
        plating=plating,
        plates=[frame for frame, kind in build.plates(catalogue, victim) if kind is plating],
        shields=[(getattr(victim, f"{hand}_plating"), item.armour) for hand, item in held if item and item.armour],
        shield=0,
        cover=0 if exposed else cover_against(battle, victim, attacker or victim),
        skills={},
    )
    if armour.shields and not (hit.rear or hit.past_shield or victim.prone):
        armour.shield = armour.best_shield()
    hooks.own_armour.fire(hooks.passives(battle, victim), hit, victim, armour)
    hooks.foes_armour.fire(hit.skills, hit, armour)
    points = min(CAPPED_AT, len(armour.plates)) if battle.switches.armour_cap else len(armour.plates)
    secret = design_known_to(victim)
    tally = Tally.of("rule.armour", points, "armour", secret)
    for rule, value in (("special.shield", armour.shield), *armour.skills.items()):
        if value:
            tally.add(rule, value, "shield" if rule == "special.shield" else "", secret)
    return tally.add("rule.cover", armour.cover, "cover")


def harmless_outdoors(battle: Operation, victim: Machine, weapon: Weapon) -> bool:
    return Tag.VACUUM in weapon.tags and not is_indoors(battle, victim)


def damage_on_arrival(battle: Operation, victim: Machine, hit: Hit) -> Tally:
    """Smoke does nothing, and nor does a vacuum bomb in the open, whatever was added to them."""
    if Tag.SMOKE in hit.weapon.tags:
        return hit.damage.copy().add("tag.smoke", -hit.damage.total)
    if harmless_outdoors(battle, victim, hit.weapon):
        return hit.damage.copy().add("tag.vacuum", -hit.damage.total, "in_the_open")
    return hit.damage
