"""What a player does for himself. `unit` is the id of one of his units; the caller vouches that it is his.

All that he is told, errors included, comes from his view of the published battle, and never from the draft.
"""

import secrets
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from otryad.analysis.order_odds import weigh
from otryad.engine.events import Question
from otryad.engine.forms import Field, fields_of
from otryad.engine.knowledge import reader_for, units_of_player
from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.system import AnySystem
from otryad.engine.telling import Cast
from otryad.engine.values import Form
from otryad.field.plane import Point
from otryad.games.access import reading, writing
from otryad.games.aliases import stored_aliases
from otryad.games.drafts import put_answer, read_picks
from otryad.games.maps import picture
from otryad.games.posts import edition, opening
from otryad.intake.files import plain_lines
from otryad.intake.threads import read_answer, read_order
from otryad.report import rulings
from otryad.report.compose import PUBLIC, cast_for, reader_of
from otryad.report.edition import Edition
from otryad.report.post import Line, Post
from otryad.report.worksheet import OrderRow, order_row
from otryad.store.database import Store
from otryad.store.journal import Journal, StaleError
from otryad.text import InputError, translator
from otryad.text.spelling import fold, number

_ = translator(__name__)
MAX_ORDER = 4000
MAX_MOVES = 20
MAX_LISTED = 30
_OFF_THE_SHEET = ("name", "player", "owner", "gender", "x", "y", "when_away")
FREE_ACTION = "other"
"""Where a system has this action, it takes words that fit no other, for the GM to rule on."""


class Viewpoint(NamedTuple):
    """The `battle` as a player knows it, and his `own` units in it."""

    system: AnySystem
    battle: AnyBattle
    own: list[Unit]

    def actor(self, unit: str) -> Unit:
        """One of his own by its id; without an id, the first that can act."""
        for each in sorted(self.own, key=lambda each: not each.can_act):
            if unit in ("", each.id):
                return each
        raise InputError(_("You give orders only to your own: {names}.", names=_names(self.own)))


class Choice(NamedTuple):
    """An open question. Its `id` holds for one publication, and unlike its name tells nothing."""

    id: str
    unit: str
    text: str
    options: list[str]
    least: int
    most: int
    repeats: bool


class Report(NamedTuple):
    """`picture` is the reader's map as a PNG, if it was to be `drawn`."""

    post: Post
    picture: bytes | None
    choices: list[Choice]


class Receipt(NamedTuple):
    """How an order was read, and what the rules have against it as far as its player can know."""

    order: OrderRow
    summary: str
    warnings: list[str]


class Heard(NamedTuple):
    """What a player's words hold: an order, the numbers of his `picks` in one of his choices, or both."""

    order: Order | None
    choice: Choice | None = None
    picks: tuple[str, ...] = ()

    @property
    def picked(self) -> list[str]:
        return [self.choice.options[int(each) - 1] for each in self.picks] if self.choice else []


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


def choices_of(journal: Journal, unit: str) -> list[Choice]:
    return [] if unit == PUBLIC else [choice for choice, _question in _choices(journal, unit)]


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


def own_units(battle: AnyBattle, unit: str) -> list[Unit]:
    """All the units of this unit's player."""
    if unit not in battle.units or not battle.units[unit].player:
        raise InputError(_("You no longer have a character in this battle. Ask the GM."))
    return [each for each in units_of_player(battle, battle.units[unit]) if each.player]


def viewpoint(system: AnySystem, battle: AnyBattle, unit: str) -> Viewpoint:
    own = own_units(battle, unit)
    view = system.known(battle, reader_for(battle, own[0]))
    return Viewpoint(system, view, [view.units[each.id] for each in own if each.id in view.units])


def send_order(
    store: Store, game: str, unit: str, text: str, *, entry: str | None = None
) -> tuple[Receipt | None, list[str]]:
    """Replace his order, or in a feed add a move; and return its receipt, with any options that his words picked.

    Sent again with the same `entry`, a move is not added twice. A player with several units begins with «Name:».
    Dice in his text are only words: he does not choose his faces.
    """
    with writing(store, game) as journal:
        battle = journal.battle()
        point = viewpoint(journal.system, battle, unit)
        check_open(journal, battle)
        heard = hear(journal, battle, *_speaker(point.battle, point.own, text.strip()))
        if heard.choice:
            put_pick(journal, unit, heard.choice.id, list(heard.picks))
        if order := heard.order:
            put_order(journal, point, replace(order, id=entry) if journal.system.feed and entry else order)
    return receipt_for(point, order) if order else None, heard.picked


def hear(journal: Journal, battle: AnyBattle, actor: Unit, said: str) -> Heard:
    """«Беру 1 и 3» answers an open choice, and what follows it is a move only if it plainly is one."""
    check_length(said)
    asked: dict[str, Choice] = {}

    def open_questions() -> Iterator[tuple[Question, dict[str, str]]]:  # Lazily: few orders look like an answer.
        for choice, question in _choices(journal, actor.id):
            asked[question.name] = choice
            yield question, dict(zip(question.options, choice.options, strict=True))

    answer = read_answer(said, open_questions()) if journal.system.feed else None
    if answer is None:
        return Heard(_order_in_words(journal, battle, actor, said))
    move = read_order(journal.system, battle, battle.units[actor.id], answer.rest, stored_aliases(journal))
    is_move = move is not None and move.sure and move.action in actions(journal.system)
    numbers = tuple(str(answer.question.options.index(each) + 1) for each in answer.picks)
    return Heard(move if is_move else None, asked[answer.question.name], numbers)


