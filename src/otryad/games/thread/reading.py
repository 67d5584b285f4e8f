"""Reading one post against the round as it stood when the post came."""

from collections.abc import Mapping
from functools import cache, cached_property, partial
from typing import Any

from msgspec.structs import replace

from otryad.engine.round.draft import Answer, Draft
from otryad.engine.round.events import Question
from otryad.engine.round.posts import Firmness, Picks, Reading
from otryad.engine.round.resolution import Round
from otryad.engine.secrets.audience import GM
from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.words.telling import Cast
from otryad.games.game import Game
from otryad.games.thread.following import AnyPost, Following
from otryad.intake.answers import Answered, is_a_refusal, is_terse, may_answer, option_forms, read_answers
from otryad.intake.threads import OrderReader
from otryad.report.compose import cast_for
from otryad.report.descriptions import describe_question
from otryad.text import InputError, translator

_ = translator(__name__)
MAX_ANSWERS = 100
"""In one paste. Each plays the draft again, to see what is open."""
MAX_MOVES = 300
"""In one paste into a feed. Each move asks again about every choice that is still open."""


class PostReader:
    def __init__(self, game: Game, battle: AnyBattle, aliases: Mapping[str, str]) -> None:
        self._game, self._battle = game, battle
        self.orders = OrderReader(game.system, battle, aliases, for_gm=True)
        self._options = cache(partial(option_forms, game.system, battle))
        self._answered = self._moves = 0

    @cached_property
    def _draft(self) -> Draft[Any]:
        return self._game.draft()

    def read(self, post: AnyPost, following: Following, *, is_reworded: bool) -> None:
        """Give the post its reading, and have it followed. The GM's correction lasts until new words say otherwise."""
        unit, was = self._battle.units[post.unit or ""], post.reading
        words, earlier = post.own_words, following.latest(unit.id)
        if post.only_dice:
            post.reading = self.orders.read_rolls(words)
            following.take(post)
            return
        reading = self.orders.read(unit, words, earlier, following.orders.values())
        # «Беру 1 и 3» beside a rolled move answers that move, or failing that an older choice.
        answered = None if reading.order and reading.rolls else self._answers(unit, words, reading, following)
        if answered and answered.picks:
            rest = self.orders.read(unit, answered.rest, earlier)
            is_move = rest.order is not None and rest.order.sure and not is_a_refusal(answered.rest, rest)
            reading = rest if is_move else Reading(rolls=rest.rolls, offers=rest.guesses, commands=rest.commands)
            reading.answers = answered.picks
        elif answered and answered.faults and (reading.firmness is not Firmness.FIRM or is_terse(words, reading)):
            reading = Reading(  # Still no move of his own.
                rolls=reading.rolls, offers=reading.guesses, is_talk=reading.is_talk, commands=reading.commands
            )
        if is_reworded and post.correction and was and _deed(was.order) != _deed(reading.order):
            post.correction = None
            reading.faults += (_("the post now says something else, so your correction of it no longer applies."),)
        post.reading = reading
        following.take(post)
        self._moves += len(reading.orders) if self._game.pace.at_once and was is None else 0
        if self._moves > MAX_MOVES:
            raise InputError(_("Paste at most {n} new moves at once.", n=MAX_MOVES))
        if reading.order and not reading.answers and (answered := self._answers(unit, words, reading, following)):
            reading.later_answers = answered.picks
            following.answer(post, answered.picks)
        reading.faults += tuple(answered.faults if answered else ())
        reading.gave = self.orders.marks(unit, words, reading)
        self._answered += _has_answers(reading) and not (was and _has_answers(was))
        if self._answered > MAX_ANSWERS:
            raise InputError(_("Paste at most {n} answers at once.", n=MAX_ANSWERS))

    def _answers(self, unit: Unit, words: str, reading: Reading[Any], following: Following) -> Answered | None:
        """One answer may open the question that the post's next words answer."""
        system, picks = self._game.system, Picks()
        if not system.pace.at_once or not may_answer(words, reading, self._options):
            return None
        while True:
            played = self._play(following, picks)
            cast, asked = cast_for(system, played, GM), played.record.questions
            his = [each for each in asked if each.question.unit == unit.id and each.question.for_player]
            waiting = [each.question for each in his if each.picks is None and each.question.name not in picks]
            # With nothing open, he is changing his mind about the answer that he has just given.
            last = [each.question for each in his if each.question.name in following.answered_by and not picks][-1:]
            title = partial(_title, cast)
            found = read_answers(system, played.after, words, waiting or last, title, move=reading.order)
            picks, words = picks | found.picks, found.rest
            if found.picks and not waiting:
                changed = _("this replaces his earlier answer: {question}", question=title(last[0]))
                return found._replace(picks=picks, faults=[*found.faults, changed])
            if waiting and not (picks or found.faults or reading.order) and is_terse(words, reading):
                still_open = _(
                    "no answer was found in this post, and this stays open: {question}", question=title(waiting[0])
                )
                return found._replace(faults=[still_open])
            if not found.picks or not may_answer(words, reading, self._options):
                return found._replace(picks=picks)

    def _play(self, following: Following, picks: Picks) -> Round:
        after = next(reversed(following.orders), None)
        answers = following.answers | {name: Answer(each, after) for name, each in picks.items()}
        return self._game.play(replace(self._draft, orders=following.orders, answers=answers))


def _title(cast: Cast[Any], question: Question) -> str:
    return describe_question(question, cast).rstrip(":")


def _has_answers(reading: Reading[Any]) -> bool:
    return bool(reading.answers or reading.later_answers)


def _deed(order: Order | None) -> Order | None:
    return order and replace(order, sure=True)
