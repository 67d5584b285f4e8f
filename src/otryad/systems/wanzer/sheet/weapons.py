"""Weapons in use: their tags in force, whether they are ready, and what a shot costs."""

from collections.abc import Iterable

from msgspec.structs import replace

from otryad.engine.tables.table import Table
from otryad.systems.wanzer.model import Machine, Mount, Operation, Range, Tag, Weapon
from otryad.systems.wanzer.model.position import flies, has_line
from otryad.systems.wanzer.model.remembering import remembered
from otryad.systems.wanzer.model.sight import note
from otryad.systems.wanzer.model.terms import ARM_OF, HANDS, MOUNTS, RANK, SILENCED_BY, TWIN
from otryad.systems.wanzer.move import hooks
from otryad.systems.wanzer.sheet import build

FIST = "fist"
_HARMLESS = frozenset((Tag.EMP, Tag.SMOKE, Tag.SHIELD))
_MELEE, _LOBBED = Tag.MELEE, frozenset((Tag.ARTILLERY, Tag.GUIDED))
_CARRIED = ("model", "pack", "lost", "mended", *MOUNTS, *(f"{mount}_ammo" for mount in MOUNTS))
READINESS = (*_CARRIED, "empty", "hot", "cooling", "ruined", "jammed", "prone")


def retagged(weapon: Weapon, add: tuple[Tag, ...] = (), remove: tuple[Tag, ...] = ()) -> Weapon:
    return replace(weapon, tags=tuple(tag for tag in dict.fromkeys(weapon.tags + add) if tag not in remove))


@remembered(*_CARRIED)
def weapon_on(battle: Operation, machine: Machine, mount: Mount) -> Weapon | None:
    return loaded_with(battle, machine, mount, build.ammo_id(battle.catalogue, machine, mount))


def loaded_with(battle: Operation, machine: Machine, mount: Mount, ammo: str | None) -> Weapon | None:
    """What is on a mount, with that ammunition's tags. A wanzer's free hand is a fist."""
    catalogue = battle.catalogue
    key = build.item_id(machine, mount)
    if key is None:
        if not has_free(battle, machine, mount) or FIST not in catalogue.items:
            return None
        key = FIST
    item, pack = catalogue.items[key], build.pack(catalogue, machine)
    added = catalogue.ammo[ammo].tags if ammo else ()
    if battle.switches.all_mortars_area and item.family == "mortar":
        added += (Tag.AREA,)
    ranges, removed = item.ranges or (Range.ADJACENT,), pack.removes if pack else ()
    return retagged(Weapon(key, item.damage, item.tags, mount, ranges[0], ranges[-1]), added, removed)


def has_free(battle: Operation, machine: Machine, hand: Mount) -> bool:
    """Whether that is a working hand which holds nothing and steadies nothing."""
    if hand not in HANDS or ARM_OF[hand] in machine.lost or build.item_id(machine, hand):
        return False
    other = build.item(battle.catalogue, machine, TWIN[hand])
    return battle.is_wanzer(machine) and not (other and Tag.TWO_HANDED in other.tags)


def in_motion(battle: Operation, machine: Machine) -> bool:
    """As it matters to the machine's own move: a steady one can stop at will, though not on its rollers."""
    return machine.rolling or (machine.moving and not hooks.is_steady(battle, machine))


def at_range(weapon: Weapon, band: Range, *, moving: bool) -> Weapon:
    """The tags that come and go by themselves."""
    if Tag.SPREAD in weapon.tags:
        weapon = retagged(weapon, (Tag.POWERFUL if band is Range.ADJACENT else Tag.SECTOR,))
    if moving and Tag.PRECISE in weapon.tags and Tag.ASSAULT not in weapon.tags:
        weapon = retagged(weapon, remove=(Tag.PRECISE,))
    return weapon


def hitch(machine: Machine, weapon: Weapon) -> tuple[str, str] | None:
    """Why a weapon cannot be used at all just now, as a rule and a message. Being empty is not counted."""
    return ("tag.overheat", "melted") if weapon.mount in machine.ruined else disability(machine, weapon)


def disability(machine: Machine, weapon: Weapon) -> tuple[str, str] | None:
    """A hitch that lies in the machine, rather than in the weapon."""
    mount, tags = weapon.mount, weapon.tags
    if mount is None:
        return None
    if machine.jammed and any(mount in SILENCED_BY.get(jam, ()) for jam in machine.jammed):
        return "special.emp_attack", "weapon_jammed"
    if ARM_OF[TWIN[mount]] in machine.lost and Tag.TWO_HANDED in tags:
        return "tag.two_handed", "needs_both_arms"
    if machine.prone and (Tag.ASSAULT not in tags or Tag.TWO_HANDED in tags):
        return "tag.prone", "prone_weapon"
    return None


