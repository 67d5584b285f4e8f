"""The draft laid out for the GM: each unit's or each move's results, with every roll taken apart."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec import Struct, structs

from otryad.engine.draft import Note, RollRuling
from otryad.engine.events import Absent, Amended, Ended, Event, FacesFrom, Objection, Rolled
from otryad.engine.knowledge import public_reader
from otryad.engine.state import Order
from otryad.engine.tally import GM_RULING, Mod, Tally
from otryad.engine.telling import Phrase
from otryad.engine.values import Form
from otryad.field.plane import Place, Point, distance
from otryad.games.bench import Bench
from otryad.report.post import Line
from otryad.report.rolls import total_of, volleys
from otryad.report.rulings import describe_change
from otryad.report.sentences import joined
from otryad.report.worksheet import AmendmentRow, WarningRow
from otryad.text import translator
from otryad.text.spelling import number, shorten, signed
from otryad.web.order_form import own_words

_ = translator(__name__)
_NOT_DETAILS = ("action", "target", "text", "dice")


class Term(NamedTuple):
    """Some words, which lead to a `rule` if there is one."""

    text: str
    rule: str | None = None
    is_gms: bool = False


class Throw(NamedTuple):
    name: str
    faces: tuple[int, ...]
    total: int
    passed: bool | None
    remark: str


class Volley(NamedTuple):
    """Rolls that differ only in their dice. `name` covers them all, and `pool` says why there are so many dice."""

    name: str
    purpose: str
    heading: str
    pool: list[Term]
    terms: list[Term]
    under: bool
    goal: int
    against: list[Term]
    throws: list[Throw]
    is_secret: bool
    is_routine: bool


class Passage(Struct):
    """A unit's part of the round, or in a feed one move's. A step is a volley, or a line of arithmetic.

    `routine` rolls, such as initiative and spotting, neither pass nor fail, and stay folded away.
    `fate` is the state of a unit that this round has put out of the fight.
    """

    id: str
    title: str
    order: Order | None = None
    summary: str = ""
    fate: str = ""
    results: list[Line] = []
    steps: list[Volley | list[Term]] = []
    routine: list[Volley] = []
    warnings: list[WarningRow] = []

    @property
    def outcome(self) -> str:
        return joined(map(str, self.results))


class Change(NamedTuple):
    title: str
    was: str
    now: str

    def pieces(self) -> list[tuple[str, str, str]]:
        """The two texts clause by clause, as what is kept, what has gone and what is new."""
        was, now = (re.findall(r"[,;.] |.+?(?=[,;.] |$)", text) for text in (self.was, self.now))
        pieces = []
        for verdict, start, end, first, last in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
            old, new = "".join(was[start:end]), "".join(now[first:last])
            pieces.append((old, "", "") if verdict == "equal" else ("", old, new))
        return pieces


def passages(bench: Bench) -> list[Passage]:
    found = list(_moves(bench) if bench.system.feed else _units(bench))
    by_order = {passage.order.id: passage for passage in found if passage.order}
    for warning in bench.sheet.warnings:
        if passage := by_order.get(warning.order) or next((each for each in found if each.title == warning.unit), None):
            passage.warnings.append(warning)
        else:
            found.append(Passage(f"warning-{len(found)}", warning.unit, warnings=[warning]))
    return [each for each in found if any((each.order, each.results, each.steps, each.routine, each.warnings))]


def changes(before: Sequence[Passage], after: Sequence[Passage]) -> list[Change]:
    was, now = ({each.id: each.outcome for each in side} for side in (before, after))
    titles = {each.id: each.title for each in (*after, *before)}
    return [
        Change(title, was.get(key, ""), now.get(key, ""))
        for key, title in titles.items()
        if was.get(key, "") != now.get(key, "")
    ]


def touched(before: Sequence[Passage], after: Sequence[Passage]) -> set[str]:
    """The passages in which anything in sight has changed."""
    was = {each.id: structs.replace(each, routine=[]) for each in before}
    return {each.id for each in after if structs.replace(each, routine=[]) != was.get(each.id)}


def order_summary(bench: Bench, order: Order) -> str:
    """«Run and fire → Cultist 2 · to: Wall»."""
    text = bench.system.glossary.term("action", order.action)
    if order.target:
        text += f" → {bench.cast.name(order.target)}"
    return " · ".join([text, *order_details(bench, order)])


def order_details(bench: Bench, order: Order) -> list[str]:
    form, details = Form(bench.system.order, bench.system.glossary, bench.battle), []
    named = own_words(bench, order)
    for field in form.fields.values():
        value = getattr(order, field.id)
        if field.id in _NOT_DETAILS or value == field.default or (value is False and field.default is None):
            continue
        words = named.get(field.id) or (_landmark(bench, value) if isinstance(value, Point) else "")
        label = form.label(field.id)
        details.append(label if value is True else f"{label}: {words or form.show(field, value)}")
    return details


def _landmark(bench: Bench, point: Point) -> str:
    """Without a map, a point that is no landmark goes by the one that is close by."""
    nearest: Place | None = min(bench.battle.places, key=lambda place: distance(place, point), default=None)
    if nearest and not distance(nearest, point):
        return nearest.name
    if nearest and not bench.battle.ground and distance(nearest, point) <= bench.system.spacing[1]:
        return _("near «{place}»", place=nearest.name)
    return ""


def roll_label(bench: Bench, name: str) -> str:
    """«Jack: shot 2», from a roll's name."""
    _battle, _round, unit, purpose, *slot = [*name.split("."), "", "", ""]
    which = slot[0] if slot[0].isdigit() and len(slot[0]) < 4 else ""
    if slot[0] in bench.cast.units:
        which = f"→ {bench.cast.name(slot[0])}"
    elif bench.system.feed and slot[0] in bench.draft.orders:
        which = _("(entry {n})", n=list(bench.draft.orders).index(slot[0]) + 1)
    return f"{bench.cast.name(unit)}: {bench.system.glossary.term('label', purpose)} {which}".strip()


