"""Play a round in real Firefox, with its own clipboard: `python -m tools.firefox [folder for screenshots]`.

It needs Firefox and geckodriver on PATH, and `pip install selenium`. Without a screen, run it under `xvfb-run`: a
headless Firefox has a clipboard of its own, which takes no pictures.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from otryad.games.game import look
from otryad.games.posts import editions
from otryad.games.round.resolved import resolved
from otryad.games.thread.mending import list_posts
from otryad.store.database import Store
from otryad.text import speaking
from tools.screenshots import SETTINGS, served

GAME, PATIENCE = "Лис", 60
CONTROL = "\ue03d" if sys.platform == "darwin" else "\ue009"  # WebDriver's codes for Command and Ctrl.
ENTER = "\ue007"
POST = """<div class="post"><dl class="postprofile"><dt>{0}</dt><dd><b>Сообщения:</b> 17</dd></dl><div>
<h3>Re: Штурм баррикады</h3><p>Сообщение <b>{0}</b> » <time>12 мар 2024, {1}</time></p>
<div class="content">{2}</div></div>
<div>Вернуться к началу</div></div>"""
# Firefox breaks long lines in the HTML that it copies.
STORY = "Дождь не стихает третьи сутки, в сапогах хлюпает вода, а над крышами висит тяжёлый серый дым."
# Only the clipboard's HTML tells what was struck out, and what was quoted.
POSTS = [
    ("Джек", "11:05", f"{STORY} Стреляю в Пулемётчика. <s>Нет, спринт к стене.</s>"),
    ("Док", "11:20", "<blockquote>Стреляю в Пулемётчика.</blockquote>Стреляю по Культисту 4.<br>1d10 = 4"),
]
FORUM = '<!doctype html><meta charset="utf-8"><title>Форум</title>' + "".join(POST.format(*each) for each in POSTS)
REPLY = """<!doctype html><meta charset="utf-8"><title>Ответ</title><textarea></textarea>
<script>onpaste = (event) => { document.title = event.clipboardData.files[0]?.type ?? "text" }</script>"""
NOTE_ERRORS = """() => {
    const note = (text) => sessionStorage.setItem("errors", (sessionStorage.getItem("errors") ?? "") + text);
    note("");
    addEventListener("error", (event) => note(event.message ?? event.target.outerHTML), true);
    addEventListener("unhandledrejection", (event) => note(event.reason));
    addEventListener("securitypolicyviolation", (event) => note(`${event.violatedDirective} ${event.blockedURI}`));
}"""


class Firefox:
    def __init__(self, driver: Any, folder: Path, pictures: Path | None) -> None:
        self.driver, self.folder, self.pictures = driver, folder, pictures

    def until(self, what: str, holds: Callable[[], Any]) -> Any:
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver.support.wait import WebDriverWait

        waiting = WebDriverWait(self.driver, PATIENCE, 0.1, [StaleElementReferenceException])
        return waiting.until(lambda _driver: holds(), what)

    def find(self, selector: str, text: str = "") -> Any:
        def shown() -> Any:
            found = self.driver.find_elements("css selector", selector)
            return next((each for each in found if each.is_displayed() and text in each.text), None)

        found = self.until(f"no {selector} with «{text}»", shown)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def press(self, label: str) -> None:
        self.find("button, a", label).click()

    def shoot(self, name: str) -> None:
        if self.pictures:
            self.driver.get_full_page_screenshot_as_file(str(self.pictures / f"{name}.png"))

    @contextmanager
    def on_the_forum(self, page: str) -> Iterator[None]:
        (file := self.folder / "forum.html").write_text(page, encoding="utf-8")
        desk = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        self.driver.get(file.as_uri())
        yield
        self.driver.close()
        self.driver.switch_to.window(desk)

    def pasted(self) -> tuple[str, str]:
        """What a forum's reply box gets: its kind, and the text."""
        with self.on_the_forum(REPLY):
            (box := self.find("textarea")).send_keys(CONTROL, "v")
            self.until("nothing was pasted", lambda: self.driver.title != "Ответ")
            return self.driver.title, box.get_property("value")


def check(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"FAILED: {what}\n  found:  {found!r}\n  wanted: {wanted!r}")
    print(f"ok: {what}", flush=True)


def play(firefox: Firefox, store: Store) -> None:
    firefox.find("#new [name=name]").send_keys(GAME)
    firefox.press("Начать")
    with firefox.on_the_forum(FORUM):
        firefox.find("body").send_keys(CONTROL, "a", "c")
    firefox.find("[name=thread]").send_keys(CONTROL, "v")
    firefox.press("Разобрать заявки")
    firefox.find("#taken")
    given = [(each.unit, each.target, *each.dice) for each in look(store, GAME, list_posts).orders]
    check("a pasted thread is read, with its HTML", given, [("Джек", "Пулемётчик"), ("Док", "Культист 4", 4)])
    check("a long line stays whole", STORY in look(store, GAME, list_posts).posts[0].text, True)
    firefox.shoot("orders")

    firefox.press("Бросить кубы")
    firefox.find("button.throw").click()
    firefox.find("#roll-ruling [name=value]").send_keys(CONTROL, "a")
    firefox.find("#roll-ruling [name=value]").send_keys("-2")
    firefox.find("#roll-ruling [name=why]").send_keys("дым", ENTER)
    firefox.find("#changed")
    check("a roll is corrected", [each.why for each in look(store, GAME, resolved).draft.amendments.values()], ["дым"])
    firefox.shoot("draft")

    firefox.press("К посту")
    firefox.find("#prose [name=text]").send_keys("Светает.")
    firefox.press("Опубликовать и скопировать")
    firefox.find("#toasts", "опубликован и скопирован")
    post = look(store, GAME, editions.get_post).messages[0]
    check("the post is published and copied", (firefox.pasted(), "Светает." in post), (("text", post), True))
    firefox.shoot("post")

    firefox.press("Копировать картинку")
    firefox.find("#toasts", "Скопировано")
    check("the map is copied", firefox.pasted()[0], "image/png")

    # A phone comes by plain HTTP, and gets no clipboard API.
    firefox.driver.execute_script("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    firefox.driver.execute_script("document.getElementById('toasts').replaceChildren()")
    firefox.find("[data-copy=message-1]").click()
    firefox.find("#toasts", "Скопировано")
    check("the post is copied without the clipboard API", firefox.pasted(), ("text", post))

    for address in [each.get_property("href") for each in firefox.driver.find_elements("css selector", ".tabs a")]:
        firefox.driver.get(address)
        firefox.shoot("tab-" + address.rpartition("/")[2])
    check("no page raises an error", firefox.driver.execute_script("return sessionStorage.getItem('errors')"), "")


def main(pictures: Path | None) -> None:
    from selenium import webdriver

    browser, geckodriver = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (browser and geckodriver):
        sys.exit("Put Firefox and geckodriver on PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = browser, True
    options.set_preference("intl.accept_languages", "ru")
    options.set_preference("network.dns.disabled", True)  # The desk is at a bare address, and nothing else is wanted.
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Store(Path(home))) as store,
        served(store) as address,
        webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver,
        speaking("ru"),
    ):
        print("Firefox", driver.capabilities["browserVersion"])
        driver.set_window_size(1366, 860)
        driver.script.pin(NOTE_ERRORS)
        driver.get(f"{address}/enter?key={SETTINGS.key}")
        firefox = Firefox(driver, Path(home), pictures)
        try:
            play(firefox, store)
        finally:
            firefox.shoot("last")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
