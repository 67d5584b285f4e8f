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
        ("skirmish", "Стреляю в Вожака. Огр опаснее, так что в него", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. У Огра пулемёт, поэтому по нему.", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. А вообще Огр уже ранен, значит его", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Огр ближе - пусть будет он", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Подумал ещё, Огр важнее", "target", "огр"),
        ("skirmish", "Стреляю в Вожака. Раз Бык уже бьёт Вожака, мне остаётся Огр", "target", "огр"),
        (
            "skirmish",
            "стреляю по вожаку. хотя кого я обманываю, не попаду. огр хотя бы в полный рост стоит",
            "target",
            "огр",
        ),
        (
            "skirmish",
            "I fire at the Boss. oh wait Bull already dropped him lol. guess the Ogre gets it",
            "target",
            "ogre",
        ),
        ("skirmish", "Стреляю в Вожака. Из-за угла выходит Огр. Вожак подождёт", "target", "огр"),
        ("skirmish", "бегу к окопу. не, к часовне. а впрочем первая мысль самая верная", "to", "trench"),
        ("skirmish", "палю в вожака¶гм, замени плз на огра если ещё не поздно", "target", "огр"),
        ("skirmish", "стреляю в вожака. мастер, можно поменять на огра?", "target", "огр"),
        ("skirmish", "стреляю в вожака. хм. огр-то ближе, и если дойдет нам всем хана", "target", "огр"),
        ("skirmish", "стреляю в вожака. толку ноль, вся беда от огра. вот им и займусь", "target", "огр"),
        ("skirmish", "бегу к окопу. нет, к часовне. блин. ладно, исходная заявка в силе", "to", "trench"),
        ("skirmish", "Бегу к окопу. Часовня ближе, так что туда", "to", "chapel"),
        ("skirmish", "I shoot the Boss. The Ogre has a gun, so him instead.", "target", "ogre"),
        ("skirmish", "I shoot the Boss. He is in cover, so make it the Ogre", "target", "ogre"),
        ("skirmish", "Стреляю в Вожака. Хотя нет, в Огра. Ладно, оставляем как было", "target", "вожак"),
        ("skirmish", "Бегу к окопу, хотя нет, к часовне. Не, пусть будет первый вариант", "to", "trench"),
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
        ("стреляю в вожака... стоп у меня ж 1 хп. какая стрельба, валю в окоп", "валю в окоп"),
        ("стреляю в вожака. там же бык рядом стоит. пропускаю ход", "пропускаю ход"),
        ("бегу на 10 метров к окопу¶*20, очепятка", "20, очепятка"),
    ],
)
def test_a_deed_that_he_then_goes_against_is_a_guess(post, words):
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
        "Стреляю в Вожака. Огр опаснее, но до него далеко",
        "Стреляю в Вожака. Он опаснее Огра, так что в него",
        "Стреляю в Вожака. Огр далеко, а Вожак рядом, так что в него",
        "Стреляю в Вожака. Огр ревёт, глядя на него",
        "Стреляю в Вожака. Огр следующий, потом в него",
        "Стреляю в Вожака. Огр тупой, ну его",
        "Стреляю в Вожака. Всё как раньше",
        "Стреляю в Вожака. Хм, Огр подождёт",
        "Стреляю в Вожака. Хотя Огр и ближе, но приказ есть приказ",
    ],
)
def test_a_remark_on_another_foe_or_place_raises_no_doubt(post):
    reading = read("skirmish", post)[1]
    assert (reading.order.sure, reading.faults) == (True, ())
