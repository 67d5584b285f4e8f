"""The JSON API: the same use cases as the pages. docs/api.md is its manual."""

from importlib.metadata import version
from typing import Annotated, Any, Literal

from litestar import Response, Router, delete, get, patch, post, put
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import NotFoundException
from litestar.openapi import OpenAPIConfig, ResponseSpec
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.params import Dependency
from msgspec import Meta, Struct

from otryad.analysis.calculator import calculate
from otryad.analysis.rulebook import RuleEntry, find_rules
from otryad.engine.draft import Amendment
from otryad.engine.registry import load_system, system_ids
from otryad.games import drafts, lifecycle, maps, odds, orders, posts, publishing, rostering
from otryad.games.overview import has_game
from otryad.report.calculation import describe_calculation
from otryad.report.picture.files import MEDIA_TYPES
from otryad.report.status import battle_status
from otryad.report.worksheet import OrderRow, Worksheet
from otryad.store import archive
from otryad.store.database import Store
from otryad.text import InputError, translator
from otryad.web.addresses import game_name
from otryad.web.errors import Problem
from otryad.web.guards import gm_only

_ = translator(__name__)
Games = Annotated[Store, Dependency(skip_validation=True)]
Fields = dict[str, Any]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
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


class Body(Struct, forbid_unknown_fields=True):
    pass


class NewGame(Body):
    """From at most one of a `sample`'s name, a `scenario` in TOML and a `roster` in CSV; else empty."""

    name: str
    system: str
    sample: str | None = None
    scenario: str | None = None
    roster: str | None = None
    seed: Count | None = None


class CheckKeys(Body):
    keys: Fields = {}
    dice: list[int] = []


class Thread(Body):
    text: str
    dry_run: bool = False


class NewOrder(Body):
    units: list[str]
    fields: Fields
    entry: Annotated[str, Meta(pattern=r"^[\w-]{1,40}$")] | None = None
    seen: Count | None = None


class Resolving(Body):
    auto: bool = False
    rethink: bool = False


class Picks(Body):
    question: str
    picks: list[str]
    seen: Count | None = None


class NewProse(Body):
    title: str | None = None
    text: str | None = None
    deadline: str | None = None
    seen: Count | None = None


class Seen(Body):
    seen: Count | None = None


class Made(Struct):
    game: str
    notices: list[str] = []


def _store(state: State) -> Store:
    store: Store = state.store
    return store


def _name(store: Games, game: str) -> str:
    if not has_game(store, name := game_name(game)):
        raise NotFoundException(_("There is no game called «{name}».", name=name))
    return name


@get("/systems", **USUAL)
def list_systems() -> list[dict[str, str | list[str]]]:
    """The installed systems, with their samples and the calculator's checks."""
    systems = map(load_system, system_ids())
    return [
        {"id": each.id, "name": each.name, "samples": list(each.samples), "checks": list(each.checks)}
        for each in systems
    ]


@get("/systems/{system:str}/rules", **USUAL)
def search_rules(system: str, q: str = "") -> list[RuleEntry]:
    """The rules that hold every word of the query."""
    return find_rules(load_system(system), q)


@post("/systems/{system:str}/checks/{check:str}", **USUAL)
def make_check(system: str, check: str, data: CheckKeys) -> Fields:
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
def new_game(store: Games, data: NewGame) -> Made:
    """Make a game."""
    system = load_system(data.system)
    if [data.sample, data.scenario, data.roster].count(None) < 2:
        raise InputError(_("Give at most one of sample, scenario and roster."))
    if data.sample is not None:
        setup = lifecycle.from_sample(system, data.sample)
    elif data.scenario is not None:
        setup = lifecycle.from_scenario(system, data.scenario.encode())
    else:
        setup = (
            lifecycle.Setup(system.empty_battle(), [])
            if data.roster is None
            else lifecycle.from_roster(system, data.roster)
        )
    return Made(lifecycle.new_game(store, data.name, system, setup.battle, data.seed), setup.notices)


@post("/imports", request_max_body_size=archive.MAX_BYTES, **USUAL)
def import_game(store: Games, body: bytes, rename: str | None = None) -> Made:
    """Load the exported game that is the body. An existing one is never overwritten."""
    return Made(lifecycle.import_game(store, body, rename))


@get("/export", **USUAL)
def export_game(store: Games, name: str, keys: bool = True) -> Response[Fields]:
    """The whole game. With its `keys`, it holds all future dice."""
    exported: Any = lifecycle.export_game(store, name, keys=keys)
    return Response(exported, media_type="application/json")


@get("/", **USUAL)
def get_status(store: Games, name: str, as_unit: str | None = None) -> Fields:
    """The published state, as the GM knows it or as one unit's player does."""
    return battle_status(*posts.known_battle(store, name, as_unit))


