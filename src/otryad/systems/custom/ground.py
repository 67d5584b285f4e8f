"""Sight and cover, and the rest of what the language needs of an own system."""

from typing import Any

from otryad.engine import plain
from otryad.engine.deeds.checks import DeedRules
from otryad.engine.language.effects import fire
from otryad.engine.language.events import Fell
from otryad.engine.language.laws import Host
from otryad.engine.language.scene import Scene
from otryad.engine.maps import common_terrain
from otryad.engine.provisos.moments import Senses
from otryad.engine.secrets.audience import Audience, Reader
from otryad.engine.secrets.knowledge import view_of
from otryad.engine.tables.table import Table
from otryad.field.plane import Point, distance
from otryad.field.survey import Survey, survey


def land_of(battle: Any) -> Survey | None:
    return survey(battle.ground, common_terrain()) if battle.ground else None


def seen_by(battle: Any, unit: Any) -> Audience:
    return plain.seen_by(battle, unit, land_of(battle) if battle.catalogue.fog else None)


def view(battle: Any, reader: Reader) -> Any:
    fog = land_of(battle) if battle.catalogue.fog else None
    return view_of(battle, plain.units_seen(battle, reader, battle.catalogue.ready.outlined, fog))


def _has_line(view: Any, unit: Any, other: Any) -> bool:
    land = land_of(view)
    return land is None or land.sees(unit, other)


SENSES = Senses(_has_line, has_moments=True)


def cover(battle: Any, unit: Any, target: Any) -> int:
    if land := land_of(battle):
        return land.cover(target, unit)
    if not battle.places:
        return 0
    return max((place.cover for place in battle.places if distance(place, target) <= 1), default=0)


def put(table: Table, battle: Any, unit: Any, way: tuple[Point, ...]) -> None:
    unit.x, unit.y = way[-1].x, way[-1].y


def decides_out(battle: Any, key: str) -> bool:
    """Whether `out` reads a field. No other change undoes the GM's own word on who is out."""
    laws = battle.catalogue.ready.laws
    return key in laws.sections.slots or any(key in laws.reads(x) for x in laws.formula(battle.catalogue.out).names)


def settle(scene: Scene, unit: Any, key: str) -> None:
    out = scene.of(unit).holds(scene.battle.catalogue.out)
    if out == unit.out or not decides_out(scene.battle, key):
        return
    seen = seen_by(scene.battle, unit)
    unit.out = out
    scene.play.table.record(Fell(audience=seen, unit=unit.id, cause=scene.cause(seen), out=out))
    if out:
        fire(scene, unit, "out")


HOST = Host(seen_by=seen_by, land=land_of, put=put, deeds=DeedRules(), cover=cover, settle=settle)
