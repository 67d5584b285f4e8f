"""Shooting and throwing."""

from otryad.engine.house import hooks as house
from otryad.engine.tables.table import Table, barred, objection
from otryad.engine.tables.tally import Tally
from otryad.field.plane import Located, Point, distance, nearest_approach
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.catalogue import Weapon
from otryad.systems.skirmish.checks import d10, score
from otryad.systems.skirmish.events import Attacked, Surprised
from otryad.systems.skirmish.fighter import Fighter, Stat
from otryad.systems.skirmish.orders import Action, Plan
from otryad.systems.skirmish.sight import blind_to, give_away, knows, why_no_target, witnesses
from otryad.systems.skirmish.terrain import cover_from, is_clear, obstruction
from otryad.systems.skirmish.wounds import Attack

GRENADE = "grenade"
_THROWN = ("grenade", "melee")
_NEVER_HALVED = ("pistol", "flamer", *_THROWN)
_COUNTED = {"grenade": "grenades", "rocket": "rockets"}
_FIRE, _RUN_AND_FIRE, _SPRINT, _THROW = Action.FIRE, Action.RUN_AND_FIRE, Action.SPRINT, Action.THROW
_ACCURACY = Stat.ACCURACY


def reach(weapon: Weapon, action: Action) -> float:
    """Running halves the Range."""
    return weapon.range / 2 if action is _RUN_AND_FIRE and weapon.kind not in _NEVER_HALVED else weapon.range


