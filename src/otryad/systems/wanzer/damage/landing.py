"""How a hit lands: past the target's guards and his reactions, through armour, and into what follows."""

from collections.abc import Callable, Sequence

from otryad.engine.house import hooks as house
from otryad.engine.round.events import Question
from otryad.systems.wanzer.damage import harm
from otryad.systems.wanzer.damage.armour import armour_against, damage_on_arrival, harmless_outdoors
from otryad.systems.wanzer.model import Frame, Jam, Machine, Opening, Pick, Tag
from otryad.systems.wanzer.model.events import Damaged
from otryad.systems.wanzer.model.position import adjacent, cover_against, is_indoors, spot_of
from otryad.systems.wanzer.model.ruins import break_down
from otryad.systems.wanzer.model.sight import give_away
from otryad.systems.wanzer.move import hooks
from otryad.systems.wanzer.move.attempt import NOTHING, Attempt, Blow, choice
from otryad.systems.wanzer.move.rolling import in_use
from otryad.systems.wanzer.move.striking import arms_against, plan_strike
from otryad.systems.wanzer.sheet import weapons

TAKE_DAMAGE = "take_damage"


def land(attempt: Attempt) -> None:
    """Land an exchange's hits in turn. A step may put another hit first, or strike this one from the list."""
    units, hits = attempt.battle.units, attempt.exchange.hits
    blow: Blow | None = None
    while hits:
        hit = hits[0]
        victim = units.get(hit.target)
        if hit.step == len(_STEPS) or victim is None or not victim.can_act:
            del hits[0]
        else:
            if blow is None or blow.hit is not hit or blow.victim is not victim:
                blow = Blow(attempt, hit, victim, units.get(hit.attacker or ""))
            _STEPS[hit.step](blow)
            hit.step += 1


def cancel(blow: Blow) -> None:
    hits = blow.attempt.exchange.hits
    hits[:] = [hit for hit in hits if hit is not blow.hit]


def _guard(blow: Blow) -> None:
    """Whoever defends the victim may spend his holds."""
    attempt, hit = blow.attempt, blow.hit
    for guard in attempt.battle.units.values():
        if not guard.defend_holds or guard.ward != blow.victim.id or not guard.can_act or hit.reaction:
            continue
        key = f"{hit.id}-{guard.id}"
        if guard is blow.attacker or key in attempt.exchange.said or not adjacent(attempt.battle, guard, blow.victim):
            continue
        options = (NOTHING, Pick.INTERPOSE, Pick.SOFTEN, *counters(attempt, guard, blow.attacker))
        question = choice(
            guard, "move.defend", "guard", options, slot=hit.id, most=guard.defend_holds, repeats=True, other=hit.target
        )
        picks = [pick for pick in attempt.ask(question) if pick != NOTHING]
        if Pick.INTERPOSE in picks:
            # The ward is out of it then, so there is nothing to soften, and those holds are kept.
            picks = [Pick.INTERPOSE, *(pick for pick in picks if pick in (Pick.OPEN_UP, Pick.PUNISH))]
        spend_guard(attempt, guard, blow.attacker, picks, key)
        attempt.exchange.said[key] = ()
        if Pick.INTERPOSE in picks:
            hit.target, hit.rear, hit.enclosed = guard.id, False, False
            return
        hit.damage.add("move.defend", -picks.count(Pick.SOFTEN), "guarded")


def counters(attempt: Attempt, guard: Machine, attacker: Machine | None) -> list[str]:
    """What a guard's holds can do to the attacker."""
    if attacker is None or not attacker.can_act or not guard.sees(attacker):
        return []
    can = {Pick.OPEN_UP: _allies(attempt, guard), Pick.PUNISH: arms_against(attempt, guard, attacker)}
    return [pick for pick, means in can.items() if means]


def _allies(attempt: Attempt, guard: Machine) -> list[str]:
    others = attempt.battle.units.values()
    return [
        each.id for each in others if each.side == guard.side and each is not guard and each.player and each.can_act
    ]


