"""The calculator's checks: each stages a soldier or two and plays the battle's own rules on them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from otryad.engine.system import Check, Result
from otryad.engine.tables.table import Table
from otryad.systems.armymen import sheet
from otryad.systems.armymen.aiming import aim_at, attack_roll
from otryad.systems.armymen.battle import BOOK, Battle, Conditions
from otryad.systems.armymen.catalogue import Time, Weather
from otryad.systems.armymen.command import inspiration
from otryad.systems.armymen.craft import try_making
from otryad.systems.armymen.detection import OPENING, concealing_roll, spotting_roll
from otryad.systems.armymen.morale import bonus_dice, check_morale
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.soldier import Amount, Count, Modifier, Posture, Soldier, Trigger
from otryad.systems.armymen.sprints import sprint

Dice = Annotated[int, Meta(ge=0, le=20)]
Terrain = Literal["open", "grass", "tall_grass", "forest", "dense_forest", "water", "underwater"]


class BuildKeys(Struct):
    strength: Count = 0
    agility: Count = 0
    charisma: Count = 0
    endurance: Count = 0
    attention: Count = 0
    intellect: Count = 0
    fortitude: Count = 0
    reaction: Count = 0


class SpotKeys(Struct):
    attention: Dice = 0
    enemy_attention: Dice = 0
    distance: Amount = 0
    levels: Annotated[int, Meta(ge=-20, le=20)] = 0
    mod: Modifier = 0
    terrain: Terrain = "open"
    time: Time = "day"
    weather: Weather = "clear"


class FireKeys(Struct):
    skill: Modifier = 0
    distance: Amount = 0
    terrain: Terrain = "open"
    time: Time = "day"
    weather: Weather = "clear"
    posture: Posture = Posture.STANDING
    moving: bool = False
    burst: bool = False
    blind: bool = False


class MoraleKeys(Struct):
    trigger: Trigger
    fortitude: Dice = 0
    morale: Count = 0
    comrades: Annotated[int, Meta(ge=0, le=50)] = 0
    n: Count = 0
    cover: bool = False


class InspireKeys(Struct):
    charisma: Annotated[int, Meta(ge=1, le=20)]


class SprintKeys(Struct):
    agility: Dice = 0
    movement: Annotated[int, Meta(ge=0, le=1000)] = 0
    attempt: Annotated[int, Meta(ge=1, le=4)] = 1


class CraftKeys(Struct):
    intellect: Dice = 0
    difficulty: Amount = 0


def build(table: Table, keys: BuildKeys) -> Result:
    battle, you = _stage(player=True, **asdict(keys))
    derived = {key: getattr(you, key) for key in sheet.DERIVED_STATS}
    return {"points": sheet.points(battle, you), "legal": not sheet.faults(battle, you), **derived}


def spot(table: Table, keys: SpotKeys) -> Result:
    battle, you = _stage(attention=keys.attention, height=keys.levels)
    enemy = _enemy(battle, keys, attention=keys.enemy_attention)
    roll = spotting_roll(battle, you, enemy, OPENING)
    if roll is None:
        return {"success": False}
    roll.tally.add("detect.equipment", keys.mod, "mod")
    total, difficulty = table.total(roll), table.total(concealing_roll(enemy, you, roll))
    return {"total": total, "difficulty": difficulty, "success": total >= difficulty}


def fire(table: Table, keys: FireKeys) -> Result:
    battle, you = _stage(skill=keys.skill)
    enemy = _enemy(battle, keys, posture=keys.posture, moving=keys.moving)
    rifle = battle.catalogue.weapons["assault_rifle"]
    tally = aim_at(battle, you, rifle, enemy, keys.distance, burst=keys.burst, blind=keys.blind)
    roll = attack_roll(table, battle, you, enemy, tally, Order.of(you, Action.FIRE))
    total = table.total(roll)
    return {"total": total, "success": total >= roll.needs}


def morale(table: Table, keys: MoraleKeys) -> Result:
    battle, you = _stage(fortitude=keys.fortitude, cover=keys.cover)
    you.inspiration = keys.morale - you.morale
    squad = [Soldier(id="comrade", name="comrade", side=you.side)] * keys.comrades
    success = check_morale(table, battle, you, keys.trigger, keys.n, bonus_dice(battle, you, squad))
    return {"success": success, "fortitude": you.fortitude_left, "morale": you.morale_left, "panic": you.is_panicking}


def inspire(table: Table, keys: InspireKeys) -> Result:
    return {"gain": inspiration(table, _stage(charisma=keys.charisma)[1], None)}


def run(table: Table, keys: SprintKeys) -> Result:
    battle, you = _stage(agility=keys.agility, sprints=keys.attempt)
    success, squares = sprint(table, battle, you, keys.movement, None)
    return {"success": success, "squares": squares}


def craft(table: Table, keys: CraftKeys) -> Result:
    battle, you = _stage(intellect=keys.intellect)
    made, works = try_making(table, battle, you, keys.difficulty, None)
    return {"made": made, "works": works}


def _stage(**stated: Any) -> tuple[Battle, Soldier]:
    battle = BOOK.empty_battle(Battle)
    battle.units["you"] = Soldier(id="you", name="you", side="you", **stated)
    return battle, battle.units["you"]


def _enemy(battle: Battle, keys: SpotKeys | FireKeys, **stated: Any) -> Soldier:
    battle.conditions = Conditions(time=keys.time, weather=keys.weather)
    battle.units["enemy"] = Soldier(
        id="enemy", name="enemy", side="enemy", x=keys.distance, terrain=keys.terrain, **stated
    )
    return battle.units["enemy"]


CHECKS = {
    "build": Check(BuildKeys, build, lambda result: True),
    "spot": Check(SpotKeys, spot, lambda result: result["success"]),
    "fire": Check(FireKeys, fire, lambda result: result["success"]),
    "morale": Check(MoraleKeys, morale, lambda result: result["success"]),
    "inspire": Check(InspireKeys, inspire, lambda result: True),
    "sprint": Check(SprintKeys, run, lambda result: result["success"]),
    "craft": Check(CraftKeys, craft, lambda result: result["works"]),
}
