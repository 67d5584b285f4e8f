"""Plain tactics for either side, from what that side can see."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from operator import itemgetter

from msgspec.structs import replace

from otryad.engine.hunting import comes_out, lies_in_wait
from otryad.engine.round.events import Question
from otryad.field.plane import distance
from otryad.systems.wanzer import teamwork
from otryad.systems.wanzer.damage.armour import armour_against, damage_on_arrival
from otryad.systems.wanzer.model import Action, Machine, Operation, Order, Weapon
from otryad.systems.wanzer.model.position import adjacent, range_between, way_beside, way_towards
from otryad.systems.wanzer.model.remembering import remembered
from otryad.systems.wanzer.model.sight import foes_in_sight
from otryad.systems.wanzer.model.terms import (
    ADJACENT,
    HANDS,
    RANGES,
    RANK,
    SHOULDERS,
    Frame,
    Going,
    Jam,
    Mount,
    Pick,
    Range,
    Tag,
)
from otryad.systems.wanzer.move import hooks
from otryad.systems.wanzer.move.aiming import caught, make_hit
from otryad.systems.wanzer.move.declaring import is_legal, rehearse
from otryad.systems.wanzer.sheet import build, weapons
from otryad.systems.wanzer.teamwork import order_of

_FAVOURITES = (
    *(Pick.DESIGN, Pick.LATER, Pick.DEAL_MORE, Pick.KNOCK_DOWN, Pick.TAKE_LESS, Pick.COW, Pick.GET_THROUGH),
    *(Pick.NO_DELAY, Pick.JAM_ARMS, Pick.JAM_GUIDANCE, Pick.JAM_COMPUTERS, Pick.MEND, Pick.SOFTEN),
    *("snag_slow", "skills:dodge", "skills:pendulum", "left_arm"),
)
_LIKING: dict[str, int] = {option: rank for rank, option in enumerate(_FAVOURITES)}
_USELESS = -100
_SCATTERING = frozenset((Tag.AREA, Tag.SPREAD))
_BY_LIKING = ("picks", "picks_again", "picks_up_to", "snag", "threatened", "double_which")


def orders(view: Operation, machines: Sequence[Machine]) -> Iterator[Order]:
    for machine in machines:
        if not view.over and (order := _move(view, machine)):
            yield order


def end_round(battle: Operation) -> Iterator[Order]:
    if not battle.over:
        yield Order(id=f"end-{battle.round}", unit="", action=Action.END_ROUND)


def _move(view: Operation, me: Machine) -> Order | None:
    foes = sorted(foes_in_sight(view, me), key=partial(distance, me))
    if view.combat_round > view.catalogue.durations.patience + me.player:
        return order_of(view, me, Action.WITHDRAW)
    if not foes:
        return order_of(view, me, _search(me))
    if me.cowed or me.is_passive:
        return order_of(view, me, Action.WAIT)
    if me.prone and not me.is_crippled:
        return order_of(view, me, Action.STAND_UP)
    arms, toolkit, emp = _means(view, _topped_up(view, me) if me.empty and me.spare_ammo else me)
    return (
        (teamwork.guard(view, me) if view.threats else None)
        or (toolkit and _repair(view, me))
        or (emp and _pulse(view, me, foes[0], emp))
        or _attack(view, me, foes, arms)
        or _reload(view, me)
        or _close_in(view, me, foes, arms)
    )


def _search(me: Machine) -> Action:
    """Nothing but an ambush hides a machine. An NPC's scan finds a pilot in one; all else waits to be found."""
    if me.hidden:
        return Action.EMERGE if comes_out(me) else Action.WAIT
    return Action.WAIT if me.player or Jam.INFO in me.jammed else Action.ASSESS


@remembered(*weapons.READINESS)
def _means(view: Operation, me: Machine) -> tuple[Sequence[Weapon], Mount | None, Mount | None]:
    """Its arsenal, the hand with its toolkit, and the shoulder with an EMP gun that is ready."""
    guns = (weapons.weapon_on(view, me, mount) for mount in SHOULDERS)
    emp = next((gun.mount for gun in guns if gun and Tag.EMP in gun.tags and weapons.is_ready(me, gun)), None)
    return weapons.arsenal(view, me), build.toolkit(view.catalogue, me), emp


