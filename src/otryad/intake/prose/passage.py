"""One post read against a battle: where it names whom, and where a vocabulary's patterns stand."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from otryad.engine.state import Unit
from otryad.intake.prose.names import EXACT, REMOTE, Mention, Names
from otryad.intake.prose.sentences import SPEECH, STORY, Sentence, read_sentences
from otryad.intake.prose.vocabulary import Lexicon, Span, grammar, is_a
from otryad.intake.prose.words import FINITE, VERBS, Kind

_NEAR = 6
_NOT_I = 0.5
_BY_ROOT, _ANY_TOOL = 0.3, 0.75
_TERSE = 5
_BY_KIND = {
    Kind.FIRST_PERSON: 1.3,
    Kind.THIRD_PERSON: 1.0,
    Kind.PAST: 0.8,
    Kind.OTHERS: 0.25,
    Kind.INFINITIVE: 0.7,
    Kind.GERUND: 0.7,
    Kind.PARTICIPLE: 0.2,
}
_ANOTHER_UNITS_DEED, _SCENERY = 0.15, 0.45


class Line(NamedTuple):
    """A sentence, with the units that it names and the parts of patterns that it holds."""

    number: int
    sentence: Sentence
    mentions: list[Mention]
    parts: dict[str, list[Span]]
    common_words: frozenset[int]
    """Where a name may as well be the ordinary word, as «штыком» is beside a soldier called Штык."""
    strange_verbs: frozenset[int]
    """Verbs that the vocabulary lacks. They stand in patterns only by their roots."""


class Hit(NamedTuple):
    """A pattern found at some words of a line. `weight` is how far it can be trusted to be the writer's order,
    and `strength` how much the pattern tells."""

    weight: float
    line: Line
    words: tuple[int, ...]
    strength: float = 1


class Passage:
    def __init__(self, text: str, writer: Unit, units: Mapping[str, Unit], names: Names, lexicon: Lexicon) -> None:
        self.writer, self.units, self.lexicon = writer, units, lexicon
        self._last_side: frozenset[str] = frozenset()
        self.lines = [self._line(number, each, names.find(each)) for number, each in enumerate(read_sentences(text))]
        told = (word for line in self.lines if line.sentence.weight > SPEECH for word in line.sentence.words)
        self._says_i = any(word.kind is Kind.FIRST_PERSON and word.in_dictionary for word in told)
        self.second_thought = max(self._second_thoughts(), default=(0, 0))
        """The line and the word at which the writer last takes something back: «хотя нет», «то есть»."""

    def hits(self, patterns: str) -> Iterator[Hit]:
        """Wherever one of these patterns stands and is not denied."""
        for line in self.lines:
            for first, others in self.lexicon.patterns(patterns, line.parts):
                for span in line.parts[first]:
                    spans = [span, *filter(None, (_nearest(line, part, span) for part in others))]
                    words = tuple(dict.fromkeys(index for each in spans for index in range(*each)))
                    if len(spans) > len(others) and not _is_denied(line.sentence, words):
                        yield Hit(self._weight(line, words) * _exactness(line, first, words), line, words)

    def is_foe(self, unit_id: str) -> bool:
        return self.units[unit_id].side != self.writer.side

    def _second_thoughts(self) -> Iterator[tuple[int, int]]:
        for line in self.lines:
            sentence = line.sentence
            for start, end in line.parts.get("@second-thought", ()) if sentence.weight > SPEECH else ():
                clause = sentence.clauses[start]
                if start - clause.start < 2 and (end - start > 1 or clause.stop == end):
                    yield line.number, start

    def _line(self, number: int, sentence: Sentence, mentions: list[Mention]) -> Line:
        terms, common, sides = [self.lexicon.terms(word) for word in sentence.words], set(), {}
        for mention in mentions:
            first, token = sentence.words[mention.start], sentence.tokens[mention.start]
            is_capital = (
                token[0].isupper()
                and not token.isupper()
                and (mention.start or first.text in self.writer.name.lower().replace("ё", "е").split())
            )
            is_plainly_a_name = mention.fit == EXACT and (
                is_capital or mention.end - mention.start > 1 or _is_object(sentence, mention)
            )
            if mention.ids == (self.writer.id,) and sentence.word(mention.start - 1).text == "пусть":
                clause = sentence.clauses[mention.start]  # An absent player's «пусть Гром посидит» is his order.
                sentence.trust[clause.start : clause.stop] = [1.0] * len(clause)
            side = frozenset(
                "<foe>" if self.is_foe(key) else "<friend>" for key in mention.ids[:5] if key != self.writer.id
            )
            is_aimed_at = sentence.before(mention.start).text in grammar("at")
            if (
                mention.fit == REMOTE
                and terms[mention.start]
                and first.in_dictionary
                and not (is_aimed_at or mention.numbered)
            ):
                side = frozenset()  # «Чиню пулемёт» is not about the Пулемётчик.
            for index in range(mention.start, mention.end):
                sides[index] = side
                if terms[index] and not is_plainly_a_name and not mention.numbered:
                    common.add(index)
                    terms[index] |= side
                else:
                    terms[index] = side
        strange = set()
        for index, word in enumerate(sentence.words):
            if index in sides:
                self._last_side = sides[index] or self._last_side
            elif _is_pronoun(sentence, index):
                terms[index] |= self._last_side
            elif _is_tool(sentence, index) and not terms[index]:
                terms[index] |= {"<tool>"}
            elif _is_own_verb(sentence, index) and not terms[index]:
                terms[index] = self.lexicon.kindred(word) | {"<verb>"}
                strange.add(index)
            elif _is_thing(sentence, index):
                terms[index] |= {"<thing>"}
        return Line(number, sentence, mentions, self.lexicon.parts(terms), frozenset(common), frozenset(strange))

    def _weight(self, line: Line, words: tuple[int, ...]) -> float:
        sentence = line.sentence
        head = next((index for index in words if sentence.words[index].kind in VERBS), words[0])
        word, clause = sentence.words[head], sentence.clauses[head]
        verb = (
            head
            if word.kind in FINITE
            else next((index for index in clause if sentence.words[index].kind in FINITE), None)
        )
        weight = _BY_KIND.get(word.kind, 1.0)
        if word.text in grammar("pleas"):
            weight = 1.0
        elif word.kind is Kind.ENGLISH:
            weight = self._english_weight(line, head)
        elif verb is None or sentence.words[verb].text in grammar("pleas"):
            is_terse = len(clause) <= _TERSE or sentence.weight > STORY
            is_bare_order = sentence.weight >= STORY and word.kind is Kind.INFINITIVE
            weight = (1.0 if is_bare_order else weight) if is_terse else weight * 0.8
        else:
            if verb != head:
                weight = min(1.0, _BY_KIND[sentence.words[verb].kind]) * (0.9 if weight > 0.5 else weight)
            if sentence.words[verb].kind is not Kind.FIRST_PERSON:
                weight *= self._by_subject(line, verb, words)
            is_named = any(self.writer.id in mention.ids and mention.unbent for mention in line.mentions)
            if sentence.words[verb].kind in FINITE[1:3] and self._says_i and sentence.weight <= STORY and not is_named:
                weight *= _NOT_I
        is_weapon = any(span.start in words for span in line.parts.get("@gun", ()))
        if word.kind not in VERBS and not is_weapon and _is_incidental(sentence, min(words)):
            weight *= 0.2
        return weight * sentence.weight * sentence.trust[head]

    def _by_subject(self, line: Line, verb: int, own: tuple[int, ...]) -> float:
        """Less if someone or something else does it: «Вожак стреляет», «стрельба не утихала»."""
        sentence = line.sentence
        named = {index: mention for mention in line.mentions for index in range(mention.start, mention.end)}
        for index in (*range(verb - 1, -1, -1), *range(verb + 1, min(verb + 2, sentence.clauses[verb].stop))):
            word = sentence.words[index]
            if sentence.trust[index] < sentence.trust[verb]:
                continue  # «Дождался, когда Вожак встанет, и выстрелил».
            if word.text in grammar("selves") or (
                index in named
                and self.writer.id in named[index].ids
                and sentence.before(index).text not in grammar("prepositions")
            ):
                return 1.0
            is_nominative = "nomn" in word.cases or (index in named and named[index].unbent)
            if not is_nominative or sentence.before(index).text in grammar("prepositions"):
                continue
            if index in named and (index < verb or "accs" not in word.cases) and index not in own:
                return _ANOTHER_UNITS_DEED
            if (
                word.kind is Kind.NOUN
                and index < verb
                and index in sentence.clauses[verb]
                and not (index in own and verb in own)
            ):
                return 1.0 if is_a(word, "people") else _SCENERY
        return 1.0

    def _english_weight(self, line: Line, head: int) -> float:
        sentence = line.sentence
        before = [word.text for word in sentence.words[max(sentence.clauses[head].start, head - 4) : head]]
        for mention in line.mentions:
            between = [word.text for word in sentence.words[mention.end : head]]
            is_subject = mention.start == sentence.clauses[head].start and mention.end <= head
            if is_subject and self.writer.id not in mention.ids and set(between) <= grammar("auxiliaries"):
                return _ANOTHER_UNITS_DEED
        if not grammar("english_others").isdisjoint(before):
            return _SCENERY
        if before[-1:] == ["the"] or sentence.words[head].text.endswith("ed"):
            return 0.7
        return 1.3 if {"i", "i'll", "i'm"} & set(before) else 1.0


def _exactness(line: Line, first_part: str, words: tuple[int, ...]) -> float:
    """A word that the vocabulary lacks tells less than one that it has."""
    if "<verb>" not in first_part and not line.strange_verbs.isdisjoint(words):
        return _BY_ROOT
    return _ANY_TOOL if first_part == "<tool>" else 1


def _is_incidental(sentence: Sentence, index: int) -> bool:
    """A thing that is suffered, held or gone to is not done: «под огнём», «несу гранату», «к месту засады»."""
    before = sentence.before(index)
    if before.kind is Kind.NOUN and "gent" in sentence.words[index].cases and sentence.word(index - 1) is before:
        before, index = sentence.before(index - 1), index - 1
    if before.text in grammar("goals"):
        is_english_verb = sentence.words[index].kind is Kind.ENGLISH and sentence.word(index - 1) is before
        return not is_english_verb and not any(is_a(word, "beginning") for word in sentence.words[:index])
    return before.text in grammar("suffered") or is_a(before, "handling")


def _is_thing(sentence: Sentence, index: int) -> bool:
    """A direct object that is nobody: «держу причал», "I hold the pier"."""
    word = sentence.words[index]
    if word.kind is Kind.ENGLISH:
        return sentence.word(index - 1).text in ("the", "a", "an", "this", "that", "some")
    is_object = "accs" in word.cases and sentence.before(index).text not in grammar("prepositions")
    return word.kind is Kind.NOUN and is_object and not word.is_person


def _is_pronoun(sentence: Sentence, index: int) -> bool:
    """«Бью его» is about whoever was named last; «его голова» and «her rifle» need not be."""
    after = sentence.word(index + 1)
    owns = index + 1 in sentence.clauses[index] and after.kind in (Kind.NOUN, Kind.ADJECTIVE, Kind.ENGLISH)
    text = sentence.words[index].text
    return text in grammar("pronouns") and not (owns and text in grammar("possessives") and "ablt" not in after.cases)


def _is_tool(sentence: Sentence, index: int) -> bool:
    """Whatever thing a deed is done with: «табуреткой», «кадилом»."""
    word = sentence.words[index]
    return (
        word.kind is Kind.NOUN
        and word.cases == {"ablt"}
        and not word.is_person
        and word.text not in grammar("manners")
        and sentence.before(index).text not in grammar("prepositions")
    )


def _is_own_verb(sentence: Sentence, index: int) -> bool:
    word = sentence.words[index]
    if word.kind is Kind.ENGLISH:
        return sentence.word(index - 1).text in ("i", "i'll") and word.text not in grammar("auxiliaries")
    return word.kind in FINITE[:3] and not is_a(word, "modals")


def _is_object(sentence: Sentence, mention: Mention) -> bool:
    """In «по тарану» and «тараню тарана», the case is that of a person."""
    index = mention.start
    before, cases = sentence.before(index), sentence.words[index].cases
    is_personal = (
        not cases.isdisjoint(("gent", "datv"))
        and "ablt" not in cases
        and not mention.unbent
        and not sentence.negated[index]
    )
    is_governed = before.kind is Kind.FIRST_PERSON or before.text in grammar("at") or cases == {"datv"}
    return before.text == "по" or (is_governed and is_personal)


def _nearest(line: Line, part: str, span: Span) -> Span | None:
    """Another part of a pattern, in other words nearby. One that names a unit is in the same clause, or next to it."""
    clause = line.sentence.clauses[span.start]

    def is_near(other: Span) -> bool:
        if other.start < span.end and other.end > span.start:
            return "<" in part and span.start < other.start and other.end < span.end
        touches = other.start == span.end or other.end == span.start
        return other.start in clause or touches or (abs(other.start - span.start) <= _NEAR and "<" not in part)

    near = filter(is_near, line.parts.get(part, ()))
    return min(near, key=lambda other: abs(other.start - span.start), default=None)


def _is_denied(sentence: Sentence, words: tuple[int, ...]) -> bool:
    """A pattern such as «ничего не делаю» holds its own negation."""
    texts = {sentence.words[index].text for index in words}
    is_negative = any(not grammar(name).isdisjoint(texts) for name in ("negators", "without", "refusals"))
    return not (is_negative or any(text.endswith("n't") for text in texts)) and any(
        sentence.negated[index] for index in words
    )
