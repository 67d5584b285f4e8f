"""A round from a phone, and by a co-GM, in real Chromium."""

from playwright.sync_api import expect

from otryad.games.game import look
from otryad.games.posts import editions
from otryad.text import speaking
from tests.web.browsing import PHONE, clipboard, press

# Loopback counts as secure, which a phone's plain HTTP does not.
AS_OVER_HTTP = "Object.defineProperty(navigator, 'clipboard', {value: undefined})"


def test_the_switch_lets_a_phone_play_a_round(at_home, desk, open_page, store, sample, audit):
    sample()
    desk.get_by_role("link", name="On your phone").click()
    press(desk, "Open to the home network")
    expect(desk.locator(".qr")).to_be_visible()
    audit(desk)
    phone = open_page(desk.locator("#phone-link").input_value(), **PHONE, has_touch=True, is_mobile=True)
    phone.add_init_script(AS_OVER_HTTP)
    phone.locator("a.entry").tap()
    phone.locator("[name=thread]").fill("Jack: I fire at Gunner")
    press(phone, "Разобрать заявки")
    expect(phone.locator("#taken")).to_be_visible()
    audit(phone)
    press(phone, "Бросить кубы")
    phone.wait_for_url("**/draft")
    audit(phone)
    press(phone, "К посту")
    press(phone, "Опубликовать и скопировать")
    expect(phone.locator("#toasts")).to_contain_text("опубликован и скопирован")
    audit(phone)
    with speaking("ru"):
        assert clipboard(desk) == look(store, "Game", editions.get_post).messages[0]
    phone.get_by_role("link", name="Открыт для сети").tap()
    phone.wait_for_url("**/home-network")
    press(phone, "Закрыть для домашней сети")
    expect(phone.locator("#switch")).to_contain_text("стол закрыт")
    expect(phone.locator(".qr")).to_have_count(0)


def test_a_co_gm_is_invited_plays_a_round_and_is_revoked(desk, open_page, sample, audit):
    sample()
    desk.goto("/games/Game/players")
    desk.get_by_role("link", name="Invite a co-GM").click()
    desk.get_by_label("The co-GM's name").fill("Анна")
    press(desk, "Make a link")
    press(desk, "Copy")
    expect(desk.locator("#toasts")).to_contain_text("Copied")
    audit(desk)
    anna = open_page(clipboard(desk), locale="ru")
    anna.locator("[name=thread]").fill("Jack: I fire at Gunner")
    press(anna, "Разобрать заявки")
    press(anna, "Бросить кубы")
    anna.locator("a[data-peek]").first.click()
    expect(anna.locator("#peeked .rule")).to_be_visible()
    anna.keyboard.press("Escape")
    press(anna, "К посту")
    press(anna, "Опубликовать и скопировать")
    expect(anna.locator("#history")).to_contain_text("Анна: публикация")
    audit(anna)
    desk.on("dialog", lambda dialog: dialog.accept())
    press(desk, "Revoke")  # From a page of the round before hers.
    expect(desk.locator("#co-gms")).not_to_contain_text("Анна")
    assert anna.request.get("/games/Game/post").status == 401
