"""The routes of a personal link: who gets in, and at what cost."""

import logging
import time
from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from litestar import route
from litestar.concurrency import sync_to_thread
from litestar.datastructures import MultiDict
from litestar.exceptions import NotAuthorizedException
from litestar.handlers import HTTPRouteHandler

from otryad.games.links import RevokedError, whose
from otryad.store.database import StoreError
from otryad.store.links import Link
from otryad.text import InputError, translator
from otryad.web.allowances import Allowance, Allowances
from otryad.web.guards import PLAY, AnyRequest, address_of
from otryad.web.visit import Reply, Visit

_ = translator(__name__)
MAX_PLAYER_BODY = 64_000
"""Bytes in a player's request. The longest order fits, in any alphabet and percent-encoded."""


class Guest(Visit):
    """A visit by a link. Use cases take the `token`, and check it again in their own transaction."""

    allowance: Allowance

    @cached_property
    def link(self) -> Link:
        return whose(self.store, self.token)

    @property
    def token(self) -> str:
        return self.part("token")

    @property
    def base(self) -> str:
        return PLAY + self.token


GuestView: TypeAlias = Callable[[Guest], Reply]


def by_link(method: str, path: str = "") -> Callable[[GuestView], HTTPRouteHandler]:
    """No cookie is involved, so another site has nothing to ride on, and no form needs a token of its own."""

    def decorate(view: GuestView) -> HTTPRouteHandler:
        async def handle(request: AnyRequest) -> Reply:
            guest = Guest(request)
            allowances: Allowances = request.app.state.allowances
            try:
                return await _admit(guest, allowances, view)
            except RevokedError as error:
                allowances.links.forget(guest.token)
                raise NotAuthorizedException(str(error)) from None
            except StoreError as error:  # It names the GM's files.
                logging.getLogger("otryad").error("%s", error)
                raise InputError(
                    _("The game cannot be opened just now, and nothing was changed. Tell the GM.")
                ) from None

        return route(
            PLAY + "{token:str}" + path,
            http_method=[method],  # type: ignore[list-item]
            status_code=200,
            include_in_schema=False,
            request_max_body_size=MAX_PLAYER_BODY,
        )(handle)

    return decorate


async def _admit(guest: Guest, allowances: Allowances, view: GuestView) -> Reply:
    request = guest.request
    if guest.token not in allowances.links:  # A known one is checked only once, by the use case.
        link = await sync_to_thread(lambda: guest.link)
        allowances.links[guest.token].is_shared = link.is_shared
    guest.allowance = allowances.links[guest.token]
    if guest.allowance.is_shared:
        guest.allowance = allowances.spectators[guest.token, address_of(request)]
    guest.allowance.requests.check(1)
    guest.allowance.requests.spend(1)
    if request.method == "POST":
        sent = (await request.form()).multi_items()
        guest.fields = MultiDict([(name, value) for name, value in sent if isinstance(value, str)])
    async with guest.allowance.turns:
        guest.allowance.work.check(0)
        return await sync_to_thread(_charged, view, guest)


def _charged(view: GuestView, guest: Guest) -> Reply:
    began = time.thread_time()
    try:
        return view(guest)
    finally:
        guest.allowance.work.spend(time.thread_time() - began)