def _order_in_words(journal: Journal, battle: AnyBattle, actor: Unit, said: str) -> Order:
    system = journal.system
    order = read_order(system, battle, battle.units[actor.id], said, stored_aliases(journal))
    if order is None and said and FREE_ACTION in actions(system):
        order = _new_order(system, actor, {"action": FREE_ACTION, "text": said, "sure": False})
    if order is None or order.action not in actions(system):
        names = ", ".join(system.glossary.term("action", each) for each in actions(system))
        raise InputError(
            _("I found no action here, so nothing is recorded. The actions: {actions}.", actions=names), field="text"
        )
    return order


def order_from_form(point: Viewpoint, actor: Unit, fields: Mapping[str, object], said: str) -> Order:
    """Fields that the action does not read, or that are not his to state, are dropped."""
    system, action = point.system, str(fields.get("action"))
    check_length(said)
    if action not in actions(system):
        raise InputError(_("An order needs an action."), field="action")
    stated = {name: fields[name] for name in ("action", *own_fields(system, action)) if name in fields}
    values = Form(system.order, system.glossary, point.battle).read_all(stated)
    if any(isinstance(value, tuple | list) and len(value) > MAX_LISTED for value in values.values()):
        raise InputError(_("A list in an order has at most {n} items.", n=MAX_LISTED))
    return _new_order(system, actor, values | {"text": plain_lines(said).strip()})


def put_order(journal: Journal, point: Viewpoint, order: Order) -> None:
    actor = point.battle.units[order.unit]
    if not point.system.feed and not actor.can_act:
        raise InputError(_("{name} can no longer act.", name=actor.name))
    if point.system.feed and sum(each.unit == actor.id for each in journal.draft().orders.values()) >= MAX_MOVES:
        raise InputError(_("Too many of your moves are waiting. Let the GM publish first."))
    journal.put("order", order.id, order)


def receipt_for(point: Viewpoint, order: Order) -> Receipt:
    cast = Cast(point.system.glossary, point.battle, point.battle)
    row, (odds, objections) = order_row(order, cast), weigh(point.system, point.battle, order)
    summary = f"{odds.title} → {row.target}" if row.target else odds.title
    return Receipt(row, summary, [rulings.describe_objection(each, cast) for each in objections])


def actions(system: AnySystem) -> list[str]:
    """Those that a player may take."""
    gm_moves = system.action_groups.get("gm_moves", ())
    return [action for action in fields_of(system.order)["action"].options if action not in gm_moves]


def own_fields(system: AnySystem, action: str) -> list[str]:
    """What a player may state about an action. He chooses neither his dice nor his modifiers."""
    barred = ("action", "dice", "text", *system.gm_fields(action))
    return [name for name in system.order_fields.get(action, fields_of(system.order)) if name not in barred]


def check_length(text: str) -> None:
    if len(text) > MAX_ORDER:
        raise InputError(_("An order has at most {n} characters.", n=MAX_ORDER), field="text")


def _new_order(system: AnySystem, actor: Unit, values: Mapping[str, Any]) -> Order:
    order: Order = system.order(id=secrets.token_hex(4) if system.feed else actor.id, unit=actor.id, **values)
    return order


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
    for choice, question in _choices(journal, unit):
        if choice.id == choice_id:
            options = dict(zip(question.options, choice.options, strict=True))
            chosen = read_picks(question, options, picks)
            put_answer(journal, question.name, chosen)
            return [options.get(each, each) for each in chosen]
    raise InputError(_("This choice is out of date. See the latest report."))


def check_open(journal: Journal, battle: AnyBattle) -> None:
    """Refuse a player who comes after the end, or to a reopened round, whose dice he has seen."""
    if battle.over and not journal.system.feed:
        raise InputError(_("The battle is over") + ".")
    if journal.entries("undo", round_number=journal.round):
        raise InputError(_("The GM is correcting round {n}. Send this again once it is published.", n=journal.round))


def check_written_this_round(store: Store, game: str, at: float) -> None:
    """Words written before the last round was published were meant for that one."""
    with reading(store, game) as journal:
        published_at = [entry.at for entry in journal.entries("publish", round_number=journal.round - 1)]
        if published_at and at < datetime.fromisoformat(published_at[0]).timestamp():
            raise too_late(journal)


def too_late(journal: Journal) -> StaleError:
    return StaleError(
        _("Round {n} has begun. Read the report, and send the order again if it stands.", n=journal.round)
    )


def _speaker(view: AnyBattle, own: list[Unit], text: str) -> tuple[Unit, str]:
    name, colon, said = text.partition(":")
    if colon and (named := next((each for each in own if fold(each.name) == fold(name)), None)):
        return named, said.strip()
    if colon and any(fold(each.name) == fold(name) for each in view.units.values()):
        raise InputError(_("You give orders only to your own: {names}.", names=_names(own)), field="text")
    able = [each for each in own if each.can_act] or own
    if len(able) > 1:
        raise InputError(_("Begin with a name and a colon. Yours are: {names}.", names=_names(able)), field="text")
    return able[0], text


def _names(units: list[Unit]) -> str:
    return ", ".join(unit.name for unit in units)


def _choices(journal: Journal, unit: str) -> list[tuple[Choice, Question]]:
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
