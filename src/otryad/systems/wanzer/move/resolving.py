"""The life of a move: it is paid for and rolled at once, and the rest follows as people answer."""

from msgspec.structs import replace

from otryad.engine.house import hooks as house
from otryad.engine.state import Source
from otryad.engine.tables.table import Table
from otryad.systems.wanzer.damage.landing import land
from otryad.systems.wanzer.model import ATTACKS, Action, Exchange, Hit, Machine, Operation, Order, Stage, Stat
from otryad.systems.wanzer.model.events import Acted, Offered
from otryad.systems.wanzer.model.exchange import MISS, PARTIAL, UNDER_WAY
from otryad.systems.wanzer.model.position import relocate, way_beside
from otryad.systems.wanzer.model.sight import give_away
from otryad.systems.wanzer.move import hooks, prices, rolling
from otryad.systems.wanzer.move.attempt import NOTHING, Attempt, Move, WaitingError, choice
from otryad.systems.wanzer.move.declaring import declare, is_legal, skills_to_declare
from otryad.systems.wanzer.move.entry import RefusedError
from otryad.systems.wanzer.move.picking import choose_picks, choose_rider, outcome_of
from otryad.systems.wanzer.move.striking import Strike, plan_strike
from otryad.systems.wanzer.move.threats import announce, threats_of
from otryad.systems.wanzer.moves import MOVES
from otryad.systems.wanzer.moves.helping import hinders
from otryad.systems.wanzer.sheet import build, weapons

INTERFERE = "interfere"
_ON_FOOT = (Stat.SPEED, Stat.AGILITY)
_TAKING_NO_TIME = (Action.ASK, Action.SPEND_HOLD)


def make_move(table: Table, battle: Operation, order: Order) -> Exchange | None:
    """Open an exchange, unless the rules refuse the move."""
    try:
        attempt = declare(table, battle, order)
    except RefusedError:
        return None
    move, exchange, unit = MOVES[order.action], attempt.exchange, attempt.unit
    if house.is_housed(table):
        using = rolling.in_use(battle, (aim.weapon.item for aim in exchange.aims), hooks.in_play(attempt))
        if not house.before_rolls(table, unit, order, order.action, attempt.target, using):
            return None
    unaware = table.is_read and unit.player and order.source is Source.PERSON and not (attempt.skills or order.skills)
    missed = skills_to_declare(battle, order) if unaware else []
    if order.action in ATTACKS and not order.stay_hidden:
        give_away(table, unit)
    exchange.audience = unit.witnesses
    _roll(attempt, replace(attempt.order, dice=order.dice) if order.dice else attempt.order)
    if missed and attempt.is_rolled:
        table.record(Offered(audience=unit.own_side, unit=unit.id, skills=tuple(missed)))
    _pay(attempt, move)
    move.commit(attempt)
    _bring_partner(attempt)
    # A roll that only lingered for late help is past it once its maker has moved again.
    battle.exchanges = [each for each in battle.exchanges if each.order.unit != unit.id or each.stage in UNDER_WAY]
    battle.exchanges.append(exchange)
    return exchange


def _bring_partner(attempt: Attempt) -> None:
    battle, partner = attempt.battle, attempt.partner
    if partner and partner.can_act and not (partner.prone or partner.stuck or partner.is_crippled):
        relocate(attempt.table, battle, partner, way_beside(battle, partner, attempt.unit))


def _roll(attempt: Attempt, order: Order) -> None:
    """An NPC never rolls: its move comes off unless somebody has hindered it, or its legs fail it."""
    unit, exchange, stat = attempt.unit, attempt.exchange, attempt.exchange.stat
    if stat is None:
        return
    is_lame = stat in _ON_FOOT and unit.is_crippled
    if not unit.player:
        exchange.failed, exchange.aided = is_lame or unit.hindered or _is_blinded(attempt), unit.helped
        unit.hindered, unit.helped = False, 0
    elif not _needs_no_roll(attempt):
        exchange.failed = is_lame
        if not exchange.failed:
            roll = rolling.two_dice(unit, rolling.tally_of(attempt, stat), order)
            roll.label = f"roll.{order.action}"
            exchange.total, exchange.total_for = attempt.table.total(roll), attempt.table.total_known_to(roll)
            rolling.use_up_forwards(attempt)
    if attempt.table.is_read:
        _tell_move(attempt, order)
    if exchange.total is not None and exchange.result is MISS:
        unit.xp += 1
        attempt.note(unit, "xp", private=True)


