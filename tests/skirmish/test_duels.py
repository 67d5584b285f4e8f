import pytest

from tests.skirmish.staging import face_off, needed, order

FRAIL = {"health": 1, "weapon": "sniper_rifle"}


def trade(scene, action, jack, foe):
    scene.play(order("jack", action, "foe"), order("foe", action, "jack"), dice={"jack": jack, "foe": foe})
    return scene["jack"].is_standing, scene["foe"].is_standing


@pytest.mark.rule("skirmish", "situation.duel", "situation.duel_lethal", "stat.guts")
def test_the_steadier_duellist_kills_and_is_unhurt(scene):
    face_off(scene, 100, FRAIL, FRAIL | {"guts": 6})
    assert trade(scene, "fire", [3, 5], [5, 7]) == (True, False)


def test_a_wounded_duellist_still_answers(scene):
    face_off(scene, 40, {"weapon": "pistol"}, {"weapon": "pistol"})
    trade(scene, "fire", [3, 9, 9], [5, 9, 2])
    assert (scene["jack"].health_left, scene["foe"].health_left) == (2, 2)


def test_the_whole_volley_lands_first(scene):
    face_off(scene)
    assert trade(scene, "fire", [1, 1, 1], [1, 1, 9]) == (True, False)


@pytest.mark.parametrize(
    ("tie", "jack", "foe", "standing"),
    [
        ("simultaneous", [1, 2], [1, 4], (False, False)),
        ("simultaneous", [1, 9], [1, 8], (False, False)),
        ("reroll", [1, 2, 9], [1, 4, 1], (False, True)),
        ("margin", [1, 2], [1, 4], (True, False)),
        ("margin", [1, 9], [1, 8], (False, True)),
    ],
)
def test_a_tied_duel(scene, tie, jack, foe, standing):
    scene.battle.switches.duel_tie = tie
    face_off(scene, 100, FRAIL, FRAIL)
    assert trade(scene, "fire", jack, foe) == standing


@pytest.mark.rule("skirmish", "situation.grenade_duel")
def test_a_grenade_duel_is_on_melee_less_cover(scene):
    face_off(scene, 30, {"melee": 7}, {"cover": "solid"})
    assert trade(scene, "throw", [5, 1], [5, 9]) == (True, False)
    assert (needed(scene, "jack"), needed(scene, "foe")) == ([5, 5], [5, 5])


@pytest.mark.rule("skirmish", "morale.individual_check")
def test_a_commander_never_rolls_for_a_duel(scene):
    face_off(scene, 100, FRAIL, FRAIL)
    scene.add("boss", "guard", rank="commander", x=0, y=1)
    assert trade(scene, "fire", [1, 6], [1, 5]) == (False, True)


def test_a_man_killed_by_a_third_still_fires(scene):
    face_off(scene, 100, FRAIL, FRAIL)
    scene.add("third", "guard", **FRAIL)
    scene.play(order("jack", "fire", "foe"), order("foe", "fire", "third"), dice={"jack": [1], "foe": [1]})
    assert [unit.is_standing for unit in scene.battle.units.values()] == [True, False, False]
