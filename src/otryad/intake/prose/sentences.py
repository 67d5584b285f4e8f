"""A post as sentences, with how much each word can be trusted to state the order."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from otryad.intake.prose.vocabulary import denies, grammar, is_a, phrases
from otryad.intake.prose.words import FINITE, MODIFIERS, TOKEN, VERBS, Word, WordKind, analyse

LABELLED, ASIDE, STORY, SPEECH = 3.0, 1.7, 1.0, 0.3
"""The weight of text after «Заявка:»; in brackets or out of character; in the story; and of what a character says."""

_EARLIER_LINE, _EARLIER_SENTENCE, _QUESTION, _SUBORDINATE, _HEDGED = 0.7, 0.9, 0.3, 0.35, 0.25
_FALLBACK = 0.24
_LONGEST_SENTENCE = 60
_LABEL = re.compile(r"(?:^|(?<=[.!?(\[*/]))[ \t]{0,3}([^\W\d_]{2,12})((?: [^\W_]{1,12}){0,3}) ?(:|[-—–] |\.?$)")
_BULLET = re.compile(r"\s*[-—–]+ ?(?:[A-Za-z][^!?]*|[а-я][^!?—–]*)")
"""English speech opens with no dash, and Russian speech with a capital."""
_WAY = re.compile(r" ?(?:\d+ ?(?:ft|feet|m)\b|[^.:/]{0,30}\b(?:to|towards?|behind)\b)", re.IGNORECASE)
_ASIDE = re.compile(r"\({1,3}[^()]{1,500}\)+|\[[^\[\]]{1,500}\]|\*{1,3}[^*]{1,500}\*+|//.{1,500}")
_QUOTED = re.compile(r"«[^«»]{1,500}»|\"[^\"]{1,500}\"|“[^“”]{1,500}”")
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[мmт]\.)\s+|(?<=[а-яa-z]{3}[.!?])(?=[А-ЯA-Z])")
_BREAK = re.compile(r"[,;:()\[\]+*/→>]|\s[-—–]+\s|[—–]")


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

    def opener(self, index: int) -> str:
        """The first word of this one's clause."""
        return self.words[self.clauses[index].start].text

    def is_possessive(self, index: int) -> bool:
        return self.tokens[index].endswith(("'s", "’s"))

    def quote(self, words: range) -> str:
        """These words as they were written."""
        return self.tokens[words.start] + "".join(self.gaps[index] + self.tokens[index] for index in words[1:])

    def phrase(self, index: int, *lists: str) -> int:
        """How many words from this one make an entry of those lists of grammar; 0 if none do."""
        known, forms = phrases(*lists), self.word(index).forms
        if known.keys().isdisjoint(forms):
            return 0
        entries = (others for form in forms for others in known.get(form, ()))
        fitting = (x for x in entries if all(each in self.word(at).forms for at, each in enumerate(x, index + 1)))
        return max((len(others) + 1 for others in fitting), default=0)

    def before(self, index: int) -> Word:
        """The word that governs this one: the nearest before it in its clause that is no adjective."""
        for other in range(index - 1, max(index - 4, self.clauses[index].start - 1), -1):
            word = self.words[other]
            if word.kind not in MODIFIERS and not is_a(word, "articles"):
                return word
        return analyse("")


def read_sentences(text: str, respell: Callable[[Word], Word] = lambda word: word) -> list[Sentence]:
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
    if all(weight == SPEECH for _number, _part, weight in pieces) and _QUOTED.fullmatch(text.strip()):
        pieces = [(number, part, STORY) for number, part, _weight in pieces]  # The whole post is in quotation marks.
    sentences: list[Sentence] = []
    for index, (number, part, weight) in enumerate(pieces):
        if weight == STORY and index < len(pieces) - 1:
            weight *= _EARLIER_LINE if number < last_line else _EARLIER_SENTENCE
        sentences += _sentences(part, number, weight, respell)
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
            is_a_verb = word.text == "move" and _WAY.match(line, label.end())  # "Move: to the door".
            start = label.start() if is_a_verb else label.end()
            weight = LABELLED if word.text in grammar("labels") else max(weight, ASIDE)
    yield from _story(line[start:], weight)


