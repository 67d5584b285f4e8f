"""Taking orders: from a pasted thread, or field by field."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from msgspec import Struct

from otryad.engine.state import AnyBattle, Order
from otryad.engine.telling import Cast
from otryad.engine.values import Form, find_unit
from otryad.games.access import battle_in_draft, drafting
from otryad.games.echoes import echoes
from otryad.games.threads import AnswerRow, Fate, Intake
from otryad.intake.files import plain_lines
from otryad.intake.posts import Post
from otryad.intake.threads import read_posts
from otryad.report.worksheet import OrderRow, order_row
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.text import InputError, translator
from otryad.text.spelling import fold

_ = translator(__name__)


class PostRow(Struct):
    """One post as the thread was split. `details` are its order's other fields, such as a weapon, in words."""

    number: int
    author: str
    unit: str | None
    text: str
    fate: Fate
    fate_name: str
    order: str | None = None
    details: str = ""


class Taken(NamedTuple):
    """`unread` is the text in which no order was found, and `notices` is what else the reader should know."""

    orders: list[OrderRow]
    unread: list[str]
    posts: list[PostRow]
    answers: list[AnswerRow]
    notices: list[str]


def take_orders(
    store: Store, game: str, thread: str, *, dry_run: bool = False, authors: Mapping[int, str] | None = None
) -> Taken:
    """Each order replaces its unit's earlier one. A feed appends instead, and skips the posts that it has.

    `authors` corrects the split: it gives a post's number the name of its unit, or an empty one to leave it out.
    """
    with drafting(store, game) as journal:
        intake = Intake(journal)
        posts = read_posts(intake.battle, thread, intake.aliases)
        intake.fates |= {index: Fate.GM for index in echoes(journal, posts) if index + 1 not in (authors or {})}
        for number, name in (authors or {}).items():
            if not 0 < number <= len(posts):
                raise InputError(_("The thread has no post {n}.", n=number), field="authors")
            if name:
                posts[number - 1].unit, posts[number - 1].certain = find_unit(intake.battle, name).id, True
            else:
                intake.fates[number - 1] = Fate.SKIPPED
        intake.take(posts, forced=[number - 1 for number in authors or ()])
        if not dry_run:
            intake.save()
        return _taken(journal, intake, posts)


def _taken(journal: Journal, intake: Intake, posts: Sequence[Post]) -> Taken:
    battle = intake.battle
    form, names = Form(journal.system.order, journal.system.glossary, battle), _fate_names()
    orders = {index: intake.orders[key] for key, index in intake.sources.items()}
    rows = []
    for index, post in enumerate(posts):
        unit, fate = battle.units.get(post.unit or ""), intake.fates[index]
        rows.append(PostRow(index + 1, post.author, unit and unit.name, post.text, fate, names[fate]))
        if index in orders:
            rows[-1].order, rows[-1].details = orders[index].id, _details(form, orders[index])
    unread = [
        f"{row.author}: {row.text}" if row.author else row.text
        for row in rows
        if row.fate in (Fate.UNREAD, Fate.STRANGER)
    ]
    return Taken(
        _rows(journal, battle, list(intake.orders.values())),
        unread,
        rows,
        list(intake.answers.values()),
        intake.notices,
    )


def _details(form: Form, order: Order) -> str:
    stated = (field for field in form.fields.values() if field.id not in ("action", "target", "dice", "text"))
    return "; ".join(
        form.label(field.id) if value is True else f"{form.label(field.id)}: {form.show(field, value)}"
        for field in stated
        if (value := getattr(order, field.id)) != field.default
    )


def _fate_names() -> dict[Fate, str]:
    return {
        Fate.ORDER: _("an order"),
        Fate.ANSWER: _("an answer"),
        Fate.DICE: _("dice for the earlier order"),
        Fate.REPLACED: _("replaced by a later post"),
        Fate.TAKEN: _("already taken"),
        Fate.GM: _("the GM's post"),
        Fate.SKIPPED: _("left out"),
        Fate.STRANGER: _("the author is unknown"),
        Fate.UNREAD: _("no order was found"),
    }


def give_order(
    store: Store,
    game: str,
    units: Sequence[str],
    fields: Mapping[str, object],
    *,
    entry: str | None = None,
    seen: int | None = None,
) -> list[OrderRow]:
    """One order for a unit or a group. In a feed, `entry` is the move to correct, which keeps its dice; and a
    move without `units` is the GM's own."""
    with drafting(store, game) as journal:
        system, battle = journal.system, battle_in_draft(journal)
        values = Form(system.order, system.glossary, battle).read_all(fields)
        if "action" not in values:
            raise InputError(_("An order needs an action."), field="action")
        orders = []
        if not units and not system.feed:
            raise InputError(_("Say whose order this is."), field="units")
        if "text" in values and isinstance(words := fields.get("text"), str):
            values["text"] = plain_lines(words).strip()  # A form reads every text as one line.
        for unit_id in find_group(battle, units) or [""]:
            order_id = (entry or _new_entry(journal, unit_id)) if system.feed else unit_id
            orders.append(system.order(id=order_id, unit=unit_id, **values))
            journal.put("order", order_id, orders[-1], seen=seen)
        return _rows(journal, battle, orders)


def _new_entry(journal: Journal, unit: str) -> str:
    """A move's id names its dice, so it is not random, or a seeded game would not repeat; and nobody else shifts it."""
    used = {entry.key for entry in journal.entries("order", round_number=journal.round)}
    ids = (hashlib.sha256(f"{journal.round}.{unit}.{n}".encode()).hexdigest()[:8] for n in count())
    return next(each for each in ids if each not in used)


def withdraw_order(store: Store, game: str, order: str, *, seen: int | None = None) -> None:
    """Take an order out of the draft without a trace, as if it had never come."""
    with drafting(store, game) as journal:
        found = find_order(battle_in_draft(journal), list(journal.draft().orders.values()), order)
        journal.put("order", found.id, seen=seen)


def find_order(battle: AnyBattle, orders: Sequence[Order], reference: str) -> Order:
    """An order by its id, or a unit's latest by the unit's name."""
    if found := next((order for order in orders if order.id == reference), None):
        return found
    unit = find_unit(battle, reference)
    if found := next((order for order in reversed(orders) if order.unit == unit.id), None):
        return found
    raise InputError(_("{name} has no order this round.", name=unit.name))


def find_group(battle: AnyBattle, names: Sequence[str]) -> list[str]:
    """The ids of the units named. «Культист» also stands for «Культист 1», «Культист 2» and so on."""
    ids = []
    for name in names:
        numbered = [
            unit.id
            for unit in battle.units.values()
            if unit.can_act and fold(unit.name).rstrip("0123456789") == f"{fold(name)} "
        ]
        exact = any(fold(unit.name) == fold(name) for unit in battle.units.values())
        ids += numbered if numbered and not exact else [find_unit(battle, name).id]
    return list(dict.fromkeys(ids))


def _rows(journal: Journal, battle: Any, orders: Sequence[Order]) -> list[OrderRow]:
    cast = Cast(journal.system.glossary, battle, battle)
    return [order_row(order, cast) for order in orders]
