"""Objectives: reading them, the verdict, what each reader learns, and the doctrine's pursuit."""

import msgspec
import pytest

from otryad.engine.mission.objectives import State
from otryad.engine.registry import load_system, rulebook_ids, system_ids
from otryad.engine.round.draft import Draft, EndBattle, SetField
from otryad.engine.round.resolution import resolve
from otryad.engine.state import Whereabouts
from otryad.engine.tables.forecast import QuickDice, opening_of, play_aloud, play_out
from otryad.field.ground import Ground
from otryad.games.foresight.variants import varied
from otryad.games.setup.sources import from_sample
from otryad.intake.objectives import add_objective, objective_table, read_objective
from otryad.intake.scenarios import read_scenario
from otryad.report.compose import PUBLIC, THE_GM, compose, reader_of
from otryad.report.picture.drawing import draw
from otryad.report.picture.scene import scene_for
from otryad.report.status import battle_status
from otryad.systems.skirmish.orders import Action as Skirmish
from otryad.systems.wanzer.model import Action
from otryad.text import InputError, speaking
from tests.support import Scene

SAMPLES = {"skirmish": "relay", "armymen": "courier", "wanzer": "battery"}
UNITS = """
places = [{ name = "Hut", at = "C2" }]
units = [{ name = "Ann", side = "We", player = true, at = "B2" }, { name = "Orc", side = "They", count = 2, at = "E2" }]
map.rows = ["......", "......", "......"]
"""


class Ones:
    """Nobody loses his nerve."""

    def face(self, name, sides, index):
        return 1


class Field(Scene):
    """Everyone is a player who sends no order, so nothing happens but what a test makes happen."""

    def __init__(self, *tables, system="skirmish", third=False):
        super().__init__(load_system(system))
        side, plain = self.system.maps.square, next(iter(self.system.maps.terrain(self.battle)))
        self.battle.ground = Ground(square=float(side), rows=("." * 12,) * 7, legend=((".", plain),))
        cast = [("Ann", "We", "B2"), ("Bob", "We", "B4"), ("Orc 1", "They", "K2"), ("Orc 2", "They", "K4")]
        for name, whose, square in cast + [("Elf", "Others", "F6")] * third:
            spot = self.battle.ground.read(square)
            self.add(name, whose, x=spot.x, y=spot.y)
        for table in tables:
            add_objective(self.system, self.battle, table)

    def play(self, *orders, amendments=()):
        draft = Draft({order.id: order for order in orders}, dict(zip("123", amendments, strict=False)))
        self.played = resolve(self.system, self.battle, draft, Ones())
        self.battle = self.played.after

    def put(self, name, square):
        self[name].x, self[name].y = msgspec.structs.astuple(self.battle.ground.read(square))

    def kill(self, *names):
        for name in names:
            self[name].wounds = self[name].health

    def verdict(self, rounds=1, **said):
        for _round in range(rounds):
            self.play(**said)
        return self.battle.over, self.battle.winner

    def status(self, who=THE_GM):
        view = self.system.known(self.battle, reader_of(who, self.battle))
        return battle_status(self.system, view)["objectives"]


GOES_ON, WE, THEY, DRAW = (False, None), (True, "We"), (True, "They"), (True, None)


def scenario(objective):
    return read_scenario(load_system("skirmish"), f"objectives = [{objective}]\n{UNITS}".encode())


