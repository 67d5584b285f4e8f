"""Routes that make, list and move whole games, and lead them from battle to battle."""

from collections.abc import Sequence
from typing import Any

from litestar import Response, get, post
from litestar.params import FromQuery, JSONBody, RawBody
from msgspec import Struct

from otryad.engine.registry import load_system
from otryad.engine.system import AnySystem
from otryad.games import (
    campaigns,
    lifecycle,
    posts,
)
from otryad.report.status import battle_status
from otryad.store import archive
from otryad.text import InputError, translator
from otryad.web.api.routing import USUAL, AsUnit, Body, Count, Fields, Games, Name

_ = translator(__name__)


class Source(Body, kw_only=True):
    """At most one of a `sample`'s name, a `scenario` in TOML and a `roster` in CSV."""

    sample: str | None = None
    scenario: str | None = None
    roster: str | None = None


class NewGame(Source):
    name: str
    system: str
    seed: Count | None = None


class NextBattle(Source):
    bring: list[str] = []
    leave: list[str] = []
    rested: bool = True
    title: str | None = None


class Made(Struct):
    game: str
    notices: list[str] = []


class GameRow(Struct):
    name: str
    system: str
    round: int
    changed_at: str


def _setup(data: Source, system: AnySystem, packs: Sequence[bytes] = ()) -> lifecycle.Setup | None:
    if [data.sample, data.scenario, data.roster].count(None) < 2:
        raise InputError(_("Give at most one of sample, scenario and roster."))
    if data.sample is not None:
        return lifecycle.from_sample(system, data.sample, packs)
    if data.scenario is not None:
        return lifecycle.from_scenario(system, data.scenario.encode(), packs)
    return None if data.roster is None else lifecycle.from_roster(system, data.roster, packs)


@get("/games", **USUAL)
def list_games(store: Games) -> list[GameRow]:
    """All games, the latest changed first."""
    return [GameRow(game.name, game.system, game.round, game.changed_at) for game in lifecycle.list_games(store)]


@post("/games", **USUAL)
def new_game(store: Games, data: JSONBody[NewGame]) -> Made:
    """Make a game."""
    system = load_system(data.system)
    setup = _setup(data, system) or lifecycle.Setup(system.empty_battle(), [])
    return Made(lifecycle.new_game(store, data.name, system, setup.battle, data.seed), setup.notices)


@post("/imports", request_max_body_size=archive.MAX_BYTES, **USUAL)
def import_game(store: Games, body: RawBody, name: FromQuery[str | None] = None) -> Made:
    """Load the exported game that is the body. An existing one is never overwritten."""
    return Made(lifecycle.import_game(store, body, name))


@get("/export", **USUAL)
def export_game(store: Games, name: Name, keys: FromQuery[bool] = True) -> Response[Fields]:
    """The whole game. With its `keys`, it holds all future dice."""
    exported: Any = lifecycle.export_game(store, name, keys=keys)
    return Response(exported, media_type="application/json")


@get("/", **USUAL)
def get_status(store: Games, name: Name, as_unit: AsUnit = None) -> Fields:
    """The published state, as the GM knows it or as one unit's player does."""
    return battle_status(*posts.known_battle(store, name, as_unit))


@get("/battles", **USUAL)
def get_chronicle(store: Games, name: Name, as_unit: AsUnit = None) -> campaigns.Chronicle:
    """The game's battles so far, and the squad's records."""
    return campaigns.chronicle(store, name, as_unit)


@post("/battles", **USUAL)
def next_battle(store: Games, name: Name, data: JSONBody[NextBattle]) -> campaigns.Begun:
    """Begin the next battle with the survivors. Without a source, the one that undo has put aside."""
    setup = _setup(data, *campaigns.house_rules(store, name))
    return campaigns.next_battle(
        store,
        name,
        setup,
        stand_ins=data.sample is not None,
        bring=data.bring,
        leave=data.leave,
        rested=data.rested,
        title=data.title,
    )


SHELF_ROUTES = [list_games, new_game, import_game]
ROUTES = [export_game, get_status, get_chronicle, next_battle]
