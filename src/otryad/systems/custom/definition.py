"""A whole system as data, and the parts of a battle that all such systems share. Part of the save format."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from otryad.engine import state
from otryad.engine.language.laws import Laws
from otryad.engine.language.sections import Act, Sections, Text
from otryad.engine.words.glossary import Words

BUILT_IN = ("move", "wait", "leave", "surrender", "other")


class Definition(Sections, frozen=True, kw_only=True, dict=True):
    """`sample` is a scenario."""

    format: Annotated[int, Meta(ge=1, le=1)] = 1
    id: Annotated[str, Meta(max_length=60)] = ""
    name: Words
    text: Words | None = None
    pace: Literal["together", "initiative", "feed"] = "together"
    initiative: Text = ""
    initiative_once: bool = False
    out: Text
    speed: Text = "5"
    fog: bool = False
    sample: dict[str, Any] = {}

    @cached_property
    def ready(self) -> "Ready":
        from otryad.systems.custom.building import ready  # It imports the rules, which import this.

        return ready(self)

    @cached_property
    def attacks(self) -> list[tuple[str, Act]]:
        return [(key, act) for key, act in self.actions.items() if act.target in ("foe", "any")]

    @cached_property
    def may_heal(self) -> bool:
        """An action that cannot change a track heals nobody."""
        acts = [act for act in self.actions.values() if act.target != "foe"]
        lists = [act.effects for act in acts] + [band.effects for act in acts for band in act.bands]
        return any(effect.change or effect.roll or effect.ask for effects in lists for effect in effects)

    @cached_property
    def read_build(self) -> Callable[[Any], object]:
        """A character's stats and gear, as a key."""
        return attrgetter(*self.stats, *self.slots) if self.stats or self.slots else lambda unit: ()


class Ready(Struct, weakref=True):
    """What follows from a definition. `outlined` is a unit as an enemy sees him, and `worths` the doctrine's memory."""

    laws: Laws
    unit: Any
    order: Any
    battle: Any
    outlined: Callable[[Any], Any]
    worths: dict[object, float]
    system: Any = None


class Character(state.Unit, kw_only=True):
    """`kept_initiative` is his roll for the whole battle, and then those that broke its ties."""

    out: Annotated[bool, state.STATUS] = False
    kept_initiative: Annotated[tuple[int, ...], state.INTERNAL] = ()

    @property
    def is_standing(self) -> bool:
        return not self.out

    @property
    def can_act(self) -> bool:
        return not self.out and self.whereabouts is state.ON_FIELD