class TestReading:
    def test_russian_keys_mean_the_same(self):
        russian = '{"Сторона" = "we", "удержать" = "hut", "раунды" = 2, "кто" = "ann", "тайная" = "да"}'
        english = '{side = "We", hold = "Hut", rounds = 2, units = ["Ann"], secret = true}'
        assert scenario(russian).objectives == scenario(english).objectives

    @pytest.mark.parametrize(
        "written",
        [
            '{side = "We", reach = "D3", count = 1, within = 12.5, deadline = 4, name = "Go", optional = true}',
            '{side = "We", hold = "Hut", rounds = 3, units = "Ann", secret = true}',
            '{side = "We", destroy = "Orc", count = 1}',
            '{side = "We", destroy = "They"}',
            '{side = "They", protect = "Orc 1; Orc 2", rounds = 2}',
            '{side = "We", survive = 5}',
            '{side = "We", leave = "север"}',
            '{side = "We", leave = "Hut"}',
        ],
    )
    @pytest.mark.parametrize("language", ["en", "ru"])
    def test_what_is_written_is_read_back(self, written, language):
        system, battle = load_system("skirmish"), scenario(written)
        with speaking(language):
            again = read_objective(system, battle, objective_table(system, battle, battle.objectives[0]))
        assert again == msgspec.structs.replace(battle.objectives[0], id="")

    @pytest.mark.parametrize(
        ("written", "cause"),
        [
            ("{survive = 5}", "«side» is missing"),
            ('{side = "Wee", survive = 5}', "Did you mean «We»"),
            ('{side = "We"}', "exactly one of"),
            ('{side = "We", survive = 5, reach = "Hut"}', "exactly one of"),
            ('{side = "We", survive = 0}', "0 is not from 1 to 100"),
            ('{side = "We", survive = true}', "not a number"),
            ('{side = "We", survve = 5}', "Did you mean «survive»"),
            ('{side = "We", survive = 5, deadline = 2}', "«deadline» does not go with «survive»"),
            ('{side = "We", hold = "Hut"}', "«rounds» is missing"),
            ('{side = "We", hold = "Hut", rounds = 3, deadline = 2}', "deadline comes before"),
            ('{side = "We", reach = "Z9"}', "off the map"),
            ('{side = "We", reach = "Hut", units = "Orc"}', "Orc 1 is not on the side «We»"),
            ('{side = "We", destroy = "Ork"}', "Did you mean «Orc»"),
            ('{side = "We", destroy = []}', "at least one"),
            ('{side = "We", leave = "up"}', "north, east"),
            ("5", "table"),
        ],
    )
    def test_a_mistake_is_named(self, written, cause):
        with pytest.raises(InputError, match=f"^Objective 1: .*{cause}"):
            scenario(written)


