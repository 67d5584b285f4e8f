"""Posts whose writer changes his mind, and posts that only look so. All are model-written and model-labelled.

A line is `system | label | post`, with ¶ for a line break. The label is the action and its fields; `none` if he cancels
all; with `?` if what comes instead cannot be read; and `=` for a look-alike. The rules were not tuned on unseen.txt.
"""

from functools import cache
from pathlib import Path

import pytest

from otryad.engine.registry import load_system
from otryad.field.plane import Point
from otryad.games.setup.sources import from_roster, from_scenario
from otryad.intake.posts import without_quotations
from otryad.intake.prose import retractions
from otryad.intake.threads import OrderReader
from tests.intake.test_details import MAP, SHEETS

FILES = sorted((Path(__file__).parent / "second_thoughts").glob("*.txt"))
LINES = [line.split(" | ") for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]
NAMES = {
    False: ("Часовня", "Окоп", "Зоя", "Бык", "Вожак", "Огр"),
    True: ("Chapel", "Trench", "Zoe", "Bull", "Boss", "Ogre"),
}
PLACES = {Point(3, 1): "chapel", Point(5, 0): "trench"}
ONLY_DOUBTED = {
    "Кидаю гранату в Вожака. Блин, гранаты кончились. Тогда стреляю в Огра",
    "I attack the Ogre. Wait, no, don't. Let me think.",
    "Перевязываю Быка, хотя нет, конечно, никаких бинтов",
    "Атакую Огра. Да или нет, решат кубы",
}
"""The reader cannot tell these, and says so."""


@cache
def stage(system, is_english):
    chapel, trench, writer, friend, boss, ogre = NAMES[is_english]
    sheet = (SHEETS | {"armymen": 'kit = ["pistol", "grenade_b"]'}).get(system, "hidden = false")
    text = f"""places = [{{ name = "{chapel}", x = 3, y = 1 }}, {{ name = "{trench}", x = 5, y = 0 }}]
    units = [
      {{ name = "{writer}", player = true, x = 0, y = 0, {sheet} }},
      {{ name = "{friend}", player = true, x = 0, y = 1 }},
      {{ name = "{boss}", x = 10, y = 0 }}, {{ name = "{ogre}", x = 10, y = 5 }},
    ]
    {MAP if system == "armymen" else ""}"""
    battle = from_scenario(load_system(system), text.encode()).battle
    return battle, OrderReader(load_system(system), battle, {}, for_gm=True)


def read(system, post):
    text = post.replace("¶", "\n")
    battle, reader = stage(system, text.isascii())
    return battle, reader.read(next(iter(battle.units.values())), without_quotations(text, set()))


def shown(battle, value):
    if isinstance(value, Point):
        return PLACES.get(value, f"{value.x:g},{value.y:g}")
    return (battle.units[value].name if value in battle.units else str(value)).lower()


@pytest.mark.parametrize(("system", "label", "post"), [x for x in LINES if x[1] != "=" and x[2] not in ONLY_DOUBTED])
def test_what_he_withdrew_is_gone_and_what_he_put_instead_is_read(system, label, post):
    battle, reading = read(system, post)
    action, *fields = label.lower().split()
    if action == "none":
        assert (reading.order, len(reading.offers)) == (None, 1)
        assert "gives no order" in reading.faults[0]
        return
    wanted, order = dict(each.split("=") for each in fields if each != "?"), reading.order
    stated = {key for key in ("target", "to", "towards", "aim_at", "also_at") if getattr(order, key, None)}
    assert (order.action, {key: shown(battle, getattr(order, key)) for key in {*wanted, *stated}}) == (action, wanted)
    if "?" in fields:
        assert not order.sure
        assert reading.faults


@pytest.mark.parametrize(("system", "post"), [(x[0], x[2]) for x in LINES if x[1] == "=" and x[2] not in ONLY_DOUBTED])
def test_a_look_alike_takes_nothing_back(system, post, monkeypatch):
    reading = read(system, post)[1]
    monkeypatch.setattr(retractions, "find_turns", lambda _text: ())
    assert reading == read(system, post)[1]


@pytest.mark.parametrize(
    ("system", "post"),
    [
        *((system, post) for system, _label, post in LINES if post in ONLY_DOUBTED),
        ("skirmish", "Стреляю в Вожака. Хотя нет, пусть живёт"),
        ("skirmish", "Стреляю в Вожака. Нет."),
        ("skirmish", "Стреляю в Вожака. Не, спрячусь"),
        ("skirmish", "I shoot the Boss. Actually, let's go with the Ogre."),
        ("skirmish", "Бегу к окопу. UPD: стреляю в Вожака"),
        ("skirmish", "Бегу к окопу и стреляю в Вожака. Хотя нет, стреляю в Огра"),
        ("skirmish", "Стреляю в Огра. " + "Хотя нет, в Вожака. Нет, в Огра. " * 5),
    ],
)
def test_an_unclear_second_thought_leaves_a_guess_and_a_notice(system, post):
    reading = read(system, post)[1]
    assert not reading.order.sure
    assert reading.faults


def test_an_unknown_place_is_named_and_the_first_one_offered():
    reading = read("skirmish", "Бегу к окопу, хотя нет, к стене")[1]
    assert reading.faults == ("«к стене» replaces «к окопу», but names nothing known in this battle.",)
    assert reading.offers[0].to == Point(5, 0)


def test_otherwise_is_a_fallback_and_no_second_thought():
    battle, reading = read("skirmish", "Если Вожак на виду, стреляю в него, а нет — в Огра")
    assert [shown(battle, key) for key in (reading.order.target, reading.order.else_target)] == ["вожак", "огр"]


@pytest.mark.parametrize(
    ("post", "wanted"),
    [
        ("Янек, огонь по Вожаку. Хотя нет, по Огру", [("янек", "огр", True)]),
        ("Янек, огонь по Вожаку. Хотя нет, отмена", [("янек", "вожак", False)]),
        ("Стреляю в Вожака. Хотя нет, пусть Янек стреляет в Огра", [("зоя", "вожак", False), ("янек", "огр", False)]),
        ("Янек, огонь по Вожаку. Я стреляю в Огра. Хотя нет, жду", [("зоя", "none", False), ("янек", "вожак", False)]),
    ],
)
def test_an_order_to_another_may_be_taken_back_too(post, wanted):
    system = load_system("skirmish")
    battle = from_roster(system, "name;side;player;owner\nЗоя;A;yes;z\nЯнек;A;yes;z\nВожак;B;no;\nОгр;B;no;").battle
    orders = OrderReader(system, battle, {}, for_gm=True).read(next(iter(battle.units.values())), post).orders
    assert [(shown(battle, each.unit), shown(battle, each.target), each.sure) for each in orders] == wanted


def test_a_feeds_earlier_move_is_not_what_a_post_takes_back_within_itself():
    assert not read("wanzer", "Открываю огонь по Вожаку. Хотя нет, уклоняюсь")[1].corrects


def test_a_numbered_update_turns_the_post_like_any_other():
    first, second = (read("skirmish", f"бегу к окопу. {word} стреляю в вожака")[1] for word in ("upd", "upd2"))
    assert (second.order.action, second.order.sure, second.faults) == ("fire", False, first.faults)
