"""The parts of a deed that a second thought may replace on their own: «в Вожака», «к окопу», «из пистолета»."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from otryad.intake.prose.actions import WAYS
from otryad.intake.prose.filling import Filler
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.names import cardinal
from otryad.intake.prose.passage import Passage
from otryad.intake.prose.sentences import is_like_a_square
from otryad.intake.prose.vocabulary import grammar, is_a
from otryad.intake.prose.words import MODIFIERS, WordKind

_LONGEST, _MOST_CLAUSES = 4, 4
Kind = Literal["unit", "place", "weapon", "length", "part", ""]
"""A part is one of a body."""


class Slot(NamedTuple):
    """It `is_known` if it names a thing of the battle's. Otherwise only its preposition tells its `kind`."""

    line: ProseLine
    words: range
    preposition: str
    kind: Kind
    is_known: bool


def slots(filler: Filler, line: ProseLine, clause: range) -> list[Slot]:
    """Each runs from its preposition, or from a name that has none, to the end of what it names."""
    sentence, prepositions = line.sentence, grammar("prepositions", "english_prepositions", "at", "towards")
    things = [each for each in _things(filler, line, clause) if each[0].start in clause]
    heads = {at for at in clause if sentence.words[at].text in prepositions}
    heads -= {at + 1 for at in heads}
    for words, _kind in things:
        start = words.start
        while start > clause.start and _is_a_modifier(line, start - 1):
            start -= 1
        heads |= set() if sentence.word(start - 1).text in prepositions else {start}
    found = []
    for start, stop in pairwise((*sorted(heads), clause.stop)):
        preposition = sentence.words[start].text if sentence.words[start].text in prepositions else ""
        own = min((x for x in things if start <= x[0].start < stop), key=lambda x: x[0].start, default=None)
        kind: Kind = own[1] if own else "weapon" if preposition in grammar("by_means_of") else ""
        is_a_target = sentence.word(start - 1).text in grammar("target_labels")  # "Changing target to the Ogre".
        if preposition in grammar("towards") and not is_a_target:
            kind = "place"
        elif kind == "place" and preposition in grammar("not_destinations"):
            kind = ""
        verbs = (at for at in range(start + 1, stop) if not _is_nominal(line, at))
        words = range(start, own[0].stop if own else next(verbs, stop))
        found.append(Slot(line, words, preposition, kind, bool(own)))
    return found


def _things(filler: Filler, line: ProseLine, clause: range) -> Iterator[tuple[range, Kind]]:
    sentence, guns = line.sentence, line.starts("@gun", "@blade")
    for each in line.mentions:
        if each.start not in line.common_words or each.start not in guns:
            yield range(each.start, each.end), "unit"
    for at in clause:
        word = sentence.words[at]
        if is_like_a_square(sentence, at):
            yield range(at, at + 2), "place"
        elif spot := filler.spot(line, range(at, at + 1)):
            yield range(at, spot[1].stop), "place"
        elif cardinal(word) and is_a(sentence.word(at + 1), "metres", "squares"):
            yield range(at, at + 2), "length"
        elif word.text in grammar("personal") - grammar("possessives"):
            yield range(at, at + 1), "unit"
    lists: dict[Kind, list[int]] = {"weapon": guns, "part": line.starts("@body"), "place": line.starts(*WAYS)}
    yield from ((range(at, at + 1), kind) for kind, starts in lists.items() for at in starts)


def fragment(passage: Passage, filler: Filler, *, is_plain: bool) -> list[Slot]:
    """The clause near the head of a passage that is nothing but such parts. A reason may come first: «он убит, тогда
    в Огра», «не в Вожака, а в Огра»."""
    clauses = [(line, clause) for line in passage.lines[:2] for clause in _clauses(line)]
    small, is_next = grammar("hesitating", "adding", "choosing", "switching"), True
    for line, clause in clauses[:_MOST_CLAUSES]:
        sentence = line.sentence
        found = slots(filler, line, clause) or _bare_object(line, clause)
        others = {sentence.words[at].text for at in clause if all(at not in each.words for each in found)}
        is_denied = any(sentence.negated[at] for at in clause)
        if found and others <= small and not is_denied and not sentence.text.endswith("?"):
            is_meant = is_plain or bool(others & grammar("choosing")) or (is_next and not _is_called(found[0]))
            return found if is_meant and _is_a_thing(found) else []
        if not is_denied and any(sentence.words[at].kind is WordKind.FIRST_PERSON for at in clause):
            break
        is_next = is_next and (others <= small or sentence.opener(clause.start) in ("не", "not"))
    return []


