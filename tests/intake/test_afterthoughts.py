"""Second thoughts that no «хотя нет» announces. The posts are model-written and model-labelled."""

import pytest

from tests.intake.test_changed_minds import read, shown


@pytest.mark.parametrize(
    ("system", "post", "field", "offered"),
    [
        ("skirmish", "Стреляю в Вожака. Ладно, уговорили, в Огра.", "target", "огр"),
        ("skirmish", "Стреляю в Вожака¶*в Огра", "target", "огр"),
        ("skirmish", "Стреляю в Вожака¶Огра*", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Пожалуй что в Огра будет полезнее", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Посовещались, моя цель Огр.", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Мастер, поменяй на Огра, пожалуйста", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Имел в виду Огра", "target", "огр"),
        ("wanzer", "Стреляю по Вожаку. А давайте-ка по Огру.", "target", "огр"),
        ("skirmish", "I shoot the Boss. Fine, you win, the Ogre.", "target", "ogre"),
        ("skirmish", "I shoot the Boss. Change that to the Ogre please.", "target", "ogre"),
        ("skirmish", "I shoot the Boss.¶*Ogre", "target", "ogre"),
        ("skirmish", "Бегу к окопу. Ребята отговорили, к часовне.", "to", "chapel"),
        ("armymen", "Иду на C2¶*C3", "to", "2,2"),
        ("armymen", "Иду на C2 (там должно быть C3)", "to", "2,2"),
        ("armymen", "Иду на C2. Мастер, исправь на C3", "to", "2,2"),
        ("armymen", "Кидаю гранату на F2. Сдвину, F3", "aim_at", "5,2"),
    ],
)
def test_another_target_or_place_after_the_order_is_offered_beside_a_guess(system, post, field, offered):
    battle, reading = read(system, post)
    assert not reading.order.sure
    assert len(reading.faults) == 1
    assert shown(battle, getattr(reading.offers[0], field)) == offered


@pytest.mark.parametrize(
    ("post", "words"),
    [
        ("Бегу к окопу и стреляю в Вожака. Мастер, я тут подумала, я никуда не бегу.", "я никуда не бегу"),
        ("Стреляю в Вожака. Мастер, я в Вожака не стреляю, извини", "я в Вожака не стреляю"),
        ("Бегу к окопу. Нет, не бегу - лечу!", "не бегу"),
        ("Стреляю в Вожака. Нет, я не стреляю, я вершу правосудие.", "я не стреляю"),
        ("I run to the trench and shoot the Boss. Talked it over, I don't run.", "I don't run"),
    ],
)
def test_a_deed_that_he_then_denies_is_a_guess(post, words):
    reading = read("skirmish", post)[1]
    assert not reading.order.sure
    assert reading.unused == (words,)


@pytest.mark.parametrize(
    "post",
    [
        "Стреляю в Вожака. В Огра не стреляю.",
        "Стреляю в Вожака. Огр далеко.",
        "Стреляю в Вожака. Ты следующий, Огр!",
        "Стреляю в Вожака. Смотрю на Огра с ненавистью.",
        "Стреляю в Вожака. В следующем ходу в Огра.",
        "Стреляю в Вожака. Бык, давай по Огру",
        "Стреляю в Вожака. Если убит, то в Огра",
        "Бегу к окопу. У часовни слишком открыто.",
        "Бегу к окопу. Я не бегу от боя, я ищу укрытие.",
        "I shoot the Boss. You're next, Ogre.",
    ],
)
def test_a_remark_on_another_foe_or_place_raises_no_doubt(post):
    reading = read("skirmish", post)[1]
    assert (reading.order.sure, reading.faults) == (True, ())