def amendable_rolls(bench: Bench, found: Sequence[Passage]) -> dict[str, str]:
    """Every roll and volley by name, and those that the rules refused as hopeless."""
    rolls = {}
    for volley in (
        step for passage in found for step in (*passage.steps, *passage.routine) if isinstance(step, Volley)
    ):
        rolls[volley.name] = _("{roll}, all of them", roll=roll_label(bench, volley.name))
        rolls |= {throw.name: roll_label(bench, throw.name) for throw in volley.throws}
    return rolls | {each.roll: roll_label(bench, each.roll) for each in bench.sheet.warnings if each.roll}


def amendment_rows(bench: Bench) -> list[AmendmentRow]:
    """As on the worksheet, with words in place of a roll's name, and a note's text in place of a reason."""
    rows = []
    for row in bench.sheet.amendments:
        if isinstance(made := bench.draft.amendments[row.id], RollRuling):
            row = structs.replace(
                row, text=f"{roll_label(bench, made.roll)}, {describe_change(bench.system, made, bench.cast)}"
            )
        elif isinstance(made, Note):
            row = structs.replace(row, why=shorten(made.text, 120))
        rows.append(row)
    return rows


def _units(bench: Bench) -> Iterator[Passage]:
    found = {unit: Passage(unit, bench.cast.name(unit)) for unit in bench.cast.units}
    for order in bench.played.record.orders:
        if order.unit in found:
            found[order.unit].order, found[order.unit].summary = order, order_summary(bench, order)
    for unit in bench.played.after.units.values():
        if not unit.can_act and getattr(bench.played.before.units.get(unit.id), "can_act", True):
            found[unit.id].fate = bench.system.condition(bench.played.after, unit)
    parts = _parts(bench, bench.played.record.events)
    for unit, part in sorted(parts, key=lambda pair: not (isinstance(pair[1], Phrase) and pair[1].leading)):
        passage = found.setdefault(unit, Passage(unit or "battle", bench.cast.name(unit) if unit else _("The battle")))
        if isinstance(part, Phrase):
            _tell(passage, "", part.text)
        elif isinstance(part, Volley) and _is_routine(part, passage):
            passage.routine.append(part)
        else:
            passage.steps.append(part)
    yield from found.values()


def _is_routine(volley: Volley, passage: Passage) -> bool:
    """A bare total after a hit is its damage; before any, it is only the order of turns or the like."""
    if any(throw.passed is not None or throw.remark for throw in volley.throws) or any(
        term.is_gms for term in volley.terms
    ):
        return False
    return volley.is_secret or volley.is_routine or not (volley.terms or volley.pool or passage.steps)


