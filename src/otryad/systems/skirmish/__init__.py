"""Skirmish: firefights on a d10, rolled under one of three stats."""

from otryad.engine.system import System
from otryad.systems.skirmish import (
    calculator,
    doctrine,
    drawing,
    events,
    outlook,
    sheet,
    sight,
    survivors,
    turn,
    views,
    words,
)
from otryad.systems.skirmish.battle import FOLDER, Skirmish
from otryad.systems.skirmish.fighter import Fighter, Stat
from otryad.systems.skirmish.orders import FIELDS, Order

SYSTEM = System(
    id="skirmish",
    folder=FOLDER,
    battle=Skirmish,
    unit=Fighter,
    order=Order,
    order_fields=FIELDS,
    events=events.ALL,
    spacing=(100, 10),
    play=turn.play,
    seen_by=sight.seen_by,
    view=views.view,
    doctrine=doctrine.orders,
    keep_down=doctrine.keep_down,
    repeat=doctrine.repeat,
    defaults=sheet.defaults,
    review=sheet.review,
    tell=words.tell,
    condition=words.condition,
    outlook=outlook.OUTLOOK,
    is_routine=words.is_routine,
    maps=drawing.MAPS,
    campaign=survivors.CAMPAIGN,
    checks=calculator.CHECKS,
    callable_checks=(*Stat, turn.MORALE),
)
