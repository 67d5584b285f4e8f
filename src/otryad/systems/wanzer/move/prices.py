"""The GM's answer to a roll: a price on 7-9, and a hard move on a miss."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import compress

from msgspec.structs import replace

from otryad.engine.round.events import Details, Question
from otryad.field.plane import distance
from otryad.systems.wanzer.damage import harm
from otryad.systems.wanzer.model import Action, Machine, Mount, Weapon
from otryad.systems.wanzer.model.exchange import MISS
from otryad.systems.wanzer.model.sight import give_away
from otryad.systems.wanzer.move.attempt import Attempt, WaitingError
from otryad.systems.wanzer.move.entry import NO_TABLE
from otryad.systems.wanzer.move.striking import arms_against, plan_strike
from otryad.systems.wanzer.move.threats import announce, threats_of

HARM, THREAT, SETBACK, TOPPLE, MISFIRE, NARRATED = "harm", "threat", "setback", "topple", "misfire", "narrated"
_TRADES = (Action.ASSAULT, Action.RAM)


def name_price(attempt: Attempt, move: str) -> tuple[str, str]:
    """Ask the GM for its kind, and for his words if it is his own. Nothing changes yet."""
    unit, threat, missed = attempt.unit, attempt.exchange.threat, attempt.result is MISS
    incoming = threat.hits if threat and missed else []
    reply = _reply(attempt) if missed else []
    exposed = any(_at_gms_call(attempt))
    offered = {
        HARM: missed and (incoming or reply or exposed),
        THREAT: exposed,
        SETBACK: True,
        TOPPLE: missed and not unit.prone and attempt.battle.is_wanzer(unit),
        MISFIRE: _loaded_gun(attempt),
        NARRATED: True,
    }
    code = "hard_move_incoming" if incoming or reply else "hard_move" if missed else "price"
    damage = incoming[0].damage.total if incoming else _foresee(attempt, reply[0]) if reply else 0
    options = tuple(compress(offered, offered.values()))
    details: Details = {"move": move, "damage": damage}
    rule = _rule(missed)
    (kind,) = attempt.ask(Question(unit=unit.id, rule=rule, code=code, options=options, details=details))
    return kind, attempt.gm_tells(unit, rule, "what_happens", attempt.result) if kind == NARRATED else ""


def _rule(missed: bool) -> str:
    return "rule.hard_move" if missed else "rule.partial"


def _means(attempt: Attempt, foe: Machine) -> list[Weapon]:
    """What that foe could hit him with now."""
    return [] if foe.hidden or foe.cowed else arms_against(attempt, foe, attempt.unit)


def _reply(attempt: Attempt) -> list[Weapon]:
    """What the target of an assault or a ram answers with, whoever plays it."""
    return _means(attempt, attempt.target) if attempt.target and attempt.order.action in _TRADES else []


def _foresee(attempt: Attempt, weapon: Weapon) -> int:
    """The damage of the target's reply if all is left as assumed. Nobody can assume a player's skill."""
    unasked = Attempt(NO_TABLE, attempt.battle, replace(attempt.exchange, said={}))
    with suppress(WaitingError):
        if attempt.target and (strike := plan_strike(unasked, attempt.target, attempt.unit, "price")):
            return strike.foreseen[0].damage.total
    return weapon.damage


def _at_gms_call(attempt: Attempt) -> Iterator[Machine]:
    """The foes who could attack him. An ambush is safe from them until a miss, or until its holds are gone."""
    unit = attempt.unit
    if unit.hidden and unit.ambush_holds and attempt.result is not MISS:
        return
    for foe in attempt.battle.units.values():
        if foe.side != unit.side and not foe.player and _means(attempt, foe):
            yield foe


def _loaded_gun(attempt: Attempt) -> Mount | None:
    for aim in attempt.exchange.aims:
        gun = attempt.battle.catalogue.items.get(aim.weapon.item)
        if gun and gun.reloads and aim.weapon.mount not in attempt.unit.empty:
            return aim.weapon.mount
    return None


def charge(attempt: Attempt, move: str) -> None:
    unit, threat = attempt.unit, attempt.exchange.threat
    kind, words = attempt.price or name_price(attempt, move)
    if kind == NARRATED:
        attempt.note(unit, "hard_move" if attempt.result is MISS else "price", text=words)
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
    """The nearest comes first. But a miss invites the target's reply, and a price somebody else's attack."""
    unit, order, exchange = attempt.unit, attempt.order, attempt.exchange
    target, missed = attempt.target, attempt.result is MISS
    able = {foe.id: foe for foe in _at_gms_call(attempt)}
    if at_once and target and _reply(attempt):
        able[target.id] = target
    options = sorted(able, key=lambda key: ((able[key] is target) != missed, distance(able[key], unit)))
    foe = able[attempt.gm_chooses(unit, _rule(missed), "which_foe", options)]
    # Those who fight together share a miss.
    partners = (order.together_with,) if order.together_with and missed else ()
    strike = plan_strike(attempt, foe, unit, "price", also=partners)
    if strike is None:
        return
    give_away(attempt.table, unit)
    hits = strike.deal()
    for hit in hits:
        hit.trade = foe is target and order.action in _TRADES
        hit.past_cover |= hit.trade and hit.target == unit.id and not exchange.failed  # He has rushed out of it.
    if at_once:
        attempt.note(foe, "strikes", f"items:{strike.weapon.item}", other=unit)
        exchange.hits += hits
    else:
        for threat in threats_of(f"{exchange.id}-p", hits):
            announce(attempt, threat, during=attempt.mover.id if attempt.mover else None)


def set_back(attempt: Attempt) -> None:
    attempt.unit.forward = max(-100, attempt.unit.forward - 1)
    attempt.note(attempt.unit, "setback")