def _topped_up(view: Operation, me: Machine) -> Machine:
    """As if the guns that its pack can load at once were loaded."""

    def loads(gun: Mount) -> bool:
        return (
            weapons.in_pack(view, me, build.ammo_id(view.catalogue, me, gun)) and weapons.reloads_for(view, me, gun) > 0
        )

    return replace(me, empty=tuple(gun for gun in me.empty if not loads(gun)))


def _repair(view: Operation, me: Machine) -> Order | None:
    # Working on a hidden comrade would show where he is.
    allies = (ally for ally in view.units.values() if ally.side == me.side and ally is not me and not ally.hidden)
    hurt = (ally for ally in allies if ally.damage or ally.lost)
    jobs = (order_of(view, me, Action.TECH_WORK, target=ally.id) for ally in hurt if adjacent(view, me, ally))
    return next((job for job in jobs if is_legal(view, job)), None)


def _pulse(view: Operation, me: Machine, foe: Machine, gun: Mount) -> Order | None:
    order = order_of(view, me, Action.EMP_ATTACK, target=foe.id, weapon=gun)
    return order if not foe.jammed and is_legal(view, order) else None


def _worth(view: Operation, me: Machine, weapon: Weapon, foe: Machine, band: Range) -> int:
    """Its damage less the foe's armour, which may come to less than nothing."""
    hit = make_hit(me, foe, weapon, band, "")
    damage = damage_on_arrival(view, foe, hit, hit.damage).total
    return damage - armour_against(view, foe, hit).total if damage or not weapon.damage else _USELESS


def _attack(view: Operation, me: Machine, foes: list[Machine], arms: Sequence[Weapon]) -> Order | None:
    """The nearest foe that it can hurt, with whatever hurts him most."""
    for foe in foes:
        band = range_between(view, me, foe)
        ways = [way for weapon in arms if (way := _way_to_use(view, me, weapon, foe, band))]
        if not ways:
            continue
        if foe.shrugged and not foe.cover and "model" in foe.assumed and Jam.INFO not in me.jammed:
            return order_of(view, me, Action.ANALYSE, target=foe.id)
        rank, action, weapon, salvo = max(ways, key=itemgetter(0))
        if rank < 1 and (loading := _reload(view, me)):
            return loading
        if action is Action.OPEN_FIRE and (hiding := teamwork.slip_away(view, me, foes)):
            return hiding
        mode = "salvo" if salvo else None
        order = teamwork.spend_holds(me, order_of(view, me, action, target=foe.id, weapon=weapon.mount, mode=mode))
        if weapon.mount and weapon.mount in me.empty:
            order.ammo = build.ammo_id(view.catalogue, me, weapon.mount)
        return _with_skill(view, me, order, foe)
    return None


def _way_to_use(
    view: Operation, me: Machine, weapon: Weapon, foe: Machine, band: Range
) -> tuple[float, Action, Weapon, bool] | None:
    """A salvo or a pilot's assault adds the point that plain fire lacks, and an assault can take the cover away."""
    rushes = Tag.MELEE in weapon.tags or (weapon.farthest is ADJACENT and band is not ADJACENT)
    at = ADJACENT if rushes else band
    if (rushes and not _can_rush(me, band)) or not weapons.bears_on(view, me, weapon, foe, at):
        return None
    net = _worth(view, me, weapon, foe, at)
    if net > 0:
        awkward = rushes or RANK[at] < RANK[weapon.nearest]
        way = net - awkward / 2, Action.ASSAULT if rushes else Action.OPEN_FIRE, weapon, False
    elif net == 0 and Tag.AUTO in weapon.tags:
        way = 0.4, Action.OPEN_FIRE, weapon, True
    elif net + foe.cover >= 0 and me.player and _can_rush(me, band):
        way = 0.2, Action.ASSAULT, weapon, False
    else:
        return None
    if at is not band and way_beside(view, me, foe).going is not Going.FLAT:
        return None
    return way if not weapons.is_barred(view, weapon, at) and _spares_friends(view, me, weapon, foe, at) else None


def _can_rush(me: Machine, band: Range) -> bool:
    return RANK[band] <= RANK[Range.NEAR] and not (me.is_crippled or me.prone or me.stuck)


def _spares_friends(view: Operation, me: Machine, weapon: Weapon, foe: Machine, band: Range) -> bool:
    if _SCATTERING.isdisjoint(weapon.tags):
        return True
    return all(each.side != me.side for each in caught(view, me, weapons.at_range(weapon, band, moving=False), foe))


