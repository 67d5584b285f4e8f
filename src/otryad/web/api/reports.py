"""Routes that tell of a game: posts, maps, history, proofs and odds."""

from typing import Annotated, Any, Literal

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Meta, Struct

from otryad.analysis.balance import Balance, Comparison
from otryad.analysis.forecasts import Forecast
from otryad.analysis.luck import Luck
from otryad.games import forecasts, luck, maps, odds, posts, proofs
from otryad.report.picture.files import MEDIA_TYPES
from otryad.text import InputError, translator
from otryad.web.api.routing import USUAL, AsUnit, Body, Count, Fields, Games, Name

_ = translator(__name__)
MAX_BATTLES = 2400  # The caller waits, and cannot stop it.


class Forecasting(Body, kw_only=True):
    battles: Annotated[int, Meta(ge=1, le=MAX_BATTLES)] = 600
    seed: Count | None = None


class Balancing(Forecasting):
    """`unit` may be a numbered group. By default `side` is the players'. `battles` are for each count tried."""

    unit: str
    chance: Annotated[float, Meta(gt=0, lt=1)] = 0.7
    side: str | None = None


class Supposing(Forecasting):
    """`changes` go by keys such as `Cultist.count`, and apply to the game named in `against` if there is one."""

    changes: Fields = {}
    against: str | None = None


class Step(Struct):
    """`what` is publish, undo, begin or shelve; the last two are of a campaign's next battle."""

    version: int
    round: int
    what: str
    at: str


@get("/post", **USUAL)
def get_post(
    store: Games,
    name: Name,
    as_unit: AsUnit = None,
    gm: FromQuery[bool] = False,
    format: FromQuery[str] = "dm",
    private_blocks: FromQuery[bool] = True,
    round: FromQuery[int | None] = None,
    whole: FromQuery[bool] = False,
) -> posts.Posting:
    """The draft's post, else the last published one. Round 0 is the opening."""
    return posts.get_post(
        store,
        name,
        as_unit=as_unit,
        gm=gm,
        style=format,
        private_blocks=private_blocks,
        round_number=round,
        whole=whole,
    )


@get("/map", media_type="image/*", **USUAL)
def get_map(
    store: Games,
    name: Name,
    format: FromQuery[Literal["svg", "png", "jpg"]] = "png",
    as_unit: AsUnit = None,
    gm: FromQuery[bool] = False,
    round: FromQuery[int | None] = None,
) -> Response[bytes]:
    """The picture that goes with a post."""
    return Response(
        maps.get_map(store, name, format, as_unit=as_unit, gm=gm, round_number=round), media_type=MEDIA_TYPES[format]
    )


@get("/history", **USUAL)
def get_history(store: Games, name: Name) -> list[Step]:
    """Each publication and each undo, oldest first."""
    return [Step(step.version, step.round, step.what, step.at) for step in posts.history(store, name)]


@post("/proof", **USUAL)
def reveal_keys(store: Games, name: Name) -> Response[Fields]:
    """The proof of every published round's dice. The game remembers that those keys are out."""
    proof: Any = proofs.reveal_keys(store, name).data
    return Response(proof, media_type="application/json")


@post("/chances/{unit:str}", **USUAL)
def weigh_order(
    store: Games, name: Name, unit: FromPath[str], data: JSONBody[Fields], as_unit: AsUnit = None
) -> odds.Weighing:
    """The odds on the order in the body, and on the unit's other choices."""
    return odds.order_odds(store, name, unit, data, as_unit=as_unit)


@post("/forecast", **USUAL)
def forecast(store: Games, name: Name, data: JSONBody[Forecasting]) -> Forecast:
    """Play the battle out many times: who wins, and who survives."""
    return forecasts.forecast(forecasts.present(store, name), battles=data.battles, seed=data.seed, jobs=1)


@post("/balance", **USUAL)
def balance(store: Games, name: Name, data: JSONBody[Balancing]) -> Balance:
    """How many of a unit give a side about this chance to win."""
    start = forecasts.present(store, name)
    return forecasts.balance(
        start, data.unit, chance=data.chance, side=data.side, battles=data.battles, seed=data.seed, jobs=1
    )


@post("/whatif", **USUAL)
def what_if(store: Games, name: Name, data: JSONBody[Supposing]) -> Comparison:
    """Forecasts with and without some changes, or of two games. Nothing is saved."""
    if not (data.changes or data.against):
        raise InputError(_("Choose something to change, or another game."), field="changes")
    start = forecasts.present(store, name)
    other = forecasts.changed(forecasts.present(store, data.against) if data.against else start, data.changes)
    return forecasts.what_if(start, other, battles=data.battles, seed=data.seed, jobs=1)


@get("/luck", **USUAL)
def get_luck(store: Games, name: Name, as_unit: AsUnit = None) -> list[Luck]:
    """Each player's rolls against what fair dice would give."""
    return luck.luck_report(store, name, as_unit)


ROUTES = [get_post, get_map, get_history, reveal_keys, weigh_order, forecast, balance, what_if, get_luck]
