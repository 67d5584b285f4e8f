"""Threats, evasion, guards, armour, frames and the GM's own moves."""

import pytest

from tests.wanzer.staging import ADJACENT, MISS, NEAR, PARTIAL, SUCCESS


@pytest.mark.rule("wanzer", "addition.threat", "stat.agility")
def test_an_npcs_attack_hangs_until_it_is_evaded(stage):
    stage.pilot(agility=1)
    stage.npc(right_hand="mg_medium")
    stage.do("foe", "open_fire", "ace", (6, 6))
    assert (stage.rolls("foe"), stage.options) == ([], ("evade", "take_it"))
    stage.gm("end_round")
    assert stage.asked == ["threatened"]
    stage.do("ace", "evade", None, (4, 5))
    assert (stage.stat, stage["ace"].damage, stage.asked, stage.battle.threats) == ("agility", 0, [], [])


def test_an_answer_can_evade_too_and_a_partial_takes_no_damage(stage):
    stage.pilot()
    stage.npc(right_hand="mg_medium")
    stage.do("foe", "open_fire", "ace")
    stage.say("evade", dice=PARTIAL)
    assert "harm" not in stage.options
    stage.say("narrated")
    stage.say("you back into the river")
    assert stage["ace"].damage == 0
    assert "ace: the price: you back into the river." in stage.post()


@pytest.mark.rule("wanzer", "special.shield", "tag.shield", "rule.cover")
@pytest.mark.parametrize(
    ("sheet", "attack", "damage"),
    [
        ({}, {}, 1),
        ({"cover": 1}, {}, 0),
        ({}, {"rear": True}, 2),
        ({"cover": 1}, {"past_cover": True}, 1),
        ({"left_hand_plating": "impact"}, {}, 2),
    ],
)
def test_a_missed_evasion_meets_armour_shield_and_cover(stage, sheet, attack, damage):
    stage.pilot(armour="P", left_hand="shield_light", **sheet)
    stage.npc(right_hand="mg_large")
    stage.do("foe", "open_fire", "ace", **attack)
    stage.do("ace", "evade", None, (2, 3))
    assert stage.questions[0].details["damage"] == 3
    stage.say("harm")
    assert (stage["ace"].damage, stage["ace"].xp) == (damage, 1)


def test_a_prone_machine_can_neither_evade_nor_use_its_shield(stage):
    stage.pilot(left_hand="shield_heavy", prone=True)
    stage.npc(right_hand="mg_medium")
    stage.do("foe", "open_fire", "ace")
    stage.do("ace", "evade", None, SUCCESS)
    assert stage.is_refused("cannot_evade")
    assert stage.options == ("take_it",)
    stage.say("take_it")
    stage.do("ace", "stand_up")
    assert (stage["ace"].damage, stage["ace"].prone) == (2, False)


@pytest.mark.rule("wanzer", "stat.stealth")
def test_a_pulse_is_evaded_on_stealth(stage):
    stage.pilot(stealth=-2, agility=3)
    stage.npc(right_shoulder="emp_medium")
    stage.do("foe", "emp_attack", "ace")
    stage.do("ace", "evade", None, PARTIAL)
    assert (stage.stat, stage.result) == ("stealth", "miss")
    stage.say("harm")
    stage.say("jam_arms", "jam_info")
    assert (stage["ace"].jammed, stage["ace"].damage) == (("jam_arms", "jam_info"), 0)


def test_a_threat_passes_with_its_source(stage):
    stage.pilot(right_hand="mg_large")
    stage.npc(right_hand="mg_medium", damage=5)
    stage.do("foe", "open_fire", "ace")
    stage.fire()
    assert (stage.asked, stage.battle.threats) == ([], [])


@pytest.mark.parametrize(
    ("pick", "check"),
    [
        ("harm", lambda stage: stage["ace"].damage == 2),
        ("threat", lambda stage: stage.asked == ["threatened"]),
        ("setback", lambda stage: stage["ace"].forward == -1),
        ("topple", lambda stage: stage["ace"].prone),
        ("misfire", lambda stage: stage["ace"].empty == ("right_hand",)),
    ],
)
@pytest.mark.rule("wanzer", "addition.prices")
def test_the_ready_hard_moves(stage, pick, check):
    stage.pilot(right_hand="mg_small")
    stage.npc(right_hand="mg_medium")
    stage.fire(MISS)
    assert not check(stage)
    stage.say(pick)
    assert check(stage)


def test_a_price_is_first_of_all_another_foes_attack(stage):
    stage.pilot(right_hand="mg_small")
    stage.npc(right_hand="mg_medium")
    stage.npc("other", y=100, right_hand="mg_medium")
    stage.fire(PARTIAL)
    stage.say("threat")
    assert stage.questions[0].other == "other"


