import gc
import itertools
import math
import weakref

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otryad.field import survey as surveys
from otryad.field.ground import Ground
from otryad.field.plane import Point
from otryad.field.squares import parse_square, square_name
from otryad.field.survey import kept_with_survey, survey
from otryad.systems.skirmish import SYSTEM
from otryad.text import InputError
from tests.field.staging import MapScene

TERRAIN = SYSTEM.empty_battle().catalogue.terrain


def surveyed(rows, climb=0, **layers):
    ground = MapScene(rows, square=1, **layers).battle.ground
    return survey(ground, TERRAIN, climb=climb), ground.read


@st.composite
def small_maps(draw):
    width, height = draw(st.integers(1, 6)), draw(st.integers(1, 6))

    def layer(signs):
        return ["".join(draw(st.sampled_from(signs)) for _x in range(width)) for _y in range(height)]

    land, _read = surveyed(" ".join(layer("...#Tx")), climb=2, heights=layer("0001"))
    return land, [Point(x, y) for y in range(height) for x in range(width)]


@pytest.mark.parametrize(
    ("text", "square"),
    [("D7", (3, 6)), ("d 7", (3, 6)), ("Д–7", (3, 6)), ("В2", (1, 1)), ("аа10", (26, 9)), ("GR200", (199, 199))],
)
def test_squares_are_read_as_people_type_them(text, square):
    assert parse_square(text) == square


@pytest.mark.parametrize("text", ["", "7", "D", "7D", "Ж3", "D7x", "ABC1", "30;15"])
def test_other_text_is_no_square(text):
    assert parse_square(text) is None


def test_every_name_reads_back():
    assert all(parse_square(square_name(n, n)) == (n, n) for n in range(200))


@pytest.mark.parametrize("name", ["D1", "A3", "A0"])
def test_a_square_off_the_map_is_refused(name):
    with pytest.raises(InputError, match="from A1 to C2"):
        surveyed("... ...")[1](name)


@pytest.mark.parametrize("fault", [{"rows": []}, {"rows": ["..", "."]}, {"rows": [".?"]}, {"heights": ["1"]}])
def test_a_damaged_map_does_not_load(fault):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"square": 1, "rows": [".."], "legend": [[".", "open"]], **fault}, Ground)


@pytest.mark.parametrize(
    ("row", "heights", "clear"),
    [
        (".#...", "", False),
        (".*...", "", False),
        (".TT..", "", True),
        (".TTT.", "", False),
        ("TTT.T", "", True),
        (".=W..", "", True),
        (".....", "00100", False),
        (".....", "10100", True),
    ],
)
def test_what_blocks_sight(row, heights, clear):
    land, at = surveyed(row, heights=heights)
    assert land.sees(at("A1"), at("E1")) is clear


def test_walls_that_meet_at_a_corner_let_nothing_through():
    land, at = surveyed(".# #.")
    assert not land.sees(at("A1"), at("B2"))
    assert not land.adjacent(at("A1"), at("B2"))
    assert land.walk(at("A1"), at("B2"), 99) == ((at("A1"),), 0, False)


@settings(max_examples=40)
@given(small_maps())
def test_sight_is_symmetric_and_agrees_with_the_squares_between(case):
    land, squares = case
    for one, other in itertools.combinations(squares, 2):
        between = land.between(one, other)
        assert between == land.between(other, one)[::-1]
        assert land.sees(one, other) == land.sees(other, one)
        kinds = [land.terrain(square) for square in between]
        ridge = any(land.level(square) > max(land.level(one), land.level(other)) for square in between)
        if "wall" in kinds or kinds.count("woods") >= 3 or ridge:
            assert not land.sees(one, other)
        elif one.x == other.x or one.y == other.y:
            assert land.sees(one, other)


