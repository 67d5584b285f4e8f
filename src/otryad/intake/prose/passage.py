"""One post read against a battle, and where a vocabulary's patterns stand in it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from otryad.engine.state import Unit
from otryad.intake.prose.lines import LineMarker, ProseLine
from otryad.intake.prose.names import Mention, Names
from otryad.intake.prose.sentences import SPEECH, Sentence, read_sentences
from otryad.intake.prose.vocabulary import Lexicon, Span, denies, is_a
from otryad.intake.prose.weights import Weight, weigh
from otryad.intake.prose.words import Word, WordKind, as_ones_own

_NEAR, _SHORT_POST = 6, 14
_BY_ROOT, _ANY_TOOL = 0.3, 0.75


class Match(NamedTuple):
    """A pattern found at some words of a line. `weight` is how far it can be trusted to be the writer's order,
    and `strength` how much the pattern tells. It `is_own` if the writer himself does that, now."""

    weight: float
    line: ProseLine
    words: tuple[int, ...]
    strength: float = 1
    is_own: bool = True

    @property
    def sentence(self) -> Sentence:
        return self.line.sentence

    @property
    def word(self) -> Word:
        """Its first, which also gives it its `clause` and its `trust`."""
        return self.sentence.words[self.words[0]]

    @property
    def clause(self) -> range:
        return self.sentence.clauses[self.words[0]]

    @property
    def trust(self) -> float:
        return self.sentence.trust[self.words[0]]

    @property
    def mentions(self) -> list[Mention]:
        """Those of its clause."""
        return [each for each in self.line.mentions if each.start in self.clause]

    def clause_has(self, *parts: str) -> bool:
        return any(start in self.clause for start in self.line.starts(*parts))

    @property
    def things(self) -> list[int]:
        """Its verb's direct objects that are no weapon, no part of a body and nobody's name."""
        named = (each.start for each in self.line.mentions)
        known = {*self.words, *named, *self.line.starts("@blade", "@body", "@gun", "@rounds", "@turn")}
        return [at for at in self.line.starts("@thing") if self.words[0] < at < self.clause.stop and at not in known]


class Passage:
    def __init__(
        self,
        text: str,
        writer: Unit,
        units: Mapping[str, Unit],
        names: Names,
        lexicon: Lexicon,
        labels: str = "",
        *,
        bidden: bool = False,
    ) -> None:
        """`labels`, those of the post's rolls, are read as its last line. One who is `bidden` did not write it: its
        «стреляй» and «стреляют» are his deeds."""
        self._names, self.bidden = names, bidden
        self.text, self.writer, self.units, self.lexicon = text, writer, units, lexicon
        marker = LineMarker(writer, units, lexicon)
        text = f"{text}\n({labels})" if labels else text
        sentences = read_sentences(text, self._as_meant)
        self.lines = [marker.mark(number, each, names.find(each)) for number, each in enumerate(sentences)]
        self.mentions = [mention for line in self.lines for mention in line.mentions]
        self.labels = [line for line in self.lines if labels and line.sentence.line == sentences[-1].line]
        told = (word for line in self.lines if line.sentence.weight > SPEECH for word in line.sentence.words)
        self._says_i = any(
            word.kind is WordKind.FIRST_PERSON and word.in_dictionary and not is_a(word, "musing") for word in told
        )
        self.length = sum(len(each.words) for each in sentences)
        self.is_short = self.length <= _SHORT_POST
        self.forms = frozenset(form for each in sentences for word in each.words for form in word.forms)
        self._things: dict[int, dict[str, int]] = {}

    def _as_meant(self, word: Word) -> Word:
        if self._names.holds(word):
            return word
        word = self.lexicon.respelled(word)
        return as_ones_own(word) if self.bidden else word

    def again(self, text: str) -> "Passage":
        """Other words of the same writer's."""
        return Passage(text, self.writer, self.units, self._names, self.lexicon, bidden=self.bidden)

    @cached_property
    def _starts(self) -> list[int]:
        starts, end = [], 0
        for line in self.lines:
            whole = line.sentence.quote(range(len(line.sentence.words)))
            starts.append(self.text.find(whole, end))
            end = starts[-1] + len(whole)
        return starts

    def span(self, line: ProseLine, words: range) -> range:
        """Where these words stand in the text."""
        sentence, start = line.sentence, self._starts[line.number]
        first, last = (start + len(sentence.quote(range(at + 1))) for at in (words.start, words.stop - 1))
        return range(first - len(sentence.tokens[words.start]), last)

    def edited(self, changes: Iterable[tuple[ProseLine, range, str]]) -> str:
        """The text, with other words in place of some. The marks that follow them in their sentence go too."""
        pieces, end = [], 0
        for line, words, instead in sorted(changes, key=lambda each: (each[0].number, each[1].start)):
            span = self.span(line, words)
            pieces += [self.text[end : span.start], instead]
            end = span.stop + len("".join(line.sentence.gaps[words.stop : words.stop + 1]))
        return "".join((*pieces, self.text[end:]))

    def hits(self, patterns: str, lines: list[ProseLine] | None = None) -> Iterator[Match]:
        """Wherever one of these patterns stands and is not denied."""
        for line in self.lines if lines is None else lines:
            for first, others in self.lexicon.patterns(patterns, line.parts):
                for span in line.parts[first]:
                    spans = [span, *filter(None, (_nearest(line, part, span) for part in others))]
                    words = tuple(dict.fromkeys(index for each in spans for index in range(*each)))
                    if len(spans) > len(others) and not _is_denied(line.sentence, words):
                        weight, is_own = self.weigh(line, words)
                        yield Match(weight * _exactness(line, first, words), line, words, is_own=is_own)

    def has(self, part: str) -> bool:
        """Whether it stands anywhere, even denied."""
        return any(part in line.parts for line in self.lines)

    def weigh(self, line: ProseLine, words: tuple[int, ...]) -> Weight:
        return weigh(line, words, self.writer.id, says_i=self._says_i)

    def things(self, line: ProseLine) -> dict[str, int]:
        """Where each form of a word stands, unless it is denied or a unit's name."""
        if line.number not in self._things:
            named = line.named.keys() - line.common_words
            self._things[line.number] = {
                form: index
                for index, word in enumerate(line.sentence.words)
                if not line.sentence.negated[index] and index not in named
                for form in word.forms
            }
        return self._things[line.number]

    def is_foe(self, unit_id: str) -> bool:
        return self.units[unit_id].side != self.writer.side


