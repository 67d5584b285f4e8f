from pathlib import Path

import pytest

from otryad.intake.scenarios import read_scenario
from otryad.systems.skirmish import SYSTEM
from otryad.text import InputError


def scenario(table, units='name = "Jack"'):
    return read_scenario(SYSTEM, f"[map]\n{table}\n[[units]]\n{units}\n".encode())


def squares(battle):
    return [battle.ground.name(unit) for unit in battle.units.values()]


def test_indents_spaces_look_alikes_and_a_legend_just_work():
    battle = scenario(
        'legend = { "Ж" = "стена" }\nrows = """\r\n  . Т Ж\r\n\r\n  . . .\r\n"""', 'name = "Jack"\nat = "в2"'
    )
    assert battle.ground.rows == (".TЖ", "...")
    assert dict(battle.ground.legend)["Ж"] == "wall"
    assert [(unit.x, unit.y) for unit in battle.units.values()] == [(5, 5)]


def test_a_group_spreads_over_free_squares_and_defaults_land_on_the_map():
    assert squares(scenario('rows = [".#", ".."]', 'name = "Mook"\ncount = 3\nat = "A1"')) == ["A1", "A2", "B2"]
    assert squares(scenario('rows = ["#.."]', 'name = "A"\nside = "a"\n[[units]]\nname = "B"\nside = "b"')) == [
        "B1",
        "C1",
    ]


@pytest.mark.parametrize(
    ("table", "unit", "message"),
    [
        ('rows = ["...", ".?."]', "", r"Row 2, column 2 \(B2\): the sign «\?»"),
        ('rows = ["...", ".."]', "", "Squares in row 2: 2; the map is 3 wide"),
        ('rows = [".."]\nheights = ["1x"]', "", "heights: Row 1, column 2"),
        ('rows = [".."]\ncover = ["..", ".."]', "", "cover: Rows in this layer: 2"),
        ('rows = [".."]\nlegend = { q = "wal" }', "", "Did you mean «wall»"),
        ('rows = [".."]\nlegend = { qq = "wall" }', "", "one visible character"),
        ('row = [".."]', "", "Did you mean «rows»"),
        ("", "", "no squares"),
        (f'rows = ["{"." * 201}"]', "", "the most is 200 by 200"),
        ('rows = [".#"]', 'at = "B1"', r"Unit 1: at: Nobody can stand in B1 \(wall\)"),
        ('rows = [".."]', 'at = "C1"', "off the map"),
        ('rows = [".."]', "x = 50", "off the map"),
        ('rows = [".."]', 'at = "A1"\nx = 5', "not both"),
        ('rows = [".."]', 'at = "there"', "neither a landmark nor a square"),
    ],
)
def test_a_fault_is_named_with_its_place(table, unit, message):
    with pytest.raises(InputError, match=message):
        scenario(table, f'name = "Jack"\n{unit}')


def test_the_example_in_the_docs_is_a_scenario():
    page = (Path(__file__).parents[2] / "docs/maps.md").read_text(encoding="utf-8")
    battle = read_scenario(SYSTEM, page.split("```")[1].removeprefix("toml").encode())
    assert squares(battle)[:2] == ["A3", "G2"]


def test_the_gm_puts_units_on_squares_but_not_off_the_map(cli):
    cli("new", "game", "skirmish", "--sample-name", "bridge", "--seed", 1)
    cli("gm", "set", "game", "Fox", "at=I4", "--why", "a head start")
    cli("gm", "add", "game", "name=Scout", "at=Farm", "side=Guard", "player=yes", "--why", "help")
    assert "off the map" in cli("gm", "set", "game", "Fox", "x=999", "--why", "a slip", code=2).err
    cli("publish", "game")
    units = {unit["name"]: (unit["x"], unit["y"]) for unit in cli("status", "game", "--json").json["units"]}
    assert (units["Fox"], units["Scout"]) == ((40, 15), (20, 40))


def test_a_row_that_looks_like_a_long_dotted_key_is_a_row():
    assert scenario(f'rows = "{".T" * 100}"').ground.width == 200