@pytest.mark.rule("wanzer", "rule.frame_sacrifice", "rule.arm_loss")
def test_a_frame_may_go_instead_of_the_damage_and_takes_its_gear(stage):
    stage.pilot(damage=3, left_hand="mg_small", left_shoulder="rocket_light")
    stage.npc()
    stage.gm("deal_damage", "ace", amount=3)
    assert stage.options == ("take_damage", "right_arm", "left_arm", "legs")
    stage.say("left_arm")
    assert (stage["ace"].damage, stage["ace"].lost, stage.derived()["ammo_left"]) == (3, ("left_arm",), 0)
    stage.fire()
    assert stage.is_refused("no_weapon")


@pytest.mark.rule("wanzer", "rule.damage", "rule.eject", "frame.torso")
@pytest.mark.parametrize(("amount", "fights_on"), [(2, True), (3, False)])
def test_the_sixth_point_ejects_the_pilot(stage, amount, fights_on):
    stage.pilot(damage=3)
    stage.gm("deal_damage", "ace", amount=amount)
    stage.say("take_damage")
    assert (stage["ace"].can_act, "the pilot ejects" in stage.post()) == (fights_on, not fights_on)
    stage.do("ace", "wait")
    assert stage.objections() == ["out_of_action"] * (not fights_on)


@pytest.mark.parametrize(
    ("taken", "amount", "switch", "offered"),
    [
        (0, 2, False, False),
        (0, 4, False, True),
        (2, 2, False, True),
        (2, 2, True, False),
        (3, 1, True, True),
        (5, 0, False, False),
    ],
)
def test_when_a_frame_is_offered(stage, taken, amount, switch, offered):
    stage.battle.switches.sacrifice_after_three = switch
    stage.pilot(damage=taken)
    stage.gm("deal_damage", "ace", amount=amount)
    assert bool(stage.asked) == offered


@pytest.mark.rule("wanzer", "rule.frame_armour")
@pytest.mark.parametrize(("lost", "cap", "damage"), [([], False, 0), (["legs"], False, 1), ([], True, 1)])
def test_the_armour_of_intact_frames_adds_up(stage, lost, cap, damage):
    stage.battle.switches.armour_cap = cap
    stage.pilot(armour="PP", leg_armour="P", lost=lost)
    stage.gm("deal_damage", "ace", amount=3, tags=["piercing"])
    assert stage["ace"].damage == damage


@pytest.mark.rule("wanzer", "rule.legs_loss", "frame.legs", "special.tech_work", "tag.repair")
def test_lost_legs_fail_outright_until_they_are_mended(stage):
    stage.pilot(agility=2, lost=["legs"])
    stage.pilot("mate", accuracy=1, left_hand="multitool")
    stage.do("ace", "evade")
    assert (stage.result, stage.rolls("ace"), stage["ace"].xp) == ("miss", [], 0)
    stage.say("topple")
    stage.do("mate", "tech_work", "ace", (5, 5))
    assert (stage.total, stage.derived("mate")["supply_left"], stage.derived()["speed"]) == (11, 3, -3)
    stage.do("ace", "stand_up")
    stage.do("ace", "evade", None, (6, 4))
    assert stage.total == 7


@pytest.mark.parametrize(
    ("amount", "face", "standing"), [(2, None, True), (3, 4, True), (3, 3, False), (4, None, False)]
)
def test_the_npc_scale(stage, amount, face, standing):
    stage.npc(boss=False)
    stage.gm("deal_damage", "foe", amount=amount)
    if face:
        stage.reroll(face)
    assert (stage["foe"].can_act, len(stage.rolls("foe"))) == (standing, bool(face))


def test_critical_damage_may_cost_an_npc_a_frame(stage):
    stage.npc(boss=False)
    stage.gm("deal_damage", "foe", amount=2)
    stage.overrule("critical", "legs")
    assert stage["foe"].lost == ("legs",)


@pytest.fixture
def guarded(stage):
    stage.pilot()
    stage.pilot("guard", x=-ADJACENT, armour="P", right_hand="mg_small")
    stage.npc(right_hand="mg_large")
    stage.do("foe", "open_fire", "ace")
    stage.do("guard", "defend", "ace", SUCCESS)
    stage.say("take_it")
    return stage


@pytest.mark.rule("wanzer", "move.defend")
@pytest.mark.parametrize(
    ("picks", "damage", "left"),
    [
        (["nothing"], [3, 0, 0], 3),
        (["soften", "soften"], [1, 0, 0], 1),
        (["interpose", "soften"], [0, 2, 0], 2),
        (["punish", "punish", "soften"], [2, 0, 2], 0),
    ],
)
def test_a_guard_spends_his_holds_as_the_hit_comes_in(guarded, picks, damage, left):
    guarded.say(*picks)
    assert [guarded[name].damage for name in ("ace", "guard", "foe")] == damage
    assert guarded["guard"].defend_holds == left


