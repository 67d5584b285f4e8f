from fractions import Fraction
from math import prod

import icepool
import pytest
from icepool import d6, d100

import otryad
from otryad.analysis import trials
from otryad.analysis.order_odds import weigh
from otryad.engine.secrets.knowledge import reader_for
from otryad.field.plane import Point
from otryad.systems.armymen import SYSTEM
from otryad.systems.armymen.orders import Action, Order
from otryad.systems.armymen.sight import knows
from tests.analysis.oracles import agree, brute_force, figures, frequencies, marginal, of_die
from tests.support import Scene

NO_BEARING = {"reaction": 1}


def staged(squares, eye=None, tan=None, *, fog=False):
    scene = Scene(SYSTEM)
    scene.battle.switches.fog_of_war = fog
    scene.add("eye", "green", **{"x": 0, "y": 0, **(eye or {})})
    scene.add("tan", "tan", **{"x": squares, "y": 0, "player": False, **(tan or {})})
    return scene


def order(action, target=None, unit="eye", **details):
    return Order(id=unit, unit=unit, action=Action(action), target=target, **details)


def health_lost(battle):
    return battle.units["tan"].health - battle.units["tan"].health_left


def test_a_shot_matches_playing_the_turn_with_every_face():
    battle, given = staged(5, {"weapon": "pistol", "skill": -25}).battle, order("fire", "tan")
    turns = brute_force(
        SYSTEM,
        battle,
        [given, order("wait", unit="tan")],
        lambda played: (health_lost(played.after),),
        fixed=NO_BEARING,
    )
    odds = figures(SYSTEM, battle, given)
    assert odds["damage"] == marginal(turns, 0)
    assert (odds["hit"], odds["out"]) == (Fraction(11, 100), marginal(turns, 0)[10])


def test_a_burst_is_exact_and_matches_icepool():
    battle = staged(12).battle
    dice = battle.catalogue.weapons["assault_rifle"].damage
    shots = [(d100 + 20 - 5 - 15 + recoil >= 50).if_else(dice @ d6, 0) for recoil in (0, -10, -20)]
    expected = icepool.lowest(sum(shots), 10)
    assert figures(SYSTEM, battle, order("fire", "tan", burst=True))["damage"] == of_die(expected)


def test_melee_matches_icepool():
    odds = figures(SYSTEM, staged(1, {"strength": 1}, {"strength": 1, "agility": 2}).battle, order("melee", "tan"))
    margin = 3 @ d6 - 2 @ d6
    assert odds["damage"] == of_die(margin.clip(0, 10))
    assert odds["wins_melee"] == of_die(margin > 0)[True]


def test_a_grenade_with_its_scatter_matches_the_forecasts_table():
    battle, given = staged(8).battle, order("throw", "tan")
    assert agree(figures(SYSTEM, battle, given)["damage"], frequencies(SYSTEM, battle, [given], health_lost, 800), 800)


def test_each_enemy_gets_a_look_before_the_move_and_after_it():
    scene = staged(8, fog=True)
    scene.add("other", "tan", x=10, y=0, player=False)

    def spotted_from(*distances):
        chances = (otryad.calc("armymen", "spot", attention=2, enemy_attention=2, distance=n).chance for n in distances)
        return 1 - prod(1 - chance for chance in chances)

    assert figures(SYSTEM, scene.battle, order("wait"))["is_spotted"] == spotted_from(8, 10)
    odds = figures(SYSTEM, scene.battle, order("move", to=Point(3, 0)))
    assert odds["is_spotted"] == odds["spots"] == spotted_from(8, 10, 5, 7)


@pytest.mark.parametrize("given", [order("fire", "tan"), order("melee", "tan"), order("sprint", to=Point(0, 4))])
def test_orders_in_the_fog_match_whole_turns_on_the_forecasts_table(given):
    battle = staged(5, {"health": 100}, {"health": 100}, fog=True).battle
    odds = figures(SYSTEM, battle, given)

    def read(after):
        return knows(after, after.units["tan"], after.units["eye"]), health_lost(after) > 0

    seen = frequencies(SYSTEM, battle, [given], read, 800)
    harms = 1 - odds.get("damage", {0: 1})[0]
    for place, chance in enumerate((odds["is_spotted"], harms)):
        assert agree({True: chance, False: 1 - chance}, marginal(seen, place), 800)


def test_a_player_is_not_told_whether_he_has_been_spotted():
    battle = staged(8, fog=True).battle
    battle.contacts["side:green"] = {"tan": "eye"}
    told = []
    for enemys_contacts in ({}, {"eye": "tan"}):
        battle.contacts["side:tan"] = enemys_contacts
        told.append(
            weigh(SYSTEM, SYSTEM.secrecy.view(battle, reader_for(battle, battle.units["eye"])), order("wait"))[0]
        )
    assert told[0] == told[1]
    assert "supposes that they have not spotted you" in told[0].notes[0]
    assert figures(SYSTEM, battle, order("wait"))["is_spotted"] == 1


def test_nerve_sprints_and_crafting_match_the_calculator():
    scene = staged(20, {"cover": True})
    shelled = otryad.calc("armymen", "morale", fortitude=2, morale=2, cover=True, trigger="artillery")
    assert figures(SYSTEM, scene.battle, order("wait")) == {"nerve": shelled.chance, "panics": 0}
    sprint = figures(SYSTEM, scene.battle, order("sprint", to=Point(0, 30)))
    assert sprint["sprints"] == otryad.calc("armymen", "sprint", agility=4, movement=12).chance
    assert (sprint["nerve"], sprint["panics"]) == (0, 1), "he has left his cover"
    crafted = figures(SYSTEM, scene.battle, order("craft", difficulty=4))
    assert crafted["works"] == otryad.calc("armymen", "craft", intellect=1, difficulty=4).chance
    scene.add("other", "tan", x=20, y=5, player=False)
    assert figures(SYSTEM, scene.battle, order("wait"))["shaken"] == of_die(4 @ d6 <= 6)[True]


@pytest.mark.parametrize("given", [order("throw", "tan"), order("fire", "tan", burst=True), order("melee", "tan")])
def test_following_one_of_the_damage_rolls_that_take_the_same_health_changes_no_chance(given, monkeypatch):
    scene = staged(5, {"blade": True}, {"wounds": 3, "blade": True})
    scene.add("sheltered", "tan", x=6, y=1, cover=True, player=False)
    scene.add("armoured", "tan", x=5, y=2, vehicle="light", player=False)
    scene.add("friend", "green", x=3, y=1)
    rough = figures(SYSTEM, scene.battle, given)
    monkeypatch.setattr(trials._Table, "rough_throw", lambda self, roll, likeness: self.throw(roll))
    assert figures(SYSTEM, scene.battle, given) == rough
    assert len(rough["damage"]) > 5
