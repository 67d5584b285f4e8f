"""Fifteen examples, each worked out by hand from the rulebook's numbers."""

import pytest

from otryad import calc
from otryad.systems.armymen.sprints import sprint_bonus
from tests.armymen.staging import order

DEFAULTS = {
    "strength": 5, "agility": 4, "charisma": 3, "endurance": 2, "attention": 2, "intellect": 1,
    "fortitude": 2, "reaction": 2,
}  # fmt: skip


def result(check, dice=None, **keys):
    return dict(calc("armymen", check, dice, **keys).result)


@pytest.mark.rule("armymen", "stat.combat_skill", "stat.movement", "stat.morale")
def test_1_the_derived_stats(scene):
    scene.green()
    assert (scene["joe"].combat_skill, scene["joe"].movement, scene["joe"].morale) == (5, 12, 2)


@pytest.mark.rule("armymen", "stat.defaults", "build.budget", "build.costs")
def test_2_the_default_sheet_costs_exactly_30(scene):
    scene.green()
    assert {stat: getattr(scene["joe"], stat) for stat in DEFAULTS} == DEFAULTS
    assert result("build", **DEFAULTS) == {"points": 30, "legal": True, "combat_skill": 5, "movement": 12, "morale": 2}
    assert not result("build", **DEFAULTS | {"charisma": 4})["legal"]


@pytest.mark.rule("armymen", "build.exchange", "stat.fortitude_cap", "stat.reaction_cap", "stat.endurance")
def test_3_trading_two_strength():
    traded = [result("build", **DEFAULTS | {"strength": 3, stat: 3}) for stat in ("endurance", "fortitude", "reaction")]
    assert traded[0] == {"points": 30, "legal": True, "combat_skill": 4, "movement": 14, "morale": 2}
    assert [(each["points"], each["legal"]) for each in traded[1:]] == [(30, False), (30, False)]


@pytest.mark.rule("armymen", "detect.roll", "detect.distance", "detect.difficulty", "stat.attention")
def test_4_spotted_at_five_squares(fog):
    fog.face_off(5)
    fog.play(dice={"joe.spot": [6, 4], "foe.conceal": [3]})
    assert fog.sees("green", "foe")
    assert not fog.sees("tan", "joe")
    assert result("spot", [6, 4, 3], attention=2, enemy_attention=2, distance=5)["total"] == 5


@pytest.mark.rule("armymen", "detect.time", "detect.weather", "detect.terrain", "detect.enemy_unmodified")
def test_5_unseen_in_a_wood_on_a_wet_evening(fog):
    fog.battle.conditions.time, fog.battle.conditions.weather = "evening", "light_rain"
    fog.face_off(4, {"attention": 3}, {"attention": 3, "terrain": "forest"})
    fog.play(dice={"joe.spot": [6, 5, 4], "foe.conceal": [2, 3]})
    assert (fog.modifiers("spot")[0], fog.modifiers("conceal")[0]) == (-12, 0)
    assert not fog.sees("green", "foe")


@pytest.mark.rule("armymen", "fire.roll", "fire.distance", "fire.time", "fire.difficulty")
def test_6_a_morning_shot_at_twenty_squares():
    shots = [result("fire", [face], time="morning", distance=20) for face in (71, 69)]
    assert shots == [{"total": 51, "success": True}, {"total": 49, "success": False}]


@pytest.mark.rule("armymen", "fire.skill", "fire.terrain", "fire.posture")
def test_7_a_man_sitting_in_the_grass(scene):
    scene.battle.conditions.time = "evening"
    scene.face_off(10, foe={"terrain": "grass", "posture": "sitting"})
    scene.play(order("joe", "fire", "foe"), dice={"joe.shot": [80], "joe.damage": [1, 1, 1]})
    assert (scene.modifiers("shot"), scene["foe"].wounds) == ([-25], 3)


@pytest.mark.rule("armymen", "fire.moving", "fire.burst")
def test_8_only_a_burst_hits_a_runner():
    keys = {"time": "morning", "distance": 10, "moving": True}
    assert result("fire", [70], **keys) == {"total": 15, "success": False}
    assert result("fire", [70], burst=True, **keys) == {"total": 55, "success": True}


@pytest.mark.rule("armymen", "fire.blind", "fire.weather")
def test_9_even_100_misses_blind_on_a_rainy_night():
    assert result("fire", [100], time="night", weather="rain", blind=True, distance=10) == {
        "total": 15,
        "success": False,
    }


@pytest.mark.rule("armymen", "morale.roll", "morale.cover", "morale.comrades", "morale.artillery", "morale.erosion")
def test_10_a_barrage_in_cover_beside_a_comrade():
    keys = {"fortitude": 2, "morale": 2, "trigger": "artillery", "cover": True, "comrades": 1}
    assert result("morale", [4, 4, 4, 3, 3], **keys) == {"success": True, "fortitude": 2, "morale": 2, "panic": False}
    assert result("morale", [4, 4, 3, 3, 3], **keys) == {"success": False, "fortitude": 1, "morale": 2, "panic": False}


@pytest.mark.rule("armymen", "morale.panic", "stat.fortitude")
def test_11_a_barrage_alone_in_the_open():
    broken = {"success": False, "fortitude": 0, "morale": 0, "panic": True}
    assert result("morale", [6, 6], fortitude=2, morale=2, trigger="artillery") == broken


@pytest.mark.rule("armymen", "morale.vehicles", "morale.outnumbered", "morale.sniper")
@pytest.mark.parametrize(
    ("trigger", "success", "fortitude"), [("vehicles", True, 2), ("outnumbered", False, 2), ("sniper", False, 1)]
)
def test_12_three_threats_to_a_man_in_cover(trigger, success, fortitude):
    checked = result("morale", [3, 3, 3, 3], fortitude=2, morale=2, cover=True, trigger=trigger, n=2)
    assert checked == {"success": success, "fortitude": fortitude, "morale": 2, "panic": False}


@pytest.mark.rule("armymen", "action.inspire", "inspire.effect", "stat.charisma", "action.reaction", "stat.reaction")
def test_13_inspiring_and_reaction(scene):
    scene.face_off(joe={"commander": True})
    scene.green("mate", y=30)
    scene.spare_nerves()
    dice = {"joe.inspire": [2, 4, 4], "joe.reaction": [5, 3], "foe.reaction": [6, 1], "foe.shot": [1]}
    scene.play(order("foe", "fire", "joe"), order("joe", "inspire"), dice=dice)
    assert [scene[name].morale_left for name in ("joe", "mate", "foe")] == [6, 6, 2]
    assert [roll.purpose for roll in scene.played.record.events if hasattr(roll, "faces")][2:] == ["inspire", "shot"]


@pytest.mark.rule("armymen", "sprint.bonus")
def test_14_the_sprint_formula():
    assert [sprint_bonus(total, 12) for total in (11, 18, 24)] == [0, 2, 4]


@pytest.mark.rule("armymen", "craft.attempt", "craft.works", "stat.intellect")
@pytest.mark.parametrize(("pool", "kit"), [([6, 5], ("grenade_b",)), ([4, 4], ())])
def test_15_a_class_b_grenade(scene, pool, kit):
    scene.green(intellect=2)
    scene.play(order("joe", "craft", item="grenade_b"), dice={"joe.craft": [73], "joe.works": pool})
    assert (scene["joe"].kit, scene["joe"].materials) == (kit, 1)
