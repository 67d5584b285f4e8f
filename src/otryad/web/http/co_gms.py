"""Knowing a co-GM by his link, and holding him to his game."""

import time
from collections.abc import Callable
from typing import Any

from litestar import Request
from litestar.concurrency import sync_to_thread
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from sqlalchemy import Connection

from otryad.games.sharing.co_gms import holders_of
from otryad.store import co_gms
from otryad.store.co_gms import CoGm
from otryad.store.database import Store, StoreError
from otryad.text import fold, translator
from otryad.web.http.addresses import game_name
from otryad.web.http.co_gm_routes import FIRST_PAGE, OPEN_TO_CO_GMS

_ = translator(__name__)
CO_GM_COOKIE = "otryad_cogm_"
"""With a game's id after it, so that one browser can hold links to several games."""
MOST_TOKENS = 100
RECHECK = 0.5
"""Seconds between a long calculation's looks at its co-GM's link."""


def tokens_of(request: Request[Any, Any, Any]) -> list[str]:
    scheme, _space, bearer = request.headers.get("authorization", "").partition(" ")
    if scheme == "Bearer":
        return [bearer]
    return [token for name, token in request.cookies.items() if name.startswith(CO_GM_COOKIE)][:MOST_TOKENS]


async def admit_co_gm(request: Request[Any, Any, Any]) -> str | None:
    """The token that lets this request in; None if it brings no co-GM's. Another game and none at all look alike."""
    if not (tokens := tokens_of(request)):
        return None
    request.state.is_guest = True
    held = await sync_to_thread(_holders, request.app.state.store, tokens)
    known = request.app.state.rate_limits.co_gms
    for token in tokens:
        if token in held:
            known[token] = True
        else:
            known.pop(token, None)
    if not held:
        if "authorization" in request.headers:
            return None  # It may as well be a mistyped key.
        raise revoked()
    asked = fold(game_name(request.path_params.get("game", "")))
    token = next((token for token, each in held.items() if fold(each.game) == asked), next(iter(held)))
    request.state.co_gm = co_gm = held[token]
    request.state.his_games = sorted({each.game for each in held.values()})
    if asked and fold(co_gm.game) != asked:
        raise PermissionDeniedException(
            _("Your link does not open this game: it has been revoked, or is for another. Ask the GM for a new one.")
        )
    route = f"{request.method} {request.scope['path_template']}"
    if route != FIRST_PAGE and not (asked and route in OPEN_TO_CO_GMS):
        raise closed(co_gm)
    return token


def _holders(store: Store, tokens: list[str]) -> dict[str, CoGm]:
    with store.reading() as connection:
        return holders_of(connection, tokens)


def hold_to_his_game(connection: Connection, co_gm: CoGm) -> None:
    """The link is checked again in the same transaction as the work, so nothing gets in after it is revoked."""
    if not co_gms.by_digests(connection, [co_gm.digest]):
        raise revoked()
    co_gms.confine(connection, co_gm)


def revocation(request: Request[Any, Any, Any]) -> Callable[[], bool]:
    """For work that outlasts its transaction: whether the co-GM who asked for it has lost his link since.

    It asks the database, since the command line revokes from another process.
    """
    store, co_gm, looked = request.app.state.store, request.state.get("co_gm"), time.monotonic()

    def is_revoked() -> bool:
        nonlocal looked
        if co_gm is None or time.monotonic() < looked + RECHECK:
            return False
        looked = time.monotonic()
        try:
            with store.reading() as connection:
                return not co_gms.by_digests(connection, [co_gm.digest])
        except StoreError:  # A link that cannot be checked opens nothing.
            return True

    return is_revoked


def revoked() -> NotAuthorizedException:
    return NotAuthorizedException(_("This co-GM's link is wrong or has been revoked. Ask the GM for a new one."))


def closed(co_gm: CoGm) -> PermissionDeniedException:
    return PermissionDeniedException(
        _("Your link is for running «{game}». Only the GM whose desk this is can do this.", game=co_gm.game)
    )
