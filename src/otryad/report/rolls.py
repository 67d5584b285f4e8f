"""A roll with all its reasons, in one line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from otryad.engine.events import Event, FacesFrom, Rolled
from otryad.engine.telling import Cast
from otryad.text import translator
from otryad.text.spelling import number

_ = translator(__name__)


def volleys(events: Iterable[Event]) -> Iterator[list[Rolled] | Event]:
    """The events, with each run of rolls that differ only in their dice gathered into a list."""

    def likeness(event: Event) -> object:
        if isinstance(event, Rolled):
            return (
                event.unit,
                event.purpose,
                event.label,
                event.other,
                event.tally,
                event.difficulty,
                event.under or event,
            )
        return None

    for key, run in groupby(events, likeness):
        if key is None:
            yield from run
        else:
            yield [event for event in run if isinstance(event, Rolled)]


def describe_rolls(rolls: Sequence[Rolled], cast: Cast[Any]) -> str:
    """`shot → Cultist 2: Accuracy 6 −2 cover = 4; rolled 3 (success), 7 (failure)`."""
    first = rolls[0]
    heading = cast.glossary.term("label", first.label or first.purpose)
    if first.other:
        heading += f" → {cast.name(first.other)}"
    if first.under:
        faces = ", ".join(_faces(roll) + _remarks(roll) for roll in rolls)
        return _("{heading}; {goal}; rolled {faces}", heading=heading, goal=cast.working(first.tally), faces=faces)
    return f"{heading}; " + "; ".join(_sum(roll, cast) for roll in rolls)


def total_of(roll: Rolled) -> int:
    """Rolled under, what the dice came to; otherwise dice and modifiers. The GM's word replaces either."""
    if roll.forced is not None and not isinstance(roll.forced, bool):
        return roll.forced
    return sum(roll.faces) + (0 if roll.under else roll.tally.total)


def _sum(roll: Rolled, cast: Cast[Any]) -> str:
    text = _faces(roll)
    if terms := cast.terms(roll.tally):
        text += f" {terms}"
    if not roll.tally.partial and (terms or len(roll.faces) > 1):
        text += f" = {number(sum(roll.faces) + roll.tally.total)}"
    if roll.difficulty:
        text = _("{roll} against {difficulty}", roll=text, difficulty=cast.working(roll.difficulty))
    return text + _remarks(roll)


def _faces(roll: Rolled) -> str:
    return "+".join(map(str, roll.faces)) or "0"


def _remarks(roll: Rolled) -> str:
    remarks = []
    if roll.faces_from is not FacesFrom.KEY:
        source = _("forum") if roll.faces_from is FacesFrom.FORUM else _("typed in by the GM")
        whole = roll.given == len(roll.faces)
        remarks.append(source if whole else f"{source}: {'+'.join(map(str, roll.faces[: roll.given]))}")
    if roll.forced is not None and not isinstance(roll.forced, bool):
        remarks.append(_("counts as {n}", n=number(roll.forced)))
    if roll.passed is not None:
        remarks.append(_("success") if roll.passed else _("failure"))
    if roll.forced is not None:
        remarks.append(_("by the GM's ruling"))
    return f" ({', '.join(remarks)})" if remarks else ""