class TestVerdict:
    @pytest.mark.parametrize("system", sorted(set(system_ids()) - {"wanzer"}))
    def test_survival_is_met_after_its_last_round_counted_from_when_it_was_set(self, system):
        field = Field(system=system)
        field.play()
        add_objective(field.system, field.battle, {"side": "We", "survive": 5})
        assert (field.verdict(4), field.status()[0]["met"]) == (GOES_ON, False)
        assert (field.verdict(), field.status()[0]["met"]) == (WE, True)

    def test_wanzers_count_combat_rounds_and_not_posts(self):
        field = Field({"side": "We", "survive": 3}, system="wanzer")
        ends = [field.system.order(id=f"end{n}", unit="", action=Action.END_ROUND) for n in range(3)]
        assert field.verdict(4) == GOES_ON
        field.play(*ends[:2])
        assert (field.battle.over, field.status()[0]["passed"]) == (False, 2)
        field.play(ends[2])
        assert field.battle.winner == "We"

    def test_a_hold_starts_again_when_an_enemy_stands_there(self):
        field = Field({"side": "We", "hold": "C2", "rounds": 2})
        field.play()
        field.put("Orc 1", "D3")
        assert (field.verdict(), field.status()[0]["held"]) == (GOES_ON, 0)
        field.put("Orc 1", "E3")
        assert (field.verdict(), field.verdict()) == (GOES_ON, WE)

    def test_all_required_ones_are_needed_and_an_optional_one_decides_nothing(self):
        optional = {"side": "We", "protect": "Bob", "optional": True}
        field = Field({"side": "We", "reach": "B1"}, {"side": "We", "destroy": "Orc 1"}, optional)
        field.kill("Bob")
        assert field.verdict() == GOES_ON
        field.put("Ann", "F5")
        field.kill("Orc 1")
        assert field.verdict() == WE
        assert [(each["met"], each["failed"]) for each in field.status()] == [(True, False)] * 2 + [(False, True)]

    def test_protection_alone_wins_nothing_and_its_failure_loses(self):
        field = Field({"side": "We", "protect": "Bob"})
        assert field.verdict(2) == GOES_ON
        field.kill("Bob")
        assert field.verdict() == THEY
        assert "Objective failed (We): protect: Bob." in field.post()

    def test_a_deadline_fails_it_only_after_its_last_round(self):
        field = Field({"side": "We", "reach": "G4", "deadline": 2})
        assert (field.verdict(), field.verdict()) == (GOES_ON, THEY)

    def test_two_at_once_are_a_draw(self):
        assert Field({"side": "We", "survive": 1}, {"side": "They", "reach": "K2"}).verdict() == DRAW

    def test_of_three_sides_two_fight_on_when_one_has_failed(self):
        field = Field({"side": "We", "reach": "G1", "deadline": 1}, third=True)
        assert field.verdict() == GOES_ON
        field.kill("Elf")
        assert field.verdict() == THEY

    @pytest.mark.parametrize(
        ("table", "dead", "verdict"),
        [
            ({"survive": 5}, ["Orc 1", "Orc 2"], WE),
            ({"protect": "Bob"}, ["Bob", "Orc 1", "Orc 2"], DRAW),
            ({"destroy": "Orc 1"}, ["Ann", "Bob", "Orc 1"], WE),
            ({"survive": 1}, ["Ann", "Bob"], THEY),
        ],
    )
    def test_annihilation_against_an_objective(self, table, dead, verdict):
        field = Field({"side": "We", **table})
        field.kill(*dead)
        assert (field.verdict(), field.status()[0]["met"]) == (verdict, verdict == WE)

    def test_those_who_end_a_round_on_the_edge_leave_and_the_side_wins_with_the_last(self):
        field = Field({"side": "We", "leave": "north"})
        field.put("Ann", "B1")
        field.put("Orc 1", "K1")
        assert field.verdict() == GOES_ON
        assert (field["Ann"].whereabouts, field["Orc 1"].can_act) == (Whereabouts.LEFT, True)
        field.put("Bob", "C1")
        assert field.verdict() == WE

    @pytest.mark.parametrize(("edge", "verdict"), [("B1", WE), ("A4", THEY)])
    def test_an_order_to_leave_counts_only_by_the_right_edge(self, edge, verdict):
        field = Field({"side": "We", "leave": "north", "units": "Bob"})
        field.play(field.system.order.of(field["Bob"], Skirmish.LEAVE, to=field.battle.ground.read(edge)))
        assert (field.battle.over, field.battle.winner) == verdict

    def test_a_battle_ended_at_once_counts_no_round(self):
        field = Field({"side": "We", "survive": 1})
        assert field.verdict(amendments=[EndBattle(now=True, why="a truce")]) == DRAW
        assert not field.status()[0]["met"]

    def test_a_target_that_gets_away_is_not_destroyed(self):
        field = Field({"side": "We", "destroy": "Orc 1"})
        assert field.verdict(amendments=[SetField("Orc 1", "whereabouts", "left_field", why="gone")]) == THEY

    @pytest.mark.parametrize("table", [{"survive": 1}, {"reach": "G4", "deadline": 1}])
    @pytest.mark.parametrize("lasting", [False, True])
    def test_once_the_gm_plays_on_it_does_not_end_the_battle_again_but_another_does(self, table, lasting):
        field = Field({"side": "We", **table}, {"side": "They", "survive": 4})
        assert field.verdict(amendments=[EndBattle(over=False, lasting=lasting, why="not yet")]) == GOES_ON
        assert (field.verdict(2), field.verdict()) == (GOES_ON, THEY)

    def test_the_gm_may_name_another_winner(self):
        assert Field({"side": "We", "survive": 1}).verdict(amendments=[EndBattle("They", why="a trap")]) == THEY


def seen_by(field, who):
    posts = [compose(field.system, field.played, who, how) for how in ("story", "list")]
    picture = draw(scene_for(field.system, field.battle, field.played, who))[0]
    return msgspec.json.encode([posts, field.status(who), picture])