def step_cost(land, one, other):
    corners = (other, Point(one.x, other.y), Point(other.x, one.y))
    if max(abs(one.x - other.x), abs(one.y - other.y)) != 1 or not all(map(land.passable, corners)):
        return math.inf
    diagonal = 1.5 if one.x != other.x and one.y != other.y else 1
    return TERRAIN[land.terrain(other)].cost * diagonal + 2 * max(0, land.level(other) - land.level(one))


@settings(max_examples=40)
@given(small_maps())
def test_paths_are_as_cheap_as_brute_force_finds(case):
    land, squares = case
    start = next(filter(land.passable, squares), None)
    if start is None:
        return
    best = dict.fromkeys(squares, math.inf) | {start: 0}
    steps = [(a, b, cost) for a in squares for b in squares if (cost := step_cost(land, a, b)) < math.inf]
    for _pass, (one, other, cost) in itertools.product(squares, steps):
        best[other] = min(best[other], best[one] + cost)
    assert land.reach(start, 5) == {square: cost for square, cost in best.items() if cost <= 5}
    for goal in squares:
        walk = land.walk(start, goal, math.inf)
        assert walk.arrived == (best[goal] < math.inf)
        assert walk.cost == best[walk.end] == sum(step_cost(land, *step) for step in itertools.pairwise(walk.path))


def test_a_walk_stops_at_its_budget_before_a_taken_square_or_near_its_goal():
    land, at = surveyed("..T....")
    assert land.walk(at("A1"), at("G1"), 2.9).end == at("B1")
    assert land.walk(at("A1"), at("G1"), 4, taken={at("B1"), at("D1")}).end == at("C1")
    assert land.walk(at("A1"), at("G1"), 99, short_by=2)[1:] == (5, True)


def test_a_walk_to_the_far_side_of_a_wall_is_not_over_at_the_wall():
    land, at = surveyed(".#. ...")
    assert land.walk(at("A1"), at("C1"), 99, short_by=2).end == at("B2")


def test_directional_cover_shields_its_side_only():
    land, at = surveyed("..... " * 5, cover=[".....", ".....", "..^..", ".....", "....."])
    grades = {name: land.cover(at("C3"), at(name)) for name in ("C1", "A1", "E1", "A3", "E3", "C5")}
    assert grades == {"C1": 2, "A1": 2, "E1": 2, "A3": 0, "E3": 0, "C5": 0}


def test_a_low_wall_covers_whoever_is_right_behind_it():
    land, at = surveyed("..=...")
    assert [land.cover(at(name), at("F1")) for name in ("A1", "B1", "D1")] == [0, 2, 0]
    assert [land.shelter(at(name)) for name in ("A1", "B1", "D1")] == [0, 2, 2]


def test_a_survey_that_forgets_its_sight_lines_gives_the_same_answers(monkeypatch):
    land, _read = surveyed("..#.x .T... x..#. .....")
    squares = [Point(x, y) for y in range(4) for x in range(5)]

    def answers(field):
        return [(field.sees(one, other), field.cover(one, other)) for one in squares for other in squares]

    usual = answers(land)
    monkeypatch.setattr(surveys, "PAIRS_KEPT", 50)
    surveys._survey.cache_clear()
    forgetful, _read = surveyed("..#.x .T... x..#. .....")
    assert forgetful is not land
    assert answers(forgetful) == answers(forgetful) == usual
    assert {sees for sees, _cover in usual} == {True, False}
    assert all(land.seen_from(one, squares) == [each for each in squares if land.sees(one, each)] for one in squares)


def test_what_is_kept_with_a_survey_does_not_keep_it_alive():
    asked = []

    @kept_with_survey
    def level(field, where):
        asked.append(where)
        return field.level(where)

    land, read = surveyed("..#. ....")
    assert level(land, read("A1")) == level(land, read("A1")) == 0
    assert len(asked) == 1
    gone = weakref.ref(land)
    del land
    surveys._survey.cache_clear()
    surveyed("....")
    gc.collect()
    assert gone() is None
