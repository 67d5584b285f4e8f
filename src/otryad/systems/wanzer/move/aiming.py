"""Bringing weapons to bear, and turning them into hits."""

from collections.abc import Iterable

from otryad.engine.secrets.audience import EVERYONE
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Located
from otryad.systems.wanzer.model import Action, Aim, Hit, Machine, Mount, Operation, Range, Smoke, Tag, Weapon
from otryad.systems.wanzer.model.position import adjacent, cover_against, has_line, is_building, is_indoors, spot_of
from otryad.systems.wanzer.model.ruins import break_down
from otryad.systems.wanzer.model.sight import note
from otryad.systems.wanzer.model.terms import ADJACENT, MOUNTS, RANK
from otryad.systems.wanzer.move import hooks
from otryad.systems.wanzer.move.attempt import Attempt
from otryad.systems.wanzer.sheet import build, weapons

_WIDE = frozenset((Tag.AREA, Tag.SECTOR, Tag.VACUUM))


def suits(action: Action, weapon: Weapon) -> bool:
    """Whether the move is one to make with such a weapon."""
    if Tag.EMP in weapon.tags or action is Action.EMP_ATTACK:
        return Tag.EMP in weapon.tags and action is Action.EMP_ATTACK
    if Tag.MELEE in weapon.tags:
        return action is Action.ASSAULT
    return Tag.SHIELD not in weapon.tags


def wielded(attempt: Attempt, mount: Mount) -> Weapon | None:
    """The weapon on a mount, as the move's skills make it."""
    battle, unit, order = attempt.battle, attempt.unit, attempt.order
    if order.ammo and mount is order.weapon:
        weapon = weapons.loaded_with(battle, unit, mount, order.ammo)
    else:
        weapon = weapons.weapon_on(battle, unit, mount)
    for skill in attempt.skills:
        if weapon and skill in hooks.wield:
            (weapon,) = hooks.wield.fire((skill,), attempt, weapon)
    return weapon


def mounts_for(attempt: Attempt) -> list[Mount]:
    """Those whose weapons suit the move, the main one first and fists last."""
    held = ((mount, wielded(attempt, mount)) for mount in MOUNTS)
    suitable = [(mount, weapon) for mount, weapon in held if weapon and suits(attempt.order.action, weapon)]
    return [mount for mount, weapon in sorted(suitable, key=lambda pair: pair[1].item == weapons.FIST)]


def ordered_weapon(attempt: Attempt) -> Weapon:
    mount = attempt.order.weapon
    weapon = wielded(attempt, mount) if mount else None
    if weapon is None or not suits(attempt.order.action, weapon):
        attempt.refuse("addition.main_weapon", "no_weapon" if weapon is None else "wrong_weapon")
    return weapon


def take_aim(attempt: Attempt, weapon: Weapon, target: Machine | None, band: Range) -> None:
    """Add a weapon to the move, if it is ready and reaches."""
    battle, unit, name = attempt.battle, attempt.unit, f"items:{weapon.item}"
    if problem := weapons.hitch(unit, weapon):
        attempt.require(False, *problem, weapon=name)
    _load(attempt, weapon)
    if not weapons.reaches(battle, weapon, band, target):
        attempt.require(False, "rule.max_range", "out_of_reach", weapon=name, range=band)
    if target and not has_line(battle, unit, target) and attempt.order.range is None and attempt.way is None:
        attempt.require(not weapons.needs_line(weapon), "addition.map", "no_line")
    if RANK[band] < RANK[weapon.nearest]:
        attempt.awkward = True
        if weapons.is_barred(battle, weapon, band):
            trained = any(hooks.fires_point_blank.fire(attempt.skills, attempt))
            attempt.require(trained, "rule.min_range", "point_blank", weapon=name)
    if weapons.is_hot(unit, weapon):
        attempt.warn("tag.overheat", "will_melt", weapon=name)
    moving = weapons.in_motion(battle, unit) or attempt.order.action is Action.ASSAULT
    attempt.exchange.aims.append(
        Aim(weapons.at_range(weapon, band, moving=moving), target.id if target else None, band)
    )


def _load(attempt: Attempt, weapon: Weapon) -> None:
    """An empty gun fires only if loaded at once: by a skill, or with a type that the order takes from the pack."""
    battle, unit, mount = attempt.battle, attempt.unit, weapon.mount
    if mount is None:
        return
    ammo = attempt.order.ammo if mount is attempt.order.weapon else None
    swaps = ammo is not None and ammo != build.ammo_id(battle.catalogue, unit, mount)
    if not swaps and mount not in unit.empty:
        return
    if swaps:
        check_ammo(attempt, mount)
    left = weapons.reloads_for(battle, unit, mount)
    if left and (weapons.in_pack(battle, unit, ammo) or any(hooks.loads_at_once.fire(attempt.skills, attempt, mount))):
        attempt.loads += (mount,)
    else:
        attempt.require(False, "rule.ammo", "empty" if left else "no_ammo", weapon=f"items:{weapon.item}")


def check_ammo(attempt: Attempt, mount: Mount) -> None:
    """A gun takes only its own kinds of ammunition, and another kind only out of the pack."""
    battle, unit, ammo = attempt.battle, attempt.unit, attempt.order.ammo
    gun = build.item(battle.catalogue, unit, mount)
    if gun is None:
        attempt.refuse("rule.ammo_choice", "no_gun")
    if ammo not in gun.ammo:
        attempt.refuse("rule.ammo_choice", "wrong_ammo", weapon=f"items:{build.item_id(unit, mount)}")
    attempt.require(weapons.in_pack(battle, unit, ammo), "special.ammo_pack", "not_in_pack")