def _clauses(line: ProseLine) -> list[range]:
    """«В Огра и из пистолета» is one."""
    sentence = line.sentence
    starts = sorted({clause.start for clause in sentence.clauses})
    starts = [
        at
        for at in starts
        if not at
        or sentence.word(at + 1).text not in grammar("by_means_of")
        or sentence.words[at].text not in ("и", "and")
    ]
    return list(map(range, starts, [*starts[1:], len(sentence.words)]))


def _is_called(slot: Slot) -> bool:
    """«Нет, Бык, патронов не дам»; but not "Ogre, not Boss"."""
    is_a_name = any(each.unbent and each.start == slot.words.start for each in slot.line.mentions)
    return is_a_name and slot.line.sentence.word(slot.words.stop).text not in ("", "а", "не", "not")


def _is_a_thing(found: list[Slot]) -> bool:
    first = found[0]
    is_short = all(bool(each.preposition) < len(each.words) <= _LONGEST + each.is_known for each in found)
    leads = first.is_known or first.preposition in grammar("at", "towards", "by_means_of") | {""}
    return is_short and leads and not first.line.sentence.phrase(first.words.start, "idioms")


def _bare_object(line: ProseLine, clause: range) -> list[Slot]:
    """«Бью Вожака, вернее его собаку»."""
    last = line.sentence.words[clause[-1]]
    is_an_object = last.kind is WordKind.NOUN and "accs" in last.cases and "nomn" not in last.cases
    is_alone = all(_is_nominal(line, at) or line.sentence.words[at].text in grammar("possessives") for at in clause)
    is_compared = line.sentence.word(clause.stop).text == "чем"  # «Вернее друга, чем винтовка, нет».
    return [Slot(line, clause, "", "", is_known=False)] if is_an_object and is_alone and not is_compared else []


def replaced(new: Sequence[Slot], old: Sequence[Slot]) -> list[Slot]:
    """The old parts that give way, beginning with the one whose place the new ones take."""
    cuts: list[Slot] = []
    for each in new:
        near = (x for x in old if not cuts or (x.line, _clause(x)) == (cuts[0].line, _clause(cuts[0])))
        fitting = [x for x in near if x not in cuts and _fits(each, x)]
        if not fitting and not cuts:
            return []
        cuts += sorted(fitting, key=lambda x: (x.kind == each.kind, x.preposition == each.preposition))[-1:]
    is_a_way = new[0].words.start in new[0].line.starts(*WAYS)
    if cuts[0].preposition and not new[0].preposition and not is_a_way:  # "At the Boss, no, the Ogre".
        cuts[0] = cuts[0]._replace(words=cuts[0].words[1:])
    return [each for each in cuts if each.words]


def _fits(new: Slot, old: Slot) -> bool:
    is_subject = old.words.start == _clause(old).start and not old.preposition and old.words.stop < _clause(old).stop
    if is_subject and any(x.unbent and x.start in old.words for x in old.line.mentions):
        return False
    if old.kind in ("unit", "place") and old.preposition in grammar("beside") - grammar("towards") - {"for"}:
        return old.preposition == new.preposition
    if new.kind and old.kind:
        return new.kind == old.kind
    is_a_goal = {new.preposition, old.preposition} <= grammar("at", "towards") | {""}
    return is_a_goal and not {new.kind, old.kind} & {"weapon", "length"} and (new.kind != "part" or not old.is_known)


def _clause(slot: Slot) -> range:
    return slot.line.sentence.clauses[slot.words.start]


def _is_a_modifier(line: ProseLine, at: int) -> bool:
    word = line.sentence.words[at]
    return at not in line.named and (word.kind in MODIFIERS or word.text in grammar("articles", "own"))


def _is_nominal(line: ProseLine, at: int) -> bool:
    word = line.sentence.words[at]
    return word.kind in (WordKind.NOUN, WordKind.ENGLISH, *MODIFIERS) or word.text.isdecimal()
