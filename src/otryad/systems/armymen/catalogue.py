"""The shape of catalogue.toml."""

from collections.abc import Container, Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from otryad.engine import maps
from otryad.engine.house import rulebook
from otryad.engine.smoke import Smoke
from otryad.engine.state import Entry, Numbers
from otryad.systems.armymen.soldier import Amount, Count, Modifier, Posture, Stat, Trigger

Positive = Annotated[int, Meta(ge=1, le=1000)]
Penalty = Annotated[int, Meta(ge=-1000, le=0)]
Percent = Count
_SHIPPED = Path(__file__).with_name("catalogue.toml")
Time = Literal["day", "morning", "evening", "night"]
Weather = Literal["clear", "light_rain", "rain", "downpour", "light_snow", "snow", "heavy_snow", "blizzard"]
Grade = Literal["b", "c"]
UNLISTED = "small_mechanism"
"""The recipe proposed for a job that the order does not name."""


class Terrain(maps.Terrain, frozen=True, kw_only=True):
    spot: Penalty = 0
    fire: Modifier = 0


class Weapon(Entry, frozen=True, kw_only=True):
    """A `launcher` needs a line of sight to its square; a `mortar` and a `grenade` do not.

    `damage` is in d6. An `emplaced` one cannot fire after a move. Those within `shock` of its blast check morale.
    `repair` and `upgrade` are the recipes that mend it and improve its ammunition.
    """

    kind: Literal["gun", "launcher", "mortar", "grenade", "mine", "explosive"] = "gun"
    range: Annotated[int, Meta(ge=0, le=10_000_000)] = 0
    range_per_strength: Count = 0
    damage: Count
    bonus: Modifier = 0
    burst: bool = False
    emplaced: bool = False
    sniper: bool = False
    radius: Count = 0
    shock: Count = 0
    stock: Literal["grenades", "rockets"] | None = None
    grade: Grade | None = None
    repair: str | None = None
    upgrade: str | None = None


class Vehicle(Entry, frozen=True):
    """Its `strength` tells when it runs a man down."""

    health: Positive
    armour: Count
    movement: Count
    strength: Annotated[int, Meta(ge=0, le=20)] = 12
    weapon: str | None = None


class Perk(Entry, frozen=True):
    """A skill or a piece of gear. `melee` and `aid` are extra dice; `optics` divides the distance in detection."""

    fire: Modifier = 0
    spot: Modifier = 0
    conceal: Penalty = 0
    optics: Positive = 1
    night_sight: bool = False
    melee: Count = 0
    aid: Count = 0
    mends_vehicles: bool = False


class Recipe(Entry, frozen=True):
    """It `makes` a weapon, adds `rockets`, `mends` a vehicle by so many d6, or is named by a weapon."""

    difficulty: Amount
    makes: str | None = None
    rockets: Count = 0
    mends: Count = 0


class Effect(Struct, frozen=True, forbid_unknown_fields=True):
    spot: Modifier
    fire: Modifier


class Threat(Struct, frozen=True, forbid_unknown_fields=True):
    """A check must exceed `over`, or `loss` dice are lost. Vehicles and numbers multiply both by their count."""

    over: Count
    loss: Count


class Build(Numbers, frozen=True):
    points: Amount
    costs: dict[Stat, Count]


class Circumstances(Numbers, frozen=True):
    time: dict[Time, Effect]
    weather: dict[Weather, Effect]


class Detection(Numbers, frozen=True):
    squares_per_point: Positive
    percent_per_level: Annotated[int, Meta(ge=100, le=1000)]
    levels_up: Count


class Fire(Numbers, frozen=True):
    difficulty: Amount
    step: Positive
    per_step: Modifier
    blind: Modifier
    moving: Modifier
    moving_burst: Modifier
    posture: dict[Posture, Modifier]


class Morale(Numbers, frozen=True):
    cover: Count
    threats: dict[Trigger, Threat]


class Actions(Numbers, frozen=True):
    sprints: Count
    craft: Amount
    mishap: dict[Grade, Percent]


class Additions(Numbers, frozen=True):
    health_per_endurance: Positive
    stealth_rank: Penalty
    sniper_flash: Modifier
    wounded_fire: Modifier
    burst: Annotated[tuple[Modifier, ...], Meta(min_length=1, max_length=10)]
    natural_hit: Percent
    upgrade_dice: Count
    blade_dice: Count
    aid_dice: Count
    comrades_within: Count
    recovery: Count
    posture_cost: Count
    climb_cost: Count
    mine_trigger: Count
    rockets: Count


class Deeds(Numbers, frozen=True):
    drag_per_strength: Count
    aim: Modifier


class Catalogue(rulebook.Catalogue, frozen=True):
    terrain: dict[str, Terrain]
    weapons: dict[str, Weapon]
    vehicles: dict[str, Vehicle]
    skills: dict[str, Perk]
    gear: dict[str, Perk]
    recipes: dict[str, Recipe]
    build: Build
    circumstances: Circumstances
    detection: Detection
    fire: Fire
    morale: Morale
    actions: Actions
    additions: Additions
    deeds: Deeds = rulebook.as_shipped(_SHIPPED, "deeds", Deeds)
    smoke: Smoke = rulebook.as_shipped(_SHIPPED, "smoke", Smoke)

    @cached_property
    def outfits(self) -> dict[tuple[tuple[str, ...], tuple[str, ...]], Perk]:
        """What each set of skills and gear has been found to come to."""
        return {}

    def __post_init__(self) -> None:
        """A GM's edits may not take away what the rules or other entries refer to."""
        weapons = self.weapons.values()
        needed: tuple[tuple[str, Container[str], Iterable[str | None]], ...] = (
            ("weapons", self.weapons, ("assault_rifle", "grenade", "mine", "explosive")),
            ("weapons", self.weapons, (recipe.makes for recipe in self.recipes.values())),
            ("weapons", self.weapons, (vehicle.weapon for vehicle in self.vehicles.values())),
            ("recipes", self.recipes, (key for weapon in weapons for key in (weapon.repair, weapon.upgrade))),
            ("recipes", self.recipes, (UNLISTED,)),
            ("terrain", self.terrain, ("open",)),
            ("time", self.circumstances.time, get_args(Time)),
            ("weather", self.circumstances.weather, get_args(Weather)),
            ("posture", self.fire.posture, Posture),
            ("threats", self.morale.threats, Trigger),
            ("mishap", self.actions.mishap, get_args(Grade)),
        )
        for section, present, keys in needed:
            for key in keys:
                if key is not None and key not in present:
                    raise ValueError(f"{section} must have the entry {key}")