def _exactness(line: ProseLine, first_part: str, words: tuple[int, ...]) -> float:
    """A word that the vocabulary lacks tells less than one that it has."""
    if "<verb>" not in first_part and not line.strange_verbs.isdisjoint(words):
        return _BY_ROOT
    return _ANY_TOOL if first_part == "<tool>" else 1


def _nearest(line: ProseLine, part: str, span: Span) -> Span | None:
    """Another part of a pattern, in other words nearby. One that names a unit is in the same clause, or next to it."""
    clause = line.sentence.clauses[span.start]

    def is_near(other: Span) -> bool:
        if other.start < span.end and other.end > span.start:
            return "<" in part and span.start < other.start and other.end < span.end
        touches = other.start == span.end or (other.end == span.start and "<" in part)
        is_implied = "<" in part and len(clause) == 1 and 0 < span.start - other.end <= _NEAR  # «Джо ранен, латаю».
        follows = "<" not in part and 0 < other.start - span.start <= _NEAR
        return other.start in clause or touches or is_implied or follows

    near = filter(is_near, line.parts.get(part, ()))
    return min(near, key=lambda other: abs(other.start - span.start), default=None)


def _is_denied(sentence: Sentence, words: tuple[int, ...]) -> bool:
    """A pattern such as «ничего не делаю» holds its own negation."""
    is_negative = any(denies(sentence.words[index], "without", "refusals") for index in words)
    return not is_negative and any(sentence.negated[index] for index in words)
