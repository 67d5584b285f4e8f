"""The choices that a published round leaves to a player, and his picks."""

from typing import Any, NamedTuple

from otryad.engine.events import Question
from otryad.engine.telling import Cast
from otryad.games.access import reading, writing
from otryad.games.drafts import put_answer, read_picks
from otryad.games.players import check_open, own_units
from otryad.report import rulings
from otryad.report.compose import PUBLIC, cast_for, reader_of
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.text import InputError, translator

_ = translator(__name__)


class Choice(NamedTuple):
    """An open question. Its `id` holds for one publication, and unlike its name tells nothing."""

    id: str
    unit: str
    text: str
    options: list[str]
    least: int
    most: int
    repeats: bool


def choices_of(journal: Journal, unit: str) -> list[Choice]:
    return [] if unit == PUBLIC else [choice for choice, _question in questions_of(journal, unit)]


def open_choices(store: Store, game: str, unit: str) -> list[Choice]:
    """What the last published round left for him to decide."""
    with reading(store, game) as journal:
        own_units(journal.battle(), unit)
        return choices_of(journal, unit)


def pick(store: Store, game: str, unit: str, choice_id: str, picks: list[str]) -> list[str]:
    """Answer a choice, by its options' numbers or words, and return their words. He may change his mind."""
    with writing(store, game) as journal:
        battle = journal.battle()
        own_units(battle, unit)
        check_open(journal, battle)
        return put_pick(journal, unit, choice_id, picks)


def put_pick(journal: Journal, unit: str, choice_id: str, picks: list[str]) -> list[str]:
    for choice, question in questions_of(journal, unit):
        if choice.id == choice_id:
            options = dict(zip(question.options, choice.options, strict=True))
            chosen = read_picks(question, options, picks)
            put_answer(journal, question.name, chosen)
            return [options.get(each, each) for each in chosen]
    raise InputError(_("This choice is out of date. See the latest report."))


def questions_of(journal: Journal, unit: str) -> list[tuple[Choice, Question]]:
    publications = journal.publications(journal.round - 1) if journal.round > 1 else []
    if not publications or journal.opens_battle():
        return []
    played = publications[-1]
    if unit not in played.after.units or not played.after.units[unit].player:
        return []
    own, reader = {each.id for each in own_units(played.after, unit)}, reader_of(unit, played.after)
    cast: Cast[Any] = cast_for(journal.system, played, reader)
    still_open = (asked.question for asked in played.record.questions if asked.picks is None)
    his = (each for each in still_open if each.for_player and each.unit in own and reader.may_read(each.audience))
    return [
        (
            Choice(
                id=f"{journal.round - 1}.{len(publications)}.{place}",
                unit=cast.name(question.unit),
                text=rulings.describe_question(question, cast),
                options=[rulings.describe_option(option, cast) for option in question.options],
                least=question.least,
                most=question.most,
                repeats=question.repeats,
            ),
            question,
        )
        for place, question in enumerate(his, 1)
    ]