def _tell_move(attempt: Attempt, order: Order) -> None:
    unit, exchange = attempt.unit, attempt.exchange
    result, rolled = exchange.result, attempt.is_rolled
    attempt.table.record(
        Acted(
            audience=exchange.audience,
            unit=unit.id,
            action=order.action,
            target=order.target,
            weapons=tuple([aim.weapon.item for aim in exchange.aims if aim.weapon.mount]),
            mode=order.mode,
            partner=order.together_with,
            hinders=order.action is Action.HELP_HINDER and hinders(attempt),
            result=result if unit.player or exchange.failed else None,
            rolled=rolled,
            total=exchange.told_total,
        )
    )


def _is_blinded(attempt: Attempt) -> bool:
    """Smoke usually counts as a hindrance, and that is the end of an NPC's attack unless a pilot has helped it."""
    if attempt.order.action not in ATTACKS or attempt.unit.helped or not rolling.is_screened(attempt):
        return False
    return attempt.gm_agrees(attempt.unit, "tag.smoke", "blinded", likely=True)


def _needs_no_roll(attempt: Attempt) -> bool:
    """A defenceless machine will probably just take the damage, but that is the GM's call."""
    target = attempt.target if attempt.at_defenceless else None
    return target is not None and attempt.gm_agrees(target, "rule.defenceless", "no_roll", likely=True)


def _pay(attempt: Attempt, move: Move) -> None:
    """What was declared is spent whatever the dice say."""
    table, battle, unit, order = attempt.table, attempt.battle, attempt.unit, attempt.order
    attempt.exchange.skills = list(attempt.skills)
    for key in attempt.skills:
        attempt.use_skill(unit, key)
    for mount in attempt.loads:
        weapons.reload(table, battle, unit, mount, order.ammo if mount is order.weapon else None, at_once=True)
    for aim in attempt.exchange.aims:
        weapons.discharge(table, unit, aim.weapon)
        gun = aim.weapon.mount
        emptied = gun in unit.empty and gun not in attempt.loads
        quick = gun and emptied and any(hooks.loads_at_once.fire(attempt.skills, attempt, gun))
        if gun and quick and weapons.reloads_for(battle, unit, gun):
            weapons.reload(table, battle, unit, gun, None, at_once=True)
    if attempt.supply:
        build.spend_supply(battle.catalogue, unit, attempt.supply)
    if order.informed:
        unit.answers = max(0, unit.answers - 1)
    if unit.ambush_holds:
        unit.ambush_holds = max(0, unit.ambush_holds - order.take_aim - order.stay_hidden)
    if order.action not in _TAKING_NO_TIME:
        unit.openings = unit.openings and tuple(each for each in unit.openings if not each.fleeting)
        unit.moving = move.sets_moving or order.jet == "speed"
        unit.beside = order.together_with


def carry_on(table: Table, battle: Operation, exchange: Exchange) -> None:
    """Take an exchange as far as the answers given so far allow."""
    attempt = Attempt(table, battle, exchange)
    try:
        while exchange.stage in UNDER_WAY:
            step, following = _STAGES[exchange.stage]
            step(attempt)
            exchange.stage = following
    except WaitingError:
        return


def _take_effect(attempt: Attempt) -> None:
    exchange, unit, move = attempt.exchange, attempt.unit, MOVES[attempt.order.action]
    if exchange.failed and not unit.player:
        return
    _let_rival_interfere(attempt)
    missed = exchange.result is MISS
    if (move.price_first or missed) and _has_price(attempt, move):
        attempt.price = prices.name_price(attempt, move.rule)
    rider = choose_rider(attempt, move)
    attempt.skills += rider
    outcome = outcome_of(attempt, move)
    outcome.picks = choose_picks(attempt, move, outcome)
    # Only a skill gives holds on a miss.
    applies = not missed or outcome.holds > 0 or (move.trades and _trades_on_miss(attempt))
    partner = attempt.partner
    partners_strike = _partners_strike(attempt, partner) if partner and applies else None
    if applies and move.apply:
        attempt.price = None
        move.apply(attempt, outcome)
    exchange.skills, exchange.picks, exchange.holds = list(attempt.skills), outcome.picks, outcome.holds
    for key in rider:
        attempt.use_skill(unit, key)
    if attempt.skills:
        if exchange.is_triumph and any(hooks.skill(key).triumphs for key in attempt.skills):
            attempt.note(unit, "triumph")
        hooks.after_move.fire(attempt.skills, attempt)
    if partner and partners_strike:
        attempt.note(partner, "strikes", f"items:{partners_strike.weapon.item}", other=attempt.target)
        exchange.hits += partners_strike.deal()
    if not unit.player and attempt.order.action in ATTACKS:
        _turn_into_threats(attempt)


