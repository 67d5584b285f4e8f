"""The check: a d10 at or under a stat with its modifiers. Nobody ever rolls to defend."""

from otryad.engine.secrets.audience import Audience
from otryad.engine.tables.table import Roll, Table
from otryad.engine.tables.tally import Tally
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Fighter, Nerve, Stat
from otryad.systems.skirmish.orders import Order
from otryad.systems.skirmish.sight import witnesses

SIDES = 10
_RULES = {stat: f"stat.{stat}" for stat in Stat}
_ACCURACY, _GUTS, _PINNED = Stat.ACCURACY, Stat.GUTS, Nerve.PINNED


def score(battle: Skirmish, fighter: Fighter, stat: Stat) -> Tally:
    """A stat with the modifiers that touch every check of it."""
    secret = battle.switches.secret_stats and not fighter.player
    tally = Tally.of(_RULES[stat], getattr(fighter, stat), "", fighter.own_side if secret else None)
    if stat is _ACCURACY:
        tally.add("modifier.situational", battle.conditions.accuracy_mod, "conditions")
        if fighter.nerve is _PINNED:
            tally.add("addition.morale", battle.catalogue.modifiers.pinned, "pinned")
    elif stat is _GUTS:
        tally.add("modifier.situational", battle.conditions.guts_mod, "conditions")
    return tally


def d10(
    battle: Skirmish,
    fighter: Fighter,
    purpose: str,
    tally: Tally,
    *,
    slot: str = "",
    at: Fighter | None = None,
    order: Order | None = None,
    first_die: int = 0,
    told: Audience | None = None,
) -> Roll:
    return Roll(
        fighter.id, purpose, 1, SIDES, tally, told or witnesses(battle, fighter, at), slot,
        under=True, other=at.id if at else None, order=order, first_die=first_die,
    )  # fmt: skip


def check(
    table: Table,
    battle: Skirmish,
    fighter: Fighter,
    stat: Stat,
    purpose: str,
    *,
    slot: str = "",
    order: Order | None = None,
) -> bool:
    """A check with no modifiers of its own."""
    return table.passes(d10(battle, fighter, purpose, score(battle, fighter, stat), slot=slot, order=order))
