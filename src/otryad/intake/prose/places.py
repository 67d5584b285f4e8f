"""Where a post sends its writer: to a square, a landmark or a unit, or some way in a direction."""

import re
from collections.abc import Collection, Iterator
from math import hypot
from typing import Any

from otryad.engine.state import AnyBattle
from otryad.field.plane import FARTHEST, Point, away_from, towards
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.names import EXACT, Names, cardinal
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.sentences import is_glued
from otryad.intake.prose.targets import is_carried_to, nearest
from otryad.intake.prose.vocabulary import grammar, is_a
from otryad.text import InputError, translator

_ = translator(__name__)
_COORDINATES = re.compile(r"(-?\d{1,6}) ?; ?(-?\d{1,6})|\((-?\d{1,6}), ?(-?\d{1,6})\)")
_COMPASS = {"@north": (0, -1), "@south": (0, 1), "@west": (-1, 0), "@east": (1, 0)}


def stated_distance(passage: Passage, metre: float, square: float) -> float | None:
    """«25 м», «метров на восемь» or «три клетки», in the system's units; but not «до него 70 метров»."""
    for line in sorted(passage.lines, key=lambda line: (-line.sentence.weight, -line.number)):
        sentence = line.sentence
        for index, word in enumerate(sentence.words):
            scale = metre if is_a(word, "metres") else square if is_a(word, "squares") else 0
            if not scale:
                continue
            beside = (index - 1, index + 1 + (sentence.word(index + 1).text == "на"))
            is_square = len(word.text) == 1 and is_glued(sentence, index + 1)
            at = next((each for each in beside if cardinal(sentence.word(each))), None)
            if at is not None and not is_square and sentence.word(min(at, index) - 1).text not in grammar("ranges"):
                before = sentence.word(at - 1)
                tens = cardinal(before) if before.text.endswith(("дцать", "ty", "сорок")) else ""
                return (int(cardinal(sentence.words[at])) + int(tens or 0)) * scale
    return None


