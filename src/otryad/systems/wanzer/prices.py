"""The GM's answer to a roll: a price on 7-9, and a hard move on a miss."""

from msgspec import Struct

from otryad.engine.events import Question
from otryad.field.plane import distance
from otryad.systems.wanzer import harm, weapons
from otryad.systems.wanzer.aiming import caught, make_hit, pick_weapon
from otryad.systems.wanzer.attempt import Attempt
from otryad.systems.wanzer.exchange import Aim, Hit
from otryad.systems.wanzer.machine import Machine
from otryad.systems.wanzer.orders import Action
from otryad.systems.wanzer.sight import foes_in_sight, note
from otryad.systems.wanzer.terms import Jam, Mount, Result
from otryad.systems.wanzer.threats import threaten_with

HARM, THREAT, SETBACK, TOPPLE, MISFIRE, NARRATED = "harm", "threat", "setback", "topple", "misfire", "narrated"


class Price(Struct):
    kind: str
    foe: Machine | None = None
    aim: Aim | None = None
    words: str = ""


def name_price(attempt: Attempt, move: str) -> Price:
    """Ask the GM. Nothing changes yet."""
    unit, threat, missed = attempt.unit, attempt.exchange.threat, attempt.result is Result.MISS
    rule, foes = "rule.hard_move" if missed else "rule.partial", _able_foes(attempt, missed=missed)
    incoming = threat.hits if threat and missed else []
    offered = {
        HARM: missed and (incoming or foes),
        THREAT: any(not foe.player for foe in foes),
        SETBACK: True,
        TOPPLE: missed and not unit.prone and harm.is_wanzer(attempt.battle, unit),
        MISFIRE: _loaded_gun(attempt),
        NARRATED: True,
    }
    code, other, damage = "hard_move" if missed else "price", None, 0
    if incoming:
        code, other, damage = "hard_move_incoming", incoming[0].attacker, incoming[0].damage.total
    elif missed and foes and foes[0] is attempt.target and attempt.order.action is Action.ASSAULT:
        code, other = "hard_move_incoming", foes[0].id
        damage = weapons.weapons_against(attempt.battle, foes[0], unit)[0].damage
    options = tuple(kind for kind, fits in offered.items() if fits)
    details: dict[str, str | int | float] = {"move": move, "damage": damage}
    (kind,) = attempt.ask(Question(unit=unit.id, rule=rule, code=code, other=other, options=options, details=details))
    if kind == NARRATED:
        return Price(kind, words=attempt.gm_tells(unit, rule, "what_happens", attempt.result))
    if kind == THREAT or (kind == HARM and not incoming):
        able = [foe.id for foe in foes if kind == HARM or not foe.player]
        foe = attempt.battle.units[attempt.gm_chooses(unit, rule, "which_foe", able)]
        return Price(kind, foe, pick_weapon(attempt, foe, unit, "price"))
    return Price(kind)


def _able_foes(attempt: Attempt, *, missed: bool) -> list[Machine]:
    """Who could hit him now, the nearest first. A miss invites the target's reply; a price, somebody else's attack."""
    unit, target = attempt.unit, attempt.target
    able = [
        foe
        for foe in foes_in_sight(attempt.battle, unit)
        if not foe.player or (foe is target and attempt.order.action is Action.ASSAULT)
        if not foe.cowed and Jam.INFO not in foe.jammed and weapons.weapons_against(attempt.battle, foe, unit)
    ]
    return sorted(able, key=lambda foe: ((foe is target) != missed, distance(foe, unit)))


def _loaded_gun(attempt: Attempt) -> Mount | None:
    for aim in attempt.exchange.aims:
        gun = attempt.battle.catalogue.items.get(aim.weapon.item)
        if gun and gun.reloads and aim.weapon.mount not in attempt.unit.empty:
            return aim.weapon.mount
    return None


def exact(attempt: Attempt, price: Price) -> None:
    table, battle, unit, exchange = attempt.table, attempt.battle, attempt.unit, attempt.exchange
    if price.kind == NARRATED:
        note(table, unit, "hard_move" if attempt.result is Result.MISS else "price", text=price.words)
    elif price.kind == SETBACK:
        set_back(attempt)
    elif price.kind == TOPPLE:
        harm.topple(table, unit)
    elif price.kind == MISFIRE and (gun := _loaded_gun(attempt)):
        unit.empty += (gun,)
        note(table, unit, "misfire")
    elif price.foe and price.aim:
        weapons.discharge(table, price.foe, price.aim.weapon)
        hits = _hits(attempt, price.foe, price.aim)
        if price.kind == HARM:
            note(table, price.foe, "strikes", f"items:{price.aim.weapon.item}", other=unit)
            exchange.hits += hits
        else:
            threaten_with(table, battle, f"{exchange.id}-p", hits)
    elif exchange.threat:
        exchange.hits += exchange.threat.hits


def set_back(attempt: Attempt) -> None:
    attempt.unit.forward = max(-100, attempt.unit.forward - 1)
    note(attempt.table, attempt.unit, "setback")


def _hits(attempt: Attempt, foe: Machine, aim: Aim) -> list[Hit]:
    """Those who fight together share a miss."""
    victims = caught(attempt.battle, foe, aim.weapon, attempt.unit)
    partner = attempt.battle.units.get(attempt.order.together_with or "")
    if partner and attempt.result is Result.MISS and not any(partner is each for each in victims):
        victims.append(partner)
    hits = [make_hit(foe, victim, aim.weapon, aim.range, "price") for victim in victims]
    for hit in hits:
        hit.trade = foe is attempt.target and attempt.order.action in (Action.ASSAULT, Action.RAM)
    return hits
