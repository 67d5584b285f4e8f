"""Who has a sight line to whom, as the field stands now."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import EVERYONE, Audience
from otryad.field.plane import Located, Point
from otryad.systems.skirmish.battle import Skirmish
from otryad.systems.skirmish.fighter import Fighter
from otryad.systems.skirmish.riders import is_shut_in
from otryad.systems.skirmish.terrain import is_clear, mapped


class Watched(NamedTuple):
    """By each fighter's id, all who have a sight line to him; and if any, the foes among them who see him."""

    seers: Mapping[str, Audience]
    foes: Mapping[str, Audience]


_latest: list[tuple[object, Watched]] = [(None, Watched({}, {}))]


def _looks(battle: Skirmish) -> object:
    """All that `Lookouts` reads."""
    looks = [
        (it.id, it.side, it.player, it.hidden, it.x, it.y, it.can_act, it.last_seen, it.vehicle, it.crew, it.aboard)
        for it in battle.units.values()
    ]
    return looks, battle.clouds, dict(battle.seen_leaving), battle.ground, battle.catalogue


def all_watched(battle: Skirmish) -> Watched:
    """Turns and views ask this again and again, so the last answer is kept."""
    known, watched = _latest[0]
    if known == (looks := _looks(battle)):
        return watched
    lookouts, seers, foes = Lookouts(battle), {}, {}
    for key, fighter in battle.units.items():
        seen = seers[key] = lookouts.watching(fighter)
        if not fighter.hidden and (circles := foes_among(seen, lookouts.sides, fighter.side)):
            foes[key] = circles
    watched = Watched(seers, foes)
    _latest[0] = looks, watched
    return watched


def watching(battle: Skirmish, fighter: Fighter) -> Audience:
    """For one fighter it is not worth working out all, but they may have been already."""
    known, watched = _latest[0]
    is_known = battle.units.get(fighter.id) is fighter and known == _looks(battle)
    return watched.seers[fighter.id] if is_known else Lookouts(battle).watching(fighter)


class Lookouts:
    """All who can look, by whom they report to. A hidden NPC tells no player: that would give him away."""

    def __init__(self, battle: Skirmish) -> None:
        self._battle = battle
        field = mapped(battle)
        self._any_sees = field.any_sees if field and not battle.clouds else self._any_sees_past_smoke
        posts: dict[str, tuple[list[Fighter], list[Fighter]]] = {}
        for fighter in battle.units.values():
            in_the_open, lurking = posts.get(fighter.side) or posts.setdefault(fighter.side, ([], []))
            if fighter.can_act and not fighter.last_seen and (fighter.vehicle is None or fighter.keeps_watch):
                (lurking if fighter.hidden and fighter.is_lurking else in_the_open).append(fighter)
        self.sides, self._posts = tuple(sorted(posts)), sorted(posts.items())

    def watching(self, fighter: Fighter, at: Point | None = None) -> Audience:
        """Who has a sight line to him, or would have if he stood `at` that square."""
        if fighter.aboard and is_shut_in(self._battle, fighter):
            return fighter.own_side
        if (seers := self._battle.seen_leaving.get(fighter.id)) is not None:
            return seers if seers == EVERYONE else audience.side(fighter.side) + seers
        any_sees, spot, by_all = self._any_sees, at or fighter, True
        seen: Audience = ()
        for side, (in_the_open, lurking) in self._posts:
            if side == fighter.side or any_sees(in_the_open, spot):
                seen += _with_staff(side)
            else:
                by_all = False
                if lurking and any_sees(lurking, spot):
                    seen += audience.staff(side)
        return EVERYONE if by_all else seen

    def _any_sees_past_smoke(self, watchers: Iterable[Located], where: Located) -> bool:
        return any(is_clear(self._battle, watcher, where) for watcher in watchers)


@lru_cache(maxsize=256)
def _with_staff(side: str) -> Audience:
    return audience.side(side) + audience.staff(side)


def sides_of(battle: Skirmish) -> tuple[str, ...]:
    return tuple(sorted({fighter.side for fighter in battle.units.values()}))


@lru_cache(maxsize=256)
def foes_among(seen: Audience, sides: tuple[str, ...], own: str) -> Audience:
    circles = (circle for side in sides if side != own for circle in _with_staff(side))
    return tuple(circle for circle in circles if seen == EVERYONE or circle in seen)
