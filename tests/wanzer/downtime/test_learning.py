import pytest


@pytest.fixture
def ann(squad):
    squad["ann"].xp = 20
    return squad["ann"]


@pytest.mark.rule("wanzer", "pilot_move.learn", "rule.xp_activate", "rule.xp_pilot_skill", "skill.fast_learner")
@pytest.mark.parametrize(
    ("sheet", "cost"),
    [
        ({}, 12),
        ({"skills": ("fast_learner",)}, 10),
        ({"activated": ("fast_learner",), "slotted": ("fast_learner",)}, 10),
        ({"activated": ("fast_learner",)}, 12),
    ],
)
def test_example_19_the_interface_learns_first_and_then_the_pilot(squad, ann, sheet, cost):
    for field, value in sheet.items():
        setattr(ann, field, value)
    squad.do("ann", "learn", study="storm")
    assert (squad["ann"].xp, squad["ann"].slotted[-1], "storm" in squad["ann"].skills) == (28 - cost, "storm", False)
    squad.do("ann", "learn", study="storm")
    assert (squad["ann"].xp, squad["ann"].skills[-1], "storm" in squad["ann"].slotted) == (20 - cost, "storm", False)
    assert squad.refused("ann", "learn", study="storm") == "already_learnt"


@pytest.mark.rule("wanzer", "rule.xp_peer")
@pytest.mark.parametrize(("link", "cost"), [(2, 6), (-1, 9)])
def test_example_19_a_lesson_costs_8_less_the_learners_link(squad, ann, link, cost):
    ann.links["bob"], ann.skills, squad["bob"].links["ann"], squad["bob"].skills = (
        link,
        ("fast_learner",),
        3,
        ("focus",),
    )
    squad.do("ann", "learn", study="focus", target="bob")
    assert (squad["ann"].xp, squad["ann"].skills) == (20 - cost, ("fast_learner", "focus"))


def test_a_teacher_is_a_squadmate_who_knows_the_skill_himself(squad, ann):
    squad["bob"].activated = squad["bob"].slotted = squad["zed"].skills = ("focus",)
    assert squad.refused("ann", "learn", study="focus", target="bob") == "teacher_lacks_skill"
    assert squad.refused("ann", "learn", study="focus", target="zed") == "not_a_squadmate"


@pytest.mark.rule("wanzer", "rule.frame_skills")
def test_either_arm_offers_its_skill_but_a_lost_frame_none(squad, ann):
    ann.left_arm, ann.lost = "heron_arm", ("legs",)
    assert squad.refused("ann", "learn", study="break_in") == "not_on_frames"
    assert squad.refused("ann", "learn", study="ram") == "not_on_frames"
    for skill in ("focus", "damping", "storm"):
        squad.do("ann", "learn", study=skill)
    assert (squad["ann"].activated, squad["ann"].slotted) == (("focus", "damping", "storm"), ("focus", "damping"))
    assert "no free slot" in squad.post()


def test_learning_takes_xp_and_free_time(squad):
    squad["ann"].xp = 3
    assert squad.refused("ann", "learn", study="storm") == "too_little_xp"
    squad["ann"].xp = 4
    squad.do("bob", "assess", dice=[6, 6])
    assert squad.refused("ann", "learn", study="storm") == "not_in_battle"
    squad.destroy("zed")
    squad.do("ann", "learn", study="storm")
    assert squad["ann"].xp == 0


@pytest.mark.rule("wanzer", "pilot_move.install_interface")
@pytest.mark.parametrize(("pick", "setting"), [("combo_3", (3, 1)), ("combo_2", (2, 2)), ("combo_1", (1, 3))])
def test_the_player_picks_combo_against_slots(squad, pick, setting):
    squad.do("ann", "install_interface")
    squad.answer("interface", pick)
    assert (squad["ann"].combo, squad["ann"].slots) == setting


@pytest.mark.rule("wanzer", "rule.slots")
def test_slots_hold_only_so_many_activated_skills_and_the_pilots_own_need_none(squad, ann):
    ann.activated, ann.skills = ("storm", "damping", "break_in"), ("focus", "dodge")
    assert squad.refused("ann", "install_interface", slots=ann.activated) == "too_many_to_slot"
    assert squad.refused("ann", "install_interface", slots=["ram"]) == "not_activated"
    squad.do("ann", "install_interface", combo=1, slots=ann.activated)
    assert len(squad["ann"].known_skills) == 5
    squad.do("ann", "install_interface", combo=3)
    squad.answer("keep_1", "skills:damping")
    assert squad["ann"].known_skills == ("focus", "dodge", "damping")
