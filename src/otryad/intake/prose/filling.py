"""An order for a given action, with every field that a post states."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from otryad.engine.forms.values import Form
from otryad.engine.state import AnyBattle, Order
from otryad.engine.system import AnySystem
from otryad.field.plane import Point
from otryad.intake.prose.actions import ActionChoice, hits_of
from otryad.intake.prose.classifier import OTHER
from otryad.intake.prose.fields import read_fields
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.names import Names
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.places import Whereabouts, stated_distance
from otryad.intake.prose.targets import Target, choose_target, object_of
from otryad.intake.prose.vocabulary import Cue
from otryad.text import translator

_ = translator(__name__)


class Filled(NamedTuple):
    """`variants` are the same order without something that its `faults` tell of."""

    order: Order
    cue: Cue
    faults: list[str]
    variants: list[Order]


class Filler:
    def __init__(self, system: AnySystem, view: AnyBattle, landmarks: Names, passage: Passage) -> None:
        self._system, self._view, self._landmarks, self._passage = system, view, landmarks, passage
        self._vocabulary = passage.lexicon.vocabulary
        self.length = self.distance(passage)

    def distance(self, passage: Passage) -> float | None:
        square = self._view.ground.square if self._view.ground else self._system.maps.square
        return stated_distance(passage, 1 if self._system.maps.in_metres else square, square)

    @cached_property
    def _order(self) -> Form:
        return Form(self._system.order, self._system.glossary, self._view)

    @cached_property
    def _sheet(self) -> Form:
        return Form(self._system.unit, self._system.glossary, self._view)

    def fill(self, choice: ActionChoice, found: Mapping[str, ActionChoice]) -> Filled:
        passage, vocabulary = self._passage, self._vocabulary
        action = vocabulary.action(choice.name)
        cue = vocabulary.cues.get(action, vocabulary.cues[choice.name])
        if action == OTHER and not cue.both:
            return self._other(choice, cue, found)
        target = self.target(choice, cue)
        if cue.both and cue.standing in found and not target.sure:  # He may go towards one foe, and shoot at another.
            shot_at = self.target(found[cue.standing], cue)
            target = shot_at._replace(sure=False) if shot_at.unit else target
        values: dict[str, Any] = {"target": target.unit, "sure": choice.sure and target.sure}
        if target.others and vocabulary.more_targets_field and cue.needs_target:
            values |= {vocabulary.more_targets_field: target.others, "sure": False}
        others = [self._view.units[key].name for key in target.others if key in self._view.units]
        motion = [hit for hit in hits_of(found, vocabulary.motion) if hit.weight > choice.lead.weight * 0.25]
        motion = motion or (choice.hits if choice.name in vocabulary.motion else [])
        places, faults = self._places(choice, cue, motion, target.unit)
        if others and cue.needs_target and not vocabulary.more_targets_field:
            faults.append(_("the order leaves out «{words}».", words=", ".join(others)))
        is_moving = bool(cue.moves and motion) and not places.keys() & {"to", "towards"}
        stated = read_fields(passage, action, choice.lead, self._order, self._sheet, is_moving=is_moving)
        values |= stated.values | places | ({"sure": False} if faults or stated.lacking else {})
        faults += [_("the sheet has nothing that fits «{words}».", words=words) for words in stated.lacking.values()]
        action = self._order.read(self._order.fields["action"], action)
        order = self._system.order(id=passage.writer.id, unit=passage.writer.id, action=action, **values)
        return Filled(order, cue, faults, [replace(order, **{key: None}) for key in stated.lacking])

    def _other(self, choice: ActionChoice, cue: Cue, found: Mapping[str, ActionChoice]) -> Filled:
        """Whom it is done to and where, whatever the system's own cue says of those."""
        lead, moves = choice.lead, [hit for hit in hits_of(found, self._vocabulary.motion) if hit.is_own]
        whereabouts = Whereabouts(self._passage, self._view, self._landmarks, [lead.line])
        places = whereabouts.destination([lead, *moves[:4]])
        stated = read_fields(self._passage, OTHER, lead, self._order, self._sheet, is_moving=bool(moves and not places))
        order = replace(self.blank(OTHER), **stated.values)
        order.target, order.to = object_of(self._passage, lead, self._view.units), places.get("to")
        order.towards, order.sure = places.get("towards") if moves else None, False
        return Filled(order, cue, list(dict.fromkeys(whereabouts.faults)), [])

    def blank(self, action: str) -> Order:
        writer, action = self._passage.writer.id, self._order.read(self._order.fields["action"], action)
        order: Order = self._system.order(id=writer, unit=writer, action=action)
        return order

    def spot(self, line: ProseLine, words: range) -> tuple[Point, range] | None:
        return Whereabouts(self._passage, self._view, self._landmarks, [line]).named(line, words)

    def place_of(self, unit: str | None) -> Point | None:
        """Only if the writer knows it."""
        seen = self._view.units.get(unit or "")
        return Point(seen.x, seen.y) if seen else None

    def offers(self, choices: Iterable[ActionChoice], found: Mapping[str, ActionChoice]) -> tuple[Order, ...]:
        return tuple(self.fill(each, found).order for each in choices if self.has(each.name))

    def target(self, choice: ActionChoice, cue: Cue) -> Target:
        return choose_target(self._passage, choice, cue, self._view.units)

    def last_square(self) -> Point | None:
        return Whereabouts(self._passage, self._view, self._landmarks, self._passage.lines).last_square()

    def has(self, cue: str) -> bool:
        """Whether the system has an action for it."""
        return self._vocabulary.action(cue) in self._order.fields["action"].options

    def _places(
        self, choice: ActionChoice, cue: Cue, motion: list[Match], target: str | None
    ) -> tuple[dict[str, Any], list[str]]:
        numbers = {hit.line.number for hit in (choice.lead, *motion)}
        paragraph = choice.lead.sentence.line
        later = self._passage.lines[min(numbers) :]
        lines = [line for line in later if line.number in numbers or line.sentence.line == paragraph]
        whereabouts, values = Whereabouts(self._passage, self._view, self._landmarks, lines), {}
        if cue.moves and motion:
            values = whereabouts.destination(motion[:5], target if choice.name in self._vocabulary.motion else None)
            if not (field := self._vocabulary.distance_field):
                values = values or whereabouts.by_direction(self.length, cue.moves, target)
            elif self.length:
                values[field] = round(min(self.length, self._order.fields[field].high or self.length))
        if cue.aims and (target is None or cue.target == "any") and (spot := whereabouts.aim(choice.lead)):
            values = {key: value for key, value in values.items() if value != spot} | {cue.aims: spot}
        if (cue.moves or cue.aims) and (other := whereabouts.another(values.values())):
            whereabouts.faults.append(_("the order leaves out «{words}».", words=other))
        return values, list(dict.fromkeys(whereabouts.faults))