def _story(text: str, weight: float) -> Iterator[tuple[str, float]]:
    if weight != STORY:
        yield text, weight
    elif re.match(r"\s*[-—–]", text) and not _BULLET.fullmatch(text):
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


def _sentences(text: str, line: int, weight: float, respell: Callable[[Word], Word]) -> Iterator[Sentence]:
    tokens = list(TOKEN.finditer(text))
    for first in range(0, len(tokens), _LONGEST_SENTENCE):
        own = tokens[first : first + _LONGEST_SENTENCE]
        sentence, end = Sentence(text[own[0].start() : own[-1].end() + 1], line, weight), own[0].start()
        for token in own:
            word = respell(analyse(token[0]))
            if word.kind in FINITE and word.cases and (word.kind is WordKind.OTHERS or _is_governed(sentence.words)):
                word = word._replace(kind=WordKind.NOUN)  # «Жгут», «в такую тушу», «на бегу».
            sentence.words.append(word)
            sentence.tokens.append(token[0])
            sentence.gaps.append(text[end : token.start()])
            end = token.end()
        _weigh(sentence, is_question="?" in text[-4:])
        yield sentence


def _is_governed(before: list[Word]) -> bool:
    head = next((word for word in reversed(before[-3:]) if word.kind is not WordKind.ADJECTIVE), None)
    return head is not None and head.text in grammar("prepositions")


def _weigh(sentence: Sentence, *, is_question: bool) -> None:
    words, trust, condition = sentence.words, 1.0, 1.0
    starts = [index for index in range(len(words)) if _begins_clause(sentence, index)]
    for clause in map(range, starts, [*starts[1:], len(words)]):
        own = words[clause.start : clause.stop]
        kinds, opener = {word.kind for word in own}, own[0].text
        # «Хотелось вскочить и бежать»: what follows a bare «и» is in the same mood.
        is_bare = opener in ("и", "или", "or") and "," not in sentence.gaps[clause.start]
        continues = is_bare and WordKind.FIRST_PERSON not in kinds
        is_dependent = kinds.isdisjoint(FINITE) and (
            WordKind.INFINITIVE in kinds or WordKind.GERUND in kinds or kinds == {WordKind.OTHER}
        )
        is_still_hedged = is_dependent and trust == _HEDGED and opener not in grammar("joiners", "resolves")
        if continues and _clause_trust(own) == _HEDGED:
            trust = _HEDGED
        elif not continues and not is_still_hedged:
            trust = _clause_trust(own) * condition
            if is_question:  # «Стреляю в Вожака, можно?» is still an order.
                trust *= 0.8 if WordKind.FIRST_PERSON in kinds else _QUESTION
        condition = _FALLBACK if _is_a_mishap(own) else 1.0
        sentence.clauses += [clause] * len(own)
        sentence.trust += [trust] * len(own)
        sentence.negated += _negated(own)
        if clause.start and len(own) == 1 and opener in grammar("none") and "," not in sentence.gaps[clause.start]:
            for index in sentence.clauses[clause.start - 1]:
                sentence.negated[index] = True  # «Движение: нет».


def _begins_clause(sentence: Sentence, index: int) -> bool:
    text, previous = sentence.words[index].text, sentence.word(index - 1).text
    gap_after = "".join(sentence.gaps[index + 1 : index + 2])
    if not index or _BREAK.search(sentence.gaps[index]):
        return True
    if text in grammar("joiners"):
        return previous not in ("чтобы", "чтоб") and index + 1 < len(sentence.words) and not _BREAK.search(gap_after)
    if text == "as":
        return sentence.word(index + 1).text in grammar("subjects") and previous not in ("soon", "long", "such")
    if text in ("i", "i'm", "i'll") and not is_glued(sentence, index + 1):
        return index - 1 > 0 and previous not in grammar("joiners", "subordinators") | {"as"}
    is_new = (
        previous not in grammar("subordinators")
        and sentence.word(index - 2).text != "пусть"
        and gap_after != "-"
        and sentence.word(index + 1).text != "за"
    )
    return text in grammar("subordinators") and is_new and _opens_clause(sentence.words[index : index + 5])


def is_glued(sentence: Sentence, index: int) -> bool:
    """A number that ends the word before it, as in «I12» or «M3»."""
    return 0 < index < len(sentence.words) and not sentence.gaps[index] and sentence.words[index].text.isdecimal()


