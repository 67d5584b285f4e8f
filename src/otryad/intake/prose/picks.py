"""Answers to an open choice: «беру 1 и 3», or the options' own words."""

from collections.abc import Mapping
from typing import NamedTuple

from otryad.intake.prose.names import cardinal, ordinal
from otryad.intake.prose.sentences import SPEECH, Sentence, read_sentences
from otryad.intake.prose.vocabulary import grammar, is_a
from otryad.intake.prose.words import Word, words_of


class Picks(NamedTuple):
    """The options' `numbers`, or else the `words` that follow «беру». `rest` is the post without them."""

    numbers: tuple[int, ...]
    words: tuple[Word, ...]
    rest: str

    def among(self, options: Mapping[str, str]) -> tuple[str, ...]:
        """The ids of the options meant, given each one's words. Empty if a number is not among them."""
        ids = list(options)
        if self.numbers:
            return tuple(ids[number - 1] for number in self.numbers) if max(self.numbers) <= len(ids) else ()
        said = {form for word in self.words for form in word.forms}
        wording = {
            key: [word for word in words_of(text) if len(word.text) > 2 or word.text in ("да", "no")]
            for key, text in options.items()
        }
        shared = {
            key: {word.text for word in words if not said.isdisjoint(word.forms)} for key, words in wording.items()
        }
        # An option is meant if enough of its words are said, and no other option has those and more.
        return tuple(
            key
            for key, own in shared.items()
            if own
            and len(own) >= min(2, len(wording[key]) / 3)
            and not any(own <= other for each, other in shared.items() if each != key)
        )


def find_picks(text: str) -> Picks | None:
    """
    >>> find_picks("Беру первое и 3.").numbers, find_picks("1, 2").numbers, find_picks("беру 2 гранаты").numbers
    ((1, 3), (1, 2), ())
    """
    sentences = read_sentences(text)
    worded = None
    for sentence in reversed(sentences):
        verb = next(
            (
                index
                for index, word in enumerate(sentence.words)
                if (is_a(word, "picking") or (index == 0 and is_a(word, "wishing"))) and not sentence.negated[index]
            ),
            None,
        )
        if (verb is None and len(sentences) > 1) or sentence.weight <= SPEECH:
            continue
        start = 0 if verb is None else verb + 1
        numbers, end = _numbers(sentence, start)
        if numbers and (verb is not None or end == len(sentence.words)):
            rest = _without(text, sentence, range(verb or 0, end))
            return _rethought(rest) or Picks(numbers, (), rest)
        if (verb is not None and not is_a(sentence.words[verb], "wishing")) or (
            verb is None and sentence.words[0].text in grammar("yes_or_no") and len(sentence.words) == 1
        ):
            worded = worded or Picks((), tuple(sentence.words[start:]), text.replace(sentence.text, " ", 1))
    return worded


def _without(text: str, sentence: Sentence, words: range) -> str:
    return text.replace("".join(sentence.gaps[index] + sentence.tokens[index] for index in words).lstrip(), " ", 1)


def _rethought(rest: str) -> Picks | None:
    """«Хотя нет, 2 и 4», after the first picks."""
    for sentence in reversed(read_sentences(rest)):
        turns = [index for index, word in enumerate(sentence.words) if word.text in grammar("rethinking")]
        if turns:
            numbers, end = _numbers(sentence, turns[-1] + 1 + is_a(sentence.word(turns[-1] + 1), "picking"))
            if numbers and end == len(sentence.words):
                return Picks(numbers, (), _without(rest, sentence, range(turns[0], end)))
    return None


def _numbers(sentence: Sentence, start: int) -> tuple[tuple[int, ...], int]:
    """A list of numbers that count nothing, and where it ends."""
    numbers: list[int] = []
    for index in range(start, len(sentence.words)):
        word = sentence.words[index]
        if number := cardinal(word) or ordinal(word):
            numbers.append(int(number))
        elif not is_a(word, "pick_fillers") and not (
            word.text in grammar("ordinal_endings") and sentence.gaps[index] in ("", "-")
        ):
            counts_it = index != sentence.clauses[index].start and not is_a(sentence.word(index - 1), "pick_fillers")
            return (() if counts_it and len(numbers) < 2 else tuple(numbers)), index
    return tuple(numbers), len(sentence.words)