def spend_guard(attempt: Attempt, guard: Machine, attacker: Machine | None, picks: Sequence[str], key: str) -> None:
    allies, strike = [], None
    if attacker:
        allies = [
            attempt.choose(guard, "move.defend", "ally", _allies(attempt, guard), f"{key}-{number}")
            for number in range(picks.count(Pick.OPEN_UP))
        ]
        strike = plan_strike(attempt, guard, attacker, key) if Pick.PUNISH in picks else None
    guard.defend_holds = max(0, guard.defend_holds - len(picks))
    if Pick.INTERPOSE in picks or Pick.PUNISH in picks:
        give_away(attempt.table, guard)
    if picks:
        attempt.note(guard, "guarded", *picks, n=guard.defend_holds)
    for ally in allies:
        attempt.battle.units[ally].openings += (Opening("move.defend", attacker.id if attacker else ""),)
    for number in range(picks.count(Pick.PUNISH)):
        if strike and (not number or weapons.is_ready(guard, strike.weapon)):
            attempt.exchange.hits += strike.deal_back(f"{key}-{number}")


def _react(blow: Blow, hook: "hooks.Hook[[Blow], None]", code: str) -> None:
    """Offer the victim his reactions. One skill a move binds him too, and a reaction provokes none."""
    attempt, hit, victim = blow.attempt, blow.hit, blow.victim
    if hit.reaction or not (victim.skills or victim.slotted):
        return
    known = hook.among(victim.known_skills)
    if not known or victim.id in attempt.exchange.reacted or not hooks.combo_left(victim):
        return
    has_used_one = victim is attempt.unit and any(not hooks.skill(key).combines for key in attempt.skills)
    able = [f"skills:{key}" for key in known if hooks.skill(key).reacts(blow)]
    if has_used_one or not able:
        return
    options = (*able, NOTHING)
    (pick,) = attempt.ask(choice(victim, "rule.combo", code, options, slot=hit.id, other=hit.attacker))
    if pick != NOTHING:
        hook.fire((pick.removeprefix("skills:"),), blow)
        attempt.exchange.reacted += (victim.id,)


def _interrupt(blow: Blow) -> None:
    _react(blow, hooks.before_hit, "react_before")


def _wound(blow: Blow) -> None:
    attempt, hit, victim, attacker = blow.attempt, blow.hit, blow.victim, blow.attacker
    table, battle = attempt.table, attempt.battle
    if hit.forestalled and attacker and not attacker.can_act:
        return cancel(blow)
    if Tag.EMP in hit.weapon.tags:
        return _pulse(blow)
    damage, armour, unanswered = hit.damage, armour_against(battle, victim, hit), []
    for rule, foe in victim.provoked:
        if attacker and (foe == attacker.id or (foe in battle.units and attacker.backs(battle.units[foe]))):
            damage = damage.copy().add(rule, 1)
        else:
            unanswered.append((rule, foe))
    damage = damage_on_arrival(battle, victim, hit, damage)
    net = max(0, damage.total - armour.total)
    frame = _frame_given_up(blow, net)
    victim.provoked = tuple(unanswered)
    if table.is_read:
        readers = victim.own_side + (attacker.own_side if attacker and not victim.hidden else ())
        table.record(Damaged(audience=readers, unit=victim.id, weapon=hit.weapon.item, damage=damage, armour=armour))
    if frame:
        return harm.lose_frame(attempt, victim, frame, "frame_given_up")
    if harmless_outdoors(battle, victim, hit):
        return attempt.note(victim, "vacuum_outdoors")
    hit.net = net
    return harm.hurt(blow, net)


def _is_hostile(blow: Blow) -> bool:
    """His own ram and a friend's stray shot are no enemy's attack. A squadmate who turns on him is an enemy."""
    attacker, order = blow.attacker, blow.attempt.order
    if attacker is None:
        return not blow.hit.reaction
    return attacker.side != blow.victim.side or {attacker.id, blow.victim.id} == {order.unit, order.target}


def _frame_given_up(blow: Blow, net: int) -> Frame | None:
    hit, victim = blow.hit, blow.victim
    frames = harm.frames_to_give_up(blow.attempt.battle, victim, net)
    if not frames or not _is_hostile(blow):
        return None
    fatal = victim.damage + net >= victim.hits
    question = choice(
        victim,
        "rule.frame_sacrifice",
        "sacrifice_or_eject" if fatal else "sacrifice",
        (TAKE_DAMAGE, *frames),
        slot=hit.id,
        details={"net": net, "total": victim.damage + net, "hits": victim.hits},
    )
    (pick,) = blow.attempt.ask(question)
    return None if pick == TAKE_DAMAGE else Frame(pick)


