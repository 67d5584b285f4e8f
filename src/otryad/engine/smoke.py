"""A smoke grenade's cloud, for any system that has one: how it rises and thins, and the words for that.

Everyone knows of a cloud, since it towers over walls. Who threw it is the system's to tell.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from otryad.engine.round.events import Event
from otryad.engine.secrets.audience import EVERYONE
from otryad.engine.state import AnyBattle, Numbers
from otryad.engine.tables.table import Table
from otryad.engine.words.deeds import Deed, Part
from otryad.engine.words.telling import Cast, Phrase
from otryad.field.clouds import Cloud
from otryad.field.plane import Located, Point
from otryad.text import number, translator

_ = translator(__name__)
Length = Annotated[float, Meta(ge=0, le=1000)]
_NEIGHBOURING = 1.5  # Squares, which takes in the diagonals.


class Smoke(Numbers, frozen=True):
    """A soldier has so many `carried`. The cloud stands for `rounds` after the one in which it is thrown."""

    carried: Annotated[int, Meta(ge=0, le=100)]
    cloud_radius: Length
    rounds: Annotated[int, Meta(ge=1, le=100)]
    visibility: Length
    throw_modifier: Annotated[int, Meta(ge=-1000, le=1000)]


class SmokeThrown(Event, kw_only=True, tag="smoke_thrown"):
    on_target: bool


class SmokeRose(Event, kw_only=True, tag="smoke_rose"):
    at: Point
    rounds: int


class SmokeCleared(Event, kw_only=True, tag="smoke_cleared"):
    at: Point


def rise(table: Table, battle: AnyBattle, numbers: Smoke, at: Point) -> None:
    visibility = max(numbers.visibility, _NEIGHBOURING * battle.ground.square if battle.ground else 0)
    battle.clouds += (Cloud(at.x, at.y, numbers.cloud_radius, numbers.rounds + 1, visibility),)
    table.record(SmokeRose(audience=EVERYONE, at=at, rounds=numbers.rounds))


def thin(table: Table, battle: AnyBattle) -> None:
    """At the end of every round."""
    if not battle.clouds:
        return
    for cloud in battle.clouds:
        if cloud.rounds <= 1:
            table.record(SmokeCleared(audience=EVERYONE, at=Point(cloud.x, cloud.y)))
    battle.clouds = tuple(replace(cloud, rounds=cloud.rounds - 1) for cloud in battle.clouds if cloud.rounds > 1)


def spot_name(battle: AnyBattle, where: Located) -> str:
    if battle.ground:
        return battle.ground.name(where)
    return f"({number(round(where.x))}; {number(round(where.y))})"


def tell(event: Event, cast: Cast[Any]) -> Iterator[Phrase]:
    match event:
        case SmokeThrown():
            yield Phrase(event.unit, _("throws smoke") if event.on_target else _("throws smoke, but off the mark"))
        case SmokeRose():
            where = spot_name(cast.battle, event.at)
            yield Phrase(None, _("Smoke rises at {where}, {lasting}.", where=where, lasting=_lasting(event.rounds)))
        case SmokeCleared():
            yield Phrase(None, _("The smoke at {where} clears.", where=spot_name(cast.battle, event.at)))


def narrate(event: Event, cast: Cast[Any], part: Part) -> Iterator[Deed]:
    """`part` is where the rising of a cloud belongs in this system's turn."""
    match event:
        case SmokeThrown():
            yield Deed("smokes", event.unit, tags=("wide",) * (not event.on_target))
        case SmokeRose():
            slots = {"where": spot_name(cast.battle, event.at), "lasting": _lasting(event.rounds)}
            yield Deed("smoke_rises", None, slots={**slots}, part=part)
        case SmokeCleared():
            yield Deed("smoke_clears", None, slots={"where": spot_name(cast.battle, event.at)}, part=Part.AFTERMATH)


def _lasting(rounds: int) -> str:
    return _.plural("for {n} more round", "for {n} more rounds", rounds)
