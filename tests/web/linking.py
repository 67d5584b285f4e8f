"""Staging for the tests of personal links."""

from typing import NamedTuple

from otryad.engine.knowledge import players
from otryad.games import access, links, posts
from tests.web.conftest import SETTINGS

KEY = SETTINGS.key
SYSTEMS = ("skirmish", "armymen", "wanzer")


class Seat(NamedTuple):
    unit: object
    url: str

    @property
    def token(self):
        return self.url.removeprefix("/play/")


def battle_of(store, game="Game"):
    return posts.known_battle(store, game)[1]


def draft_of(store, game="Game"):
    with access.reading(store, game) as journal:
        return journal.draft()


def seat(store, game="Game", place=0):
    unit = players(battle_of(store, game))[place][0]
    return Seat(unit, "/play/" + links.link_player(store, game, KEY, unit.id))


def foe_of(store, unit, game="Game"):
    view = posts.known_battle(store, game, unit.id)[1]
    return next(each for each in view.units.values() if each.side != unit.side)
