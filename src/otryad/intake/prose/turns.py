"""Where a writer may be taking something back: «хотя нет», «вернее», «UPD», "scratch that"."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from otryad.intake.prose.vocabulary import grammar, is_a
from otryad.intake.prose.words import WordKind, words_of

_GAP = r"[\W_]{1,12}"
_NEAR = 60
_PAUSE = re.compile(r"[^\w \t]")
_OPENED = re.compile(r'(?:[^\w \t«"“-]|(?<!\w)-|- ) *\Z')
"""A mark before it, but no opening quote and not the hyphen of «кто-то есть»."""
_JOINED = re.compile(r"\b(?:и|но|and|but) $", re.IGNORECASE)
_DENIED = re.compile(r"\bне (?:передум|отмен|ошиб|перепут|вру)", re.IGNORECASE)


class Force(IntEnum):
    """Each is named after its list in language.toml. Only the last two withdraw a thing with nothing in its place."""

    HESITATING = 0
    AMENDING = 1
    CORRECTING = 2
    RECANTING = 3
    CANCELLING = 4


class Turn(NamedTuple):
    """A run of such words in a text. What comes instead begins at `rest`."""

    start: int
    end: int
    rest: int
    force: Force


def find_turns(text: str) -> Iterator[Turn]:
    for run in _run().finditer(text):
        start, end = run.span()
        if _may_not_run_on(run[0], text[end : end + _NEAR]):  # Of «хотя нет, не стреляю», the last word is the deed's.
            if _phrase(Force.CANCELLING).fullmatch(run[0]):  # «Отставить стрельбу» can only deny a deed.
                yield Turn(start, start, start, Force.HESITATING)
            end = start + max((each.start() for each in _PAUSE.finditer(run[0])), default=0)
        words, after = text[start:end], text[end : end + _NEAR]
        before, force = text[max(0, start - 5) : start], max(x for x in Force if not x or _phrase(x).search(words))
        if not force or _DENIED.search(words):
            continue
        if force is Force.CANCELLING and _JOINED.search(before):
            force = Force.AMENDING  # «…, но передумал» may be said of anybody.
        elif not (_OPENED.search(before) or _phrase(Force.RECANTING).search(words)):
            continue
        elif force > Force.CORRECTING and not (_opens_a_deed(after) or "second thought" in words.lower()):
            ends = (start + each.end() for each in _phrase(force).finditer(words))
            force = force if any(_is_closed(text[at : at + _NEAR]) for at in ends) else Force.CORRECTING
        yield Turn(start, end, end + len(_gap(after)), force)


def find_return(text: str, start: int) -> str:
    """The words, if any, with which he goes back to what he first wrote: «оставляем как было»."""
    found = _phrase_of("restoring").search(text, start)
    return found[0] if found else ""


def _gap(after: str) -> str:
    return re.split(r"\w", after, maxsplit=1)[0]


def _is_closed(after: str) -> bool:
    """Not by the hyphen of «стоп-кран»."""
    gap = _gap(after)
    return gap == after or (gap != "-" and bool(_PAUSE.search(gap)))


def _may_not_run_on(run: str, after: str) -> bool:
    """With no comma, «хотя нет бегу» turns, and «хотя нет сил», «а нет так в Огра» and «отставить панику» do not."""
    if _is_closed(after):
        return False
    texts = [word.text for word in words_of(run)]
    is_a_way = any(is_a(word, "at", "towards") for word in words_of(after)[:1])
    if texts[-1] in ("не", "wait") or texts[-2:] == ["нет", "так"]:
        return True
    if texts == ["тогда"]:
        return not is_a_way
    return (texts[-1] in ("нет", "no") or texts[-1] in grammar("cancelling")) and not (is_a_way or _opens_a_deed(after))


def _opens_a_deed(rest: str) -> bool:
    return any(word.kind is WordKind.FIRST_PERSON or word.text in ("i", "i'll") for word in words_of(rest)[:1])


def _alternatives(*lists: str) -> str:
    entries = sorted(grammar(*lists), key=lambda each: (-len(each), each))
    return "|".join(each.replace("е", "[её]").replace("_", _GAP) for each in entries)


def _phrase(force: Force) -> re.Pattern[str]:
    return _phrase_of(force.name.lower())


@cache
def _phrase_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_alternatives(name)})\d?\b", re.IGNORECASE)


@cache
def _run() -> re.Pattern[str]:
    one = rf"(?:(?:я|i) )?(?:{_alternatives(*(force.name.lower() for force in Force))})\d?\b"  # «upd2»
    return re.compile(rf"\b{one}(?:{_GAP}{one}){{0,8}}", re.IGNORECASE)