def _pulse(blow: Blow) -> None:
    """An NPC's pulse has got through, and the GM says what it jams."""
    attempt, hit = blow.attempt, blow.hit
    catalogue = attempt.battle.catalogue
    gun = catalogue.items.get(hit.weapon.item)
    count = min(len(Jam), max(1, gun.effects if gun else 1))
    question = Question(
        unit=blow.victim.id,
        rule="special.emp_attack",
        code="pulse",
        slot=hit.id,
        options=tuple(map(str, Jam)),
        most=count,
        details={"n": count},
    )
    harm.jam(attempt, blow.victim, attempt.ask(question), catalogue.durations.emp_on_success, attempt.mover)
    cancel(blow)


def _riders(blow: Blow) -> None:
    hooks.after_hit.fire(blow.hit.skills, blow)


def _critical(blow: Blow) -> None:
    """At 2 on the NPC scale something may well come off, or shut down."""
    attempt, victim = blow.attempt, blow.victim
    if not (victim.damage - blow.hit.net < harm.CRITICAL <= victim.damage and harm.on_npc_scale(victim)):
        return
    options = (NOTHING, *harm.limbs(attempt.battle, victim), "shut_down")
    pick = attempt.gm_chooses(victim, "rule.npc_harm", "critical", options, blow.hit.id)
    if pick == "shut_down":
        harm.destroy(victim, blow.attacker)
        attempt.note(victim, "shut_down")
    elif pick != NOTHING:
        harm.lose_frame(attempt, victim, Frame(pick))


def _shock(blow: Blow) -> None:
    """What a powerful hit does besides its damage is the GM's call."""
    attempt, hit, victim = blow.attempt, blow.hit, blow.victim
    if Tag.POWERFUL not in hit.weapon.tags:
        return
    options = [NOTHING]
    if attempt.battle.is_wanzer(victim) and not victim.prone:
        options.append("topple")
    if cover_against(attempt.battle, victim, blow.attacker or victim):
        options.append("break_cover")
    if not victim.player:
        options += harm.limbs(attempt.battle, victim)
    pick = attempt.gm_chooses(victim, "tag.powerful", "powerful", options, hit.id)
    if pick == "topple":
        harm.topple(attempt, victim)
    elif pick == "break_cover":
        victim.cover = max(0, victim.cover - 1)
        break_down(attempt.battle, spot_of(attempt.battle, victim), victim.witnesses)
        attempt.note(victim, "cover_broken")
    elif pick != NOTHING:
        harm.lose_frame(attempt, victim, Frame(pick))


def _collapse(blow: Blow) -> None:
    attempt, victim, battle = blow.attempt, blow.victim, blow.attempt.battle
    if Tag.VACUUM not in blow.hit.weapon.tags or not is_indoors(battle, victim):
        return
    words = attempt.gm_tells(victim, "tag.vacuum", "collapse", blow.hit.id, optional=True)
    spot = spot_of(battle, victim)
    inside = {key for key, each in battle.units.items() if spot_of(battle, each) == spot and is_indoors(battle, each)}
    # The same bomb has yet to reach the others there, each of whom may meet it as a threat of his own.
    pending = [hit for exchange in (attempt.exchange, *battle.exchanges) for hit in exchange.hits]
    for hit in pending + [hit for threat in battle.live_threats for hit in threat.hits]:
        hit.enclosed |= hit.target in inside and (hit.attacker, hit.weapon) == (blow.hit.attacker, blow.hit.weapon)
    for key in inside:
        battle.units[key].cover, battle.units[key].indoors = 0, False
    break_down(battle, spot, victim.witnesses, collapsed=True)
    attempt.note(victim, "collapsed", text=words)


def _arrive(blow: Blow) -> None:
    """House rules come after the step's question, so that waiting for its answer does not repeat them."""
    _collapse(blow)
    attempt, hit, attacker = blow.attempt, blow.hit, blow.attacker
    if attacker and house.is_housed(attempt.table) and not (hit.forestalled and not attacker.can_act):
        rolls = [] if hit.reaction else house.rolls_of(attempt.table, attacker, attempt.exchange.id)
        using = in_use(attempt.battle, (hit.weapon.item,), hit.skills)
        hit.damage = house.on_hit(attempt.table, attacker, blow.victim, hit.damage, using, rolls[0] if rolls else None)


def _retaliate(blow: Blow) -> None:
    if blow.hit.net:
        _react(blow, hooks.after_hurt, "react_after")


_STEPS: tuple[Callable[[Blow], None], ...] = (
    _guard, _interrupt, _arrive, _wound, _riders, _critical, _shock, _retaliate,
)  # fmt: skip
"""A saved hit remembers its place among these, so add new ones at the end."""
