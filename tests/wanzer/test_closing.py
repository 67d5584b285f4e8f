"""The assault and the ram."""

import pytest

from otryad.field.plane import Place, distance
from tests.wanzer.staging import ADJACENT, FAR, MISS, NEAR, PARTIAL, SUCCESS


@pytest.fixture
def duel(stage):
    stage.pilot(speed=2, right_hand="mg_medium")
    stage.npc(armour="P", right_hand="mg_medium")
    return stage


@pytest.mark.rule("wanzer", "move.assault", "stat.speed", "tag.assault")
def test_an_assault_trades_damage_once_its_picks_are_made(duel):
    duel.assault((3, 3), picks=())
    assert (duel.total, duel["foe"].damage, duel["ace"].damage, duel["ace"].moving) == (8, 0, 0, True)
    duel.say("deal_more", "take_less")
    assert (duel["foe"].damage, duel["ace"].damage, duel.asked) == (2, 1, [])


@pytest.mark.parametrize(("dice", "picks"), [((3, 3), 2), ((4, 4), 3), ((6, 6), 3)])
def test_the_result_sets_the_number_of_picks(duel, dice, picks):
    duel.assault(dice, picks=["cow"])
    (question,) = duel.questions
    assert (question.code, question.least, question.most, question.default) == ("picks_again", picks, picks, None)
    assert f"the order picks 1, but the result gives {picks}" in duel.post()


@pytest.mark.parametrize(("switch", "damage"), [(False, (0, 0)), (True, (1, 2))])
def test_a_missed_assault_trades_nothing_but_shows_the_gm_the_reply(duel, switch, damage):
    duel.battle.switches.assault_miss_trades = switch
    duel.assault(MISS)
    assert duel.questions[0].details["damage"] == 2
    duel.say("setback")
    assert (duel["foe"].damage, duel["ace"].damage) == damage


def test_the_reply_lands_even_if_the_assault_destroys_its_maker(stage):
    stage.pilot(right_hand="mg_large")
    stage.npc(boss=False, right_hand="mg_medium")
    stage.assault(picks=("deal_more", "cow"))
    assert (stage["foe"].can_act, stage["ace"].damage, stage["foe"].felled_by) == (False, 2, "ace")


def test_control_takes_the_position_with_its_cover_and_flag(stage):
    stage.pilot(right_hand="mg_large")
    stage.npc(cover=2, high_ground=True, flag="the bridge is shut")
    stage.assault()
    ace, foe = stage["ace"], stage["foe"]
    assert (ace.cover, ace.high_ground, ace.flag, distance(ace, foe)) == (2, True, "the bridge is shut", 5)
    assert (foe.damage, foe.cover, foe.flag) == (1, 0, "")
    stage.overrule("flag_taken", "the convoy rolls")
    stage.gm("end_round")
    assert "ace: holds the flag: the convoy rolls." in stage.post()


def test_a_cowed_foe_drops_his_attack(duel):
    duel.pilot("mate")
    duel.do("foe", "open_fire", "mate")
    duel.assault((3, 3))
    assert (duel["foe"].cowed, duel.battle.threats, duel.asked) == (True, [], [])


def test_an_empty_position_can_be_stormed(stage):
    stage.pilot()
    stage.assault(target=None, to=[200, 0])
    assert stage["ace"].x == 200


@pytest.mark.rule("wanzer", "tag.melee", "item.fist")
def test_a_melee_weapon_closes_in_and_both_sides_use_that_range(stage):
    stage.pilot(right_hand="spike")
    stage.npc(right_hand="shotgun_medium", left_hand="rod")
    stage.assault(picks=("take_less", "cow"))
    assert (distance(stage["ace"], stage["foe"]), stage["foe"].damage, stage["ace"].damage) == (5, 2, 2)
    stage.overrule("weapon", "left_hand")
    assert stage["ace"].damage == 0
    stage.assault(picks=("deal_more", "cow"), weapon="left_hand")
    assert stage["foe"].damage == 3


@pytest.mark.parametrize(
    ("own", "foes", "code"),
    [
        ({}, {"x": FAR}, "too_far_to_rush"),
        ({}, {"kind": "helicopter"}, "out_of_reach"),
        ({"prone": True}, {}, "must_stand"),
        ({"going": "rough"}, {}, "rough"),
        ({"going": "impassable"}, {}, "impassable"),
    ],
)
def test_an_assault_that_cannot_be_made(stage, own, foes, code):
    stage.pilot(right_hand="spike", **own)
    stage.npc(**foes)
    stage.assault()
    assert stage.is_refused(code)


@pytest.mark.rule("wanzer", "item.blade", "tag.cutting")
@pytest.mark.parametrize(("mode", "cover", "damage"), [(None, 0, 3), (None, 1, 2), ("piercing", 0, 1)])
def test_only_cover_stops_a_cut(stage, mode, cover, damage):
    stage.pilot(right_hand="blade")
    stage.npc(armour="IPT", left_hand="shield_light", cover=cover)
    stage.assault(mode=mode)
    assert stage["foe"].damage == damage