def _trades_on_miss(attempt: Attempt) -> bool:
    return attempt.is_rolled and attempt.battle.switches.assault_miss_trades


def _partners_strike(attempt: Attempt, partner: Machine) -> Strike | None:
    if attempt.target is None or attempt.order.action not in ATTACKS:
        return None
    return plan_strike(attempt, partner, attempt.target, "partner")


def _turn_into_threats(attempt: Attempt) -> None:
    """An NPC's attack can be evaded or hindered. With a pilot's help it is sure to hit another NPC."""
    exchange, units = attempt.exchange, attempt.battle.units
    sure: list[Hit] = []
    unsure: list[Hit] = []
    for hit in exchange.hits:
        (sure if exchange.aided and not units[hit.target].player else unsure).append(hit)
    for threat in threats_of(exchange.id, unsure):
        threat.rush = attempt.order.action in (Action.ASSAULT, Action.RAM)
        announce(attempt, threat, said=True)
    exchange.hits = sure


def _let_rival_interfere(attempt: Attempt) -> None:
    """When one player attacks another, the roll waits until the other has hindered it or let it be."""
    exchange, rival = attempt.exchange, attempt.target
    if rival is None or not rival.player or attempt.order.action not in ATTACKS or "rival" in exchange.said:
        return
    if not attempt.is_rolled or attempt.result is MISS or not rival.sees(attempt.unit):
        return
    order = Order(id=f"{exchange.id}-x", unit=rival.id, action=Action.HELP_HINDER, target=attempt.unit.id, hinder=True)
    if is_legal(attempt.battle, order):
        question = choice(rival, "rule.pvp", "rival", (INTERFERE, NOTHING), other=attempt.unit.id)
        if attempt.ask(question) == (INTERFERE,):
            exchange.said["rival"] = ()
            if made := make_move(attempt.table, attempt.battle, order):
                made.bears_on = exchange.id
                carry_on(attempt.table, attempt.battle, made)


def _land_and_finish(attempt: Attempt) -> None:
    land(attempt)
    if attempt.unit.can_act:
        MOVES[attempt.order.action].finish(attempt)
        _bring_partner(attempt)


def _has_price(attempt: Attempt, move: Move) -> bool:
    if not attempt.unit.player:
        return False
    result = attempt.exchange.result
    return (result is MISS or (result is PARTIAL and move.price)) and attempt.unit.can_act


def _pay_price(attempt: Attempt) -> None:
    """An NPC pays none, but an attack that it has failed to evade lands."""
    exchange, move = attempt.exchange, MOVES[attempt.order.action]
    if _has_price(attempt, move):
        prices.charge(attempt, move.rule)
    elif exchange.failed and exchange.threat:
        exchange.hits += exchange.threat.hits
    exchange.threat = None


def _close(attempt: Attempt) -> None:
    """Fire from an ambush may give it away on 9 or less, and is sure to once its holds are gone."""
    land(attempt)
    unit = attempt.unit
    if unit.player and unit.hidden and attempt.order.stay_hidden:
        spotted = attempt.result is MISS or not unit.ambush_holds
        at_risk = spotted or attempt.result is PARTIAL
        if at_risk and attempt.gm_agrees(unit, "rule.ambush_reveal", "spotted", likely=spotted):
            give_away(attempt.table, unit)


_STAGES = {
    Stage.OPEN: (_take_effect, Stage.LANDING),
    Stage.LANDING: (_land_and_finish, Stage.PRICE),
    Stage.PRICE: (_pay_price, Stage.CLOSING),
    Stage.CLOSING: (_close, Stage.DONE),
}
