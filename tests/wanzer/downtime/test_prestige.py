import pytest


@pytest.mark.rule("wanzer", "pilot_move.special_order")
class TestSpecialOrder:
    def test_example_21_prestige_helps_and_a_miss_sours_the_next_order(self, squad):
        squad["ann"].prestige = 3
        squad.do("ann", "special_order", gear="blade", spend=2, dice=[4, 4])
        assert (squad["ann"].prestige, [(each.gear, each.owner) for each in squad.camp.stock]) == (
            1,
            [("blade", "ann")],
        )
        assert squad.refused("ann", "special_order", spend=4) == "stake_too_high"
        assert squad.refused("ann", "special_order", spend=2) == "too_little_prestige"
        squad.do("ann", "special_order", dice=[2, 2])
        squad.do("ann", "special_order", dice=[4, 3])
        assert (squad.rolls("ann")[0].tally.total, squad["ann"].xp, squad.open()) == (-1, 2, {})

    def test_the_penalty_is_one_pilots_at_one_base_for_one_order(self, squad):
        squad.do("ann", "special_order", base="Delta", dice=[1, 1])
        totals = []
        for name, base in (("bob", "Delta"), ("ann", "Echo"), ("ann", "Delta"), ("ann", "Delta")):
            squad.do(name, "special_order", base=base, dice=[6, 6])
            totals.append(squad.rolls(name)[0].tally.total)
        assert totals == [0, 0, -1, 0]

    def test_a_link_with_the_storekeeper_replaces_prestige_and_the_gm_may_help(self, squad):
        squad["ann"].prestige, squad["ann"].links["kim"] = 3, -1
        squad.do("ann", "special_order", target="kim", spend=3, mod=1, dice=[5, 5])
        assert ([mod.value for mod in squad.rolls("ann")[0].tally.mods], squad["ann"].prestige) == ([-1, 1], 3)

    @pytest.fixture
    def haggling(self, squad):
        squad.do("", "stock", gear="rod")
        squad.do("ann", "special_order", gear="mg_large", dice=[4, 4])
        assert not squad.open()["order_price"].for_player
        return squad

    @pytest.mark.parametrize(("interested", "stock"), [("yes", ["mg_large"]), ("no", ["rod"])])
    def test_barter_needs_an_offer_that_interests_the_locals(self, haggling, interested, stock):
        haggling.answer("order_price", "barter")
        haggling.answer("barter", "items:rod")
        haggling.answer("barter_taken", interested)
        assert haggling.stock() == stock

    def test_a_debt_is_written_down(self, haggling):
        haggling.answer("order_price", "debt")
        haggling.answer("debt", "A ride to the coast")
        assert (haggling["ann"].debts, haggling.stock()) == (("A ride to the coast",), ["mg_large", "rod"])

    def test_a_substitute_is_of_the_same_family(self, haggling):
        haggling.answer("order_price", "substitute")
        assert haggling.open()["substitute"].options == ("items:mg_small", "items:mg_medium", "off_the_list")
        haggling.answer("substitute", "items:mg_small")
        assert haggling.stock() == ["mg_small", "rod"]

    def test_a_thing_outside_the_catalogue_is_narrated(self, squad):
        squad.do("ann", "special_order", dice=[4, 4])
        squad.answer("order_price", "substitute")
        squad.answer("other_substitute", "Instant coffee")
        assert "Instant coffee" in squad.post()


@pytest.mark.rule("wanzer", "rule.prestige_gain")
class TestAwards:
    def test_a_deed_is_worth_one_unless_the_gm_says(self, squad):
        squad.do("ann", "award", deed="civilians")
        squad.do("ann", "award", deed="hard_task", prestige=2, xp=3)
        squad.do("ann", "award")
        squad.answer("deed", "strong_foe")
        squad.do("ann", "award", xp=-9)
        assert (squad["ann"].prestige, squad["ann"].xp) == (4, 0)

    @pytest.mark.parametrize(("boss", "word", "prestige"), [(True, None, 1), (True, "no", 0), (False, None, 0)])
    def test_the_gm_is_prompted_when_a_boss_falls(self, squad, boss, word, prestige):
        squad["zed"].boss = boss
        squad.destroy("zed", by="ann", answers=word and {"ann.ask_boss_prestige.zed": word})
        assert squad["ann"].prestige == prestige


@pytest.mark.rule("wanzer", "rule.prestige_spend")
class TestSpending:
    def test_a_favour_costs_a_point_only_if_the_gm_gives_the_chance(self, squad):
        squad["ann"].prestige = 1
        squad.do("ann", "spend_prestige")
        assert squad.refused("ann", "spend_prestige") == "too_little_prestige"
        squad.answer("favour", "no")
        assert squad["ann"].prestige == 1
        squad.do("ann", "spend_prestige")
        squad.answer("favour", "yes")
        squad.answer("favour_story", "The sentry looks away")
        assert squad["ann"].prestige == 0
        assert "The sentry looks away" in squad.post()

    def test_an_npcs_lesson_gives_a_pilot_skill_for_no_xp(self, squad):
        squad["ann"].prestige = 2
        squad.do("ann", "spend_prestige", study="focus")
        squad.answer("tutor", "yes")
        assert (squad["ann"].prestige, squad["ann"].skills) == (1, ("focus",))