def _tell(passage: Passage, lead: str, text: str) -> None:
    """What is said of one unit in a row shares a line."""
    if passage.results and passage.results[-1].lead == lead:
        text = joined((passage.results.pop().text, text))
    passage.results.append(Line(lead, text))


def _moves(bench: Bench) -> Iterator[Passage]:
    events, orders = bench.played.record.events, bench.played.record.orders
    bounds = [0, *(bench.played.starts[order.id] for order in orders), len(events)]
    for order, start, end in zip([None, *orders], bounds, bounds[1:], strict=False):
        if order is None:
            passage = Passage("earlier", _("From earlier posts"))
        else:
            passage = Passage(
                order.id, bench.cast.name(order.unit) if order.unit else _("GM"), order, order_summary(bench, order)
            )
        for unit, part in _parts(bench, events[start:end]):
            other = bench.cast.name(unit) if unit and not (order and unit == order.unit) else ""
            if isinstance(part, Phrase):
                is_back = unit and any(line.lead for line in passage.results)
                _tell(passage, other or (passage.title if is_back else ""), part.text)
            elif isinstance(part, Volley) and other:
                passage.steps.append(part._replace(heading=f"{other}: {part.heading}"))
            else:
                passage.steps.append(part)
        yield passage


def _parts(bench: Bench, events: Sequence[Event]) -> Iterator[tuple[str, Phrase | Volley | list[Term]]]:
    public = public_reader(bench.played.after)
    for event in volleys(each for each in events if not isinstance(each, Amended | Ended | Absent | Objection)):
        if isinstance(event, list):
            for run in [event] if event[0].under else [[roll] for roll in event]:
                yield run[0].unit or "", _volley(bench, run, is_secret=not public.may_read(run[0].audience))
        else:
            for phrase in bench.system.tell(event, bench.cast):
                yield phrase.unit or "", _linked(bench, phrase.text, event) if phrase.mechanics else phrase


def _volley(bench: Bench, rolls: Sequence[Rolled], *, is_secret: bool) -> Volley:
    first = rolls[0]
    heading = bench.system.glossary.term("label", first.label or first.purpose)
    return Volley(
        name=first.name if len(rolls) == 1 else ".".join(first.name.split(".")[:4]),
        purpose=heading,
        heading=f"{heading} → {bench.cast.name(first.other)}" if first.other else heading,
        pool=_terms(bench, first.pool, with_base=True) if first.pool else [],
        terms=_terms(bench, first.tally, with_base=first.under),
        under=first.under,
        goal=first.difficulty.total if first.difficulty and not first.under else first.tally.total,
        against=_terms(bench, first.difficulty, with_base=True) if first.difficulty else [],
        throws=[Throw(roll.name, roll.faces, total_of(roll), roll.passed, _remark(roll)) for roll in rolls],
        is_secret=is_secret,
        is_routine=bench.system.is_routine(first),
    )


def _remark(roll: Rolled) -> str:
    if roll.forced is not None:
        return _("GM's ruling")
    return {FacesFrom.FORUM: _("forum"), FacesFrom.GM: _("typed in")}.get(roll.faces_from, "")


def _terms(bench: Bench, tally: Tally, *, with_base: bool) -> list[Term]:
    return [
        _term(
            bench,
            mod,
            f"{_label(bench, mod)} {number(mod.value)}"
            if with_base and not place
            else f"{signed(mod.value)} {_label(bench, mod)}",
        )
        for place, mod in enumerate(tally.mods)
    ]


def _linked(bench: Bench, text: str, event: Event) -> list[Term]:
    """A system's own line of arithmetic, with the words that are its modifiers picked out."""
    mods = {_label(bench, mod): mod for part in structs.astuple(event) if isinstance(part, Tally) for mod in part.mods}
    if not mods:
        return [Term(text)]
    words = "|".join(map(re.escape, sorted(mods, key=len, reverse=True)))
    return [
        _term(bench, mods[part], part) if part in mods else Term(part)
        for part in re.split(rf"\b({words})\b", text)
        if part
    ]


def _term(bench: Bench, mod: Mod, text: str) -> Term:
    return Term(text, mod.rule if mod.rule in bench.system.glossary.rules else None, mod.rule == GM_RULING)


def _label(bench: Bench, mod: Mod) -> str:
    return bench.system.glossary.term("label", mod.label or mod.rule)
