"""The words that an order rests on, once its writer has taken a place or a target back. They are only shown."""

from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec.structs import astuple

from otryad.engine.state import Order
from otryad.field.plane import Point
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.passage import Passage
from otryad.intake.prose.vocabulary import grammar

Spot = Callable[[ProseLine, range], tuple[Point, range] | None]


def standing_words(passage: Passage, spot: Spot, order: Order, gave: Sequence[str]) -> tuple[str, ...]:
    """Of «Спринт к воронке... хотя нет, к стене», «Спринт» and «к стене»."""
    turn = passage.second_thought
    values = [each for value in astuple(order) for each in (value if type(value) is tuple else (value,))]
    held = [value for value in values if value != order.unit]
    clauses = [(line, clause) for line in passage.lines for clause in dict.fromkeys(line.sentence.clauses)]
    earlier = {
        line.sentence.quote(words): (line, words)
        for line, clause in clauses
        for words in (clause, clause[1:])  # It may be quoted without its «и».
        if words and (line.number, words.start) < turn and line.sentence.quote(words) in gave
    }
    later = (
        (line, range(span.start, clause.stop))
        for line, clause in clauses
        if line.number <= turn[0] + 1
        for span, is_held in sorted(_things(line, clause, spot, held), key=lambda thing: thing[0].start)
        if is_held and (line.number, span.stop) > turn
    )
    if not earlier or not (instead := next(later, None)):
        return tuple(gave)
    cuts = {
        said: [span for span, is_held in _things(line, words, spot, held) if not is_held]
        for said, (line, words) in earlier.items()
    }
    if not any(cuts.values()):  # What he took back is nothing that the battle has a name for.
        said, (line, words) = list(earlier.items())[-1]
        preposition = instead[0].sentence.word(instead[1].start).text
        starts = [at for at in words[1:] if line.sentence.words[at].text == preposition]
        tail = range(max(starts, default=words.stop), words.stop)
        cuts[said] = [] if any(_things(line, tail, spot, held)) else [tail]
    left = [piece for said, (line, words) in earlier.items() for piece in _without(line, words, cuts[said])]
    new, others = instead[0].sentence.quote(instead[1]), [said for said in gave if said not in earlier]
    return (*left, *others) if any(new in said for said in others) else (*left, new, *others)


def _things(line: ProseLine, words: range, spot: Spot, held: Collection[object]) -> Iterator[tuple[range, bool]]:
    """The units and the place that these words name, each from its preposition on, and whether the order has it."""
    for each in line.mentions:
        is_subject = each.start == words.start and each.unbent and each.end < words.stop
        if each.start in words and not is_subject and each.start not in line.common_words:
            governs = line.sentence.before(each.start)
            start = each.start
            if governs.text in grammar("prepositions", "english_prepositions"):
                start = next(at for at in range(each.start - 1, -1, -1) if line.sentence.words[at] is governs)
            yield range(max(start, words.start), each.end), any(key in held for key in each.ids)
    if words and (place := spot(line, words)):
        yield place[1], place[0] in held


def _without(line: ProseLine, words: range, cuts: list[range]) -> Iterator[str]:
    start = words.start
    for cut in (*sorted(cuts, key=lambda cut: cut.start), range(words.stop, words.stop)):
        if start < cut.start:
            yield line.sentence.quote(range(start, cut.start))
        start = max(start, cut.stop)
