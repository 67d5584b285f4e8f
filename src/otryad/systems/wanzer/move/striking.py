"""Damage that needs no roll: a reply, a guard's or a partner's blow, a hard move, the GM's own attack."""

from collections.abc import Iterable

from msgspec.structs import replace

from otryad.engine.round.events import Question
from otryad.systems.wanzer.model import Action, Aim, Exchange, Hit, Machine, Order, Range, Weapon
from otryad.systems.wanzer.model.position import range_between
from otryad.systems.wanzer.model.terms import HANDS
from otryad.systems.wanzer.move import hooks
from otryad.systems.wanzer.move.aiming import hits_of, lay_smoke
from otryad.systems.wanzer.move.attempt import Attempt, Move, choice
from otryad.systems.wanzer.move.picking import choose_rider
from otryad.systems.wanzer.sheet import weapons

_UNROLLED = Move(rule="rule.damage")


class Strike(Attempt):
    """A small move `within` another, so that skills and tags work on it as on any attack.

    Making one asks all that it needs and changes nothing; `deal` asks nothing more. Where it is the work of a skill,
    such as Revenge, `combo_kept` is that skill's cost, and it leaves no room for a rider.
    """

    def __init__(
        self,
        within: Attempt,
        machine: Machine,
        aim: Aim,
        key: str,
        *,
        also: Iterable[str] = (),
        combo_kept: int = 0,
    ) -> None:
        order = Order(id=key, unit=machine.id, action=Action.DEAL_DAMAGE, target=aim.target, also_at=tuple(also))
        super().__init__(within.table, within.battle, Exchange(id=key, order=order, aims=[aim]))
        self.within, self.weapon, self.is_paid = within, aim.weapon, False
        self.skills = [skill for made, skill in skilled_arms(within, machine, combo_kept) if made == aim.weapon]
        has_room = not combo_kept and machine.id not in within.exchange.reacted
        if has_room and hooks.combo_left(machine) > len(self.skills):
            self.skills += choose_rider(self, _UNROLLED)
        self.foreseen = hits_of(self, key)

    @property
    def mover(self) -> Machine | None:
        return self.within.mover

    def ask(self, question: Question) -> tuple[str, ...]:
        slot = f"{self.order.id}-{question.slot}" if question.slot else self.order.id
        return self.within.ask(replace(question, slot=slot))

    def deal(self, key: str = "") -> list[Hit]:
        """The target's hit comes first. A guard may strike several times, and pays for his skills once."""
        weapons.discharge(self.table, self.unit, self.weapon)
        hits = hits_of(self, key) if key else self.foreseen
        lay_smoke(self)
        if not self.is_paid:
            self.is_paid = True
            for skill in self.skills:
                self.use_skill(self.unit, skill)
            hooks.after_move.fire(self.skills, self)
            if any(not hooks.skill(skill).combines for skill in self.skills):
                self.within.exchange.reacted += (self.unit.id,)
        return hits

    def deal_back(self, key: str = "") -> list[Hit]:
        """Hits that answer an attack provoke no answer themselves."""
        return [replace(hit, reaction=True) for hit in self.deal(key)]


def skilled_arms(attempt: Attempt, machine: Machine, combo_kept: int = 0) -> list[tuple[Weapon, str]]:
    """What only a skill makes a weapon of, with that skill."""
    arms = []
    for skill in hooks.arming(machine.skills, machine.slotted):
        if hooks.combo_left(machine) > combo_kept:
            for held in filter(None, (weapons.weapon_on(attempt.battle, machine, hand) for hand in HANDS)):
                arms += [(made, skill) for made in hooks.wield.fire((skill,), attempt, held) if made != held]
    return arms


def arms_against(
    attempt: Attempt, machine: Machine, foe: Machine, band: Range | None = None, combo_kept: int = 0
) -> list[Weapon]:
    """What it could hurt the foe with at once, the heaviest first. A fist counts only if there is nothing else."""
    battle = attempt.battle
    if not machine.can_act or machine.is_passive:
        return []
    band = band or range_between(battle, machine, foe)
    ready = weapons.rated_for(battle, machine, band, weapons.in_motion(battle, machine))
    if made := skilled_arms(attempt, machine, combo_kept):
        ready = weapons.best_first((*ready, *[each for each, _skill in made if weapons.is_ready(machine, each)]), band)
    usable = [weapon for weapon in ready if weapons.bears_on(battle, machine, weapon, foe, band)]
    return usable if len(usable) < 2 else [weapon for weapon in usable if weapon.item != weapons.FIST] or usable[:1]


def plan_strike(
    attempt: Attempt,
    machine: Machine,
    foe: Machine,
    key: str,
    band: Range | None = None,
    *,
    also: Iterable[str] = (),
    combo_kept: int = 0,
) -> Strike | None:
    """A player picks his weapon; an NPC's heaviest stands unless the GM objects."""
    band = band or range_between(attempt.battle, machine, foe)
    ready = {str(each.mount): each for each in arms_against(attempt, machine, foe, band, combo_kept)}
    if not ready:
        return None
    mount = next(iter(ready))
    if len(ready) > 1:
        question = choice(machine, "rule.damage", "weapon", list(ready), slot=key, other=foe.id)
        (mount,) = attempt.ask(question if machine.player else replace(question, default=(mount,)))
    aim = Aim(ready[mount], foe.id, band)
    return Strike(attempt, machine, aim, key, also=also, combo_kept=combo_kept)
