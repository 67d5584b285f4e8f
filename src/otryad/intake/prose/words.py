"""A word with its dictionary forms and what its grammar says about who acts."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from otryad.text.declension import morphology

TOKEN = re.compile(r"[^\W\d_]{1,40}(?:['’][a-z]{1,2}\b)?|[0-9]{1,9}")
_CYRILLIC = re.compile("[а-я]")
_LOOK_ALIKES = str.maketrans("aceopxykmtbh", "асеорхукмтвн")
_BY_EAR = str.maketrans("оеяыэъщзжд", "аииииьшсшт")
_INFINITIVE = re.compile("([а-я]{3,}?)(?:[ыи]ва|ну|[аяие])ть(ся)?")
_PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn"})
_ALPHABET = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_LEAST_LIKELIHOOD = 0.02
_IRREGULAR = {
    "goes": "go", "went": "go", "flies": "fly", "flew": "fly", "took": "take", "made": "make", "came": "come",
    "got": "get", "drew": "draw", "brought": "bring", "sent": "send", "fell": "fall", "fled": "flee", "drove": "drive",
    "dove": "dive", "slid": "slide", "leapt": "leap", "flung": "fling", "held": "hold", "stood": "stand",
}  # fmt: skip


class WordKind(Enum):
    FIRST_PERSON = auto()
    THIRD_PERSON = auto()
    PAST = auto()
    OTHERS = auto()
    """A verb whose subject is «they» or «you», or a command."""
    INFINITIVE = auto()
    GERUND = auto()
    PARTICIPLE = auto()
    NOUN = auto()
    ADJECTIVE = auto()
    ENGLISH = auto()
    OTHER = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and every clause makes sets of these.


FINITE = (WordKind.FIRST_PERSON, WordKind.THIRD_PERSON, WordKind.PAST, WordKind.OTHERS)
VERBS = (*FINITE, WordKind.INFINITIVE, WordKind.GERUND)
MODIFIERS = (WordKind.ADJECTIVE, WordKind.PARTICIPLE)
_KINDS = {
    "INFN": WordKind.INFINITIVE,
    "GRND": WordKind.GERUND,
    "PRTF": WordKind.PARTICIPLE,
    "PRTS": WordKind.PARTICIPLE,
    "NOUN": WordKind.NOUN,
    "ADJF": WordKind.ADJECTIVE,
}


class Word(NamedTuple):
    """`forms` holds the word itself and its lemmas. `cases` are those that it may stand in."""

    text: str
    forms: frozenset[str]
    kind: WordKind
    cases: frozenset[str] = frozenset()
    in_dictionary: bool = False
    is_person: bool = False
    is_ongoing: bool = False
    """An imperfective verb in the past, which tells what was going on rather than what was done."""
    lemma: str = ""
    """The likeliest one."""
    is_intransitive: bool = False
    is_future: bool = False
    is_past: bool = False


@lru_cache(maxsize=50_000)
def plain(token: str) -> str:
    """Lower case, without ё, stretched letters («огооонь») or Latin look-alikes among Russian letters."""
    text = token.lower().replace("ё", "е").replace("’", "'").removesuffix("'s")
    if _CYRILLIC.search(text):
        return re.sub(r"(.)\1{2,}", r"\1", text.translate(_LOOK_ALIKES))
    return text


def by_ear(text: str) -> str:
    """The same for spellings that sound alike.

    >>> by_ear("вадушевление") == by_ear("воодушевление")
    True
    """
    return re.sub(r"(.)\1", r"\1", text.translate(_BY_EAR))


@lru_cache(maxsize=20_000)
def aspectless(lemma: str) -> str:
    """Mostly the same for both aspects of a verb; empty for any other word.

    >>> aspectless("протиснуться") == aspectless("протискиваться") != aspectless("тискать")
    True
    """
    found = _INFINITIVE.fullmatch(lemma)
    if found is None:
        return ""
    return re.sub("(?<=с)к$|(?<=[бвмп])л$", "", found[1]).replace("о", "а") + (found[2] or "")


def words_of(text: str) -> list[Word]:
    return [analyse(token) for token in TOKEN.findall(text)]


@lru_cache(maxsize=50_000)
def analyse(token: str) -> Word:
    """
    >>> "пес" in analyse("Пса").forms, analyse("бегу").kind.name, "stab" in analyse("stabbed").forms
    (True, 'FIRST_PERSON', True)
    """
    text = plain(token)
    if text.isdecimal():
        return Word(text, frozenset({text}), WordKind.OTHER, in_dictionary=True, lemma=text)
    if not _CYRILLIC.search(text):
        forms = _english_forms(text)
        return Word(text, frozenset(forms), WordKind.ENGLISH, lemma=min(forms, key=lambda form: (len(form), form)))
    parses = morphology().parse(text)
    known = morphology().word_is_known(text) and not all(parse.tag.grammemes & _PROPER for parse in parses)
    likely = [parse for parse in parses if parse.score >= _LEAST_LIKELIHOOD or "1per" in parse.tag] or parses
    if parses[0].tag.POS == "ADJF":  # «Следующий» follows nobody.
        likely = [parse for parse in likely if parse.tag.POS != "PRTF"] or likely
    forms = {text, *(parse.normal_form.replace("ё", "е") for parse in likely)}
    if not known and text.startswith("пол") and morphology().word_is_known(text[3:]):
        forms |= analyse(text[3:]).forms  # «Полрожка».
    cases = frozenset(str(parse.tag.case) for parse in likely if parse.tag.case)
    # In a player's post «бегу» and «целую» are verbs, however often they are not elsewhere.
    is_mine = any("VERB" in parse.tag and "1per" in parse.tag for parse in likely)
    if not known:
        is_mine = text.endswith(("аю", "яю", "ую", "усь", "юсь", "жу", "шу", "лю"))
    is_person = known and all("NOUN" in parse.tag and "anim" in parse.tag for parse in likely)
    is_ongoing = {"VERB", "past", "impf"} in parses[0].tag
    return Word(
        text,
        frozenset(forms),
        WordKind.FIRST_PERSON if is_mine else _kind(parses[0].tag),
        cases,
        known,
        is_person,
        is_ongoing,
        next((parse for parse in likely if "1per" in parse.tag), parses[0]).normal_form.replace("ё", "е"),
        any("intr" in parse.tag for parse in likely),
        "futr" in parses[0].tag,
        {"VERB", "past"} in parses[0].tag,
    )


@lru_cache(maxsize=5000)
def as_ones_own(word: Word) -> Word:
    """A verb that is said to others, or of several, as one of them would say it.

    >>> [as_ones_own(analyse(each)).text for each in ("стреляйте", "бегут", "огонь")]
    ['стреляю', 'бегу', 'огонь']
    """
    if word.kind not in (WordKind.OTHERS, WordKind.INFINITIVE):
        return word
    verb = morphology().parse(word.text)[0]
    own = (each.word for each in verb.lexeme if {"1per", "sing"} in each.tag)
    return analyse(next(own, word.text))._replace(kind=WordKind.FIRST_PERSON)


def respellings(text: str) -> list[str]:
    """The dictionary's words that are one slip away from a Russian one, the commonest slips first.

    >>> respellings("стреяю")
    ['стреляю']
    """
    analyser = morphology()
    # The slip comes no later than the first letter with which no word goes on.
    stuck = (end for end in range(1, len(text)) if next(analyser.dictionary.words.iterkeys(text[:end]), None) is None)
    cuts = [(text[:cut], text[cut:]) for cut in range(1, next(stuck, len(text) + 1))]
    changed = [head + letter + tail[1:] for head, tail in cuts if tail for letter in _ALPHABET]
    guesses = (
        *(each for each in changed if each.translate(_BY_EAR) == text.translate(_BY_EAR)),
        *(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1),
        *(head + letter + tail for head, tail in cuts for letter in _ALPHABET),
        *(head + tail[1:] for head, tail in cuts),
        *changed,
    )
    return [each for each in dict.fromkeys(guesses) if analyser.word_is_known(each)]


def _kind(tag: Any) -> WordKind:
    if tag.POS != "VERB":
        return _KINDS.get(str(tag.POS), WordKind.OTHER)
    if "sing" not in tag or "2per" in tag or "impr" in tag or "neut" in tag:
        return WordKind.OTHERS
    return WordKind.PAST if "past" in tag else WordKind.THIRD_PERSON


def _english_forms(text: str) -> set[str]:
    forms = {text, _IRREGULAR.get(text, text)}
    for ending in ("s", "es", "ed", "ing"):
        if text.endswith(ending) and len(stem := text.removesuffix(ending)) > 2:
            forms |= {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem)}
    return forms
