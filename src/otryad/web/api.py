"""The JSON API: the same use cases as the pages. docs/api.md is its manual."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, Literal

from litestar import Response, Router, delete, get, patch, post, put
from litestar.datastructures import State
from litestar.di import NamedDependency, Provide
from litestar.exceptions import NotFoundException
from litestar.openapi import OpenAPIConfig, ResponseSpec
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.params import FromPath, FromQuery, JSONBody, RawBody, SkipValidation

from otryad.analysis.calculator import calculate
from otryad.analysis.rulebook import RuleEntry, find_rules
from otryad.engine.draft import Amendment
from otryad.engine.registry import load_system, system_ids
from otryad.engine.system import AnySystem
from otryad.games import campaigns, drafts, lifecycle, maps, odds, orders, posts, proofs, publishing, rostering
from otryad.games.overview import has_game
from otryad.report.calculation import describe_calculation
from otryad.report.picture.files import MEDIA_TYPES
from otryad.report.status import battle_status
from otryad.report.worksheet import OrderRow, Worksheet
from otryad.store import archive
from otryad.store.database import Store
from otryad.text import InputError, translator
from otryad.web.addresses import game_name
from otryad.web.bodies import (
    CheckKeys,
    Fields,
    Made,
    NewGame,
    NewOrder,
    NewProse,
    NextBattle,
    Picks,
    Resolving,
    Seen,
    Source,
    Thread,
)
from otryad.web.errors import Problem
from otryad.web.guards import gm_only

_ = translator(__name__)
Games = NamedDependency[SkipValidation[Store]]
Name = NamedDependency[str]
_PROBLEMS = {
    400: "The request does not have the shape described here.",
    401: "The key is missing or wrong.",
    404: "There is no such game.",
    409: "What was `seen` has changed since.",
    413: "The body is too large.",
    422: "The rules or the game refuse it.",
}
USUAL: dict[str, Any] = {
    "sync_to_thread": True,
    "status_code": 200,
    "responses": {
        code: ResponseSpec(Problem, description=text, generate_examples=False) for code, text in _PROBLEMS.items()
    },
}


def _store(state: State) -> Store:
    store: Store = state.store
    return store


def _name(store: Games, game: FromPath[str]) -> str:
    if not has_game(store, name := game_name(game)):
        raise NotFoundException(_("There is no game called «{name}».", name=name))
    return name


def _setup(data: Source, system: AnySystem, packs: Sequence[bytes] = ()) -> lifecycle.Setup | None:
    if [data.sample, data.scenario, data.roster].count(None) < 2:
        raise InputError(_("Give at most one of sample, scenario and roster."))
    if data.sample is not None:
        return lifecycle.from_sample(system, data.sample, packs)
    if data.scenario is not None:
        return lifecycle.from_scenario(system, data.scenario.encode(), packs)
    return None if data.roster is None else lifecycle.from_roster(system, data.roster, packs)


@get("/systems", **USUAL)
def list_systems() -> list[dict[str, str | list[str]]]:
    """The installed systems, with their samples and the calculator's checks."""
    systems = map(load_system, system_ids())
    return [
        {"id": each.id, "name": each.name, "samples": list(each.samples), "checks": list(each.checks)}
        for each in systems
    ]


@get("/systems/{system:str}/rules", **USUAL)
def search_rules(system: FromPath[str], q: FromQuery[str] = "") -> list[RuleEntry]:
    """The rules that hold every word of the query."""
    return find_rules(load_system(system), q)


@post("/systems/{system:str}/checks/{check:str}", **USUAL)
def make_check(system: FromPath[str], check: FromPath[str], data: JSONBody[CheckKeys]) -> Fields:
    """One check without a game: its exact chance, and a roll."""
    made = calculate(system, check, data.keys, data.dice)
    lines = describe_calculation(load_system(system), made.check, made.chance, made.result, made.rolls)
    faces = [face for roll in made.rolls for face in roll.faces]
    return {
        "chance": str(made.chance),
        "result": dict(made.result),
        "faces": faces,
        "unused": made.unused,
        "lines": lines,
    }


@get("/games", **USUAL)
def list_games(store: Games) -> list[dict[str, str | int]]:
    """All games, the latest changed first."""
    return [game._asdict() for game in lifecycle.list_games(store)]


