"""Attacks land at once, unless two fighters have hit each other."""

from otryad.engine.tables.table import Table
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.checks import d10, score
from otryad.systems.skirmish.events import Duelled, Outdrawn
from otryad.systems.skirmish.fighter import Fighter, Stat
from otryad.systems.skirmish.sight import witnesses
from otryad.systems.skirmish.wounds import Attack, is_lethal, land

MOST_REROLLS = 5  # Two fighters with Guts 10 would reroll for ever.


def land_together(table: Table, battle: Skirmish, attacks: list[Attack], purpose: str) -> list[Attack]:
    """Land one phase's attacks, and return those that did. One who is outdrawn and killed lands nothing."""
    waiting: dict[tuple[str, str], Attack] = {}
    unanswered: list[Attack] = []
    nerves = _Nerves(table, battle, purpose)
    for attack in attacks:
        if attack.target is None:
            continue
        if earlier := waiting.get((attack.target.id, attack.attacker.id)):
            unanswered += _duel(table, battle, nerves, earlier, attack)
        waiting[attack.attacker.id, attack.target.id] = attack
    landing = [attack for attack in attacks if attack not in unanswered] if unanswered else attacks
    for attack in landing:
        land(table, battle, attack)
    return landing


class _Nerves:
    """Each duellist's Guts check, made once however many duels his split fire has started."""

    def __init__(self, table: Table, battle: Skirmish, purpose: str) -> None:
        self._table, self._battle, self._purpose = table, battle, purpose
        self._rolled: dict[tuple[str, int], int] = {}

    def of(self, fighter: Fighter, attempt: int) -> int:
        """Higher is steadier: pass or fail, or under the house rule the margin."""
        if (fighter.id, attempt) not in self._rolled:
            guts = score(self._battle, fighter, Stat.GUTS)
            roll = d10(self._battle, fighter, self._purpose, guts, slot=str(attempt + 1) if attempt else "")
            by_margin = self._battle.switches.duel_tie == "margin"
            self._rolled[fighter.id, attempt] = self._table.total(roll) if by_margin else self._table.passes(roll)
        return self._rolled[fighter.id, attempt]


def _duel(table: Table, battle: Skirmish, nerves: _Nerves, one: Attack, other: Attack) -> list[Attack]:
    """If just one passes Guts, his hit comes first. Returns the reply, if that kills its maker."""
    for attempt in range(1 + MOST_REROLLS if battle.switches.duel_tie == "reroll" else 1):
        if lead := nerves.of(one.attacker, attempt) - nerves.of(other.attacker, attempt):
            break
    first, second = (one, other) if lead >= 0 else (other, one)
    seen = witnesses(battle, one.attacker, other.attacker)
    table.record(Duelled(audience=seen, unit=first.attacker.id, other=second.attacker.id, first=lead != 0))
    if lead and is_lethal(table, battle, first, second.attacker):
        table.record(Outdrawn(audience=seen, unit=second.attacker.id))
        return [second]
    return []
