"""Filling in a soldier's sheet, and finding fault with it."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from otryad.engine.system import Review
from otryad.engine.words.glossary import Words
from otryad.field.ground import MAX_SQUARES
from otryad.field.plane import Point
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import Catalogue, Perk
from otryad.systems.armymen.contacts import displace, hide_or_reveal
from otryad.systems.armymen.ground import landmark_covers
from otryad.systems.armymen.soldier import ORDINARY, Soldier, Stat
from otryad.text import translator

_ = translator(__name__)
DERIVED_STATS = ("combat_skill", "movement", "morale")


_NO_PERKS = Perk(name=Words("", ""))
_ADDED_UP, _BEST_OF = ("fire", "spot", "conceal", "melee", "aid"), ("optics", "night_sight", "mends_vehicles")


def perks(battle: Battle, soldier: Soldier) -> Perk:
    """What his skills and his gear come to together. Two of a kind are no better than one."""
    if not soldier.skills and not soldier.gear:
        return _NO_PERKS
    outfits, outfit = battle.catalogue.outfits, (soldier.skills, soldier.gear)
    return outfits.get(outfit) or outfits.setdefault(outfit, _together(battle.catalogue, *outfit))


def _together(catalogue: Catalogue, skills: tuple[str, ...], gear: tuple[str, ...]) -> Perk:
    own = [catalogue.skills[key] for key in set(skills)] + [catalogue.gear[key] for key in set(gear)]
    summed = {name: sum(getattr(perk, name) for perk in own) for name in _ADDED_UP}
    best = {name: max(getattr(perk, name) for perk in own) for name in _BEST_OF}
    return replace(_NO_PERKS, **summed, **best)


def defaults(battle: Battle, stated: Mapping[str, Any]) -> dict[str, Any]:
    """His Health, a vehicle's gun and Strength, rockets for a launcher, and the cover of his landmark."""
    catalogue, vehicle = battle.catalogue, stated.get("vehicle")
    sheet: dict[str, Any] = {
        "health": _full_health(battle, stated.get("endurance", ORDINARY.endurance), vehicle),
        "cover": landmark_covers(battle, Point(stated.get("x", 0), stated.get("y", 0))),
        "has_bargained": bool(stated.get("skills")),
        "smoke_grenades": 0 if vehicle else catalogue.smoke.carried,
    }
    if vehicle:
        kind = catalogue.vehicles[vehicle]
        sheet |= {"weapon": kind.weapon, "strength": kind.strength, "grenades": 0}
    if any(key and catalogue.weapons[key].stock == "rockets" for key in (stated.get("weapon"), *stated.get("kit", ()))):
        sheet["rockets"] = catalogue.additions.rockets
    return sheet


def adjust(battle: Battle, soldier: Soldier, field_id: str) -> None:
    if field_id in ("endurance", "vehicle"):
        soldier.health = _full_health(battle, soldier.endurance, soldier.vehicle)
    elif field_id == "hidden":
        hide_or_reveal(battle, soldier)
    elif field_id in ("x", "y"):
        displace(battle, soldier)
    elif field_id == "given_up":
        soldier.has_bargained = False


def _full_health(battle: Battle, endurance: int, vehicle: str | None) -> int:
    catalogue = battle.catalogue
    return (
        catalogue.vehicles[vehicle].health if vehicle else max(1, endurance * catalogue.additions.health_per_endurance)
    )


def points(battle: Battle, soldier: Soldier) -> int:
    return sum(cost * int(getattr(soldier, stat)) for stat, cost in battle.catalogue.build.costs.items())


def review(battle: Battle, soldier: Soldier) -> Review:
    derived = {key: getattr(soldier, key) for key in (*DERIVED_STATS, "health_left", "fortitude_left", "morale_left")}
    if soldier.vehicle:
        derived["movement"] = battle.catalogue.vehicles[soldier.vehicle].movement
    return Review({"points": points(battle, soldier), **derived}, [] if soldier.vehicle else faults(battle, soldier))


def faults(battle: Battle, soldier: Soldier) -> list[str]:
    """The budget binds only players: the GM builds his own men as he likes."""
    spent, budget = points(battle, soldier), battle.catalogue.build.points - soldier.given_up
    found = []
    if soldier.player and spent > budget:
        found.append(_("points spent: {spent} of {budget}", spent=spent, budget=budget))
    if soldier.fortitude > soldier.endurance:
        found.append(_("Fortitude may not exceed Endurance"))
    if 2 * soldier.reaction > soldier.agility:
        found.append(_("Reaction may not exceed half of Agility"))
    if any(getattr(soldier, stat) < 1 for stat in Stat):
        found.append(_("by our ruling no stat may be below 1"))
    if soldier.morale == 0:
        found.append(_("with Morale 0 the battle starts in panic"))
    return found + _misplaced(battle, soldier)


def _misplaced(battle: Battle, soldier: Soldier) -> list[str]:
    """The GM's own men may be a gun's crew."""
    if not soldier.weapon:
        return []
    weapon = battle.catalogue.weapons[soldier.weapon]
    if weapon.kind in ("grenade", "mine", "explosive"):
        return [_("{weapon} belongs in the kit, and is no main weapon", weapon=weapon.name)]
    is_ordnance = (weapon.kind == "launcher" and not weapon.stock) or weapon.range > MAX_SQUARES
    if soldier.player and is_ordnance:
        return [_("by our ruling a player on foot cannot carry this: {weapon}", weapon=weapon.name)]
    return []
