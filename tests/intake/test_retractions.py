"""The words that are marked in a post whose writer thinks better of a place or a target."""

import pytest

from otryad.engine.forms.values import find_unit
from otryad.intake.threads import OrderReader
from tests.intake.test_details import MAP, stage


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Спринт к часовне... хотя нет, к окопу.", ("Спринт", "к окопу")),
        ("Спринт к колодцу... хотя нет, к окопу.", ("Спринт", "к окопу")),
        ("I run to D4, no wait, to D5", ("I run", "to D5")),
        ("Бегу к часовне, нет, лучше к Быку", ("Бегу", "к Быку")),
        ("кидаю гранату в окоп, хотя нет, в часовню", ("кидаю гранату", "в часовню")),
        ("Стреляю в Вожака из пистолета, то есть в Огра. 1д10 = 4", ("Стреляю", "из пистолета", "в Огра")),
        ("Зоя стреляет в Вожака... хотя нет, лучше в Огра", ("Зоя стреляет", "в Огра")),
        ("Бегу к часовне и стреляю в Вожака, хотя нет, в Огра", ("Бегу к часовне", "стреляю", "в Огра")),
        ("Стреляю в Вожака, то есть в Огра, и бегу к окопу", ("Стреляю", "в Огра", "бегу к окопу")),
        ("Стреляю в Вожака, хотя нет, стреляю в Огра", ("стреляю в Огра",)),
        ("бегу к часовне, хотя нет, не к окопу", ("бегу к часовне",)),
        ("кидаю гранату в Вожака, хотя нет, в окоп", ("кидаю гранату в Вожака",)),
    ],
)
def test_they_are_those_that_the_order_rests_on(text, marked):
    system, battle = stage("skirmish", MAP)
    reader, writer = OrderReader(system, battle, {}, for_gm=True), find_unit(battle, "Зоя")
    assert reader.marks(writer, text, reader.read(writer, text)) == marked


def test_the_readmes_example_shows_them(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OTRYAD_LANG", "ru")
    cli("new", "game", "skirmish", "--sample")
    (thread := tmp_path / "thread.txt").write_text("Бык: Спринт к воронке... хотя нет, к стене.", encoding="utf-8")
    cli("orders", "game", thread)
    assert "Спринт … к стене" in cli("posts", "game").out