@post("/games", **USUAL)
def new_game(store: Games, data: JSONBody[NewGame]) -> Made:
    """Make a game."""
    system = load_system(data.system)
    setup = _setup(data, system) or lifecycle.Setup(system.empty_battle(), [])
    return Made(lifecycle.new_game(store, data.name, system, setup.battle, data.seed), setup.notices)


@post("/imports", request_max_body_size=archive.MAX_BYTES, **USUAL)
def import_game(store: Games, body: RawBody, rename: FromQuery[str | None] = None) -> Made:
    """Load the exported game that is the body. An existing one is never overwritten."""
    return Made(lifecycle.import_game(store, body, rename))


@get("/export", **USUAL)
def export_game(store: Games, name: Name, keys: FromQuery[bool] = True) -> Response[Fields]:
    """The whole game. With its `keys`, it holds all future dice."""
    exported: Any = lifecycle.export_game(store, name, keys=keys)
    return Response(exported, media_type="application/json")


@get("/", **USUAL)
def get_status(store: Games, name: Name, as_unit: FromQuery[str | None] = None) -> Fields:
    """The published state, as the GM knows it or as one unit's player does."""
    return battle_status(*posts.known_battle(store, name, as_unit))


@post("/units", **USUAL)
def add_units(store: Games, name: Name, data: JSONBody[Fields]) -> list[str]:
    """Add a roster's row, with no mark in the post. Returns the new units' names."""
    return rostering.add_units(store, name, data)


@patch("/units/{unit:str}", **USUAL)
def edit_unit(store: Games, name: Name, unit: FromPath[str], data: JSONBody[Fields]) -> None:
    """Change a unit's fields, with no mark in the post."""
    rostering.edit_unit(store, name, unit, data)


@delete("/units/{unit:str}", **USUAL)
def remove_unit(store: Games, name: Name, unit: FromPath[str]) -> None:
    """Take a unit off the roster, with no mark in the post."""
    rostering.remove_unit(store, name, unit)


@post("/thread", **USUAL)
def read_thread(store: Games, name: Name, data: JSONBody[Thread]) -> Fields:
    """Take orders from a pasted thread."""
    return orders.take_orders(store, name, data.text, dry_run=data.dry_run)._asdict()


@post("/orders", **USUAL)
def give_order(store: Games, name: Name, data: JSONBody[NewOrder]) -> list[OrderRow]:
    """One order for units or groups, field by field. In a feed, `entry` is the move to correct."""
    return orders.give_order(store, name, data.units, data.fields, entry=data.entry, seen=data.seen)


@delete("/orders/{order:str}", **USUAL)
def withdraw_order(store: Games, name: Name, order: FromPath[str]) -> None:
    """Take an order out of the draft."""
    orders.withdraw_order(store, name, order)


@post("/odds/{unit:str}", **USUAL)
def weigh_order(
    store: Games, name: Name, unit: FromPath[str], data: JSONBody[Fields], as_unit: FromQuery[str | None] = None
) -> odds.Weighing:
    """The odds on the order in the body, and on the unit's other choices."""
    return odds.order_odds(store, name, unit, data, as_unit=as_unit)


@get("/draft", **USUAL)
def get_draft(store: Games, name: Name) -> Worksheet:
    """The round as it would go now."""
    return drafts.look_at_draft(store, name)


@post("/resolve", **USUAL)
def resolve(store: Games, name: Name, data: JSONBody[Resolving]) -> Worksheet:
    """Fix the doctrine's orders in the draft. Doing it again changes no die."""
    return drafts.resolve_draft(store, name, auto=data.auto, rethink=data.rethink)


@post("/amendments", **USUAL)
def amend(store: Games, name: Name, data: JSONBody[list[Amendment]]) -> Worksheet:
    """Add all these amendments, or none."""
    return drafts.amend(store, name, data)


@delete("/amendments/{amendment:str}", **USUAL)
def retract(store: Games, name: Name, amendment: FromPath[str]) -> Worksheet:
    """Take an amendment back."""
    return drafts.retract(store, name, amendment)