def test_a_guard_opens_the_attacker_to_an_ally_and_his_holds_lapse_when_he_leaves(guarded):
    guarded.say("open_up")
    guarded.do("guard", "spend_hold", "foe", picks=["punish"])
    assert (guarded["foe"].damage, guarded["guard"].defend_holds) == (1, 1)
    guarded.do("guard", "walk", to=[-100, 0])
    assert guarded["guard"].defend_holds == 0
    guarded.assault(picks=())
    assert guarded.total == 9


@pytest.mark.parametrize(("x", "code"), [(100, "not_adjacent"), (ADJACENT, "no_threat")])
def test_one_defends_only_from_beside_and_against_a_present_threat(stage, x, code):
    stage.pilot()
    stage.pilot("guard", x=x)
    stage.do("guard", "defend", "ace", SUCCESS)
    assert stage.is_refused(code)


@pytest.mark.rule("wanzer", "addition.gm_moves")
def test_the_gm_announces_a_threat_and_later_deals_its_damage(stage):
    stage.pilot()
    stage.npc(right_hand="mg_medium")
    stage.gm("threaten", "ace", by="foe", text="Tracers rake the wall")
    assert "ace: comes under attack from foe (medium machine gun) — Tracers rake the wall." in stage.post()
    stage.gm("deal_damage", "ace")
    assert (stage["ace"].damage, stage.asked) == (2, [])
    stage.gm("threaten", "ace", text="The roof is coming down")
    assert stage.asked == ["endangered"]
    stage.gm("clear_tag", "ace", mark="threatened")
    assert stage.asked == []


def test_the_gm_adds_and_clears_tags(stage):
    stage.pilot()
    stage.gm("add_tag", "ace", mark="prone")
    stage.gm("add_tag", "ace", mark="jam_arms", amount=3)
    assert (stage["ace"].prone, stage["ace"].jammed_until) == (True, {"jam_arms": 3})
    stage.gm("clear_tag", "ace", mark="prone")
    stage.gm("clear_tag", "ace", mark="jam_arms")
    assert (stage["ace"].prone, stage["ace"].jammed) == (False, ())


@pytest.mark.parametrize(
    ("action", "target", "code"),
    [
        ("threaten", None, "needs_target"),
        ("deal_damage", "ace", "needs_damage"),
        ("add_tag", "ace", "needs_mark"),
        ("evade", None, "needs_unit"),
    ],
)
def test_a_gms_move_says_what_it_lacks(stage, action, target, code):
    stage.pilot()
    stage.gm(action, target)
    assert stage.is_refused(code)


def test_one_npc_hits_another_unless_the_gm_says_not(stage):
    stage.npc("mate", "squad", x=0, right_hand="mg_medium")
    stage.npc()
    stage.do("mate", "open_fire", "foe")
    assert stage["foe"].damage == 2
    stage.overrule("npc_attacked", "misses")
    assert stage["foe"].damage == 0


def test_an_npcs_ram_costs_it_only_if_it_lands(stage):
    stage.pilot()
    stage.npc(power=1, skills=["ram"])
    stage.do("foe", "ram", "ace")
    assert stage["foe"].damage == 0
    stage.say("take_it")
    assert (stage["ace"].damage, stage["foe"].damage) == (2, 2)


@pytest.mark.parametrize(("target", "asked"), [("mate", ["sacrifice"]), ("foe", [])])
def test_a_frame_can_be_given_up_to_a_squadmates_attack_but_not_to_his_stray_shot(stage, target, asked):
    stage.pilot(right_hand="shotgun_medium")
    stage.pilot("mate", x=NEAR, y=5, damage=3)
    stage.npc()
    stage.fire(target=target)
    if target == "mate":
        stage.say("nothing")
    assert stage.asked == asked


@pytest.mark.rule("wanzer", "rule.npc_harm", "tag.powerful")
def test_the_gm_may_have_a_hit_break_cover_or_shut_an_npc_down(stage):
    stage.pilot(right_hand="rifle_large", right_hand_ammo="he_shell")
    stage.npc(boss=False, cover=1)
    stage.fire()
    stage.overrule("powerful", "break_cover")
    assert (stage["foe"].damage, stage["foe"].cover, stage["foe"].can_act) == (2, 0, True)
    stage.overrule("critical", "shut_down")
    assert (stage["foe"].can_act, stage["foe"].felled_by) == (False, "ace")


def test_the_gm_says_whether_a_hazard_reaches_an_npc(stage):
    stage.npc()
    stage.gm("threaten", "foe", amount=2)
    assert stage["foe"].damage == 2
    stage.overrule("npc_endangered", "misses")
    assert stage["foe"].damage == 0