def with_mode(attempt: Attempt, weapon: Weapon) -> Weapon:
    """A weapon's functions work only when they are chosen."""
    if (mode := attempt.order.mode) is None:
        return weapon
    tags, name = weapon.tags, f"items:{weapon.item}"
    if mode == "piercing":
        attempt.require(Tag.PIERCING in tags, "item.blade", "no_mode", weapon=name, mode=mode)
        return weapons.retagged(weapon, remove=(Tag.CUTTING,))
    has_mode = Tag.AUTO in tags or Tag(mode) in tags
    attempt.require(has_mode, "tag.auto", "no_mode", weapon=name, mode=mode)
    return weapons.retagged(weapon, (Tag(mode), Tag.RELOAD))


def make_hit(attacker: Machine | None, victim: Machine, weapon: Weapon, band: Range, key: str) -> Hit:
    damage = Tally.of("tag.damage_n", weapon.damage, "damage")
    if Tag.SALVO in weapon.tags:
        damage.add("tag.salvo", 1)
    if band is ADJACENT and Tag.SPREAD in weapon.tags:
        damage.add("tag.spread", 1)
    return Hit(
        id=f"{key}-{victim.id}",
        attacker=attacker.id if attacker else None,
        target=victim.id,
        weapon=weapon,
        damage=damage,
        range=band,
        rear=attacker is not None and attacker.behind == victim.id,
    )


def caught(battle: Operation, attacker: Machine | None, weapon: Weapon, mark: Machine | Located) -> list[Machine]:
    """The target, and whoever else a blast, a sector or a falling building takes in.

    Only aimed sector fire spares friends.
    """
    victims = [mark] if isinstance(mark, Machine) else []
    if _WIDE.isdisjoint(weapon.tags):
        return victims
    blast = Tag.AREA in weapon.tags
    if blast or Tag.SECTOR in weapon.tags:
        spares = attacker.side if attacker and not blast and Tag.SPREAD not in weapon.tags else None
        pair = (mark.id, mark.beside) if isinstance(mark, Machine) else ("", None)
        victims += [
            other
            for other in battle.units.values()
            if other is not mark and other.can_act and other.side != spares and (blast or other is not attacker)
            if other.beside == pair[0] or other.id == pair[1] or adjacent(battle, mark, other)
        ]
    if Tag.VACUUM in weapon.tags and is_building(battle, mark):
        spot = spot_of(battle, mark)
        inside = (each for each in battle.units.values() if spot_of(battle, each) == spot and is_indoors(battle, each))
        victims += [each for each in inside if each.can_act and each not in victims]
    return victims


def hits_on(
    battle: Operation,
    attacker: Machine | None,
    weapon: Weapon,
    mark: Machine | Located,
    band: Range,
    key: str,
    also: Iterable[str] = (),
) -> list[Hit]:
    """One for each machine that is caught, the target's first, and for each that is `also` named."""
    victims = caught(battle, attacker, weapon, mark)
    for other in map(battle.units.get, also):
        if other and other not in victims:
            victims.append(other)
    return [make_hit(attacker, victim, weapon, band, key) for victim in victims]


def hits_of(attempt: Attempt, key: str = "") -> list[Hit]:
    """Each weapon's damage on its own, so that armour counts against each. The move's skills have had their say."""
    battle, order, exchange, hits = attempt.battle, attempt.order, attempt.exchange, []
    for number, aim in enumerate(exchange.aims, 1):
        mark = battle.units.get(aim.target or "") or order.to
        if mark is None or Tag.SMOKE in aim.weapon.tags:
            continue
        also = order.also_at if len(exchange.aims) == 1 else ()
        for hit in hits_on(battle, attempt.unit, aim.weapon, mark, aim.range, key or f"w{number}", also):
            hit.rear, hit.past_cover = hit.rear or order.rear, order.past_cover
            hit.triumph = exchange.is_triumph
            if attempt.skills:
                hit.skills = tuple(attempt.skills)
                hooks.dealt.fire(attempt.skills, attempt, hit)
            _steer(attempt, hit, battle.units[hit.target])
            hits.append(hit)
    return hits


def _steer(attempt: Attempt, hit: Hit, victim: Machine) -> None:
    """Whether a guided rocket can find a way round cover is the GM's call."""
    if Tag.GUIDED in hit.weapon.tags and not hit.past_cover and cover_against(attempt.battle, victim, attempt.unit):
        hit.past_cover = attempt.gm_agrees(victim, "tag.guided", "steered")


def lay_smoke(attempt: Attempt) -> None:
    battle = attempt.battle
    for aim in attempt.exchange.aims:
        if Tag.SMOKE in aim.weapon.tags:
            mark = battle.units.get(aim.target or "") or attempt.order.to or attempt.unit
            battle.smoke.append(Smoke(mark.x, mark.y, battle.combat_round + battle.catalogue.durations.smoke - 1))
            note(attempt.table, attempt.unit, "smoke")


def fell_building(attempt: Attempt, hits: list[Hit]) -> None:
    """A vacuum bomb at an empty building. One with anybody in it falls as the hit lands."""
    battle, point = attempt.battle, attempt.order.to
    if point and not attempt.target and attempt.has(Tag.VACUUM) and is_building(battle, point):
        spot = spot_of(battle, point)
        if all(spot_of(battle, battle.units[hit.target]) != spot for hit in hits):
            break_down(battle, spot, EVERYONE, collapsed=True)
            note(attempt.table, attempt.unit, "felled_building")