class TestSecrets:
    def test_a_secret_one_is_its_own_sides_and_leaves_no_trace_for_the_others(self):
        plain = Field({"side": "We", "survive": 3})
        secretive = Field({"side": "They", "hold": "K3", "rounds": 3, "secret": True}, {"side": "We", "survive": 3})
        plain.play()
        secretive.play()
        assert all(seen_by(plain, who) == seen_by(secretive, who) for who in (PUBLIC, "Ann"))
        assert "Secret objective (They): hold K3 for 3 rounds in a row — held 1 of 3." in secretive.post("Orc 1")

    @pytest.mark.parametrize(
        ("table", "side"),
        [
            ({"side": "We", "hold": "C3", "rounds": 3}, "They"),
            ({"side": "We", "destroy": "Orc"}, "They"),
            ({"side": "We", "reach": "E3"}, "We"),
            ({"side": "They", "hold": "D3", "rounds": 3, "units": "Orc"}, "They"),
        ],
    )
    def test_progress_does_not_betray_one_who_is_hidden(self, table, side):
        plain, secretive = Field(), Field()
        secretive.add("Orc 3", side, player=False, hidden=True, x=15, y=10)
        for field in (plain, secretive):
            add_objective(field.system, field.battle, table)
            field.play()
        assert seen_by(plain, "Ann") == seen_by(secretive, "Ann")

    def test_an_enemy_who_arrives_unseen_is_not_known_to_have(self):
        fields = Field(), Field()
        for field, x in zip(fields, (30, 55), strict=True):
            field.add("Spy", "They", hidden=True, x=x, y=30)
            add_objective(field.system, field.battle, {"side": "They", "reach": "G7", "deadline": 5, "optional": True})
            field.verdict(2)
        assert [field.status()[0]["met"] for field in fields] == [True, False]
        assert seen_by(fields[0], "Ann") == seen_by(fields[1], "Ann")

    def test_a_hidden_target_is_not_named(self):
        field = Field()
        field.add("Sniper", "They", player=False, hidden=True, x=50, y=25)
        add_objective(field.system, field.battle, {"side": "We", "destroy": "Sniper"})
        field.play()
        assert b"Sniper" not in seen_by(field, "Ann")
        assert "destroy: someone not yet seen" in field.post("Ann")


def test_the_map_marks_open_objectives_and_its_key_names_them():
    field = Field({"side": "We", "reach": "G4"}, {"side": "They", "leave": "south"}, {"side": "We", "destroy": "Orc"})
    scene = scene_for(field.system, field.battle, None, PUBLIC)
    assert [[token.name for token in aim.marked] for aim in scene.aims] == [[], [], ["Orc 1", "Orc 2"]]
    assert all(words in draw(scene)[0] for words in ("We: reach G4", "They: leave by the south edge"))


class TestDoctrine:
    @pytest.mark.parametrize("system", system_ids())
    @pytest.mark.parametrize("table", [{"reach": "F6"}, {"hold": "F6", "rounds": 3}, {"leave": "south"}])
    def test_every_system_goes_there_and_stays(self, system, table):
        field = Field({"side": "We", **table}, system=system)
        del field.battle.units["Orc 1"], field.battle.units["Orc 2"]
        end = play_out(field.system, field.battle, None, QuickDice(1, 1))
        assert (end.winner, end.objectives[0].state) == ("We", State.MET)

    def test_it_picks_the_target_of_its_objective_over_a_nearer_one(self):
        def targets(*tables):
            field = Field(*tables)
            field.put("Orc 1", "E3")
            orders = next(play_aloud(field.system, field.battle, None, QuickDice(1, 1))).record.orders
            return {order.target for order in orders if order.unit in ("Ann", "Bob")}

        assert "Orc 1" in targets() & targets({"side": "They", "protect": "Orc 2", "secret": True})
        assert targets({"side": "We", "destroy": "Orc 2"}) == targets({"side": "They", "protect": "Orc 2"}) == {"Orc 2"}

    def test_a_forecast_waits_out_a_quiet_survival_but_not_a_deadlock(self):
        def ending(table):
            field = Field({"side": "We", **table})
            del field.battle.units["Orc 1"], field.battle.units["Orc 2"]
            field.battle.ground = None
            end = play_out(field.system, field.battle, None, QuickDice(1, 1))
            return end.winner, end.round - 1

        assert (ending({"survive": 9}), ending({"protect": "Bob"})) == (("We", 9), (None, 2))

    def test_a_balance_counts_a_groups_new_members(self):
        field = Field({"side": "We", "destroy": "Orc"})
        field.battle = varied(field.system, field.battle, {"Orc.count": 3})
        field.kill("Orc 1", "Orc 2")
        assert field.verdict() == GOES_ON

    @pytest.mark.parametrize("system_id", rulebook_ids())
    def test_a_sample_is_a_contest_won_by_its_objective_and_a_forecast_plays_the_same_rounds(self, system_id):
        system = load_system(system_id)
        battle = from_sample(system, SAMPLES[system_id]).battle
        opening = opening_of(system, battle, None)
        ends = [play_out(system, battle, None, QuickDice(1, number), opening) for number in range(40)]
        assert 10 <= sum(end.objectives[0].state is State.MET for end in ends) <= 30
        for number in range(3):
            *_earlier, last = play_aloud(system, battle, None, QuickDice(1, number))
            assert (last.after.objectives, last.after.winner) == (ends[number].objectives, ends[number].winner)
