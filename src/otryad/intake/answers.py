"""A player's answers to his open choices, in either language. Words count only if all of them are accounted for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

from msgspec import structs

from otryad.engine.forms.fields import fields_of
from otryad.engine.round.events import Question
from otryad.engine.round.posts import Picks, Reading
from otryad.engine.state import AnyBattle, Entry, Order
from otryad.engine.system import AnySystem
from otryad.intake.prose.picks import NamedPick, find_picks
from otryad.intake.prose.vocabulary import denies, grammar, is_a, root
from otryad.intake.prose.words import TOKEN, VERBS, Word, aspectless, words_of
from otryad.text import translator

_ = translator(__name__)
_TERSE = 8
NOTHING = "nothing"
"""The option of doing without, which «нет» and «пас» pick too."""


class Answered(NamedTuple):
    """`rest` is the text without the answers, which may hold the next move."""

    picks: Picks
    rest: str
    faults: list[str]


def option_forms(system: AnySystem, battle: AnyBattle) -> set[str]:
    """The words that any question's options may have."""
    sections = (each for each in structs.astuple(battle.catalogue) if isinstance(each, dict))
    entries = (entry.name for section in sections for entry in section.values() if isinstance(entry, Entry))
    spellings = [each for words in (*system.glossary.section("value"), *entries) for each in words.spellings()]
    names = (unit.name for unit in battle.units.values())
    return set[str]().union(*map(_content_forms, (*spellings, *names)))


@lru_cache(maxsize=5000)  # Each paste asks about every name in the catalogue.
def _content_forms(spelling: str) -> frozenset[str]:
    return frozenset(_forms(*_content(spelling)))


def may_answer(text: str, reading: Reading[Any], options: Callable[[], set[str]]) -> bool:
    """Whether it is worth playing the draft to find out what is open. The words of a plain move are not."""
    picks = find_picks(text)
    short = words_of(text) if is_terse(text, reading) else []
    is_a_reply = any(is_a(word, "declining") or denies(word, "agreeing", "without") for word in short)
    if is_a_reply or any(pick.led or pick.numbers for pick in picks):
        return True
    spent = " ".join(reading.gave) if reading.order and reading.order.sure else ""
    bare = (pick for pick in picks if pick.text not in spent and len(pick.words) <= (5 if pick.alone else 2))
    said = [word for pick in bare for word in pick.words] + ([] if reading.order else short)
    return bool(said) and not options().isdisjoint(_forms(*filter(_is_content, said)))


def is_terse(text: str, reading: Reading[Any]) -> bool:
    """A few words with no roll and no target, as an answer is."""
    is_a_move = reading.rolls or (reading.order and (reading.order.target or reading.order.to))
    return not is_a_move and 0 < len(TOKEN.findall(text[:200])) <= _TERSE


def is_a_refusal(text: str, reading: Reading[Any]) -> bool:
    """Beside an answer, «руку не отдам» only says what he has not picked."""
    return is_terse(text, reading) and _is_a_denial(text)


def read_answers(
    system: AnySystem,
    view: AnyBattle,
    text: str,
    questions: Sequence[Question],
    title: Callable[[Question], str],
    *,
    move: Order | None,
) -> Answered:
    """Words go to the question that has such an option; numbers, to the oldest one left that they fit. An option that
    is the very `move` that the text makes is left to that."""
    picks, answers, used, faults = find_picks(text), Picks(), list[NamedPick](), list[str]()
    choices = [_Choice(system, view, question) for question in questions if question.options]
    for choice in choices:
        if quoted := choice.by_spelling(text):
            return Answered({choice.question.name: quoted}, "", [])
        chosen, own = choice.by_words([pick for pick in picks if pick not in used])
        if move and chosen == (move.action,):
            continue
        if chosen and choice.question.accepts(chosen):
            answers[choice.question.name] = chosen
            used += own
            continue
        is_led = any(pick.led for pick in own)
        if doubtful := own if is_led else choice.spoken_of([pick for pick in picks if pick not in used]):
            faults.append(_stays_open(doubtful, title(choice.question)))
    for own in _lists_of_numbers(picks):
        numbers = [number for pick in own for number in pick.numbers]
        left = (choice for choice in choices if choice.question.name not in answers)
        fitting = [(choice, chosen) for choice in left if (chosen := choice.by_numbers(numbers, own[0].all_but))]
        if fitting:
            answers[fitting[0][0].question.name] = fitting[0][1]
            used += [pick for pick in picks if pick.numbers and (pick in own or own[0].rethinks)]
        else:
            fault = _("no open choice fits the picks {numbers}.", numbers=", ".join(map(str, numbers)))
            still_open = _("Open now: {choices}.", choices="; ".join(map(title, questions)))
            faults.append(f"{fault} {still_open}" if questions else fault)
    for pick in used:
        text = text.replace(pick.text, " ", 1)
    if any(pick.rethinks for pick in used):  # Or its «нет» would decline the next question.
        text = TOKEN.sub(lambda word: "" if word[0].lower() in grammar("rethinking") else word[0], text)
    return Answered(answers, text, faults)


