"""Routes that tell of a game: posts, maps, history, proofs and odds."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from litestar import Response
from litestar.params import FromPath, FromQuery, JSONBody
from litestar.response import Stream
from msgspec import Meta

from otryad.analysis.balance import Balance, Comparison
from otryad.analysis.forecasts import Forecast
from otryad.analysis.luck import Luck
from otryad.analysis.workers import CancelledError, Watch
from otryad.games.campaign.chronicle import chronicle
from otryad.games.foresight import balancing, forecasts, luck, odds
from otryad.games.game import Game
from otryad.games.posts import editions, pictures, proofs
from otryad.games.sharing.changes import history_with_changes
from otryad.report.picture.files import MEDIA_TYPES
from otryad.text import InputError, translator
from otryad.web.api.routing import AsUnit, Body, Count, Fields, get, post
from otryad.web.http.books import book_download
from otryad.web.http.co_gms import revocation, revoked
from otryad.web.http.visit import Visit

_ = translator(__name__)
MAX_BATTLES = 2400  # The caller waits, and cannot stop it.


class Forecasting(Body, kw_only=True):
    battles: Annotated[int, Meta(ge=1, le=MAX_BATTLES)] = 600
    seed: Count | None = None


class Foreseeing(Forecasting):
    """With a `margin`, such as 0.05, it stops short of `battles` once each side's chance is known that closely."""

    margin: Annotated[float, Meta(gt=0, lt=1)] | None = None


class Balancing(Forecasting):
    """`unit` may be a numbered group. By default `side` is the players'. `battles` are for each count tried."""

    unit: str
    chance: Annotated[float, Meta(gt=0, lt=1)] = 0.7
    side: str | None = None


class NewCount(Body):
    """A balance's `unit` and `count`. `seen` is its `basis`."""

    unit: str
    count: Count
    seen: str | None = None


class Supposing(Forecasting):
    """`changes` go by keys such as `Cultist.count`, and apply to the game named in `against` if there is one."""

    changes: Fields = {}
    against: str | None = None


@get("/post")
def get_post(
    game: Game,
    as_unit: AsUnit = None,
    gm: FromQuery[bool] = False,
    format: FromQuery[str] = "dm",
    private_blocks: FromQuery[bool] = True,
    round: FromQuery[int | None] = None,
    whole: FromQuery[bool] = False,
) -> editions.Posting:
    """The draft's post, else the last published one. Round 0 is the opening."""
    return editions.get_post(
        game,
        as_unit=as_unit,
        gm=gm,
        style=format,
        private_blocks=private_blocks,
        round_number=round,
        whole=whole,
    )


@get("/map", media_type="image/*")
def get_map(
    game: Game,
    format: FromQuery[Literal["svg", "png", "jpg"]] = "png",
    as_unit: AsUnit = None,
    gm: FromQuery[bool] = False,
    round: FromQuery[int | None] = None,
    crop: FromQuery[bool] = False,
    whole: FromQuery[bool] = False,
) -> Response[bytes]:
    """The picture that goes with a post. `crop` cuts it to the action, for a phone; `whole` is all of a large map."""
    drawn = pictures.get_map(game, format, as_unit=as_unit, gm=gm, round_number=round, whole=whole, crop=crop)
    return Response(drawn, media_type=MEDIA_TYPES[format])


@get("/chronicle", media_type="text/html")
def download_chronicle(game: Game, as_unit: AsUnit = None, gm: FromQuery[bool] = False) -> Stream:
    """All that has been published, as one HTML book."""
    return book_download(chronicle(game, as_unit, gm=gm), game.name)


@get("/history")
def get_history(game: Game, changes: FromQuery[bool] = False) -> list[editions.Milestone]:
    """Each publication and each undo, oldest first; with `changes`, also what co-GMs have changed."""
    return history_with_changes(game) if changes else editions.history(game)


@post("/proof")
def reveal_keys(game: Game) -> Response[Fields]:
    """The proof of every published round's dice. The game remembers that those keys are out."""
    proof: Any = proofs.reveal_keys(game).data
    return Response(proof, media_type="application/json")


@post("/chances/{unit:str}", writes=False)
def weigh_order(game: Game, unit: FromPath[str], data: JSONBody[Fields], as_unit: AsUnit = None) -> odds.Weighing:
    """The odds on the order in the body, and on the unit's other choices."""
    return odds.order_odds(game, unit, data, as_unit=as_unit)


@post("/forecast", writes=False)
def forecast(visit: Visit, data: JSONBody[Foreseeing]) -> Forecast:
    """Play the battle out many times: who wins, and who survives."""
    with visit.transaction:
        start = forecasts.present(visit.game)
    with _until_revoked(visit) as watch:
        return forecasts.forecast(start, battles=data.battles, margin=data.margin, seed=data.seed, jobs=1, watch=watch)


@post("/balance", writes=False)
def balance(visit: Visit, data: JSONBody[Balancing]) -> Balance:
    """How many of a unit give a side about this chance to win."""
    with visit.transaction:
        start = forecasts.present(visit.game)
    with _until_revoked(visit) as watch:
        return forecasts.balance(
            start,
            data.unit,
            chance=data.chance,
            side=data.side,
            battles=data.battles,
            seed=data.seed,
            jobs=1,
            watch=watch,
        )


@post("/balance/apply")
def apply_balance(game: Game, data: JSONBody[NewCount]) -> balancing.Balanced:
    """Add or remove the very units that a balance has forecast, with no mark in the post."""
    return balancing.apply_balance(game, data.unit, data.count, seen=data.seen)


@post("/whatif", writes=False)
def what_if(visit: Visit, data: JSONBody[Supposing]) -> Comparison:
    """Forecasts with and without some changes, or of two games. Nothing is saved."""
    with visit.transaction:
        start = forecasts.present(visit.game)
        other = forecasts.present(Game(visit.connection, data.against)) if data.against else start
    if not (data.changes or data.against):
        raise InputError(_("Choose something to change, or another game."), field="changes")
    with _until_revoked(visit) as watch:
        return forecasts.what_if(
            start, forecasts.changed(other, data.changes), battles=data.battles, seed=data.seed, jobs=1, watch=watch
        )


@get("/luck")
def get_luck(game: Game, as_unit: AsUnit = None) -> list[Luck]:
    """Each player's rolls against what fair dice would give."""
    return luck.luck_report(game, as_unit)


@contextmanager
def _until_revoked(visit: Visit) -> Iterator[Watch]:
    try:
        yield Watch(cancelled=revocation(visit.request))
    except CancelledError:
        raise revoked() from None
