"""A wanzer battle: its machines, all that is open between them, and its house rules."""

from pathlib import Path

from msgspec import Struct, field

from otryad.engine import state
from otryad.engine.secrets.audience import Audience
from otryad.engine.words.book import Book
from otryad.systems.wanzer.model.camp import Camp
from otryad.systems.wanzer.model.catalogue import Catalogue
from otryad.systems.wanzer.model.exchange import Exchange, Threat
from otryad.systems.wanzer.model.machine import Machine
from otryad.systems.wanzer.model.orders import Order
from otryad.systems.wanzer.model.terms import Kind

BOOK = Book.of_folder(Path(__file__).parents[1])


class Switches(state.Switches):
    all_mortars_area: bool = False
    assault_miss_trades: bool = False
    capacity_must_be_positive: bool = False
    armour_cap: bool = False
    sacrifice_after_three: bool = False
    bar_point_blank: bool = False
    passives_cost_combo: bool = False


class Smoke(Struct, frozen=True):
    """A screen that hangs until the end of the combat round `until`."""

    x: float
    y: float
    until: int


class Ruin(Struct, frozen=True):
    """A square of the map, or a landmark, whose cover has lost `broken` points. Its building may have `collapsed`."""

    x: float
    y: float
    broken: int
    collapsed: bool
    audience: Audience


class Operation(state.Battle[Machine, Order], kw_only=True, gc=False):
    """`combat_round` is the GM's to end, and has nothing to do with how often he posts."""

    switches: Switches
    catalogue: Catalogue
    combat_round: int = 1
    exchanges: list[Exchange] = []
    threats: list[Threat] = []
    smoke: list[Smoke] = []
    ruins: list[Ruin] = []
    camp: Camp = field(default_factory=Camp)

    @property
    def fought_round(self) -> int:
        return self.combat_round

    @property
    def live_threats(self) -> list[Threat]:
        """Those in the air, and those whose evasion is not yet settled."""
        return self.threats + [exchange.threat for exchange in self.exchanges if exchange.threat]

    def kind_of(self, machine: Machine) -> Kind:
        return self.catalogue.models[machine.model].kind

    def is_wanzer(self, machine: Machine) -> bool:
        return self.kind_of(machine) is Kind.WANZER