@post("/units", **USUAL)
def add_units(store: Games, name: str, data: Fields) -> list[str]:
    """Add a roster's row, with no mark in the post. Returns the new units' names."""
    return rostering.add_units(store, name, data)


@patch("/units/{unit:str}", **USUAL)
def edit_unit(store: Games, name: str, unit: str, data: Fields) -> None:
    """Change a unit's fields, with no mark in the post."""
    rostering.edit_unit(store, name, unit, data)


@delete("/units/{unit:str}", **USUAL)
def remove_unit(store: Games, name: str, unit: str) -> None:
    """Take a unit off the roster, with no mark in the post."""
    rostering.remove_unit(store, name, unit)


@post("/thread", **USUAL)
def read_thread(store: Games, name: str, data: Thread) -> Fields:
    """Take orders from a pasted thread."""
    return orders.take_orders(store, name, data.text, dry_run=data.dry_run)._asdict()


@post("/orders", **USUAL)
def give_order(store: Games, name: str, data: NewOrder) -> list[OrderRow]:
    """One order for units or groups, field by field. In a feed, `entry` is the move to correct."""
    return orders.give_order(store, name, data.units, data.fields, entry=data.entry, seen=data.seen)


@delete("/orders/{order:str}", **USUAL)
def withdraw_order(store: Games, name: str, order: str) -> None:
    """Take an order out of the draft."""
    orders.withdraw_order(store, name, order)


@post("/odds/{unit:str}", **USUAL)
def weigh_order(store: Games, name: str, unit: str, data: Fields, as_unit: str | None = None) -> odds.Weighing:
    """The odds on the order in the body, and on the unit's other choices."""
    return odds.order_odds(store, name, unit, data, as_unit=as_unit)


@get("/draft", **USUAL)
def get_draft(store: Games, name: str) -> Worksheet:
    """The round as it would go now."""
    return drafts.look_at_draft(store, name)


@post("/resolve", **USUAL)
def resolve(store: Games, name: str, data: Resolving) -> Worksheet:
    """Fix the doctrine's orders in the draft. Doing it again changes no die."""
    return drafts.resolve_draft(store, name, auto=data.auto, rethink=data.rethink)


@post("/amendments", **USUAL)
def amend(store: Games, name: str, data: list[Amendment]) -> Worksheet:
    """Add all these amendments, or none."""
    return drafts.amend(store, name, data)


@delete("/amendments/{amendment:str}", **USUAL)
def retract(store: Games, name: str, amendment: str) -> Worksheet:
    """Take an amendment back."""
    return drafts.retract(store, name, amendment)


@post("/answers", **USUAL)
def answer(store: Games, name: str, data: Picks) -> Worksheet:
    """Answer one of the round's questions."""
    return drafts.answer(store, name, data.question, data.picks, seen=data.seen)


@put("/prose", **USUAL)
def write_prose(store: Games, name: str, data: NewProse) -> dict[str, int]:
    """Change the given parts of the GM's prose."""
    return {
        "version": drafts.write_prose(
            store, name, title=data.title, text=data.text, deadline=data.deadline, seen=data.seen
        )
    }


@get("/post", **USUAL)
def get_post(
    store: Games,
    name: str,
    as_unit: str | None = None,
    gm: bool = False,
    style: str = "dm",
    private_blocks: bool = True,
    round: int | None = None,
    whole: bool = False,
) -> posts.Posting:
    """The draft's post, else the last published one. Round 0 is the opening."""
    return posts.get_post(
        store, name, as_unit=as_unit, gm=gm, style=style, private_blocks=private_blocks, round_number=round, whole=whole
    )


@get("/map", media_type="image/*", **USUAL)
def get_map(
    store: Games,
    name: str,
    kind: Literal["svg", "png", "jpg"] = "png",
    as_unit: str | None = None,
    gm: bool = False,
    round: int | None = None,
) -> Response[bytes]:
    """The picture that goes with a post."""
    return Response(
        maps.get_map(store, name, kind, as_unit=as_unit, gm=gm, round_number=round), media_type=MEDIA_TYPES[kind]
    )


@post("/publish", **USUAL)
def publish(store: Games, name: str, data: Seen) -> dict[str, int]:
    """Advance the game. With `seen`, only if the draft is still that version."""
    return {"published": publishing.publish(store, name, seen=data.seen)}


@post("/undo", **USUAL)
def undo(store: Games, name: str) -> dict[str, int]:
    """Reopen the last published round, with the same dice."""
    return {"round": publishing.undo(store, name)}


@get("/history", **USUAL)
def get_history(store: Games, name: str) -> list[dict[str, str | int]]:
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