@post("/answers", **USUAL)
def answer(store: Games, name: Name, data: JSONBody[Picks]) -> Worksheet:
    """Answer one of the round's questions."""
    return drafts.answer(store, name, data.question, data.picks, seen=data.seen)


@put("/prose", **USUAL)
def write_prose(store: Games, name: Name, data: JSONBody[NewProse]) -> dict[str, int]:
    """Change the given parts of the GM's prose."""
    return {
        "version": drafts.write_prose(
            store, name, title=data.title, text=data.text, deadline=data.deadline, seen=data.seen
        )
    }


@get("/post", **USUAL)
def get_post(
    store: Games,
    name: Name,
    as_unit: FromQuery[str | None] = None,
    gm: FromQuery[bool] = False,
    style: FromQuery[str] = "dm",
    private_blocks: FromQuery[bool] = True,
    round: FromQuery[int | None] = None,
    whole: FromQuery[bool] = False,
) -> posts.Posting:
    """The draft's post, else the last published one. Round 0 is the opening."""
    return posts.get_post(
        store, name, as_unit=as_unit, gm=gm, style=style, private_blocks=private_blocks, round_number=round, whole=whole
    )


@get("/map", media_type="image/*", **USUAL)
def get_map(
    store: Games,
    name: Name,
    kind: FromQuery[Literal["svg", "png", "jpg"]] = "png",
    as_unit: FromQuery[str | None] = None,
    gm: FromQuery[bool] = False,
    round: FromQuery[int | None] = None,
) -> Response[bytes]:
    """The picture that goes with a post."""
    return Response(
        maps.get_map(store, name, kind, as_unit=as_unit, gm=gm, round_number=round), media_type=MEDIA_TYPES[kind]
    )


@post("/publish", **USUAL)
def publish(store: Games, name: Name, data: JSONBody[Seen]) -> dict[str, int]:
    """Advance the game. With `seen`, only if the draft is still that version."""
    return {"published": publishing.publish(store, name, seen=data.seen)}


@post("/undo", **USUAL)
def undo(store: Games, name: Name) -> dict[str, int]:
    """Reopen the last published round, with the same dice."""
    return {"round": publishing.undo(store, name)}


@get("/battles", **USUAL)
def get_chronicle(store: Games, name: Name, as_unit: FromQuery[str | None] = None) -> campaigns.Chronicle:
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


@post("/proof", **USUAL)
def reveal_keys(store: Games, name: Name) -> Response[Fields]:
    """The proof of every published round's dice. The game remembers that those keys are out."""
    proof: Any = proofs.reveal_keys(store, name).data
    return Response(proof, media_type="application/json")


@get("/history", **USUAL)
def get_history(store: Games, name: Name) -> list[dict[str, str | int]]:
    """Each publication and each undo, oldest first."""
    return [step._asdict() for step in posts.history(store, name)]


def api_router() -> Router:
    of_a_game = [
        *(
            get_status,
            export_game,
            add_units,
            edit_unit,
            remove_unit,
            read_thread,
            give_order,
            withdraw_order,
            weigh_order,
        ),
        *(get_draft, resolve, amend, retract, answer, write_prose, get_post, get_map, publish, undo, get_history),
        *(get_chronicle, next_battle, reveal_keys),
    ]
    game = Router(
        "/games/{game:str}", route_handlers=of_a_game, dependencies={"name": Provide(_name, sync_to_thread=True)}
    )
    return Router(
        "/api/v1",
        route_handlers=[list_systems, search_rules, make_check, list_games, new_game, import_game, game],
        dependencies={"store": Provide(_store, sync_to_thread=False)},
        guards=[gm_only],
    )


def openapi_config() -> OpenAPIConfig:
    """Only the document itself: Litestar's viewers would load their scripts from the internet."""
    return OpenAPIConfig(
        title="Otryad",
        version=version("otryad"),
        use_handler_docstrings=True,
        operation_id_creator=lambda handler, _method, _path: handler.handler_name,
        components=Components(security_schemes={"key": SecurityScheme(type="http", scheme="bearer")}),
        security=[{"key": []}],
        render_plugins=[JsonRenderPlugin()],
        openapi_router=Router("/api/v1", route_handlers=[], guards=[gm_only], include_in_schema=False),
    )
