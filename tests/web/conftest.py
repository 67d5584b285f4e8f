"""`client` talks HTTP to the app in this process; `desk` is real Chromium on a real port. Both hold the GM's key."""

import asyncio
import os
import shutil
import threading
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from litestar.testing import TestClient
from playwright.sync_api import sync_playwright

from otryad.engine.registry import load_system
from otryad.games.library import shelf
from otryad.games.setup import sources
from otryad.web.app import bare_app, equipped
from otryad.web.http.server import listen, origin, server_for
from otryad.web.http.settings import Settings
from tests.web.browsing import PATIENCE

SETTINGS = Settings("the-key-of-the-test-desk")
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
"""The first is Chromium without its windows, tabs and toolbars, which the others build for every test."""
QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    # Each window would otherwise start three more renderers, which cost more than a test does.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,PaintHolding,Translate",
    *("--disable-gpu", "--disable-software-rasterizer"),
]
# Sifted in the page: axe's whole report takes longer to carry out of it than to make.
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"], selectors: false})).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .map(({id, nodes}) => [id, nodes.slice(0, 3).map(({html}) => html)])"""


@pytest.fixture(scope="session")
def routes():
    return bare_app()


@pytest.fixture
def app(routes, store):
    unguarded = routes.asgi_handler
    yield equipped(routes, store, SETTINGS)
    routes.asgi_handler = unguarded


@pytest.fixture
def sample(store):
    """Makes a seeded game from a system's sample, and returns its name."""

    def make(system_id="skirmish", name="Game", sample_name=None):
        system = load_system(system_id)
        return shelf.new_game(store, name, system, sources.from_sample(system, sample_name).battle, seed=1)

    return make


class Client(TestClient):
    def act(self, url, status=200, files=None, **fields):
        """Sends a form as our script does, checks the status, and returns the answer."""
        headers = {"x-otryad": "1", "x-csrf-token": SETTINGS.csrf_token}
        response = self.post(url, data=fields, files=files, headers=headers)
        assert response.status_code == status, response.text
        return response.json() if "json" in response.headers["content-type"] else response.text

    def read(self, url, **query):
        response = self.get(url, params=query or None)
        assert response.status_code == 200, response.text
        return response.text


@pytest.fixture
def stranger(app):
    with Client(app, base_url="http://127.0.0.1") as opened:
        yield opened


@pytest.fixture
def client(app):
    with Client(app, base_url="http://127.0.0.1") as opened:
        opened.get("/enter", params={"key": SETTINGS.key}, follow_redirects=False)
        yield opened


@pytest.fixture(scope="session")
def chromium():
    """Started once, with the event loop that drives it."""
    with sync_playwright() as playwright:
        found = (os.environ.get("OTRYAD_BROWSER"), *map(shutil.which, BROWSERS), playwright.chromium.executable_path)
        path = next((each for each in found if each and Path(each).exists()), None)
        if path is None:
            give_up = pytest.fail if os.environ.get("OTRYAD_REQUIRE_BROWSER") == "1" else pytest.skip
            give_up("no Chromium on PATH; install it, or name a browser in OTRYAD_BROWSER")
        with playwright.chromium.launch(executable_path=path, args=QUIET) as launched:
            loop = asyncio.get_running_loop()
            asyncio._set_running_loop(None)
            yield launched, loop
            asyncio._set_running_loop(loop)


@pytest.fixture
def browser(chromium):
    """Playwright's loop is marked as running only during a test that needs it, or asyncio tests could not start."""
    launched, loop = chromium
    asyncio._set_running_loop(loop)
    yield launched
    asyncio._set_running_loop(None)
    assert launched.contexts == [], "a profile was left open for the next test"


@pytest.fixture
def address(app):
    """Where the app is being served."""
    server = server_for(app)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        served_at = origin("127.0.0.1", listener)
        thread.start()
        yield served_at
        server.should_exit = True
        thread.join()


@pytest.fixture
def open_page(browser, address):
    """Opens a page in a fresh browser profile. The test fails if any of them logs an error."""
    contexts, errors = [], []

    def note(message):
        refused_input = any(f"status of {code}" in message.text for code in (409, 422))
        if message.type == "error" and not refused_input:
            errors.append(message.text)

    def open_one(path=f"/enter?key={SETTINGS.key}", **options):
        usual = {"locale": "en", "viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}
        context = browser.new_context(
            base_url=address, permissions=["clipboard-read", "clipboard-write"], **usual | options
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        page = context.new_page()
        page.goto(path)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def desk(open_page):
    return open_page()


@pytest.fixture
def audit():
    """Fails on a serious accessibility finding, or on a page wider than its window."""

    def check(page):
        page.evaluate(AXE_SCRIPT)
        assert page.evaluate(SERIOUS_FINDINGS) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    return check


@pytest.fixture
def at_home(monkeypatch):
    """Loopback stands in for the home network, so that no test listens anywhere else."""
    for module in ("http.home_network", "desk.sharing", "api.sharing"):
        monkeypatch.setattr(f"otryad.web.{module}.home_addresses", lambda: {"127.0.0.1": "Wi-Fi"})