def is_hot(machine: Machine, weapon: Weapon) -> bool:
    return (weapon.mount in machine.hot or weapon.mount in machine.cooling) and Tag.OVERHEAT in weapon.tags


def is_ready(machine: Machine, weapon: Weapon) -> bool:
    return weapon.mount not in machine.empty and not is_hot(machine, weapon) and hitch(machine, weapon) is None


def reaches(battle: Operation, weapon: Weapon, band: Range, target: Machine | None) -> bool:
    if RANK[band] > RANK[weapon.farthest]:
        return False
    return not (target and _MELEE in weapon.tags and flies(battle, target))


def is_barred(battle: Operation, weapon: Weapon, band: Range) -> bool:
    """Under the house rule, it takes a skill to use this weapon so close."""
    return battle.switches.bar_point_blank and band is Range.ADJACENT and weapon.nearest is not band


def needs_line(weapon: Weapon) -> bool:
    return _LOBBED.isdisjoint(weapon.tags)


@remembered(*READINESS)
def arsenal(battle: Operation, machine: Machine) -> tuple[Weapon, ...]:
    """The ready weapons that deal damage."""
    mounted = (weapon_on(battle, machine, mount) for mount in MOUNTS)
    return tuple(each for each in mounted if each and _HARMLESS.isdisjoint(each.tags) and is_ready(machine, each))


@remembered(*READINESS)
def rated_for(battle: Operation, machine: Machine, band: Range, moving: bool) -> tuple[Weapon, ...]:
    """Those of the arsenal that can be used at that range, with their tags there: the heaviest first, a fist last."""
    usable = [
        at_range(weapon, band, moving=moving)
        for weapon in arsenal(battle, machine)
        if reaches(battle, weapon, band, None) and not is_barred(battle, weapon, band)
    ]
    return best_first(usable, band)


def best_first(arms: Iterable[Weapon], band: Range) -> tuple[Weapon, ...]:
    return tuple(sorted(arms, key=lambda each: (each.item == FIST, RANK[band] < RANK[each.nearest], -each.damage)))


def bears_on(battle: Operation, machine: Machine, weapon: Weapon, foe: Machine, band: Range) -> bool:
    return reaches(battle, weapon, band, foe) and (
        battle.ground is None or not needs_line(weapon) or has_line(battle, machine, foe)
    )


def discharge(table: Table, machine: Machine, weapon: Weapon) -> None:
    """A shot heats a weapon or melts it, and may leave it empty."""
    if weapon.mount is None:
        return
    if is_hot(machine, weapon):
        machine.ruined += (weapon.mount,)
        note(table, machine, "melted", f"items:{weapon.item}")
    elif Tag.OVERHEAT in weapon.tags:
        machine.hot += (weapon.mount,)
    if Tag.RELOAD in weapon.tags and weapon.mount not in machine.empty:
        machine.empty += (weapon.mount,)


def reloads_for(battle: Operation, machine: Machine, mount: Mount) -> int:
    return build.own_reloads(battle.catalogue, machine, mount) + build.spare_reloads(battle.catalogue, machine)


def in_pack(battle: Operation, machine: Machine, ammo: str | None) -> bool:
    pack = build.pack(battle.catalogue, machine)
    return bool(pack and pack.reloads) and ammo in machine.spare_ammo


def reload(table: Table, battle: Operation, machine: Machine, mount: Mount, ammo: str | None, *, at_once: bool) -> None:
    """It takes the gun's own ammunition first, and then the shared."""
    if build.own_reloads(battle.catalogue, machine, mount):
        machine.reloaded += (mount,)
    elif build.spare_reloads(battle.catalogue, machine):
        machine.spare_spent += 1
    machine.empty = tuple(each for each in machine.empty if each is not mount)
    terms = [f"items:{build.item_id(machine, mount)}"]
    if ammo and ammo != build.ammo_id(battle.catalogue, machine, mount):
        machine.swapped[mount] = ammo
        terms.append(f"ammo:{ammo}")
    code = "reloaded_at_once" if at_once else "reloaded"
    note(table, machine, code, *terms, n=reloads_for(battle, machine, mount), private=True)
