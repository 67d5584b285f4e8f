"""The feed: each entry in its turn, and after each one, all that was waiting."""

from collections.abc import Iterator

from msgspec.structs import replace

from otryad.engine.deeds.playing import take_deed
from otryad.engine.house import hooks as house
from otryad.engine.language.events import Changed
from otryad.engine.round.events import Details, Question
from otryad.engine.state import Source
from otryad.engine.tables.table import Table
from otryad.systems.wanzer.downtime import feed as downtime
from otryad.systems.wanzer.model import Action, Exchange, Machine, Operation, Order, Stage, Threat
from otryad.systems.wanzer.model.exchange import SUCCESS_AT, UNDER_WAY
from otryad.systems.wanzer.model.sight import give_away, note
from otryad.systems.wanzer.move import gm, hooks
from otryad.systems.wanzer.move.attempt import choice
from otryad.systems.wanzer.move.declaring import skills_for
from otryad.systems.wanzer.move.entry import Entry
from otryad.systems.wanzer.move.resolving import carry_on, make_move
from otryad.systems.wanzer.move.threats import is_thwarted, let_land

EVADE, TAKE_IT, LIE_LOW, BE_FOUND = "evade", "take_it", "lie_low", "be_found"
_DEPARTURES = (Action.WITHDRAW, Action.SURRENDER)


def play(table: Table, battle: Operation, orders: Iterator[Order]) -> None:
    settle(table, battle)
    downtime.settle(table, battle)
    for order in orders:
        if house.is_house_action(table, order):
            battle.camp.fighting |= take_house_move(table, battle, order)
        elif order.action is Action.OTHER:
            _do_deed(table, battle, order)
        elif order.action in downtime.MOVES:
            downtime.play(table, battle, order)
        elif _take(table, battle, order) and order.action is not Action.WAIT:
            battle.camp.fighting = True  # That shuts the hangar.
        settle(table, battle)
        downtime.settle(table, battle)
    if table.ends_now():  # What has not landed by now never will.
        battle.threats.clear()
        settle(table, battle)
        downtime.settle(table, battle)


def take_house_move(table: Table, battle: Operation, order: Order) -> bool:
    """Say whether the rules let it stand. As on any move, a pilot's miss earns him experience."""
    if not (unit := _mover(table, battle, order)):
        return False
    passed = house.carry_out(table, order)
    if passed is False and unit.player:
        unit.xp += 1
        note(table, unit, "xp", private=True)
    return passed is not None


def _do_deed(table: Table, battle: Operation, order: Order) -> None:
    """To a place, he first walks. A miss earns a pilot experience here too."""
    if not (unit := _mover(table, battle, order)):
        return
    if order.to or order.towards:
        _take(table, battle, replace(order, action=Action.WALK, target=None, dice=()))
    if take_deed(house.in_play(table, battle), order) == "failure":
        learn_from_failure(table, unit)


def learn_from_failure(table: Table, unit: Machine) -> None:
    if unit.player:
        unit.xp += 1
        table.record(Changed(audience=unit.own_side, unit=unit.id, of_deed=True, track="xp", by=1, now=unit.xp))


def _mover(table: Table, battle: Operation, order: Order) -> Machine | None:
    unit = battle.units.get(order.unit)
    if unit and unit.can_act:
        return unit
    Entry(table, battle, order).warn(*(("rule.eject", "out_of_action") if unit else (gm.RULE, "needs_unit")))
    return None


def _take(table: Table, battle: Operation, order: Order) -> bool:
    """Play an entry of the battle, and say whether the rules let it stand."""
    if order.action in gm.MOVES or not order.unit:
        return gm.play(table, battle, order)
    exchange = make_move(table, battle, order)
    if exchange:
        # Ahead of the older exchanges, since one of them may be the roll that it hinders.
        carry_on(table, battle, exchange)
    return exchange is not None


def settle(table: Table, battle: Operation) -> None:
    """One answer can free another exchange or make its question idle, so go round until nothing stirs."""
    before: list[object] | None = None
    while before != (now := _progress(battle)):
        before = now
        table.forget_open_questions()
        if not now:
            break
        for exchange in list(battle.exchanges):
            if exchange.stage not in UNDER_WAY:
                continue
            table.turn_to(exchange.id)
            if _has_lapsed(battle, exchange):
                _drop(table, battle, exchange)
            else:
                carry_on(table, battle, exchange)
        for threat in list(battle.threats):
            table.turn_to(threat.id)
            _meet(table, battle, threat)
    battle.exchanges = [each for each in battle.exchanges if each.stage in UNDER_WAY or _lingers(battle, each)]


