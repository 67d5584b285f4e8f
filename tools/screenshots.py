"""Retake the pictures in docs/images: `python tools/screenshots.py [path to Chromium]`."""

import argparse
import io
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from otryad.engine.registry import load_system
from otryad.games.game import change
from otryad.games.library import shelf
from otryad.games.setup import sources
from otryad.games.thread.pasting import take_orders
from otryad.store.database import Store
from otryad.text import speaking
from otryad.web.app import create_app
from otryad.web.http.addresses import game_url
from otryad.web.http.server import listen, origin, server_for
from otryad.web.http.settings import Settings

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SETTINGS = Settings("the-key-of-the-screenshots")


class Script(NamedTuple):
    suffix: str
    skirmish: str
    reason: str
    wanzer: str


SCRIPTS = {
    "en": Script(
        ".png",
        "Thunder: «Follow me!» I run to the Truck and fire at the third cultist, rolled 4\n"
        "Jack: Jack hugs the wall. That gun has to go: I fire at the Gunner\n"
        "Bull: No use for a shotgun from here. I sprint to the Wall\n"
        "Fox: I shoot at the Ringleader, or maybe at the Gunner\n"
        "Doc: I cover Bull, firing at Cultist 4",
        "smoke",
        "Needle: I fire at the Tank, rolled 5, 4\nRaven: I assault the Sentry, rolled 2, 4",
    ),
    "ru": Script(
        ".ru.png",
        "Гром: «За мной!» Бегу к грузовику и стреляю в третьего культиста, выпало 4\n"
        "Джек: Джек вжался в стену. Эту машинку надо заткнуть: огонь по пулемётчику\n"
        "Бык: С дробовиком тут делать нечего. Спринт к стене\n"
        "Лиса: Выцеливаю главного\n"
        "Док: Прикрываю Быка, стреляю по Культисту 4",
        "дым",
        "Игла: Веду огонь по танку, выпало 5 и 4\nВорон: Штурмую Часового, выпало 2 и 4",
    ),
}


@contextmanager
def served(store: Store) -> Iterator[str]:
    server = server_for(create_app(store, SETTINGS))
    with listen("127.0.0.1", 0) as listener:
        address, thread = origin("127.0.0.1", listener), threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def staged(store: Store, system_id: str, thread: str) -> str:
    system = load_system(system_id)
    battle = sources.from_sample(system).battle
    game = shelf.new_game(store, battle.title, system, battle, seed=2)
    change(store, game, take_orders, thread)
    return game


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(), scrollTo(0, 0), document.fonts.ready")
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


def shoot(page: Page, store: Store, script: Script) -> None:
    game = staged(store, "skirmish", script.skirmish)
    page.goto(game_url(game, "orders"))
    page.locator(".order > a").nth(1).click()
    page.wait_for_selector("#outlook")
    save(page, f"orders{script.suffix}")

    page.goto(game_url(game, "draft"))
    page.locator(".throw.good").first.click()
    page.locator("#roll-ruling [name=value]").fill("-2")
    page.locator("#roll-ruling [name=why]").fill(script.reason)
    page.keyboard.press("Enter")
    page.wait_for_selector("#changed")
    save(page, f"draft{script.suffix}")

    page.emulate_media(color_scheme="dark")
    page.goto(game_url(staged(store, "wanzer", script.wanzer), "orders"))
    page.wait_for_selector("#outlook")
    save(page, f"feed{script.suffix}")


def main(chromium: str | None) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Store(Path(home))) as store,
        served(store) as address,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        for language, script in SCRIPTS.items():
            page = browser.new_page(base_url=address, locale=language, viewport={"width": 1280, "height": 820})
            page.goto(f"/enter?key={SETTINGS.key}")
            with speaking(language):
                shoot(page, store, script)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    main(sys.argv[1] if sys.argv[1:] else shutil.which("chromium"))
