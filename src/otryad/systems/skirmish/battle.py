"""A skirmish: its fighters, conditions and house rules."""

from pathlib import Path
from typing import ClassVar, Literal

from msgspec import Struct

from otryad.engine import state
from otryad.engine.secrets.audience import Audience
from otryad.engine.words.book import Book
from otryad.systems.skirmish.catalogue import Catalogue, Modifier
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.orders import Order

BOOK = Book.of_folder(Path(__file__).parent)


class Conditions(state.Conditions):
    """Darkness, dread and the like. As a rule, circumstances touch only Accuracy and Guts."""

    accuracy_mod: Modifier = 0
    guts_mod: Modifier = 0


class Switches(state.Switches):
    half_rof: Literal["up", "down_to_one", "down"] = "up"
    duel_tie: Literal["simultaneous", "reroll", "margin"] = "simultaneous"
    fire_from: Literal["start", "end", "best"] = "start"
    long_shots: bool = False
    auto_morale: bool = True
    secret_stats: bool = False
    under_fire: bool = True

    IN_OLDER_SAVES: ClassVar[dict[str, object]] = {"under_fire": False}


class Sighting(Struct, frozen=True, array_like=True, gc=False):
    """Where and when a fighter was seen, and whether he was still in the fight."""

    x: float
    y: float
    round: int
    down: bool
    fled: bool
    captive: bool = False


class Skirmish(state.Battle[Fighter, Order], kw_only=True, gc=False):
    """On a map or in smoke, `sightings` has each fighter's latest by every circle of readers that has seen him.

    `in_sight` is who sees each fighter. It is filled only while a turn is played.
    """

    sightings: dict[str, dict[str, Sighting]] = {}
    in_sight: dict[str, Audience] = {}
    conditions: Conditions
    switches: Switches
    catalogue: Catalogue

    @property
    def has_fog(self) -> bool:
        """Whether it takes a sight line to know where someone is."""
        return self.ground is not None or bool(self.clouds)