def _stays_open(picks: Sequence[NamedPick], question: str) -> str:
    words = ", ".join(pick.text for pick in picks)
    return _("«{words}» was not taken as an answer, and this stays open: {question}", words=words, question=question)


def _lists_of_numbers(picks: Sequence[NamedPick]) -> list[list[NamedPick]]:
    """Without a verb, a list is a sentence of its own: «стреляю в Зенит, 2» picks nothing."""
    lists: list[list[NamedPick]] = []
    worded = {pick.sentence for pick in picks if pick.words and not pick.led}
    for _key, group in groupby(picks, key=lambda pick: (pick.sentence, pick.group)):
        own: list[NamedPick] = []
        for pick in (each for each in group if each.numbers and not each.denied):
            if pick.rethinks and not own:
                del lists[-1:]
            own = [pick] if pick.rethinks else [*own, pick]
        if own and (own[0].led or own[0].all_but or own[0].sentence not in worded):
            lists.append(own)
    return lists


class _Choice:
    def __init__(self, system: AnySystem, view: AnyBattle, question: Question) -> None:
        self.question = question
        spelled = {option: list(_spellings(system, view, question, option)) for option in question.options}
        self._options = {option: list(map(_content, spellings)) for option, spellings in spelled.items()}
        self._forms = {option: _forms(*chain(*spellings)) for option, spellings in self._options.items()}
        self._spelled = {
            option: [[word.text for word in words_of(each)] for each in own] for option, own in spelled.items()
        }
        self._denials = {option for option, spellings in spelled.items() if any(map(_is_a_denial, spellings))}
        asking = system.glossary.words("message", question.code)
        self._known = _forms(*words_of(f"{asking.ru} {asking.en}" if asking else ""))

    def by_numbers(self, numbers: Sequence[int], all_but: bool) -> tuple[str, ...]:
        options = self.question.options
        if max(numbers) > len(options):
            return ()
        chosen = tuple(options[number - 1] for number in numbers)
        chosen = tuple(option for option in options if option not in chosen) if all_but else chosen
        return chosen if self.question.accepts(chosen) else ()

    def by_spelling(self, text: str) -> tuple[str, ...]:
        """A post that is nothing but an option, word for word. That may be a question, or hold a move's words."""
        said = [word.text for word in words_of(text[:200])]
        chosen = tuple(option for option, spellings in self._spelled.items() if len(said) > 2 and said in spellings)
        return chosen if chosen and self.question.accepts(chosen) else ()

    def spoken_of(self, picks: Sequence[NamedPick]) -> list[NamedPick]:
        """«Руку не отдам» is about the choice, though it makes none."""
        denials = (pick for pick in picks if pick.denied and pick.alone)
        return [pick for pick in denials if any(self._fit(_content_of(pick), option)[0] for option in self._options)]

    def by_words(self, picks: Sequence[NamedPick]) -> tuple[tuple[str, ...], list[NamedPick]]:
        """The options, and the clauses that speak of any; no options if one of these is unclear."""
        chosen: list[str | None] = []
        own: list[NamedPick] = []
        others: dict[int, int] = defaultdict(int)
        meant = [(pick, self._meant(pick)) for pick in picks if not pick.numbers]
        for pick, options in meant:
            others[pick.sentence] += not options and bool(pick.words)
        for pick, options in meant:
            is_an_entry = ":" in "".join(filter(None, options)) and any(map(_is_content, pick.words))
            if options and (pick.led or is_an_entry or pick.alone or not others[pick.sentence]):
                chosen = [*([] if pick.rethinks else chosen), *options]
                own.append(pick)
        if None in chosen:
            return (), own
        if own and own[-1].all_but:
            return tuple(option for option in self.question.options if option not in chosen), own
        if len(chosen) > 1 and NOTHING in chosen:
            chosen.remove(NOTHING)
        return tuple(filter(None, chosen if self.question.repeats else dict.fromkeys(chosen))), own

    def _meant(self, pick: NamedPick) -> list[str | None]:
        """The option that a clause names, or None if it names one unclearly; or nothing at all."""
        said = _content_of(pick)
        named = {option: self._fit(said, option) for option in self._options}
        best = max(named.values())
        leaders = [option for option, fit in named.items() if fit == best and best[0]]
        if NOTHING in self._options and (answer := self._yes_or_no(pick, said, leaders)):
            return [answer]
        is_refused = pick.denied and len(leaders) == 1 and best[1] == 1 and leaders[0] not in self._denials
        if is_refused and len(self._options) == 2 and pick.alone and len(said) == best[0]:
            return [option for option in self._options if option not in leaders]  # «Не буду уклоняться».
        leaders = [option for option in leaders if pick.denied == (option in self._denials)]
        if not leaders:
            return []
        known = self._known | self._forms[leaders[0]]
        strange = [word for word in said if known.isdisjoint(_forms(word))]
        if strange or (not pick.led and best[1] < 0.5):
            return [None] if pick.led else []
        return [leaders[0] if len(leaders) == 1 else None]

    def _fit(self, said: Sequence[Word], option: str) -> tuple[int, float]:
        """How many of the words said are the option's, and what share of one of its spellings they make."""
        forms, spellings = _forms(*said), self._options[option]
        shares = (sum(not forms.isdisjoint(_forms(word)) for word in each) / len(each) for each in spellings if each)
        count = sum(not self._forms[option].isdisjoint(_forms(word)) for word in said)
        share = max(shares, default=0)
        return count, 1 if share == 1 else min(share, 0.5) if count < 2 else 0.5

    def _yes_or_no(self, pick: NamedPick, said: Sequence[Word], leaders: Sequence[str]) -> str | None:
        others = [option for option in self._options if option != NOTHING]
        strange = [word for word in said if self._known.isdisjoint(_forms(word)) and not is_a(word, "declining")]
        if pick.denied and (not strange or (leaders == others and len(strange) < 3)):
            return NOTHING
        if not strange and any(is_a(word, "declining") for word in pick.words):
            return NOTHING
        agrees = any(word.text in grammar("agreeing") for word in pick.words) or (pick.led and not strange)
        return others[0] if agrees and len(others) == 1 and len(strange) < 2 and not pick.denied else None