def is_like_a_square(sentence: Sentence, index: int) -> bool:
    return len(sentence.words[index].text) <= 2 and is_glued(sentence, index + 1)


def _is_a_mishap(words: list[Word]) -> bool:
    """What follows «если нельзя» or «если промажу» is only the second choice."""
    texts = {word.text for word in words}
    return not texts.isdisjoint(("если", "if")) and not texts.isdisjoint(grammar("mishaps"))


def _opens_clause(words: list[Word]) -> bool:
    """Not the «пока» of «стрелять пока рано», or the «раз» of «ещё раз по Вожаку»."""
    has_a_verb = any(word.kind in (*FINITE[1:], WordKind.INFINITIVE, WordKind.ENGLISH) for word in words)
    return has_a_verb or words[0].text == "если"


def _clause_trust(words: list[Word]) -> float:
    texts = [word.text for word in words]
    pairs = {f"{one}_{other}" for one, other in pairwise(texts)}
    if "класса_б" in pairs or "класс_б" in pairs or "б" in (one for one, other in pairwise(texts) if other.isdecimal()):
        texts = [text for text in texts if text != "б"] or ["-"]  # A letter, not «бы».
    is_put_off = len(texts) > 1 and texts[-1] in grammar("later")
    is_scorned = texts[0] in grammar("scorn") and len(texts) == 2  # «Какой ремонт, в меня стреляют!»
    is_past = any(one == "had" and other.endswith(("ed", "en", "un", "ot", "wn")) for one, other in pairwise(texts))
    if is_put_off or is_scorned or is_past or not grammar("hedges").isdisjoint((*texts, *pairs)):
        return _HEDGED
    opener = texts[1] if texts[0] in grammar("joiners") and len(texts) > 1 else texts[0]
    if opener in grammar("subordinators") or any("который" in word.forms for word in words[:2]):
        # «Пока жду» and «так что стреляю» are no conditions, and nor is a clause whose comma was left out.
        mine = sum(word.kind is WordKind.FIRST_PERSON for word in words)
        is_main = mine and (opener in ("пока", "что") or any(word.kind in FINITE[1:] for word in words))
        is_main = is_main or (opener == "while" and any(text.endswith("ing") for text in texts[1:3]))
        return 0.9 if is_main else _SUBORDINATE
    return 1.0


def _negated(words: list[Word]) -> list[bool]:
    """«Не стреляю», «без стрельбы» and «гранату берегу» all rule a thing out; «не глядя стреляю» does not."""
    negated = [False] * len(words)
    deeds = [
        index for index, word in enumerate(words) if word.kind is WordKind.FIRST_PERSON and not is_a(word, "modals")
    ]
    for index, word in enumerate(words):
        if not (scope := _scope(words, index)):
            continue
        # Another verb of the writer's own is another clause, whose comma was left out.
        own = (index,) if word.text in grammar("refusals") - grammar("negators") else (index, index + 1)
        others = [deed for deed in deeds if deed in scope and deed not in own]
        start = index if others and others[0] < index else scope.start
        for other in range(start, next((deed for deed in others if deed > index), min(scope.stop, len(words)))):
            negated[other] = negated[other] or other != index
    return negated


def _scope(words: list[Word], index: int) -> range:
    """The words of a clause that the one at `index` denies."""
    text, following, start = words[index].text, words[index + 1 : index + 5], index + 1
    head = next((each for each in following if each.kind is not WordKind.ADJECTIVE), None)
    if text in grammar("without"):
        length = (following.index(head) + 1 if head else 0) + 2 * (text in ("вместо", "instead", "rather"))
        return range(start, start + length)
    if not denies(words[index]):
        return range(len(words) if len(words) > 1 and text in grammar("refusals") else 0)
    is_idiom = bool(following) and following[0].text in grammar("not_negated")
    if is_idiom and following[-1].kind is not WordKind.INFINITIVE:
        return range(0)
    if is_idiom or (following and following[0].kind is WordKind.GERUND):
        return range(start, next((at for at in range(start + 1, len(words)) if words[at].kind in FINITE), len(words)))
    is_of_no_use = any(each.text in grammar("no_use") for each in following[:2])
    looks_back = text == "не" and (not head or head.kind in VERBS or is_of_no_use)
    return range(0 if looks_back else start, len(words))
