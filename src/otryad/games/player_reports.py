"""What a player reads: the published rounds, and his sheets."""

from typing import NamedTuple

from otryad.engine.forms import Field
from otryad.engine.state import Unit
from otryad.engine.values import Form
from otryad.field.plane import Point
from otryad.games.access import reading
from otryad.games.maps import picture
from otryad.games.player_choices import Choice, choices_of
from otryad.games.players import Viewpoint, viewpoint
from otryad.games.posts import edition, opening
from otryad.report.compose import PUBLIC
from otryad.report.edition import Edition
from otryad.report.post import Line, Post
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.text import translator
from otryad.text.spelling import number

_ = translator(__name__)
_OFF_THE_SHEET = ("name", "player", "owner", "gender", "x", "y", "when_away")


class Report(NamedTuple):
    """`picture` is the reader's map as a PNG, if it was to be `drawn`."""

    post: Post
    picture: bytes | None
    choices: list[Choice]


def last_report(store: Store, game: str, unit: str | None, *, drawn: bool = False) -> Report:
    """The last published round, or else the battle's opening. Without a unit, as the public reads it."""
    with reading(store, game) as journal:
        return report_of(journal, unit, None, drawn=drawn)


def report_of(
    journal: Journal, unit: str | None, round_number: int | None, *, drawn: bool, whole: bool = True
) -> Report:
    chosen, who = published(journal, unit, round_number, whole=whole)
    choices = choices_of(journal, who) if round_number in (None, journal.round - 1) else []
    return Report(chosen.post(who), picture(chosen, who, "png") if drawn else None, choices)


def published(
    journal: Journal, unit: str | None, round_number: int | None, *, whole: bool = True
) -> tuple[Edition, str]:
    """A published round, or without a number the latest post; and as whom this unit's player reads it."""
    if round_number is None and journal.opens_battle():
        chosen = opening(journal, journal.battle().number)
    else:
        chosen = edition(journal, journal.round - 1 if round_number is None else round_number, whole=whole)
    units = (chosen.played.before.units if chosen.played else {}) | chosen.battle.units
    # To read as an NPC is to read as the GM, so a unit that he has taken over entitles to nothing.
    return chosen, unit if unit and unit in units and units[unit].player else PUBLIC


def own_sheets(store: Store, game: str, unit: str) -> list[Post]:
    with reading(store, game) as journal:
        return sheets_of(viewpoint(journal.system, journal.battle(), unit))


def sheets_of(point: Viewpoint) -> list[Post]:
    system, view, own = point
    form, sheets = Form(system.unit, system.glossary, view), []
    for known in own:
        spot = Point(known.x, known.y)
        where = view.ground.name(spot) if view.ground else f"{number(spot.x)}; {number(spot.y)}"
        lines = {"": Line(_("Where"), where)} | {
            field.id: Line(form.label(field.id), form.show(field, getattr(known, field.id)))
            for field in form.fields.values()
            if _is_worth_a_line(field, known)
        }
        derived = {} if known.assumed else system.review(view, known).derived
        lines |= {
            key: Line(form.label(key), value if isinstance(value, str) else number(value))
            for key, value in derived.items()
        }
        sheets.append(
            Post(title=known.name, results=list(lines.values()), status=[Line("", system.condition(view, known))])
        )
    return sheets


def _is_worth_a_line(field: Field, unit: Unit) -> bool:
    """A sheet is read on a phone, so it leaves out what is empty, and the states that everyone starts in."""
    value = getattr(unit, field.id)
    if field.role == "internal" or field.id in (*unit.assumed, *_OFF_THE_SHEET):
        return False
    if field.kind == "choice" and value == field.default and (not field.source or field.role == "status"):
        return False
    return bool(value) or (value == 0 and field.role == "stat")