@pytest.mark.rule("wanzer", "special.ram", "skill.ram", "stat.power")
def test_a_ram_hurts_both_past_their_shields(stage):
    stage.pilot(power=2, speed=1, armour="I", skills=["ram"])
    stage.npc(armour="I", left_hand="shield_heavy", left_hand_plating="impact", right_hand="mg_large")
    stage.do("ace", "ram", "foe", (5, 4), picks=["take_less", "knock_down", "keep_balance"])
    ace, foe = stage["ace"], stage["foe"]
    assert (foe.damage, foe.prone, ace.damage, ace.forward, ace.used_skills) == (2, True, 1, 0, ("ram",))


@pytest.mark.parametrize(
    ("picks", "after"), [(["take_less", "keep_balance"], (1, 0, 0)), (["deal_more", "knock_down"], (2, 1, -1))]
)
def test_a_weak_ram_deals_one_and_what_is_not_picked_befalls_him(stage, picks, after):
    stage.pilot(power=-1, speed=2, skills=["ram"])
    stage.npc()
    stage.do("ace", "ram", "foe", (3, 3), picks=picks)
    assert (stage["foe"].damage, stage["ace"].damage, stage["ace"].forward) == after


def test_a_ram_needs_the_skill_unless_the_gm_allows_it(stage):
    stage.pilot()
    stage.npc()
    stage.do("ace", "ram", "foe", PARTIAL)
    assert stage.is_refused("skill_unknown")
    stage.do("ace", "ram", "foe", PARTIAL, allow=True)
    assert stage.asked == ["picks"]


def test_no_frame_can_be_given_up_for_ones_own_ram(stage):
    stage.pilot(power=2, damage=3, skills=["ram"])
    stage.npc(x=ADJACENT)
    stage.do("ace", "ram", "foe", PARTIAL, picks=["deal_more", "keep_balance"])
    assert (stage["ace"].can_act, stage["foe"].damage) == (False, 4)


def test_a_steady_machine_falls_only_if_the_gm_says_so(stage):
    stage.pilot(skills=["ram"])
    stage.npc(steady=True)
    stage.do("ace", "ram", "foe", PARTIAL, picks=["knock_down", "keep_balance"])
    assert not stage["foe"].prone
    stage.overrule("steady", "yes")
    assert stage["foe"].prone


@pytest.mark.rule("wanzer", "special.fight_together")
def test_partners_share_one_roll_its_damage_and_its_miss(stage):
    stage.pilot(right_hand="mg_small")
    stage.npc("mate", "squad", x=0, y=100, right_hand="mg_medium")
    stage.npc(right_hand="mg_small")
    stage.fire(SUCCESS, together_with="mate")
    assert (stage["foe"].damage, len(stage.rolls("mate"))) == (3, 0)
    stage.fire(MISS, together_with="mate")
    stage.say("harm")
    assert (stage["foe"].damage, stage["ace"].damage, stage["mate"].damage) == (3, 1, 1)
    stage.gm("deal_damage", "ace", amount=1, tags=["area"])
    assert (stage["ace"].damage, stage["mate"].damage) == (2, 2)
    stage.fire(together_with="foe")
    assert stage.is_refused("not_a_partner")
    stage.fire(target="mate", together_with="mate")
    assert stage.is_refused("partner_is_target")


def test_the_gm_says_whether_a_longer_weapon_keeps_the_shorter_off(stage):
    stage.pilot(right_hand="rod")
    stage.npc(right_hand="spike")
    stage.assault()
    assert (stage["ace"].damage, stage["foe"].damage) == (2, 1)
    stage.overrule("outreached", "yes")
    assert (stage["ace"].damage, stage["foe"].damage) == (1, 1)


@pytest.mark.rule("wanzer", "special.fight_together", "tag.area")
def test_a_reply_over_an_area_hits_both_partners(stage):
    stage.pilot(right_hand="mg_small")
    stage.npc("mate", "squad", x=0, y=100)
    stage.npc(right_shoulder="mortar_light")
    stage.assault(picks=("take_less", "cow"), together_with="mate")
    assert (stage["ace"].damage, stage["mate"].damage) == (1, 2)


@pytest.mark.parametrize(("sheet", "x"), [({}, 695), ({"lost": ["legs"]}, 0)])
def test_a_partner_who_can_walk_keeps_up(stage, sheet, x):
    stage.pilot()
    stage.npc("mate", "squad", x=0, **sheet)
    stage.npc(x=FAR)
    stage.do("ace", "advance", dice=SUCCESS, towards="foe", picks=["arrive"], together_with="mate")
    assert (stage["ace"].x, stage["mate"].x) == (700, x)


@pytest.mark.parametrize(("picks", "cover"), [(("control", "cow"), 2), (("deal_more", "cow"), 0)])
def test_an_assault_wins_a_landmarks_cover_only_by_taking_the_position(stage, picks, cover):
    stage.battle.places = (Place(name="bunker", x=NEAR, y=0, cover=2),)
    stage.pilot(right_hand="spike")
    stage.npc(cover=2)
    stage.assault(picks=picks)
    assert (stage["ace"].x, stage["ace"].cover) == (NEAR - 5, cover)


def test_an_assault_on_an_empty_position_ends_on_it(stage):
    stage.battle.places = (Place(name="bunker", x=NEAR, y=0, cover=2),)
    stage.pilot()
    stage.assault(target=None, to=[NEAR, 0])
    assert (stage["ace"].x, stage["ace"].cover, stage["ace"].damage) == (NEAR, 2, 0)
