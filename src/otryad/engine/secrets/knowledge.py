"""What a reader knows. It is built up from permitted facts, never cut down from the whole."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, TypeVar

from msgspec.structs import astuple, replace

from otryad.engine.caching import cached, picker
from otryad.engine.round.events import Amended, Event, Rolled
from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import Reader
from otryad.engine.state import AnyBattle, B, U, Unit
from otryad.engine.tables.tally import Tally

E = TypeVar("E", bound=Event)
_PLAIN_TO_SEE = ("id", "name", "side", "player", "gender", "name_forms", "x", "y", "whereabouts")
_OUTLINES_KEPT = 512


def units_of_player(battle: AnyBattle, unit: Unit) -> list[Unit]:
    """This unit and the others that its player owns."""
    if not unit.owner:
        return [unit]
    return [other for other in battle.units.values() if other.owner == unit.owner]


def players(battle: AnyBattle) -> list[list[Unit]]:
    """Each player, as the list of his units."""
    owned: dict[tuple[str, str], list[Unit]] = {}
    for unit in battle.units.values():
        if unit.player:
            owned.setdefault((unit.owner, "" if unit.owner else unit.id), []).append(unit)
    return list(owned.values())


def reader_for(battle: AnyBattle, unit: Unit) -> Reader:
    """The player of a unit. For an NPC, the GM as he plays that unit's side."""
    circles = () if unit.player else audience.staff(unit.side)
    for own in units_of_player(battle, unit):
        circles += audience.side(own.side) + audience.only(own.id)
    return audience.member_of(circles)


@lru_cache(maxsize=256)
def side_reader(side: str, *, npc: bool) -> Reader:
    """What a doctrine may know when it plays a side's NPCs, or stands in for its players."""
    return audience.member_of(audience.side(side) + (audience.staff(side) if npc else ()))


def public_reader(battle: AnyBattle) -> Reader:
    """Knows what every player knows, but reads nobody's private notes, even in a game with one player."""
    sides = ({circle for unit in units for circle in audience.side(unit.side)} for units in players(battle))
    people = {person for circles in sides for person in audience.member_of(tuple(circles)).people}
    return Reader(tuple(people)) if people else audience.member_of(())


def own_units(battle: AnyBattle, reader: Reader) -> set[str]:
    """The ids of those whose sheets he knows. It is the same for all of a side who are in the open."""
    own: set[str] = set()
    by_side: dict[str, bool] = {}
    for key, unit in battle.units.items():
        if unit.hidden or (is_own := by_side.get(unit.side)) is None:
            is_own = reader.may_read(unit.own_side)
            if not unit.hidden:
                by_side[unit.side] = is_own
        if is_own:
            own.add(key)
    return own


def view_of(battle: B, units: Iterable[Unit], **permitted: Any) -> B:
    """A battle with the facts that are open to all, these units, and whatever else a system permits."""
    return type(battle)(
        title=battle.title,
        number=battle.number,
        interlude=battle.interlude and replace(battle.interlude, absent=()),
        interludes=battle.interludes,
        round=battle.round,
        over=battle.over,
        winner=battle.winner,
        units={unit.id: unit for unit in units},
        places=battle.places,
        clouds=battle.clouds,
        ground=battle.ground,
        conditions=battle.conditions,
        switches=battle.switches,
        catalogue=battle.catalogue,
        **permitted,
    )


def outline(unit: U, known: tuple[str, ...], **guesses: Any) -> U:
    """A unit seen from outside: who and where it is, the `known` fields, and assumptions for the rest."""
    guesses.update({name: getattr(unit, name) for name in _PLAIN_TO_SEE + known})
    return type(unit)(assumed=_unknown(type(unit), known), **guesses)


def outliner(known: tuple[str, ...], *guessed: str) -> Callable[..., Any]:
    """As `outline`, for a unit and then its guesses in this order, which may also stand for what is plain to see.

    A forecast takes a view at every step, and few units have changed since the last. So views share these outlines.
    """
    shown = tuple(name for name in _PLAIN_TO_SEE + known if name not in guessed)
    pickers: Callable[[type[Unit]], Callable[..., tuple[object, ...]]] = cached(partial(picker, fields=shown))

    @lru_cache(_OUTLINES_KEPT)
    def drawn(kind: type[Unit], looks: tuple[object, ...]) -> Unit:
        fields: dict[str, Any] = dict(zip(shown + guessed, looks, strict=True))
        return kind(assumed=_unknown(kind, known), **fields)

    def outlined(unit: Unit, *guesses: object) -> Unit:
        kind: Any = type(unit)
        return drawn(kind, pickers(kind)(astuple(unit)) + guesses)

    return outlined


@cached
def _unknown(kind: type[Unit], known: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in kind.__struct_fields__ if name not in (*_PLAIN_TO_SEE, *known, "assumed"))


def told(events: Iterable[E], reader: Reader) -> list[E]:
    """The events that a reader may learn of, with only the modifiers and details that he may."""
    if reader.is_gm:
        return list(events)
    return [_as_told(event, reader) for event in events if reader.may_read(event.audience)]


def _as_told(event: E, reader: Reader) -> E:
    changes: dict[str, object] = {"audience": audience.EVERYONE}
    for name in event.__struct_fields__:
        if isinstance(value := getattr(event, name), Tally):
            changes[name] = value.known_to(reader)
    if isinstance(event, Amended) and event.details_for is not None:
        changes["details_for"] = None
        changes["amendment"] = event.amendment if reader.may_read(event.details_for) else None
    if isinstance(event, Rolled):
        changes["name"] = ""  # A slot may hold the id of a unit that he has not seen.
    return replace(event, **changes)