class Whereabouts:
    """Reads places from the sentences that hold an order, with only what the writer's `view` shows."""

    def __init__(self, passage: Passage, view: AnyBattle, landmarks: Names, lines: list[ProseLine]) -> None:
        self._passage, self._view, self._landmarks, self._lines = passage, view, landmarks, lines
        self.faults: list[str] = []

    def destination(self, motion: list[Match], carried: str | None = None) -> dict[str, Any]:
        """The order's `to` or `towards`, if the post names a place or a unit to go to, other than the one `carried`."""
        others = grammar("not_destinations")
        spots = [spot for hit in motion for spot, before in self._spots([hit.line], hit.clause) if before not in others]
        spots = spots[:1] or [spot for spot, before in self._spots(self._lines) if before not in others]
        if spots:
            return {"to": spots[-1]}
        for line in self._lines:
            for mention in line.mentions:
                ids = [key for key in mention.ids if key not in (self._passage.writer.id, carried)]
                is_goal = line.sentence.before(mention.start).text in grammar("towards")
                is_goal = is_goal or bool(carried and any(is_carried_to(line, mention, hit) for hit in motion))
                if ids and is_goal and not line.sentence.negated[mention.start]:
                    return self._towards(line, mention.start, nearest(self._passage, ids, self._view.units))
        return {}

    def _towards(self, line: ProseLine, index: int, unit: str | None) -> dict[str, Any]:
        """Whoever goes «за сержантом» lets him move first."""
        field = self._passage.lexicon.vocabulary.follow_field
        follows = line.sentence.before(index).text in grammar("following") and unit and not self._passage.is_foe(unit)
        return {"towards": unit} | ({field: unit} if field and follows else {})

    def aim(self, hit: Match) -> Point | None:
        """The spot in «кидаю гранату в окоп»."""
        spots = self._spots([hit.line], hit.clause)
        return next((spot for spot, before in spots if before not in ("из", "с", "от", "from")), None)

    def named(self, line: ProseLine, words: range) -> tuple[Point, range] | None:
        """The one place that these words name, and its words from their preposition on."""
        if len(spots := {spot for spot, _before in self._spots([line], words)}) != 1:
            return None
        sentence = line.sentence
        spans = [range(each.start, each.end) for each in self._landmarks.find(sentence) if each.start in words]
        spans += [range(at, at + 2) for at in words[:-1] if self._square(line, at)]
        if not spans:
            return None
        start = spans[0].start
        while start > words.start and sentence.word(start - 1).text in grammar("before_places"):
            start -= 1
        return spots.pop(), range(start, spans[0].stop)

    def last_square(self) -> Point | None:
        """The one that stands in «не G5, а G6»."""
        meant = ((line, index) for line in self._lines for index, no in enumerate(line.sentence.negated[:-1]) if not no)
        return next(filter(None, (self._square(*each) for each in reversed(list(meant)))), None)

    def another(self, taken: Collection[object]) -> str:
        """The words for a square that the order has no use for, unless they only say where somebody is."""
        for line in self._lines:
            sentence = line.sentence
            for index, clause in enumerate(sentence.clauses[:-1]):
                is_goal = sentence.word(index - 1).text in grammar("before_squares") and not sentence.negated[index]
                is_alone = is_goal and all(each.start not in clause for each in line.mentions)
                if is_alone and (square := self._square(line, index)) and square not in taken:
                    return sentence.quote(clause)
        return ""

    def _spots(self, lines: list[ProseLine], within: range | None = None) -> Iterator[tuple[Point, str]]:
        """Each with the word before it."""
        for line in lines:
            sentence = line.sentence
            named = {index for index, mention in line.named.items() if mention.fit == EXACT}
            named |= {index for index in range(len(sentence.words)) if within and index not in within}
            for mention in self._landmarks.find(sentence):
                if len(mention.ids) == 1 and mention.start not in named and not sentence.negated[mention.start]:
                    place, before = self._view.places[int(mention.ids[0])], sentence.before(mention.start).text
                    is_from = before in ("за", "под") and sentence.word(mention.start - 2).text == "из"
                    yield Point(place.x, place.y), "из" if is_from else before
            for index in range(len(sentence.words) - 1):
                if index not in named and (square := self._square(line, index)):
                    yield square, sentence.word(index - 1).text
            for found in _COORDINATES.finditer(sentence.text):
                x, y = (float(each) for each in found.groups() if each)
                if not self._view.ground or self._view.ground.holds(Point(x, y)):
                    yield Point(x, y), "в"

    def _square(self, line: ProseLine, index: int) -> Point | None:
        """«D7», but not the «в 7» of «в 7 метрах»."""
        sentence, ground = line.sentence, self._view.ground
        letters, digits = sentence.tokens[index : index + 2]
        if not digits.isdecimal() or len(letters) > 2 or (index and not sentence.gaps[index]):
            return None
        is_goal = sentence.word(index - 1).text in grammar("before_squares")
        if sentence.gaps[index + 1] in ("", "-"):
            is_square = len(letters) == 1 or is_goal or (letters.isupper() and letters.lower() not in grammar("stats"))
        else:
            is_square = sentence.gaps[index + 1] == " " and is_goal and letters.isupper()
        if not is_square:
            return None
        try:
            square = ground.read(letters + digits) if ground else None
        except InputError as error:
            self.faults.append(str(error))
            return None
        if square is None and is_goal and len(letters) == 1:
            fault = _("«{words}» is no square: columns have Latin letters.", words=letters + digits)
            self.faults.append(
                fault if ground else _("«{words}» looks like a square, but there is no map.", words=letters + digits)
            )
        return square

    def by_direction(self, length: float | None, stride: float, target: str | None) -> dict[str, Any]:
        """Left, right, forward and back are as he faces his foe. `stride` is how far to go if he does not say."""
        writer, view = self._passage.writer, self._view
        steps = [step for name, step in _COMPASS.items() if self._says(name)]
        dx, dy = sum(step[0] for step in steps), sum(step[1] for step in steps)
        foes = [key for key in view.units if self._passage.is_foe(key) and view.units[key].can_act]
        foe = view.units.get((target if target in foes else nearest(self._passage, foes, foes)) or "")
        far = length or stride
        if dx or dy:
            step = far / (1 if view.ground else hypot(dx, dy))
            return self._to(writer.x + dx * step, writer.y + dy * step)
        if foe and self._says("@back") and length:
            end = away_from(writer, foe, length)
            return self._to(end.x, end.y)
        if foe and self._says("@forward"):
            end = towards(writer, foe, far)
            return self._to(end.x, end.y) if length else {"towards": foe.id}
        turn = self._says("@right") - self._says("@left")
        if foe and turn and (whole := hypot(foe.x - writer.x, foe.y - writer.y)):
            step = turn * far / whole
            return self._to(writer.x - (foe.y - writer.y) * step, writer.y + (foe.x - writer.x) * step)
        return {}

    def _says(self, words: str) -> bool:
        return any(not line.sentence.negated[start] for line in self._lines for start in line.starts(words))

    def _to(self, x: float, y: float) -> dict[str, Any]:
        end = Point(*(max(-FARTHEST, min(FARTHEST, round(each, 1))) for each in (x, y)))
        return {"to": self._view.ground.snap(end) if self._view.ground else end}
