"""Help and hindrance, and exchanges that stay open while others play on."""

import json
import re

import pytest

from tests.wanzer.staging import MISS, PARTIAL, SUCCESS

SURE = (6, 6)


@pytest.fixture
def squad(stage):
    stage.pilot(right_hand="mg_medium")
    stage.pilot("mate", links={"ace": 2})
    stage.pilot("third")
    stage.npc(right_hand="mg_small")
    return stage


@pytest.mark.rule("wanzer", "move.help_hinder")
def test_help_rolls_the_helpers_own_link_and_only_the_best_counts(squad):
    squad.do("mate", "help_hinder", "ace", (4, 4))
    assert (squad.stat, squad.total) == ("link", 10)
    squad.do("third", "help_hinder", "ace", (4, 4))
    assert (squad.total, squad.asked) == (9, ["price"])
    squad.fire((5, 4))
    assert (squad.total, squad["ace"].helped) == (10, 0)


def test_late_help_turns_a_miss_into_a_hit_and_takes_back_its_xp(squad):
    squad.fire((3, 3))
    squad.do("mate", "help_hinder", "ace", SURE)
    assert (squad["ace"].xp, squad["foe"].damage, squad.asked) == (0, 2, ["price"])
    assert "ace: +1 to the roll from mate: a miss becomes 7, a success at a price" in squad.post()


def test_help_counts_once_before_and_after_the_roll(squad):
    squad.do("mate", "help_hinder", "ace", SURE)
    squad.fire((2, 3))
    squad.do("third", "help_hinder", "ace", SURE)
    assert (squad["ace"].xp, squad.asked) == (1, ["hard_move"])


def test_late_help_lifts_a_price_not_yet_named_without_dealing_the_damage_twice(squad):
    squad.fire((4, 5))
    squad.do("mate", "help_hinder", "ace", SURE)
    assert (squad["foe"].damage, squad.asked, squad["ace"].helped) == (2, [], 0)


def test_late_help_adds_the_holds_of_a_success(squad):
    squad.do("ace", "ambush", None, (4, 5))
    squad.do("mate", "help_hinder", "ace", SURE)
    assert squad["ace"].ambush_holds == 3


def test_picks_that_no_longer_fit_reopen(stage):
    stage.pilot(right_hand="mg_medium", left_hand="mg_small")
    stage.pilot("mate")
    stage.pilot("rival", "enemy", x=100, right_hand="mg_small", left_hand="mg_small")
    stage.assault((4, 5), picks=(), target="rival")
    stage.say("nothing")
    stage.say("deal_more", "take_less")
    assert stage.asked == ["weapon"]
    stage.do("mate", "help_hinder", "ace", SURE)
    assert (stage.asked, stage.questions[0].least) == (["picks"], 3)


def test_help_for_a_closed_exchange_warns_and_costs_nothing(squad):
    squad.fire((4, 5))
    squad.say("setback")
    squad.do("mate", "help_hinder", "ace", MISS, timing="after_roll")
    assert squad.is_refused("exchange_closed")
    assert "Undo" in squad.post()


def test_the_gm_is_warned_when_help_comes_just_too_late(squad):
    squad.assault((4, 5))
    squad.do("mate", "help_hinder", "ace", SURE)
    assert (squad.objections(), squad["ace"].helped) == (["help_too_late"], 1)
    assert "undo" in squad.post("gm")
    assert "undo" not in squad.post()


def test_help_can_be_kept_for_the_next_roll(squad):
    squad.fire((3, 3))
    squad.do("mate", "help_hinder", "ace", SURE, timing="before_roll")
    assert (squad["ace"].helped, squad.asked) == (1, ["hard_move"])


