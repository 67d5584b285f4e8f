"""Laying the posts of a thread over the draft, one by one."""

import dataclasses
import hashlib
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from otryad.engine.audience import GM
from otryad.engine.draft import Answer
from otryad.engine.events import FacesFrom, Rolled
from otryad.engine.state import Order, Source, Unit
from otryad.games.access import battle_in_draft, play
from otryad.games.aliases import stored_aliases
from otryad.intake import authors
from otryad.intake.forum_dice import take_rolls
from otryad.intake.posts import Post
from otryad.intake.prose.picks import find_picks
from otryad.intake.prose.words import TOKEN, plain
from otryad.intake.threads import OrderReader, Said, read_answer
from otryad.report.compose import cast_for
from otryad.report.rulings import describe_option, describe_question
from otryad.store.codec import decode_setting
from otryad.store.journal import Journal
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_ANSWERS = 100
"""In one paste. Each plays the draft again, to see what is open."""
MAX_MOVES = 300
"""In one paste into a feed. Each move asks again about every choice that is still open."""

_SETTING = "posts taken"
_DISTINCTIVE = 80


class Fate(StrEnum):
    """What became of a post."""

    ORDER = "order"
    ANSWER = "answer"
    DICE = "dice"
    REPLACED = "replaced"
    TAKEN = "taken"
    GM = "gm"
    SKIPPED = "skipped"
    STRANGER = "stranger"
    UNREAD = "unread"


class AnswerRow(Struct):
    unit: str
    question: str
    picks: list[str]


class _Mark(Struct, array_like=True):
    """A post that was taken: its author and time, its words, and the move that it became, if any."""

    heading: str
    words: str
    order: str = ""


