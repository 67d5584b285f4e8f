"""Wanzers: a squad of walking machines, played as a conversation of 2d6 moves."""

from otryad.engine.system import System
from otryad.systems.wanzer import (
    calculator,
    declaring,
    doctrine,
    events,
    hangar,
    outlook,
    pictures,
    sight,
    skills,
    survivors,
    turn,
    words,
)
from otryad.systems.wanzer.battle import FOLDER, Operation
from otryad.systems.wanzer.downtime import events as downtime_events
from otryad.systems.wanzer.downtime.orders import ORDER_FIELDS as DOWNTIME_FIELDS
from otryad.systems.wanzer.machine import Machine
from otryad.systems.wanzer.orders import ACTION_GROUPS, ORDER_FIELDS, Order

__all__ = ["SYSTEM", "skills"]

SYSTEM = System(
    id="wanzer",
    folder=FOLDER,
    battle=Operation,
    unit=Machine,
    order=Order,
    events=events.ALL + downtime_events.ALL,
    feed=True,
    spacing=(400, 50),
    play=turn.play,
    seen_by=sight.seen_by,
    view=sight.view,
    doctrine=doctrine.orders,
    answer=doctrine.answer,
    closing_orders=doctrine.end_round,
    defaults=hangar.defaults,
    order_fields={**ORDER_FIELDS, **DOWNTIME_FIELDS},
    gm_fields=lambda action: ("mod", "range", "past_cover", *(() if action == "advance" else ("rear",))),
    action_groups=ACTION_GROUPS,
    offers=lambda view, order: {"skills": declaring.skills_for(view, order)},
    reminders=words.reminders,
    review=words.review,
    derived_stats=hangar.SHEET_STATS,
    tell=words.tell,
    condition=words.condition,
    summary=lambda battle: {"combat_round": battle.combat_round},
    outlook=outlook.OUTLOOK,
    maps=pictures.MAPS,
    campaign=survivors.CAMPAIGN,
    checks=calculator.CHECKS,
)