def _lingers(battle: Operation, exchange: Exchange) -> bool:
    """A roll short of a success is remembered for late help, until its maker moves again or the round ends."""
    return exchange.total is not None and exchange.total < SUCCESS_AT and not _has_lapsed(battle, exchange)


def _progress(battle: Operation) -> list[object]:
    progress: list[object] = [*battle.threats]
    for each in battle.exchanges:
        if each.stage in UNDER_WAY:
            progress.append((each.id, each.stage, len(each.hits), len(each.said)))
    return progress


def _has_lapsed(battle: Operation, exchange: Exchange) -> bool:
    """The GM has taken somebody in it off the field, or its maker has fallen before it could take effect."""
    order = exchange.order
    unit = battle.units.get(order.unit)
    if unit is None or (order.target and order.target not in battle.units):
        return True
    return exchange.stage is Stage.OPEN and not unit.can_act and order.action not in _DEPARTURES


def _drop(table: Table, battle: Operation, exchange: Exchange) -> None:
    """Its questions go with it, so a player who is still in the battle is told."""
    exchange.stage, exchange.total = Stage.DONE, None
    unit = battle.units.get(exchange.order.unit)
    if unit and unit.player and unit.can_act:
        note(table, unit, "lapsed", private=True)


def _meet(table: Table, battle: Operation, threat: Threat) -> None:
    target, source = battle.units.get(threat.target), battle.units.get(threat.source or "")
    if target is None or not target.can_act:
        battle.threats.remove(threat)
    elif threat.source and (source is None or not source.can_act or is_thwarted(battle, threat)):
        battle.threats.remove(threat)
        note(table, target, "threat_gone")
    elif threat.scan:
        _meet_scan(table, battle, threat, target)
    elif picks := table.ask(_how_to_meet(battle, threat, target)):
        if picks[0] in (TAKE_IT, "lands", "misses"):
            battle.threats.remove(threat)
            if picks[0] == "misses":
                note(table, target, "missed")
            else:
                let_land(battle, threat.id, target, threat.hits)
        else:
            make_move(table, battle, _evasion(threat, () if picks[0] == EVADE else (picks[0].removeprefix("skills:"),)))


def _evasion(threat: Threat, skills: tuple[str, ...] = ()) -> Order:
    """It has the threat's own id, which is how the move knows what it answers."""
    return Order(id=threat.id, unit=threat.target, action=Action.EVADE, skills=skills, source=Source.DEFAULT)


def _how_to_meet(battle: Operation, threat: Threat, target: Machine) -> Question:
    """An evasion in the feed answers it too. Between NPCs there are no dice, so the GM says."""
    if not target.player:
        # Nothing is assumed while a pilot of its side could still defend it, or hinder the attack.
        has_friend = any(each.player and each.side == target.side and each.can_act for each in battle.units.values())
        options, code = ("lands", "misses"), "npc_attacked" if threat.source else "npc_endangered"
        return Question(
            unit=target.id, rule="addition.threat", code=code, slot=threat.id, other=threat.source,
            options=options, default=None if has_friend else options[:1],
        )  # fmt: skip
    ways = [] if target.is_defenceless else [EVADE]
    if ways and hooks.suiting(target.known_skills, Action.EVADE, battle.switches.passives_cost_combo):
        ways += [f"skills:{key}" for key in skills_for(battle, _evasion(threat))]
    code = "threatened" if threat.source else "endangered"
    return choice(target, "addition.threat", code, (*ways, TAKE_IT), slot=threat.id, other=threat.source)


def _meet_scan(table: Table, battle: Operation, threat: Threat, target: Machine) -> None:
    picks: tuple[str, ...] | None = (BE_FOUND,)
    if target.hidden and target.ambush_holds:
        options, details = (LIE_LOW, BE_FOUND), Details(n=target.ambush_holds)
        picks = table.ask(choice(target, "move.ambush", "scanned", options, slot=threat.id, details=details))
    if picks:
        battle.threats.remove(threat)
        if picks == (LIE_LOW,):
            target.ambush_holds -= 1
            note(table, target, "lay_low", n=target.ambush_holds)
        else:
            give_away(table, target)
