"""The GM's answer to a roll: a price on 7-9, and a hard move on a miss."""

from collections.abc import Iterator

from otryad.engine.events import Details, Question
from otryad.field.plane import distance
from otryad.systems.wanzer import harm, weapons
from otryad.systems.wanzer.aiming import pick_weapon, unrolled_hits
from otryad.systems.wanzer.attempt import Attempt
from otryad.systems.wanzer.machine import Machine
from otryad.systems.wanzer.orders import Action
from otryad.systems.wanzer.sight import foes_in_sight
from otryad.systems.wanzer.terms import Jam, Mount, Result
from otryad.systems.wanzer.threats import threaten_with

HARM, THREAT, SETBACK, TOPPLE, MISFIRE, NARRATED = "harm", "threat", "setback", "topple", "misfire", "narrated"
_TRADES = (Action.ASSAULT, Action.RAM)


def name_price(attempt: Attempt, move: str) -> tuple[str, str]:
    """Ask the GM for its kind, and for his words if it is his own. Nothing changes yet."""
    unit, threat, missed = attempt.unit, attempt.exchange.threat, attempt.result is Result.MISS
    foe, incoming = next(_able_foes(attempt), None), threat.hits if threat and missed else []
    offered = {
        HARM: missed and (incoming or foe),
        THREAT: foe and (not foe.player or any(not each.player for each in _able_foes(attempt))),
        SETBACK: True,
        TOPPLE: missed and not unit.prone and harm.is_wanzer(attempt.battle, unit),
        MISFIRE: _loaded_gun(attempt),
        NARRATED: True,
    }
    code, damage = "hard_move" if missed else "price", 0
    if incoming:
        code, damage = "hard_move_incoming", incoming[0].damage.total
    elif missed and foe and foe is attempt.target and attempt.order.action in _TRADES:
        code, damage = "hard_move_incoming", weapons.weapons_against(attempt.battle, foe, unit)[0].damage
    options = tuple(kind for kind, fits in offered.items() if fits)
    details: Details = {"move": move, "damage": damage}
    (kind,) = attempt.ask(Question(unit=unit.id, rule=_rule(attempt), code=code, options=options, details=details))
    return kind, attempt.gm_tells(unit, _rule(attempt), "what_happens", attempt.result) if kind == NARRATED else ""


def _rule(attempt: Attempt) -> str:
    return "rule.hard_move" if attempt.result is Result.MISS else "rule.partial"


def _able_foes(attempt: Attempt) -> Iterator[Machine]:
    """Who could hit him now, the nearest first. A miss invites the target's reply; a price, somebody else's attack."""
    battle, unit, target, missed = attempt.battle, attempt.unit, attempt.target, attempt.result is Result.MISS
    for foe in sorted(foes_in_sight(battle, unit), key=lambda foe: ((foe is target) != missed, distance(foe, unit))):
        at_gms_call = not foe.player or (foe is target and attempt.order.action in _TRADES)
        if at_gms_call and not foe.cowed and Jam.INFO not in foe.jammed and weapons.weapons_against(battle, foe, unit):
            yield foe


def _loaded_gun(attempt: Attempt) -> Mount | None:
    for aim in attempt.exchange.aims:
        gun = attempt.battle.catalogue.items.get(aim.weapon.item)
        if gun and gun.reloads and aim.weapon.mount not in attempt.unit.empty:
            return aim.weapon.mount
    return None


def exact(attempt: Attempt, move: str) -> None:
    unit, threat = attempt.unit, attempt.exchange.threat
    kind, words = name_price(attempt, move)
    if kind == NARRATED:
        attempt.note(unit, "hard_move" if attempt.result is Result.MISS else "price", text=words)
    elif kind == SETBACK:
        set_back(attempt)
    elif kind == TOPPLE:
        harm.topple(attempt, unit)
    elif kind == MISFIRE and (gun := _loaded_gun(attempt)):
        unit.empty += (gun,)
        attempt.note(unit, "misfire")
    elif kind == HARM and threat and threat.hits:
        attempt.exchange.hits += threat.hits
    else:
        _foe_attacks(attempt, at_once=kind == HARM)


def _foe_attacks(attempt: Attempt, *, at_once: bool) -> None:
    unit, order, exchange = attempt.unit, attempt.order, attempt.exchange
    able = [foe.id for foe in _able_foes(attempt) if at_once or not foe.player]
    foe = attempt.battle.units[attempt.gm_chooses(unit, _rule(attempt), "which_foe", able)]
    aim = pick_weapon(attempt, foe, unit, "price")
    if aim is None:
        return
    # Those who fight together share a miss.
    partners = (order.together_with,) if order.together_with and attempt.result is Result.MISS else ()
    hits = unrolled_hits(attempt, foe, aim, "price", partners)
    for hit in hits:
        hit.trade = foe is attempt.target and order.action in _TRADES
    if at_once:
        attempt.note(foe, "strikes", f"items:{aim.weapon.item}", other=unit)
        exchange.hits += hits
    else:
        threaten_with(attempt.table, attempt.battle, f"{exchange.id}-p", hits)


def set_back(attempt: Attempt) -> None:
    attempt.unit.forward = max(-100, attempt.unit.forward - 1)
    attempt.note(attempt.unit, "setback")
