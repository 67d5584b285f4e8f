"""Who gets in: the checks on every request, and the GM's key for the routers that ask for it."""

import ipaddress
import secrets
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from litestar import Request
from litestar.datastructures import MutableScopeHeaders
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from otryad.text import LANGUAGES, language, speaking, translator
from otryad.web.settings import Settings

_ = translator(__name__)
AnyRequest: TypeAlias = Request[Any, Any, Any]
KEY_COOKIE, LANGUAGE_COOKIE, THEME_COOKIE = "otryad_key", "otryad_language", "otryad_theme"
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


def envelope(app: ASGIApp, settings: Settings) -> ASGIApp:
    """Around every request, even for a page that does not exist: the Host check, the language and the headers."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name in HEADERS.keys() - set(headers):
                    headers[name] = HEADERS[name]
            await send(message)

        request: AnyRequest = Request(scope)
        with speaking(_language_of(request)):
            if is_our_host(request.headers.get("host", ""), settings.hosts):
                await app(scope, receive, send_with_headers)
            else:
                refusal = _("The desk does not answer to this host name.")
                await ASGIResponse(body=refusal, status_code=400, media_type="text/plain")(
                    scope, receive, send_with_headers
                )

    return wrapped


def is_our_host(header: str, names: tuple[str, ...]) -> bool:
    """A stranger's site can point its own name at this machine, but it cannot go by a bare address."""
    try:
        host = urlsplit(f"//{header}").hostname or ""
        return host in ("localhost", *names) or ipaddress.ip_address(host) is not None
    except ValueError:
        return False


def _language_of(request: AnyRequest) -> str:
    """The reader's own choice, else the first of ours that his browser asks for, else the GM's."""
    asked = [part.strip()[:2].lower() for part in request.headers.get("accept-language", "").split(",")]
    return next((code for code in (request.cookies.get(LANGUAGE_COOKIE), *asked) if code in LANGUAGES), language())


def same(given: object, secret: str) -> bool:
    return isinstance(given, str) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())


async def gm_only(request: Any, _handler: object) -> None:
    """The key as a bearer token; or as a cookie, and then a change also needs the token that only our pages hold."""
    settings: Settings = request.app.state.settings
    if not same(request.headers.get("authorization"), f"Bearer {settings.key}"):
        await _check_cookie(request, settings)
    request.state.is_gm = True


async def _check_cookie(request: AnyRequest, settings: Settings) -> None:
    if not same(request.cookies.get(KEY_COOKIE), settings.key):
        raise NotAuthorizedException(
            _("Open the desk by the link that Otryad printed when it started: the link holds the key.")
        )
    if request.method not in ("GET", "HEAD"):
        token = request.headers.get("x-csrf-token")
        if token is None and request.content_type[0] != "application/json":
            token = (await request.form()).get("_csrf")
        if not same(token, settings.csrf_token):
            raise PermissionDeniedException(_("This form did not come from the desk. Reload the page."))