def _with_skill(view: Operation, me: Machine, order: Order, foe: Machine) -> Order:
    """The first skill that can be declared with it. Riders are taken when they are offered."""
    for key in hooks.suiting(me.known_skills, order.action) if hooks.combo_left(me) else ():
        if hooks.skill(key).is_declared:
            skilled = replace(order, skills=(key,), frame=Frame.TORSO)
            plan = rehearse(view, skilled)
            if plan and all(_spares_friends(view, me, aim.weapon, foe, aim.range) for aim in plan.exchange.aims[1:]):
                return skilled
    return order


def _reload(view: Operation, me: Machine) -> Order | None:
    guns = (gun for gun in me.empty if gun not in me.ruined and weapons.reloads_for(view, me, gun))
    return next((order_of(view, me, Action.RELOAD, weapon=gun) for gun in guns if build.item_id(me, gun)), None)


def _close_in(view: Operation, me: Machine, foes: list[Machine], arms: Sequence[Weapon]) -> Order:
    """Go for the nearest foe that it could hurt from closer; with no such hope, leave the field."""
    for foe in foes:
        closer = RANGES[: RANK[range_between(view, me, foe)]]
        if not any(_has_hope(view, me, weapon, foe, band) for band in closer for weapon in arms):
            continue
        way = way_towards(view, me, foe)
        if me.stuck or me.is_crippled or way.going is Going.IMPASSABLE or way.path[0] == way.path[-1]:
            return _bide(view, me, foes)
        if lies_in_wait(view, me):
            return order_of(view, me, Action.WAIT)
        return order_of(view, me, Action.CROSS_OBSTACLE if way.going is Going.ROUGH else Action.ADVANCE, towards=foe.id)
    passing = me.jammed or me.hot or me.cooling or me.stuck
    armed = any(weapon.item != weapons.FIST for weapon in arms)
    return _bide(view, me, foes) if passing or (me.player and armed) else order_of(view, me, Action.WITHDRAW)


def _bide(view: Operation, me: Machine, foes: list[Machine]) -> Order:
    idly = Action.EMERGE if comes_out(me) else Action.WAIT
    return teamwork.in_a_lull(view, me, foes) or order_of(view, me, idly)


def _has_hope(view: Operation, me: Machine, weapon: Weapon, foe: Machine, band: Range) -> bool:
    least = -foe.cover if me.player else int(Tag.AUTO not in weapon.tags)
    return weapons.reaches(view, weapon, band, foe) and _worth(view, me, weapon, foe, band) >= least


def _most_spare(look: Callable[[], Operation], question: Question) -> tuple[Frame, ...]:
    """The frames that it can best do without. A two-handed weapon is no use with one arm."""
    if Frame.LEGS in question.options and Frame.LEFT_ARM in question.options:
        view = look()
        held = (build.item(view.catalogue, view.units[question.unit], hand) for hand in HANDS)
        if any(item and Tag.TWO_HANDED in item.tags for item in held):
            return Frame.LEGS, Frame.LEFT_ARM, Frame.RIGHT_ARM
    return Frame.LEFT_ARM, Frame.LEGS, Frame.RIGHT_ARM


@lru_cache(maxsize=256)
def _by_liking(options: tuple[str, ...], foe_has_cover: bool) -> tuple[str, ...]:
    liking = {**_LIKING, Pick.CONTROL: -1} if foe_has_cover else _LIKING
    return tuple(sorted(options, key=lambda option: liking.get(option, len(liking))))


def answer(look: Callable[[], Operation], question: Question) -> tuple[str, ...]:
    """The first options, which are the plainest, unless it has a liking for others."""
    options, code = question.options, question.code
    if code == "price" and question.details["move"] in ("move.evade", "move.help_hinder"):
        return ("setback",)
    if code == "guard":
        return teamwork.spend_guard(look(), question)
    if code == "picks_up_to" and question.details["move"] == "move.analyse":
        return tuple(option for option in options if option != Pick.LATER)[: question.most]
    if code == "react_before":
        options = tuple(option for option in options if option != "skills:sacrifice_block")
    elif code == "sacrifice_or_eject":
        options = tuple(frame for frame in _most_spare(look, question) if frame in options)
    elif code in _BY_LIKING:
        foe = look().units.get(question.other or "") if Pick.CONTROL in options else None
        options = _by_liking(options, bool(foe and foe.cover))
    if question.most == 1 or code == "picks_up_to":
        return options[:1] or ("—",)
    return options[: question.most] if len(options) >= question.least else (options * question.least)[: question.least]
