"""A character's sheet: what follows from it, how it reads in a post, and what he brings to the next battle."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from otryad.engine.campaign import take_place
from otryad.engine.language.laws import LIMIT
from otryad.engine.language.scene import Play, Scene
from otryad.engine.language.sheets import SPARE, starts
from otryad.engine.mission.leaving import absence
from otryad.engine.system import Review
from otryad.systems.custom.ground import decides_out
from otryad.text import number, translator

_ = translator(__name__)


def scene_of(battle: Any, unit: Any) -> Scene:
    return Scene(Play(battle.catalogue.ready.laws, battle), unit)


def staged(battle: Any, name: str, stated: Mapping[str, Any]) -> Any:
    """A character who has these fields, and otherwise begins as the rules say."""
    kind = battle.catalogue.ready.unit
    own = {key: value for key, value in stated.items() if key in kind.__struct_fields__}
    unit = kind(**{"id": name, "name": name, "side": name, **own})
    return structs.replace(
        unit, **{key: value for key, value in starts(scene_of(battle, unit)).items() if key not in own}
    )


def defaults(battle: Any, stated: Mapping[str, Any]) -> dict[str, Any]:
    scene = scene_of(battle, staged(battle, "", stated))
    return {**starts(scene), "out": scene.holds(battle.catalogue.out)}


def adjust(battle: Any, unit: Any, field_id: str) -> None:
    if decides_out(battle, field_id):
        unit.out = scene_of(battle, unit).holds(battle.catalogue.out)


def review(battle: Any, unit: Any) -> Review:
    scene, rules = scene_of(battle, unit), battle.catalogue
    derived = {key: scene[key] for key in rules.derived}
    faults = [
        _("{track} is above its maximum of {n}.", track=track.name, n=scene[LIMIT + key])
        for key, track in rules.tracks.items()
        if getattr(unit, key) > max(track.min, scene[LIMIT + key])
    ]
    return Review(derived, faults + [_("A formula on this sheet divides by zero.")] * bool(scene.play.warnings))


def condition(view: Any, unit: Any) -> str:
    if unit.out:
        return _("out of the fight")
    if not unit.can_act:
        return ", ".join(absence(view.catalogue.ready.system.glossary, unit))
    scene, parts = scene_of(view, unit), []
    for key, track in view.catalogue.tracks.items():
        value = getattr(unit, key)
        if key not in unit.assumed and (value or track.kind == "health"):
            has_limit = track.max and not track.becomes and not unit.assumed
            parts.append(f"{track.name} {number(value)}" + (f"/{number(scene[LIMIT + key])}" if has_limit else ""))
    return ", ".join(parts + [str(each.name) for key, each in view.catalogue.statuses.items() if getattr(unit, key)])


def health(view: Any, unit: Any) -> float | None:
    return None if unit.assumed else share_left(scene_of(view, unit))


def share_left(scene: Scene) -> float | None:
    """On his worst track."""
    worst = None
    for key, track in scene.battle.catalogue.tracks.items():
        if track.kind != "counter" and track.max and not track.becomes and (most := scene.value(track.max)) > 0:
            share = getattr(scene.unit, key) / most
            left = share if track.kind == "health" else 1 - share
            worst = left if worst is None or left < worst else worst
    return worst if worst is None or 0 <= worst <= 1 else float(worst > 0)


def redeploy(battle: Any, unit: Any, place: Any, *, rested: bool) -> Any:
    """Rest restores every track but the `lasting` ones, and no status outlives its battle."""
    kept = [key for key, track in battle.catalogue.tracks.items() if track.lasting or not rested]
    fresh = take_place(unit, place, keeping=(*kept, SPARE))
    begun = starts(scene_of(battle, fresh))
    return structs.replace(fresh, **{key: value for key, value in begun.items() if key not in kept})
