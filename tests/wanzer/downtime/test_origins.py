import pytest


@pytest.mark.rule("wanzer", "pilot_move.start", "rule.pilot_history", "rule.partner")
def test_a_pilot_answers_the_opening_questions_in_any_order_over_several_posts(squad):
    squad.do("ann", "start")
    assert squad.open()["partner"].options == ("kim",)
    assert all(question.for_player for question in squad.open().values())
    for step, pick in {
        "future": "Her brother",
        "bond": "rival",
        "past": "A crane driver",
        "partner": "kim",
        "partner_sex": "other_sex",
        "partner_age": "older",
        "partner_birth": "lower_born",
        "partner_looks": "unlike",
        "partner_story": "They keep score",
        "present": "She counts days",
    }.items():
        squad.answer(step, pick)
    ann = squad["ann"]
    assert (ann.past, ann.present, ann.future) == ("A crane driver", "She counts days", "Her brother")
    assert (ann.partner, ann.bond, ann.partner_story) == ("kim", "rival", "They keep score")
    assert ann.partner_traits == ("other_sex", "older", "lower_born", "unlike")
    assert list(squad.open()) == ["best"]
    assert squad.refused("ann", "start") == "already_introduced"


@pytest.mark.rule("wanzer", "rule.link_start", "rule.link_enemy", "rule.link_table", "stat.link")
def test_starting_links_run_one_way(squad):
    squad.add("cat", "Squad")
    squad.add("lee", "Squad", player=False)
    squad.do("ann", "start")
    squad.answer("best", "kim")
    assert squad.open()["worst"].options == ("bob", "cat", "lee")
    squad.answer("worst", "bob")
    squad.answer("worst_story", "He never talks")
    assert "He never talks" in squad.post()
    links = {name: squad["ann"].link_to(squad[name]) for name in ("kim", "bob", "cat", "lee", "zed")}
    assert links == {"kim": 2, "bob": -1, "cat": 1, "lee": 0, "zed": -2}
    assert (squad["bob"].link_to(squad["ann"]), squad["kim"].link_to(squad["ann"])) == (1, 0)


def test_what_the_order_or_the_sheet_says_is_not_asked(squad):
    squad["ann"].past = "A crane driver"
    squad.do("ann", "start", best="bob", worst="kim", partner="kim")
    assert squad["ann"].links == {"bob": 2, "kim": -1}
    assert {"past", "best", "worst", "partner"}.isdisjoint(squad.open())
    assert {"present", "best_story", "worst_story"} <= set(squad.open())


def test_with_one_squadmate_nobody_is_known_least(squad):
    del squad.battle.units["bob"]
    squad.do("ann", "start", best="kim")
    assert "worst" not in squad.open()


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"best": "bob", "worst": "bob"}, "best_is_worst"),
        ({"best": "zed"}, "not_a_squadmate"),
        ({"best": "ann"}, "needs_other_pilot"),
        ({"partner": "bob"}, "partner_is_player"),
    ],
)
def test_impossible_ties_are_refused(squad, fields, code):
    assert squad.refused("ann", "start", **fields) == code


def test_a_hidden_comrade_is_neither_offered_nor_confirmed(squad):
    squad.add("spy", "Squad", player=False, hidden=True)
    assert squad.refused("ann", "start", best="spy") == "needs_other_pilot"
    squad.do("ann", "start")
    assert "spy" not in squad.post("ann")


@pytest.mark.rule("wanzer", "pilot_move.commander")
def test_the_commander_has_two_strengths_and_a_flaw_and_keeps_them_at_a_new_base(squad):
    squad.do("ann", "commander", base="Delta")
    assert not squad.open()["strengths"].accepts(("flexible",))
    squad.answer("strengths", "flexible", "calculating")
    squad.answer("flaw", "reckless")
    squad.do("", "commander", base="Echo")
    assert (squad.camp.base, squad.camp.strengths, squad.camp.flaw) == ("Echo", ("flexible", "calculating"), "reckless")
    assert not squad.open()
