import pytest

from otryad.engine.registry import load_system, system_ids
from otryad.games import lifecycle, posts, rostering


def places(battle):
    return [(unit.name, unit.side, unit.x, unit.y) for unit in battle.units.values()]


def game_of(store, system, cells):
    lifecycle.new_game(store, "Game", system, lifecycle.from_cells(system, cells).battle)


@pytest.mark.parametrize("system", list(map(load_system, system_ids())), ids=system_ids())
def test_ticking_the_players_afterwards_is_as_good_as_saying_so_at_first(store, system):
    game_of(store, system, "name\nJack\nFox\nOrc ×2")
    for name in ("Fox", "Jack"):
        rostering.edit_unit(store, "Game", name, {"player": True})
    wanted = lifecycle.from_cells(system, "name;player\nJack;yes\nFox;yes\nOrc ×2;no").battle
    assert places(posts.known_battle(store, "Game")[1]) == places(wanted)


@pytest.mark.parametrize(
    ("cells", "jack"),
    [
        ("name;side\nJack;Guard\nOrc;Horde", ("Jack", "Guard", 0, 0)),
        ("name;x;y\nJack;7;7\nOrc;50;0", ("Jack", "Squad", 7, 7)),
    ],
)
def test_a_side_or_a_place_that_the_gm_stated_stays(store, cells, jack):
    game_of(store, load_system("skirmish"), cells)
    rostering.edit_unit(store, "Game", "Jack", {"player": True})
    assert places(posts.known_battle(store, "Game")[1])[0] == jack
