"""Repair and crafting: a d100 to make the thing, then Intellect in d6 to see whether it works."""

from otryad.engine.tables.table import Roll, Table, gm_agrees, gm_picks, objection
from otryad.engine.tables.tally import Tally
from otryad.systems.armymen.aiming import difficulty
from otryad.systems.armymen.battle import Battle
from otryad.systems.armymen.catalogue import UNLISTED
from otryad.systems.armymen.contacts import join
from otryad.systems.armymen.events import Crafted
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sheet import perks
from otryad.systems.armymen.sight import show_busy
from otryad.systems.armymen.soldier import Soldier
from otryad.systems.armymen.targets import neighbour

_MOST_ROCKETS = 100


def craft(table: Table, battle: Battle, soldier: Soldier, order: Order) -> None:
    """For himself, or for the neighbour who is the order's target. Every try spends materials."""
    client = neighbour(table, battle, soldier, order, "craft.attempt") if order.target else soldier
    if client is None:
        return
    item = order.item or _ask_what(table, battle, soldier, client)
    recipe = battle.catalogue.recipes[item]
    if not _has(table, soldier, order, "craft.materials", "materials", soldier.tools and soldier.materials > 0):
        return
    if recipe.mends:
        if client.vehicle is None:
            table.record(objection(soldier, order, "craft.needs_skill", "no_vehicle"))
            return
        if not _has(table, soldier, order, "craft.needs_skill", "mechanic", perks(battle, soldier).mends_vehicles):
            return
    join(table, battle, soldier, client)
    soldier.materials = max(0, soldier.materials - 1)
    made, works = try_making(
        table, battle, soldier, recipe.difficulty if order.difficulty is None else order.difficulty, order
    )
    table.record(Crafted(audience=soldier.own_side, unit=soldier.id, item=item, made=made, works=works))
    show_busy(table, battle, soldier, Action.CRAFT, soldier.own_side)
    if works:
        _deliver(table, battle, soldier, client, item)


def try_making(table: Table, battle: Battle, soldier: Soldier, number: int, order: Order | None) -> tuple[bool, bool]:
    """Whether it is made, and whether it works."""
    told, to_make = soldier.own_side, difficulty(battle, "craft.difficulty", battle.catalogue.actions.craft)
    if not table.passes(Roll(soldier.id, "craft", 1, 100, Tally(), told, difficulty=to_make, order=order)):
        return False, False
    to_work = difficulty(battle, "craft.table", number)
    test = Roll(soldier.id, "works", soldier.intellect, 6, Tally(), told, difficulty=to_work, order=order, first_die=1)
    return True, table.passes(test)


def _ask_what(table: Table, battle: Battle, soldier: Soldier, client: Soldier) -> str:
    """The likeliest job is to mend whatever is broken."""
    recipes, weapons = battle.catalogue.recipes, battle.catalogue.weapons
    repairs = [weapons[key].repair for key in client.broken]
    repairs += [key for key, recipe in recipes.items() if recipe.mends and client.vehicle]
    likeliest = next(filter(None, repairs), UNLISTED)
    options = (f"recipes:{key}" for key in recipes)
    return gm_picks(table, soldier, "craft.table", "which_item", options, f"recipes:{likeliest}").partition(":")[2]


def _has(table: Table, soldier: Soldier, order: Order, rule: str, code: str, by_the_sheet: bool) -> bool:
    has_it = gm_agrees(table, soldier, rule, f"has_{code}", default=by_the_sheet)
    return has_it or table.permits(objection(soldier, order, rule, f"no_{code}"))


def _deliver(table: Table, battle: Battle, soldier: Soldier, client: Soldier, item: str) -> None:
    recipe, weapons = battle.catalogue.recipes[item], battle.catalogue.weapons
    if recipe.makes:
        client.kit += (recipe.makes,)
    elif recipe.rockets:
        client.rockets = min(_MOST_ROCKETS, client.rockets + recipe.rockets)
    elif recipe.mends:
        mended = table.total(Roll(soldier.id, "mend", recipe.mends, 6, Tally(), soldier.own_side))
        client.wounds = max(0, client.wounds - max(0, mended))
    elif any(weapon.repair == item for weapon in weapons.values()):
        fixed = next((key for key in client.broken if weapons[key].repair == item), None)
        client.broken = tuple(key for key in client.broken if key != fixed)
    else:
        client.made += (item,)
