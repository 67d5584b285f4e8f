"""Orders from a pasted thread, or from one player's own words."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Reversible
from typing import Any, NamedTuple

from msgspec.structs import replace

from otryad.engine.audience import Reader
from otryad.engine.events import Question
from otryad.engine.knowledge import reader_for
from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.system import AnySystem
from otryad.intake.authors import Authors
from otryad.intake.files import plain_lines, within_limit
from otryad.intake.forum_dice import MAX_FACES, MAX_POOL, Posted, another_roll, fitting_faces, in_turn, take_rolls
from otryad.intake.posts import Post, split_thread, without_quotations
from otryad.intake.prose.guessing import Guess, Guesser
from otryad.intake.prose.picks import find_picks
from otryad.intake.prose.vocabulary import lexicon
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_BYTES = 2_000_000
MAX_POSTS = 2000
MAX_POST_LENGTH = 50_000
"""Of a longer post only the end is read, which is where an order stands."""


class Said(NamedTuple):
    """What one post says. Its `order` has the unit's id for its own; the flags are as in a `Guess`."""

    order: Any
    rolls: list[Posted]
    faults: list[str]
    faint: bool = False
    corrects: bool = False


class Picked(NamedTuple):
    """An answer to a question. `rest` is the text without it, which may hold the next move."""

    question: Question
    picks: tuple[str, ...]
    rest: str


def read_posts(battle: AnyBattle, text: str, aliases: Mapping[str, str]) -> list[Post]:
    within_limit(text.encode(errors="replace"), MAX_BYTES)
    posts = split_thread(plain_lines(text), Authors(battle.units.values(), aliases))
    if len(posts) > MAX_POSTS:
        raise InputError(_("Paste at most {n} posts at once.", n=MAX_POSTS))
    return posts


def read_order(
    system: AnySystem, battle: AnyBattle, unit: Unit, text: str, aliases: Mapping[str, str] | None = None
) -> Order | None:
    """A player's own words, read against his view alone. Nobody has seen him roll, so his dice are left out."""
    if len(text) > MAX_POST_LENGTH:
        raise InputError(_("An order has at most {n} characters.", n=MAX_POST_LENGTH), field="text")
    reader = OrderReader(system, battle, aliases or {}, for_gm=False)
    order: Order | None = reader.read(unit, without_quotations(plain_lines(text), set()), text.strip()).order
    return order and replace(order, id=secrets.token_hex(4) if system.feed else unit.id)


def read_answer(text: str, choices: Iterable[tuple[Question, Mapping[str, str]]]) -> Picked | None:
    """«Беру 1 и 3» as the answer to the first of these questions that it fits. Each comes with its options' words."""
    if said := find_picks(without_quotations(plain_lines(text), set())):
        for question, options in choices:
            if (picks := said.among(options)) and question.accepts(picks):
                return Picked(question, picks, said.rest)
    return None


def _acts_alike(one: Guess, other: Guess) -> bool:
    return bool(one.values["action"] == other.values["action"])


class OrderReader:
    """A writer's words name only units in his view. `for_gm`, they also name those that he has merely not spotted,
    since the GM may have described them; the rules then object. A unit that the GM has hidden is never named.
    Only the GM's paste brings dice."""

    def __init__(self, system: AnySystem, battle: AnyBattle, aliases: Mapping[str, str], *, for_gm: bool) -> None:
        self._system, self._battle, self._aliases, self._for_gm = system, battle, aliases, for_gm
        self._guessers: dict[Reader, Guesser] = {}

    def read(
        self, unit: Unit, words: str, text: str, earlier: Order | None = None, others: Reversible[Order] = ()
    ) -> Said:
        """`words` are the writer's own, and `text` is the whole post, which the order keeps. He may correct his
        `earlier` order, or follow one of the `others`."""
        prose, rolls = take_rolls(words[-MAX_POST_LENGTH:])
        guesser = self._guesser(unit)
        guess = guesser.guess(unit, prose, earlier, others)
        comments = ". ".join(filter(None, (roll.comment for roll in rolls)))
        if comments and (guess is None or not guess.values["sure"]):
            # A roll's comment may be all that tells the action: «Результат броска 1D10: 4 - "по Вожаку"».
            told = guesser.guess(unit, f"{prose}\n({comments})", earlier, others)
            # But most comments only name a stat, which several actions roll.
            if told and (not guess or guess.faint or told.values["sure"] or _acts_alike(told, guess)):
                guess = told
        if guess is None:
            return Said(None, rolls, [])
        order = self._system.order(id=unit.id, unit=unit.id, text=text[-MAX_POST_LENGTH:], **guess.values)
        order, faults = self.with_rolls(order, rolls if self._for_gm else [])
        if len(text) > MAX_POST_LENGTH:
            faults.append(_("only the last {n} characters were read.", n=MAX_POST_LENGTH))
        return Said(order, rolls, guess.faults + faults, guess.faint, guess.corrects)

    def with_rolls(self, order: Order, rolls: list[Posted]) -> tuple[Order, list[str]]:
        """An order with these dice added, and why any of them were not. A comment may say what a roll is for."""
        words, faults = lexicon(self._system.folder), []
        vocabulary, by_field = words.vocabulary, defaultdict(list)
        for roll in rolls:
            field = next((key for key, names in vocabulary.pools.items() if words.holds(names, roll.comment)), "dice")
            if words.holds(vocabulary.other_rolls, roll.comment):
                faults.append(another_roll(roll))
            else:
                by_field[field].append(roll)
        if "dice" in by_field and not order.dice:
            by_field["dice"], misplaced = in_turn(by_field["dice"], order.action, words)
            faults += misplaced
        cue = vocabulary.cues.get(order.action)
        for field, own in by_field.items():
            dice, most = (
                ((cue and cue.dice) or vocabulary.dice, MAX_FACES) if field == "dice" else (vocabulary.dice, MAX_POOL)
            )
            faces, unfit = fitting_faces(own, dice, vocabulary.handfuls, getattr(order, field), most)
            order, faults = replace(order, **{field: faces}), faults + unfit
        return order, faults

    def _guesser(self, unit: Unit) -> Guesser:
        reader = reader_for(self._battle, unit)
        if reader not in self._guessers:
            view = self._system.known(self._battle, reader)
            unhidden = {key: each for key, each in self._battle.units.items() if self._for_gm and not each.hidden}
            self._guessers[reader] = Guesser(self._system, view, unhidden | view.units, self._aliases)
        return self._guessers[reader]
