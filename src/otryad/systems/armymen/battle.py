"""A battle: its soldiers, what each side has spotted, the weather and the house rules."""

from pathlib import Path
from typing import Literal

from otryad.engine import state
from otryad.engine.words.book import Book
from otryad.systems.armymen.catalogue import Catalogue, Time, Weather
from otryad.systems.armymen.orders import Order
from otryad.systems.armymen.soldier import Soldier

BOOK = Book.of_folder(Path(__file__).parent)


class Conditions(state.Conditions):
    time: Time = "day"
    weather: Weather = "clear"


class Switches(state.Switches):
    meet_or_beat: bool = True
    height_helps: bool = False
    natural_hit: bool = False
    stress_persists: bool = True
    sprint_difficulty: Literal["share", "chance"] = "share"
    fortunes: bool = False
    fog_of_war: bool = True


class Battle(state.Battle[Soldier, Order], kw_only=True, gc=False):
    """Knowledge is kept by circle: a side, or apart from it that side's hidden NPCs.

    `contacts` holds each enemy in a circle's sight, with the soldier who last had him in view. `last_known` holds
    those whom it has lost, as they looked then. Nothing on a soldier's own sheet says who has spotted him.
    """

    conditions: Conditions
    switches: Switches
    catalogue: Catalogue
    contacts: dict[str, dict[str, str]] = {}
    last_known: dict[str, dict[str, Soldier]] = {}
    is_view: bool = False
