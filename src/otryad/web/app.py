"""The application: every page's routes, behind the right guard."""

import mimetypes
from importlib.util import find_spec
from pathlib import Path

from litestar import Litestar, Router
from litestar.datastructures import CacheControlHeader, State
from litestar.static_files import create_static_files_router

from otryad.store.database import Store
from otryad.web import pages
from otryad.web.allowances import Allowances
from otryad.web.api import api_router, openapi_config
from otryad.web.errors import explain
from otryad.web.guards import envelope, gm_only
from otryad.web.settings import Settings
from otryad.web.visit import MAX_BODY, Repeats


def create_app(store: Store, settings: Settings) -> Litestar:
    return equipped(bare_app(), store, settings)


def bare_app() -> Litestar:
    """The routes, which are slow to build and the same for any desk."""
    return Litestar(
        [
            Router("/", route_handlers=pages.gather("ROUTES"), guards=[gm_only]),
            *pages.gather("OPEN_ROUTES"),
            api_router(),
            *_files(),
        ],
        exception_handlers={Exception: explain},
        request_max_body_size=MAX_BODY,
        openapi_config=openapi_config(),
        logging_config=None,
    )


def equipped(app: Litestar, store: Store, settings: Settings) -> Litestar:
    tabs = sorted(pages.gather("TABS"), key=lambda tab: tab.place)
    allowances = Allowances()
    app.state = State(
        {"store": store, "settings": settings, "tabs": tabs, "repeats": Repeats(), "allowances": allowances}
    )
    app.asgi_handler = envelope(app.asgi_handler, settings, allowances)
    return app


def _files() -> list[Router]:
    # Windows takes these from the registry, where they are often wrong; a browser then refuses our modules.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)
    roboto = find_spec("font_roboto")
    fonts = Path(roboto.origin if roboto and roboto.origin else __file__).with_name("files")
    static = Path(__file__).with_name("static")
    return [
        create_static_files_router("/static", [static], cache_control=CacheControlHeader(no_cache=True)),
        create_static_files_router(
            "/fonts", [fonts], name="fonts", cache_control=CacheControlHeader(max_age=30 * 86_400)
        ),
    ]
