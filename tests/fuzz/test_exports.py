import json

import pytest

from otryad.dice.proof import read_proof
from otryad.engine.registry import load_system
from otryad.games import homebrew, lifecycle, proofs
from otryad.text import InputError


@pytest.fixture
def exported(store):
    system = load_system("skirmish")
    return lifecycle.export_game(store, lifecycle.new_game(store, "Ёж", system, lifecycle.from_sample(system).battle))


def test_an_export_may_be_renamed_and_saved_again_by_another_tool(store, exported):
    tree = json.loads(exported, parse_float=lambda text: int(float(text)) if text.endswith(".0") else float(text))
    lifecycle.import_game(store, json.dumps(tree | {"name": "Уж"}, indent=2).encode("utf-16"))
    assert json.loads(lifecycle.export_game(store, "Уж")) == json.loads(exported) | {"name": "Уж"}


def test_a_game_whose_pack_has_turned_a_held_gun_into_a_backpack_is_imported(store):
    system = load_system("wanzer")
    setup = lifecycle.from_roster(system, "name,left_hand\nAnn,shotgun_medium")
    game = lifecycle.new_game(store, "game", system, setup.battle)
    homebrew.change_rules(store, game, {"items.shotgun_medium.mount": "back"})
    assert lifecycle.import_game(store, lifecycle.export_game(store, game), "copy") == "copy"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"accuracy":6', b'"accuracy":7'),
        (b'"seeded":false', b'"seeded":true'),
        (b'"range":200', b'"range":300'),
        (b'"checksum"', b'"other"'),
    ],
)
def test_an_edit_that_keeps_every_type_is_still_refused(store, exported, old, new):
    with pytest.raises(InputError, match="changed since it was saved"):
        lifecycle.import_game(store, exported.replace(old, new, 1), "copy")


def test_a_file_given_to_the_wrong_command_is_named_for_what_it_is(store, exported):
    with pytest.raises(InputError, match="exported game; load it with import"):
        read_proof(exported.decode())
    with pytest.raises(InputError, match="proof of dice; check it with verify"):
        lifecycle.import_game(store, proofs.reveal_keys(store, "Ёж").data)
    with pytest.raises(InputError, match="not made by Otryad"):
        lifecycle.import_game(store, b"{}")
