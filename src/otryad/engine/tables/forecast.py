"""The table of a forecast: quick dice that belong to no game, no record, and the doctrine for every decision."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import floor
from random import Random
from typing import Any, Generic, NamedTuple

from msgspec import structs

from otryad.engine.hunting import PATIENCE, keep_vigils
from otryad.engine.mission import endings
from otryad.engine.mission.judging import judge
from otryad.engine.mission.unfolding import is_time_awaited, unfold
from otryad.engine.provisos.judging import judged
from otryad.engine.round.draft import Draft
from otryad.engine.round.events import Question
from otryad.engine.round.resolution import Round, doctrine_answer, resolve, verdict
from otryad.engine.round.standins import stand_ins
from otryad.engine.state import AnyBattle, B, O, U, copy_battle, pack_battle, unpack_battle
from otryad.engine.system import AnySystem, System
from otryad.engine.tables.live import Answerer, Imagined
from otryad.engine.tables.table import MOST_ADDED, Roll, Table

MOST_ROUNDS = 100
"""A battle that lasts longer counts as a draw."""


class QuickDice(Imagined):
    """The dice of one imagined battle. They depend on nothing but its number and the forecast's seed."""

    def __init__(self, seed: int, battle_number: int) -> None:
        self.draw = Random(f"{seed}/{battle_number}").random

    def face(self, name: str, sides: int, index: int) -> int:
        return int(self.draw() * sides) + 1


class ForecastTable(Table):
    """Takes the same draws as a live table would from the same dice, so any battle can be played again to be read."""

    is_read, is_imagined = False, True

    def __init__(self, dice: QuickDice, answerer: Answerer | None = None) -> None:
        self._draw, self._answerer = dice.draw, answerer
        self.has_rolled = False

    def total(self, roll: Roll) -> int:
        self.has_rolled = True
        draw, sides = self._draw, roll.sides
        pips = left = roll.dice
        while left > 0:
            pips += floor(draw() * sides)
            left -= 1
        return roll.total(pips)

    def pool(self, roll: Roll) -> int:
        self.has_rolled = True
        draw, sides, hit, again, left, hits = (
            self._draw,
            roll.sides,
            roll.hit,
            roll.again or roll.sides + 1,
            roll.dice,
            0,
        )
        for _wave in range(MOST_ADDED + 1):
            dice, left = left, 0
            for _die in range(dice):
                face = floor(draw() * sides) + 1
                hits += face >= hit
                left += face >= again
            if not left:
                break
        return roll.total(hits)

    def ask(self, question: Question) -> tuple[str, ...] | None:
        if question.default is None and self._answerer and not self.awaits_a_move:
            return self._answerer(question)
        return question.default


class Opening(NamedTuple):
    """What all battles from one start share: the rounds before the first die, and the `orders` of the round with it."""

    battle: bytes
    orders: Sequence[Any] = ()
    is_the_end: bool = False


def opening_of(system: AnySystem, start: AnyBattle, draft: Draft[Any] | None) -> Opening | None:
    if draft or system.pace.at_once:
        return None  # Such a battle begins with dice of its own.
    fight = _Fight(system, start, copy_battle(start), QuickDice(0, 0))
    while fight.goes_on:
        before, chosen = pack_battle(fight.battle), list[Any]()
        fight.play_round(_noting(fight.stand_ins(), fight.table, chosen))
        if fight.table.has_rolled:
            return Opening(before, chosen)
    return Opening(pack_battle(fight.battle), is_the_end=True)


def _noting(orders: Iterable[O], table: ForecastTable, chosen: list[O]) -> Iterator[O]:
    """Orders are chosen as the rules ask for them, and a house rule may have rolled dice before that."""
    taken = list(orders)
    if not table.has_rolled:
        chosen += taken
    yield from taken


def play_out(
    system: System[B, U, O], start: B, draft: Draft[O] | None, dice: QuickDice, opening: Opening | None = None
) -> B:
    """The battle as it ends, or as it stands when it is given up. `draft` is all that is said in its first round."""
    if opening:
        fight = _Fight(system, start, unpack_battle(opening.battle, start), dice)
        if opening.is_the_end:
            return fight.battle
        if opening.orders:
            fight.play_round(iter(opening.orders))
    else:
        start = _in_posting_order(system, start, dice)
        battle = resolve(system, start, draft, dice, auto=True).after if draft else copy_battle(start)
        fight = _Fight(system, start, battle, dice)
    while fight.goes_on:
        fight.play_round(fight.stand_ins())
    return fight.battle


class _Fight(Generic[B, U, O]):
    """`lull` is the battle after a round without dice, and `still` how many such rounds running have left it so."""

    def __init__(self, system: System[B, U, O], start: B, battle: B, dice: QuickDice) -> None:
        self.system, self.start, self.battle, self.lull, self.still = system, start, battle, b"", 0
        self.table = ForecastTable(dice, partial(doctrine_answer, system, battle))

    @property
    def goes_on(self) -> bool:
        """Not if nobody rolls and nothing changes. On a map, a search has its pauses."""
        return _goes_on(self.start, self.battle) and self.still < (PATIENCE if self.battle.ground else 1)

    def stand_ins(self) -> Iterator[O]:
        return stand_ins(self.system, self.table, self.battle, (), auto=True)

    def play_round(self, orders: Iterator[O]) -> None:
        system, table, battle = self.system, self.table, self.battle
        table.has_rolled = False
        is_watched = system.pace.at_once and battle.last_orders  # The doctrine itself sets no conditions.
        system.rules.play(table, battle, judged(system, table, battle, battle, orders) if is_watched else orders)
        keep_vigils(system, battle)
        judge(system, table, battle)
        unfold(system, table, battle)
        if (decided := verdict(battle))[0] or battle.played_past:
            endings.conclude(battle, decided, endings.still_leaving(battle))
        before, self.lull = self.lull, b"" if table.has_rolled else _apart_from_round(battle)
        battle.round += 1
        self.still = self.still + 1 if self.lull and self.lull == before and not is_time_awaited(battle) else 0


def play_aloud(system: System[B, U, O], start: B, draft: Draft[O] | None, dice: QuickDice) -> Iterator[Round]:
    """The same battle as `play_out` gives, with each round's record. It does not stop at a deadlock."""
    battle = _in_posting_order(system, start, dice)
    while _goes_on(start, battle):
        played = resolve(system, battle, draft or Draft(), dice, auto=True)
        yield played
        battle, draft = played.after, None


def _in_posting_order(system: System[B, U, O], start: B, dice: QuickDice) -> B:
    """In a feed, whoever posts first strikes first. Nobody knows who that will be, so each battle draws lots."""
    if not system.pace.at_once:
        return start
    return structs.replace(start, units=dict(sorted(start.units.items(), key=lambda _pair: dice.draw())))


def _goes_on(start: AnyBattle, battle: AnyBattle) -> bool:
    return not battle.over and battle.round - start.round < MOST_ROUNDS


def _apart_from_round(battle: AnyBattle) -> bytes:
    number, battle.round = battle.round, 0
    packed = pack_battle(battle)
    battle.round = number
    return packed