def shots(battle: Skirmish, weapon: Weapon, action: Action) -> int:
    """Any move halves the Rate of fire, and a sprint allows no shot with anything."""
    if action is _SPRINT:
        return 0
    if action is _FIRE or weapon.kind in _NEVER_HALVED:
        return weapon.rate_of_fire
    if battle.switches.half_rof == "up":
        return (weapon.rate_of_fire + 1) // 2
    return max(weapon.rate_of_fire // 2, 1 if battle.switches.half_rof == "down_to_one" else 0)


def rounds_left(fighter: Fighter, weapon: Weapon) -> int | None:
    """Only grenades and rockets are counted."""
    return getattr(fighter, _COUNTED[weapon.kind]) if weapon.kind in _COUNTED else None


def cover_modifier(battle: Skirmish, attacker: Fighter, target: Fighter) -> int:
    return battle.catalogue.modifiers.cover[cover_from(battle, target, attacker)]


def aim(battle: Skirmish, shooter: Fighter, weapon: Weapon, target: Fighter | None) -> Tally:
    """Accuracy for a shot, Melee for a throw; the target's cover hinders both."""
    thrown = weapon.kind in _THROWN
    tally = score(battle, shooter, Stat.MELEE if thrown else _ACCURACY)
    if target:
        if cover := cover_modifier(battle, shooter, target):
            tally.add("cover.penalty", cover, "cover")
        if weapon.ignores_cover:
            tally.add("gm.common_sense", max(0, min(-cover, weapon.ignores_cover)), "ignores_cover")
        if not thrown and target.engaged_with and target.engaged_with != (shooter.id,):
            tally.add("addition.crowded_melee", battle.catalogue.modifiers.into_melee, "into_melee")
        if not thrown and shooter.aiming_at == target.id:
            tally.add("addition.aim", battle.catalogue.kit.aim, "aimed")
    return tally


def fire(table: Table, battle: Skirmish, plan: Plan) -> list[Attack]:
    """Roll a fighter's shots or his throw. What hits is returned, to land with everyone else's."""
    shooter, order = plan.fighter, plan.order
    thrown = order.action is _THROW
    weapon_id = order.weapon or (GRENADE if thrown else shooter.weapon)
    weapon = battle.catalogue.weapons[weapon_id]
    marks = _marks(battle, plan, weapon)
    if not marks:
        if order.target or order.action in (Action.FIRE, Action.THROW):  # A dash or a run may be just a move.
            table.record(objection(shooter, order, "turn.one_action", why_no_target(battle, shooter, order.target)))
        return []
    how = "throw" if thrown else "shot"
    count = _shots_to_hand(table, battle, plan, weapon_id)
    attacks = []
    for turn, (target, spot) in enumerate(marks[:count]):
        tally = aim(battle, shooter, weapon, target)
        if not _is_in_range(table, battle, plan, weapon, spot, tally):
            continue
        numbers = range(turn + 1, count + 1, len(marks))
        if not (numbers := numbers[: house.before_rolls(table, shooter, order, how, target, (weapon,), len(numbers))]):
            break
        if (left := rounds_left(shooter, weapon)) is not None:
            setattr(shooter, _COUNTED[weapon.kind], max(0, left - len(numbers)))
        give_away(table, battle, shooter)
        hits = table.successes(d10(battle, shooter, how, tally, at=target, order=order), numbers)
        if hits:
            attacks.append(Attack(shooter, weapon, target, spot, hits))
        if not table.is_read:
            continue
        table.record(
            Attacked(
                audience=witnesses(battle, shooter, target),
                unit=shooter.id,
                how=how,
                weapon=weapon_id,
                target=target.id if target else None,
                tries=len(numbers),
                hits=hits,
                spot=spot if weapon.blast else None,
                blast=weapon.blast,
            )
        )
        if not hits and target and (unaware := blind_to(battle, shooter, target)):
            table.record(Surprised(audience=unaware, unit=target.id, hit=False))
    shooter.aiming_at = None
    return attacks


def _marks(battle: Skirmish, plan: Plan, weapon: Weapon) -> list[tuple[Fighter | None, Point]]:
    """Whom or what the shots go to, in turn."""
    if plan.target is None:
        spot = plan.order.aim_at if weapon.blast else None
        return [(None, battle.ground.snap(spot) if battle.ground else spot)] if spot else []
    if not plan.order.also_at:
        return [(plan.target, Point(plan.target.x, plan.target.y))]
    targets = {plan.target.id: plan.target}
    for other in battle.units_among(plan.order.also_at):
        if other.can_act and other is not plan.fighter and knows(battle, plan.fighter, other):
            targets[other.id] = other
    return [(target, Point(target.x, target.y)) for target in targets.values()]


def _shots_to_hand(table: Table, battle: Skirmish, plan: Plan, weapon_id: str) -> int:
    """How many shots he gets, given what he carries."""
    shooter, order = plan.fighter, plan.order
    weapon = battle.catalogue.weapons[weapon_id]
    count, left = shots(battle, weapon, order.action), rounds_left(shooter, weapon)
    carried = weapon_id in (shooter.weapon, shooter.sidearm, shooter.melee_weapon) or weapon.kind == "grenade"
    faults = (
        ("wrong_weapon", (weapon.kind in _THROWN) != (order.action is _THROW)),
        ("not_carried", not carried),
        ("none_left", left == 0),
        ("no_shots", count == 0),
    )
    for code, at_fault in faults:
        if at_fault and barred(table, shooter, order, "weapon.parameters", code):
            return 0
    return (left if left and left < count else count) or 1


def _is_in_range(table: Table, battle: Skirmish, plan: Plan, weapon: Weapon, spot: Located, tally: Tally) -> bool:
    """Range is a hard limit. The house rule for long shots puts its penalty on `tally`."""
    origin = _firing_spot(battle, plan, spot)
    blocked = weapon.kind != "grenade" and obstruction(battle, origin, spot)  # A grenade goes over the wall.
    if blocked and barred(table, plan.fighter, plan.order, "addition.sight", blocked):
        return False
    metres = table.distance(plan.order, distance(origin, spot))
    limit = reach(weapon, plan.order.action)
    if metres <= limit:
        return True
    if battle.switches.long_shots and metres <= 2 * limit and weapon.kind not in _THROWN:
        tally.add("weapon.range", battle.catalogue.modifiers.long_shot, "long_shot")
        return True
    return table.permits(
        objection(plan.fighter, plan.order, "weapon.range", "out_of_range", distance=metres, limit=limit)
    )


def _firing_spot(battle: Skirmish, plan: Plan, spot: Located) -> Located:
    """Where on his move he fires from, which is a house rule."""
    if not plan.way or battle.switches.fire_from == "start":
        return plan.fighter
    if battle.switches.fire_from == "end":
        return plan.way[-1]
    if battle.ground is None:
        return nearest_approach(plan.fighter, plan.way[-1], spot)
    return min(plan.way, key=lambda square: (not is_clear(battle, square, spot), distance(square, spot)))