def test_hindering_an_npc_spoils_its_attack_present_or_next(squad):
    squad.do("foe", "open_fire", "ace")
    squad.do("mate", "help_hinder", "foe", SURE)
    assert (squad.total, squad.battle.threats, squad["foe"].hindered) == (10, [], False)
    squad.do("mate", "help_hinder", "foe", SURE)
    squad.do("foe", "open_fire", "ace")
    assert (squad.result, squad.battle.threats, squad["foe"].hindered) == ("miss", [], False)


def test_a_helped_npc_is_sure_to_hit(squad):
    squad.npc("ally", "squad", x=0, right_hand="mg_medium")
    squad.do("mate", "help_hinder", "ally", SURE)
    squad.do("ally", "open_fire", "foe")
    assert (squad["foe"].damage, squad.played.record.questions) == (2, [])


def test_an_npc_helps_or_hinders_without_a_roll(squad):
    squad.do("foe", "help_hinder", "ace")
    squad.fire(SUCCESS)
    assert squad.total == 8


@pytest.mark.parametrize(
    ("answer", "dice", "damage", "xp"), [("nothing", (), 2, 0), ("interfere", SURE, 0, 1), ("interfere", MISS, 2, 0)]
)
def test_a_player_under_fire_from_another_may_hinder_the_roll(stage, answer, dice, damage, xp):
    stage.pilot(right_hand="mg_medium")
    stage.pilot("rival", "enemy", x=100)
    stage.fire(PARTIAL, "rival")
    assert stage["rival"].damage == 0
    stage.say(answer, dice=dice)
    assert (stage["rival"].damage, stage["ace"].xp) == (damage, xp)


def test_the_rivals_own_post_answers_too(stage):
    stage.pilot(right_hand="mg_medium")
    stage.pilot("rival", "enemy", x=100)
    stage.fire(SUCCESS, "rival")
    stage.do("rival", "help_hinder", "ace", SURE)
    assert (stage["rival"].damage, stage.asked) == (2, ["price"])


@pytest.mark.rule("wanzer", "addition.feed")
def test_an_assault_across_two_publishes_and_a_restart(cli, tmp_path):
    """Every command is a fresh start that reads the game from its store."""
    roster = tmp_path / "roster.csv"
    roster.write_text(
        "name,side,player,x,y,speed,damage,model\n"
        "Raven,Squad,yes,0,0,2,3,heron\nNeedle,Squad,yes,0,50,,,\nOwlet,Squad,yes,0,100,,,\nFrost,Enemy,no,300,0,,,\n",
        encoding="utf-8",
    )
    cli("new", "g", "wanzer", "--roster", roster, "--seed", 1)

    def raven():
        return cli("status", "g", "--json").json["units"][0]

    def waiting():
        return [each for each in cli("resolve", "g", "--json").json["questions"] if each["answer"] is None]

    cli("order", "g", "Raven", "action=assault", "target=Frost", "dice=1,3")
    assert [each["rule"] for each in waiting()] == ["rule.hard_move"]
    cli("publish", "g")
    assert raven()["xp"] == 1

    cli("order", "g", "Needle", "action=help_hinder", "target=Raven", "dice=5,5")
    cli("order", "g", "Owlet", "action=ambush", "dice=5,6")
    cli("publish", "g")
    post = cli("post", "g", "--format", "text").out
    assert "a miss becomes 7, a success at a price" in post
    assert re.search(r"pick 2 \(.*\): 1\) the position is yours", post)
    assert (raven()["xp"], raven()["damage"]) == (0, 3)

    assert "2" in cli("answer", "g", "Raven", "1", "3", "4", code=2).err
    cli("answer", "g", "Raven", "1", "4")
    assert [each["rule"] for each in waiting()] == ["rule.frame_sacrifice"]
    cli("answer", "g", "Raven", "legs")
    assert waiting() == []
    cli("publish", "g")
    status = cli("status", "g", "--json").json
    assert (raven()["damage"], raven()["lost"], status["combat_round"], status["round"]) == (3, ["legs"], 1, 4)
    assert status["units"][3]["damage"] == 2
    assert "Raven" not in json.dumps(waiting())