class Intake:
    """Changes a copy of the draft, which `save` writes. `fates` and `sources` are by the post's index."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._feed = journal, journal.system.feed
        self.battle, self.draft = battle_in_draft(journal), journal.draft()
        self.aliases = stored_aliases(journal)
        self._reader = OrderReader(journal.system, self.battle, self.aliases, for_gm=True)
        self.orders: dict[str, Any] = {}
        self.answers: dict[str, AnswerRow] = {}
        self.fates: dict[int, Fate] = {}
        self.sources: dict[str, int] = {}
        self.notices: list[str] = []
        self._latest = {order.unit: order.id for order in self.draft.orders.values() if order.source is Source.PERSON}
        self._marks: list[_Mark] = []
        self._plays = self._answered = 0

    def take(self, posts: Sequence[Post], forced: Sequence[int] = ()) -> None:
        """The posts at the `forced` indexes are taken as new even if the game has had them."""
        marks = _marks_of(posts)
        before = self._taken_before(posts, marks) if self._feed else {}
        stale = set() if self._feed else self._of_earlier_rounds(posts, marks).difference(forced)
        for index, (post, mark) in enumerate(zip(posts, marks, strict=True)):
            earlier = None if index in forced else before.get(index)
            if index in self.fates:
                continue
            if not post.unit:
                self.fates[index] = Fate.GM if post.unit == authors.GM else Fate.STRANGER
            elif index in stale:
                self.fates[index] = self._take_stale(index, post, mark, stale)
            elif earlier and (earlier.words == mark.words or earlier.order not in self.draft.orders):
                self.fates[index] = Fate.TAKEN
                if earlier.words != mark.words:
                    self._tell(
                        self.battle.units[post.unit],
                        _("the post was edited after it was played, and the edit was not taken."),
                    )
            else:
                self.fates[index] = self._take(index, post, mark, earlier.order if earlier else "")
                self._marks += [mark] if self.fates[index] is not Fate.UNREAD and (self._feed or post.stamp) else []
        if not self._feed:
            self._keep_corrections()
        for index in sorted(stale.intersection(self.sources.values())):
            unit = self.battle.units[posts[index].unit]
            self._tell(unit, _("this post was played in an earlier round; its order is taken again, without its dice."))
        self._check_dice()

    def _of_earlier_rounds(self, posts: Sequence[Post], marks: Sequence[_Mark]) -> set[int]:
        """Only its time tells an old post from the same order given again."""
        rounds = (own for number, own in self._stored_marks().items() if number < self._journal.round)
        played = {(mark.heading, mark.words) for own in rounds for mark in own}
        return {
            index for index, mark in enumerate(marks) if posts[index].stamp and (mark.heading, mark.words) in played
        }

    def _take_stale(self, index: int, post: Post, mark: _Mark, stale: set[int]) -> Fate:
        """It may stand in for an order, as a guess, but neither replace a new one nor lend it spent dice."""
        unit = self.battle.units[post.unit]
        if not unit.can_act or (unit.id in self._latest and self.sources.get(unit.id) not in stale):
            return Fate.TAKEN
        words, _spent = take_rolls(post.own_words)
        fate = self._take(index, dataclasses.replace(post, own_words=words, certain=False), mark, "")
        return Fate.TAKEN if fate is Fate.UNREAD else fate

    def _keep_corrections(self) -> None:
        """The same words pasted again, as with a thread that has grown, leave the GM's reading of them alone."""
        stored = self._journal.draft().orders
        for key, order in list(self.orders.items()):
            if (old := stored.get(key)) and old.sure and old.text == order.text and order.dice in ((), old.dice):
                self._put(old)

    def _answer(self, unit: Unit, text: str, *, warn: bool) -> str | None:
        """If the text answers one of the unit's open choices, note that, and return the rest of the text."""
        if not self._feed or (picks := find_picks(text)) is None:
            return None
        if (plays := self._plays + 1) > MAX_ANSWERS:
            raise InputError(_("Paste at most {n} answers at once.", n=MAX_ANSWERS))
        self._plays, played = plays, play(self._journal, self.draft)
        cast = cast_for(self._journal.system, played, GM)
        his = [
            asked for asked in played.record.questions if asked.question.unit == unit.id and asked.question.for_player
        ]
        waiting = [asked.question for asked in his if asked.picks is None]
        # With nothing open, he is changing his mind about the answer that he has just given.
        waiting = waiting or [asked.question for asked in his if asked.question.name in self.answers][-1:]
        titles = {question.name: describe_question(question, cast).rstrip(":") for question in waiting}
        choices = ((each, {key: describe_option(key, cast) for key in each.options}) for each in waiting)
        if picked := read_answer(text, choices):
            name, words = picked.question.name, [describe_option(key, cast) for key in picked.picks]
            after = self.draft.answers[name].after if name in self.answers else next(reversed(self.draft.orders), None)
            self.draft.answers[name] = Answer(picked.picks, after)
            self._answered += 1
            self.answers[name] = AnswerRow(unit.name, titles[name], words)
            return picked.rest
        if picks.numbers and warn:
            fault = _("no open choice fits the picks {numbers}.", numbers=", ".join(map(str, picks.numbers)))
            still_open = _("Open now: {choices}.", choices="; ".join(titles.values()))
            self._tell(unit, f"{fault} {still_open}" if titles else fault)
        return None

    def _put(self, order: Order) -> None:
        self.draft.orders[order.id] = self.orders[order.id] = order
        self._latest[order.unit] = order.id
        if self._feed and len(self.orders) > MAX_MOVES:
            raise InputError(_("Paste at most {n} new moves at once.", n=MAX_MOVES))

    def save(self) -> None:
        for key, order in self.orders.items():
            self._journal.put("order", key, order)
        for name in self.answers:
            self._journal.put("answer", name, self.draft.answers[name])
        if self._marks:
            key = f"{_SETTING} {self._journal.round}"
            self._journal.put_setting(key, [*(self._journal.setting(key, list[_Mark]) or ()), *self._marks])

    def _take(self, index: int, post: Post, mark: _Mark, edited_order: str) -> Fate:
        unit = self.battle.units[post.unit]
        earlier = self.draft.orders.get(edited_order or self._latest.get(unit.id, ""))
        answered = self._answered
        # «Беру 1 и 3» beside a move may answer an older choice, or else the one that this move opens.
        said = self._reader.read(unit, post.own_words, post.text, earlier, self.orders.values())
        is_move = said.order is not None and bool(said.rolls)
        if not is_move and (rest := self._answer(unit, post.own_words, warn=not said.order)) is not None:
            said = self._reader.read(unit, rest, post.text, earlier)
            said = said if said.order and said.order.sure else Said(None, [], [])
        # What may be mere talk replaces no order, and in a feed does not follow hard on a move.
        is_talk = said.faint and not said.rolls and earlier and (not self._feed or earlier.id in self.orders)
        if said.order and not (is_talk and earlier and earlier.text != post.text):
            self._put_said(index, post, mark, said, earlier, is_edit=bool(edited_order))
            if self._answered == answered:
                self._answer(unit, post.own_words, warn=True)
            return Fate.ORDER
        if said.rolls and earlier and not (earlier.dice and (self._feed or earlier.id not in self.orders)):
            order, faults = self._reader.with_rolls(earlier, said.rolls)
            self._put(order)
            self._tell(unit, *faults)
            return Fate.DICE
        return Fate.ANSWER if self._answered > answered else Fate.UNREAD

    def _put_said(
        self, index: int, post: Post, mark: _Mark, said: Said, earlier: Order | None, *, is_edit: bool
    ) -> None:
        order = replace(said.order, sure=said.order.sure and post.certain)
        if self._feed:
            replaces = earlier is not None and (
                is_edit or (said.corrects and earlier.id in self.orders and not earlier.dice)
            )
            order.id = (
                earlier.id
                if earlier and replaces
                else _digest(mark.heading, mark.words, str(self._journal.version), str(index))
            )
        if earlier and earlier.id == order.id:
            amends = is_edit or earlier.id in self.orders or (said.corrects and not said.order.sure)
            if amends and earlier.action == order.action and not order.dice:
                order.dice = earlier.dice  # A new target is no reason for a new roll.
            elif earlier.dice and order.dice[: len(earlier.dice)] != earlier.dice:
                faces = " ".join(map(str, earlier.dice))
                said.faults.append(_("the order that this one replaces had dice: {faces}.", faces=faces))
        if order.id in self.sources:
            self.fates[self.sources[order.id]] = Fate.REPLACED
        self.sources[order.id], mark.order = index, order.id
        self._put(order)
        self._tell(self.battle.units[order.unit], *said.faults)

    def _taken_before(self, posts: Sequence[Post], marks: Sequence[_Mark]) -> dict[int, _Mark]:
        """A short line without a time, such as «Ёж: уклоняюсь», may well be said again in a later round. It counts as
        an old post only beside another one."""
        known: dict[tuple[str, str], tuple[_Mark, bool]] = {}
        for round_number, own in self._stored_marks().items():
            is_current = round_number == self._journal.round
            for mark in own:
                if not is_current or not mark.order or mark.order in self.draft.orders:
                    known[mark.heading, mark.words] = known[mark.heading, ""] = (mark, is_current)
        same = [known.get((mark.heading, mark.words)) for mark in marks]
        pasted = {mark.words for mark in marks}
        before = {}
        for index, (post, found) in enumerate(zip(posts, same, strict=True)):
            if found is None and post.edited and post.stamp:
                found = known.get((marks[index].heading, ""))
                found = found if found and found[0].words not in pasted else None
            is_distinctive = post.stamp or len(post.text) >= _DISTINCTIVE or "=" in post.text
            if found and (found[1] or is_distinctive or sum(map(bool, same[max(0, index - 2) : index + 3])) > 1):
                before[index] = found[0]
            elif found and post.unit:
                self._tell(
                    self.battle.units[post.unit], _("the same words came in an earlier round; they were taken as new.")
                )
        return before

    def _stored_marks(self) -> dict[int, list[_Mark]]:
        bodies = {entry.key: entry.body for entry in self._journal.entries("setting") if entry.key.startswith(_SETTING)}
        rounds = range(1, self._journal.round + 1)
        return {
            n: decode_setting(key, body, list[_Mark]) for n in rounds if (body := bodies.get(key := f"{_SETTING} {n}"))
        }

    def _check_dice(self) -> None:
        """Play the draft, to tell the GM of too many dice or too few."""
        if not any(order.dice for order in self.orders.values()):
            return
        played = play(self._journal, self.draft)
        for key, faces in (played.unused.dice if played.unused else {}).items():
            if key in self.orders:
                spare = " ".join(map(str, faces))
                self._tell(
                    self.battle.units[self.orders[key].unit],
                    _("as the round stands, no roll takes the dice {faces}.", faces=spare),
                )
        rollers = {order.unit for order in self.orders.values() if order.dice}
        for roll in played.record.events:
            if (
                isinstance(roll, Rolled)
                and roll.unit in rollers
                and roll.faces_from is FacesFrom.FORUM
                and roll.given < len(roll.faces)
            ):
                self._tell(
                    self.battle.units[roll.unit],
                    _(
                        "the roll is {dice}d{sides}, but the post gives only {n}; the rest are rolled here.",
                        dice=len(roll.faces),
                        sides=roll.sides,
                        n=roll.given,
                    ),
                )

    def _tell(self, unit: Unit, *faults: str) -> None:
        self.notices += [f"{unit.name}: {fault}" for fault in faults]


def _marks_of(posts: Sequence[Post]) -> list[_Mark]:
    """The same for the same post, however it is spaced; and different for its twin in the same paste."""
    marks, seen = [], Counter[tuple[str, str]]()
    for post in posts:
        heading, words = _digest(post.unit or "", post.stamp), " ".join(map(plain, TOKEN.findall(post.text)))
        seen[heading, words] += 1
        marks.append(_Mark(heading, _digest(words, "1" if post.stamp else str(seen[heading, words]))))
    return marks


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:8]
