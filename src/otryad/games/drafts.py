"""Working on the round before it is published."""

from collections.abc import Sequence

from msgspec.structs import replace

from otryad.engine.draft import Amendment, Answer, Prose, RollRuling
from otryad.engine.events import Question
from otryad.engine.state import Source
from otryad.engine.values import convert
from otryad.games.access import current_worksheet, drafting, play, reading
from otryad.games.amendments import checked
from otryad.games.posts import foreword_key
from otryad.games.upgrades import changed_by_upgrade, remember_result
from otryad.report.worksheet import QuestionRow, Worksheet, worksheet
from otryad.store.database import Store
from otryad.store.journal import NO_ROUND, Journal, StaleError
from otryad.text import InputError, translator
from otryad.text.errors import unknown
from otryad.text.spelling import fold, one_line

_ = translator(__name__)


def look_at_draft(store: Store, game: str) -> Worksheet:
    with reading(store, game) as journal:
        return replace(current_worksheet(journal), changed_by_upgrade=changed_by_upgrade(journal))


def _shown(journal: Journal) -> Worksheet:
    """The draft after the GM's edit, remembered as what he has seen."""
    draft, changed = journal.draft(), changed_by_upgrade(journal)
    played = play(journal, draft)
    remember_result(journal, played)
    return replace(worksheet(journal.system, draft, played, journal.version), changed_by_upgrade=changed)


def resolve_draft(store: Store, game: str, *, auto: bool = False, rethink: bool = False) -> Worksheet:
    """With `auto` the doctrine supplies every missing order and answer; with `rethink` it forgets its last ones."""
    with drafting(store, game) as journal:
        for order in journal.draft().orders.values() if rethink else ():
            if order.source is Source.DOCTRINE:
                journal.put("order", order.id)
        keep_doctrine(journal, auto=auto)
        return _shown(journal)


def keep_doctrine(journal: Journal, *, auto: bool = False) -> None:
    """Write the doctrine's choices into the draft, so that a later correction does not change its mind."""
    draft = journal.draft()
    played = play(journal, draft, auto=auto)
    players = {unit.id for unit in played.after.units.values() if unit.player}
    for order in played.record.orders:
        if order.source is Source.DOCTRINE and order.id not in draft.orders and (auto or order.unit not in players):
            journal.put("order", order.id, order)
    for asked in played.record.questions:
        if asked.source is Source.DOCTRINE:
            journal.put("answer", asked.question.name, Answer(asked.picks or (), asked.after))


def amend(store: Store, game: str, amendments: Sequence[Amendment]) -> Worksheet:
    """Add all the amendments or none. They may name units, fields and values as a person would."""
    with drafting(store, game) as journal:
        for amendment in amendments:
            if isinstance(amendment, RollRuling):
                keep_doctrine(journal)
            for exact in checked(journal, amendment):
                made = {entry.key for entry in journal.entries("amendment", round_number=journal.round)}
                journal.put("amendment", str(len(made) + 1), exact)
        return _shown(journal)


def retract(store: Store, game: str, amendment_id: str) -> Worksheet:
    with drafting(store, game) as journal:
        if amendment_id not in (made := journal.draft().amendments):
            raise unknown(_("amendment"), amendment_id, made)
        journal.put("amendment", amendment_id)
        return _shown(journal)


def answer(store: Store, game: str, question: str, picks: Sequence[str], *, seen: int | None = None) -> Worksheet:
    """`question` is its name, or else its unit, its code or «unit.code». A pick is an id, a number or first words."""
    with drafting(store, game) as journal:
        row = _find_question(current_worksheet(journal).questions, question)
        asked = next(each.question for each in play(journal).record.questions if each.question.name == row.name)
        put_answer(journal, row.name, read_picks(asked, row.options, picks), assumed=row.assumed, seen=seen)
        return _shown(journal)


def put_answer(
    journal: Journal, question: str, picks: tuple[str, ...], *, assumed: bool = False, seen: int | None = None
) -> None:
    """A corrected answer keeps its place in a feed. So does one that replaces what was `assumed` at once."""
    draft = journal.draft()
    after = draft.answers[question].after if question in draft.answers else next(reversed(draft.orders), None)
    journal.put("answer", question, Answer(picks, after if journal.system.feed and not assumed else None), seen=seen)


def read_picks(question: Question, options: dict[str, str], picks: Sequence[str]) -> tuple[str, ...]:
    known = {fold(words): option for option, words in options.items()} | {fold(option): option for option in options}
    known |= {str(number): option for number, option in enumerate(options, 1)}
    for pick in picks:
        if options and fold(pick) not in known:
            begun = [option for option, words in options.items() if f"{fold(words)} ".startswith(f"{fold(pick)} ")]
            if len(begun) != 1:
                raise unknown(_("option"), pick, options.values())
            known[fold(pick)] = begun[0]
    chosen = tuple(known[fold(pick)] for pick in picks) if options else (one_line(" ".join(picks)),)
    if not question.accepts(chosen):
        wanted = str(question.most) if question.least == question.most else f"{question.least}–{question.most}"
        raise InputError(_("Different options to pick: {wanted}.", wanted=wanted), field="picks")
    return chosen


def write_prose(
    store: Store,
    game: str,
    *,
    title: str | None = None,
    text: str | None = None,
    deadline: str | None = None,
    due: str = "",
    opening: bool = False,
    seen: int | None = None,
) -> int:
    """Change the given parts of the GM's prose, and return its new version. A reworded deadline loses its `due`.

    The prose of the battle's `opening` is not part of any draft: players can read it at once.
    """
    with drafting(store, game) as journal:
        key = _foreword_to_write(journal, seen) if opening else ""
        old = (journal.setting(key, Prose) or Prose()) if opening else journal.draft().prose
        prose = {
            "title": old.title if title is None else one_line(title),
            "text": old.text if text is None else text.strip(),
            "deadline": old.deadline if deadline is None else one_line(deadline),
        }
        prose["due"] = due or (old.due if prose["deadline"] == old.deadline else "")
        if opening:
            journal.put_setting(key, convert(prose, Prose))
        else:
            journal.put("prose", "", convert(prose, Prose), seen=seen)
        return journal.version


def _foreword_to_write(journal: Journal, seen: int | None) -> str:
    if journal.round not in journal.first_rounds():
        raise InputError(_("The battle has begun, so its opening post can no longer be changed."))
    key = foreword_key(journal.battle().number)
    settings = journal.entries("setting", round_number=NO_ROUND)
    if seen is not None and any(each.key == key and each.version > seen for each in settings):
        raise StaleError(_("Someone has changed this since you opened it."))
    return key


def _short_names(row: QuestionRow) -> tuple[str, ...]:
    code = row.name.split(".")[bool(row.unit)]
    return fold(row.unit), fold(code), fold(f"{row.unit}.{code}")


def _find_question(questions: list[QuestionRow], reference: str) -> QuestionRow:
    if found := next((row for row in questions if row.name == reference), None):
        return found
    own = [row for row in questions if fold(reference) in _short_names(row)]
    waiting = [row for row in own if row.answer is None] or own
    if len(waiting) == 1:
        return waiting[0]
    raise unknown(_("question"), reference, (row.name for row in waiting or questions))
