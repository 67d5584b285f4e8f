"""A post as sentences, with how much each word can be trusted to state the order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from otryad.intake.prose.vocabulary import grammar, is_a
from otryad.intake.prose.words import FINITE, TOKEN, VERBS, Kind, Word, analyse

LABELLED, ASIDE, STORY, SPEECH = 3.0, 1.7, 1.0, 0.3
"""The weight of text after «Заявка:»; in brackets or out of character; in the story; and of what a character says."""

_EARLIER_LINE, _EARLIER_SENTENCE, _QUESTION, _SUBORDINATE, _HEDGED = 0.7, 0.9, 0.3, 0.35, 0.25
_LONGEST_SENTENCE = 60
_LABEL = re.compile(r"(?:^|(?<=[.!?(\[*/]))[ \t]{0,3}([^\W\d_]{2,12})((?: [^\W_]{1,12}){0,3}) ?(:|[-—–] |\.?$)")
_ASIDE = re.compile(r"\({1,3}[^()]{1,500}\)+|\[[^\[\]]{1,500}\]|\*{1,3}[^*]{1,500}\*+|//.{1,500}")
_QUOTED = re.compile(r"«[^«»]{1,500}»|\"[^\"]{1,500}\"|“[^“”]{1,500}”")
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[мmт]\.)\s+|(?<=[а-яa-z]{3}[.!?])(?=[А-ЯA-Z])")
_BREAK = re.compile(r"[,;:()\[\]+*/→]|\s[-—–]+\s|[—–]")


@dataclass
class Sentence:
    """The lists run side by side, an item for each word. `gaps` holds the text before each."""

    text: str
    line: int
    weight: float
    words: list[Word] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    clauses: list[range] = field(default_factory=list)
    trust: list[float] = field(default_factory=list)
    negated: list[bool] = field(default_factory=list)

    def word(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else analyse("")

    def before(self, index: int) -> Word:
        """The word that governs this one: the nearest before it in its clause that is no adjective."""
        for other in range(index - 1, max(index - 4, self.clauses[index].start - 1), -1):
            word = self.words[other]
            if word.kind not in (Kind.ADJECTIVE, Kind.PARTICIPLE) and not is_a(word, "articles"):
                return word
        return analyse("")


def read_sentences(text: str) -> list[Sentence]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    pieces, carried = [], STORY
    for number, line in enumerate(lines):
        zones = list(_zones(line, carried))
        pieces += [
            (number, part, weight) for zone, weight in zones for part in _SENTENCE_END.split(zone) if TOKEN.search(part)
        ]
        if zones[-1][1] == LABELLED and not TOKEN.search(zones[-1][0]):
            carried = LABELLED  # A label alone on its line heads all that follows.
    last_line = max((number for number, _part, weight in pieces if weight == STORY), default=0)
    sentences: list[Sentence] = []
    for index, (number, part, weight) in enumerate(pieces):
        if weight == STORY and index < len(pieces) - 1:
            weight *= _EARLIER_LINE if number < last_line else _EARLIER_SENTENCE
        sentences += _sentences(part, number, weight)
    return sentences


def _zones(line: str, weight: float) -> Iterator[tuple[str, float]]:
    start = 0
    for label in _LABEL.finditer(line):
        word = analyse(label[1])
        if word.text in ("моя", "мой", "my") and label[2]:
            word = analyse(label[2].split()[0])
        is_label = label[3] == ":" or not label[2]
        if is_label and (word.text in grammar("labels") or word.text in grammar("asides")):
            yield from _story(line[start : label.start()], weight)
            start, weight = label.end(), LABELLED if word.text in grammar("labels") else max(weight, ASIDE)
    yield from _story(line[start:], weight)


def _story(text: str, weight: float) -> Iterator[tuple[str, float]]:
    if weight != STORY:
        yield text, weight
    elif re.match(r"\s*[-—–]", text):
        parts = re.split(r"(?<=[,.!?…])\s*[-—–]+\s", text)
        yield from ((part, STORY if index % 2 else SPEECH) for index, part in enumerate(parts))
    else:
        start = 0
        for found in sorted((*_ASIDE.finditer(text), *_QUOTED.finditer(text)), key=lambda each: each.start()):
            is_aside, inner = found.re is _ASIDE, found[0][1:].rstrip('»"”')
            stands_apart = text[max(0, found.start() - 3) : found.start()].rstrip()[-1:] in ".!?…"
            if found.start() >= start and (stands_apart if is_aside else inner.count(" ") > 1 or "!" in inner):
                yield text[start : found.start()], STORY
                yield inner, ASIDE if is_aside else SPEECH
                start = found.end()
        yield text[start:], STORY


def _sentences(text: str, line: int, weight: float) -> Iterator[Sentence]:
    tokens = list(TOKEN.finditer(text))
    for first in range(0, len(tokens), _LONGEST_SENTENCE):
        own = tokens[first : first + _LONGEST_SENTENCE]
        sentence, end = Sentence(text[own[0].start() : own[-1].end() + 1], line, weight), own[0].start()
        for token in own:
            word = analyse(token[0])
            if word.kind in FINITE and word.cases and (word.kind is Kind.OTHERS or _is_governed(sentence.words)):
                word = word._replace(kind=Kind.NOUN)  # «Жгут», «в такую тушу», «на бегу».
            sentence.words.append(word)
            sentence.tokens.append(token[0])
            sentence.gaps.append(text[end : token.start()])
            end = token.end()
        _weigh(sentence, is_question="?" in text[-4:])
        yield sentence


def _is_governed(before: list[Word]) -> bool:
    head = next((word for word in reversed(before[-3:]) if word.kind is not Kind.ADJECTIVE), None)
    return head is not None and head.text in grammar("prepositions")


def _weigh(sentence: Sentence, *, is_question: bool) -> None:
    words, trust = sentence.words, 1.0
    starts = [
        index
        for index, word in enumerate(words)
        if not index
        or _BREAK.search(sentence.gaps[index])
        or (
            word.text in grammar("joiners")
            and words[index - 1].text not in ("чтобы", "чтоб")
            and index + 1 < len(words)
            and not _BREAK.search(sentence.gaps[index + 1])
        )
        or (
            word.text in grammar("subordinators")
            and words[index - 1].text not in grammar("subordinators")
            and sentence.gaps[index + 1 : index + 2] != ["-"]
            and _opens_clause(words[index : index + 5])
        )
    ]
    for clause in map(range, starts, [*starts[1:], len(words)]):
        own = words[clause.start : clause.stop]
        # «Хотелось вскочить и бежать»: what follows a bare «и» is in the same mood.
        kinds = {word.kind for word in own}
        continues = (
            own[0].text in ("и", "или", "or")
            and Kind.FIRST_PERSON not in kinds
            and "," not in sentence.gaps[clause.start]
        )
        is_dependent = kinds.isdisjoint(FINITE) and (Kind.INFINITIVE in kinds or kinds == {Kind.OTHER})
        is_dependent = is_dependent and own[0].text not in grammar("resolves")
        if not continues and not (is_dependent and trust == _HEDGED and own[0].text not in grammar("joiners")):
            trust = _clause_trust(own)
            if is_question:  # «Стреляю в Вожака, можно?» is still an order.
                trust *= 0.8 if any(word.kind is Kind.FIRST_PERSON for word in own) else _QUESTION
        sentence.clauses += [clause] * len(own)
        sentence.trust += [trust] * len(own)
        sentence.negated += _negated(own)


def _opens_clause(words: list[Word]) -> bool:
    """Not the «пока» of «стрелять пока рано», or the «раз» of «ещё раз по Вожаку»."""
    return any(word.kind in (*FINITE[1:], Kind.INFINITIVE, Kind.ENGLISH) for word in words) or words[0].text == "если"


def _clause_trust(words: list[Word]) -> float:
    texts = [word.text for word in words]
    pairs = {f"{one}_{other}" for one, other in pairwise(texts)}
    is_put_off = len(texts) > 1 and texts[-1] in grammar("later")
    if is_put_off or not grammar("hedges").isdisjoint((*texts, *pairs)):
        return _HEDGED
    opener = texts[1] if texts[0] in grammar("joiners") and len(texts) > 1 else texts[0]
    if opener in grammar("subordinators") or any("который" in word.forms for word in words[:2]):
        # «Пока жду» and «так что стреляю» are no conditions, and nor is a clause whose comma was left out.
        mine = sum(word.kind is Kind.FIRST_PERSON for word in words)
        is_main = mine and (opener in ("пока", "что") or any(word.kind in FINITE[1:] for word in words))
        is_main = is_main or (opener == "while" and any(text.endswith("ing") for text in texts[1:3]))
        return 0.9 if is_main else _SUBORDINATE
    return 1.0


def _negated(words: list[Word]) -> list[bool]:
    """«Не стреляю», «без стрельбы» and «гранату берегу» all rule a thing out; «не глядя стреляю» does not."""
    negated = [False] * len(words)
    for index, word in enumerate(words):
        following = words[index + 1 : index + 5]
        head = next((each for each in following if each.kind is not Kind.ADJECTIVE), None)
        start, stop = index + 1, index + 1
        if word.text in grammar("without"):
            stop = (
                start + (following.index(head) + 1 if head else 0) + 2 * (word.text in ("вместо", "instead", "rather"))
            )
        elif word.text in grammar("negators") or word.text.endswith("n't"):
            if following and (following[0].text in grammar("not_negated") or following[0].kind is Kind.GERUND):
                verbs = (other for other in range(start + 1, len(words)) if words[other].kind in FINITE)
                stop = (
                    next(verbs, len(words))
                    if following[0].text not in grammar("not_negated") or following[-1].kind is Kind.INFINITIVE
                    else start
                )
            else:
                looks_back = word.text == "не" and (
                    not head or head.kind in VERBS or any(each.text in grammar("no_use") for each in following[:2])
                )
                start, stop = 0 if looks_back else start, len(words)
        elif len(words) > 1 and word.text in grammar("refusals"):
            start, stop = 0, len(words)
        for other in range(start, min(stop, len(words))):
            # Another verb of the writer's own is another clause, whose comma was left out.
            if (
                words[other].kind is Kind.FIRST_PERSON
                and other not in (index, index + 1)
                and not is_a(words[other], "modals")
            ):
                if other > index:
                    break
                negated[: other + 1] = [False] * (other + 1)
            else:
                negated[other] = other != index
    return negated
