"""The sheet builders, as a fragment for any form: a soldier's point-buy, and a wanzer's hangar."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from otryad.engine.glossary import Glossary
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem, Review
from otryad.engine.values import Form
from otryad.games.sheets import try_sheet
from otryad.web.visit import Visit
from otryad.web.widgets import Control, controls, stated


class Layout(NamedTuple):
    """The fields that anyone who builds may set, and those that only the GM may."""

    own: tuple[str, ...]
    gm: tuple[str, ...]


_BOUGHT = ("strength", "agility", "endurance", "attention", "intellect", "charisma", "fortitude", "reaction")
_FRAMES = ("torso", "right_arm", "left_arm", "legs")
_MOUNTS = ("right_hand", "left_hand", "right_shoulder", "left_shoulder")
_LOADS = (*(f"{mount}_ammo" for mount in _MOUNTS), "spare_ammo", "right_hand_plating", "left_hand_plating")
_STATED = ("power", "speed", "agility", "accuracy", "guidance", "scan", "stealth")
LAYOUTS = {
    "armymen": Layout(
        own=(*_BOUGHT, "weapon", "skills", "gear"),
        gm=("player", "commander", "vehicle", "skill", "stealth", "grenades", "blade", "given_up"),
    ),
    "wanzer": Layout(
        own=("model", *_FRAMES, *_MOUNTS, "pack", *_LOADS, "combo", "slotted"),
        gm=("player", "boss", "skills", "activated", *_STATED),
    ),
}
"""By system. Each is drawn by templates/builders/SYSTEM.html."""


class Builder(NamedTuple):
    """`controls` hold the sheet as it was opened, so that the page can tell what has been edited since.

    `unit` and `review` are of the sheet with those edits.
    """

    system: str
    controls: dict[str, Control]
    unit: Any
    review: Review
    catalogue: Any
    glossary: Glossary
    for_gm: bool


def builder(
    system: AnySystem,
    battle: AnyBattle,
    unit: str | None = None,
    sent: Mapping[str, object] | None = None,
    *,
    for_gm: bool = False,
    opened_with: Mapping[str, object] | None = None,
) -> Builder:
    """For a unit, or without one for a newcomer. `opened_with` are fields of an unsaved sheet to go on from."""
    opened = try_sheet(system, battle, unit, opened_with or {})
    tried = try_sheet(system, battle, unit, sent) if sent else opened
    form = Form(system.unit, system.glossary, battle)
    shown = {control.name: control for control in controls(form, opened.unit, only=_allowed(system, for_gm))}
    return Builder(system.id, shown, tried.unit, tried.review, battle.catalogue, system.glossary, for_gm)


def sheet_fields(system: AnySystem, battle: AnyBattle, visit: Visit, *, for_gm: bool = False) -> dict[str, object]:
    """What a builder's form has sent, without anything that its sender may not set."""
    sent = stated(Form(system.unit, system.glossary, battle), visit)
    return {name: sent[name] for name in _allowed(system, for_gm) if name in sent}


def _allowed(system: AnySystem, for_gm: bool) -> tuple[str, ...]:
    layout = LAYOUTS[system.id]
    return layout.own + layout.gm if for_gm else layout.own