def _spellings(system: AnySystem, view: AnyBattle, question: Question, option: str) -> Iterator[str]:
    """A mount also goes by the name of the weapon that it holds."""
    section, colon, key = option.partition(":")
    unit, field = view.units.get(question.unit), fields_of(system.unit).get(option)
    if unit and field and field.source:
        section, key = field.source, str(getattr(unit, option))
    entry = getattr(view.catalogue, section, {}).get(key) if colon or (field and field.source) else None
    yield from entry.name.spellings() if isinstance(entry, Entry) else ()
    if option in view.units:
        yield view.units[option].name
    elif words := system.glossary.words("value", option):
        yield from words.spellings()
    elif not entry:
        yield option


def _is_a_denial(spelling: str) -> bool:
    return any(word.text in grammar("negators", "without") for word in words_of(spelling.partition("(")[0]))


def _is_content(word: Word) -> bool:
    is_small = word.text in grammar("small_words", "negators", "without", "pronouns")
    return not is_small and not is_a(word, "pick_fillers")


def _content_of(pick: NamedPick) -> list[Word]:
    return [word for word in pick.words if _is_content(word)]


def _content(spelling: str) -> list[Word]:
    words = words_of(spelling.partition("(")[0])
    return [word for word in words if _is_content(word) and not is_a(word, "picking")] or words


def _forms(*words: Word) -> set[str]:
    """Either aspect of a verb, with any prefix."""
    verbs = (aspectless(word.lemma) for word in words if word.kind in VERBS)
    return {form for word in words for form in word.forms} | {root(verb) for verb in verbs if verb}
