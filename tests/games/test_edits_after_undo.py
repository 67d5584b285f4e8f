import pytest

from otryad.engine.draft import RemoveUnit, SetField
from otryad.engine.registry import load_system, system_ids
from otryad.games import drafts, homebrew, lifecycle, posts, publishing, rostering


def begin(store, system_id="skirmish"):
    system = load_system(system_id)
    lifecycle.new_game(store, "g", system, lifecycle.from_sample(system).battle, 1)
    publishing.publish(store, "g")


def battle(store):
    return posts.known_battle(store, "g")[1]


def named(store):
    return {unit.name: unit for unit in battle(store).units.values()}


def test_edits_for_the_next_round_survive_each_correction_of_the_last(store):
    begin(store)
    rostering.edit_unit(store, "g", "Jack", {"name": "Jacques"})
    rostering.add_units(store, "g", {"name": "Recruit"})
    rostering.remove_unit(store, "g", "Doc")
    homebrew.change_rules(store, "g", {"weapons.rifle.range": 333})
    for guts in (2, 3):
        publishing.undo(store, "g")
        assert "Doc" in named(store)
        drafts.amend(store, "g", [SetField("Jack", "guts", guts, why="shaken", after=True)])
        publishing.publish(store, "g")
        assert named(store)["Jacques"].guts == guts
        assert {"Recruit", "Doc"} & set(named(store)) == {"Recruit"}
        assert battle(store).catalogue.weapons["rifle"].range == 333


def test_an_edit_does_not_bring_back_a_unit_that_the_correction_removed(store):
    begin(store)
    rostering.edit_unit(store, "g", "Jack", {"guts": 9})
    publishing.undo(store, "g")
    drafts.amend(store, "g", [RemoveUnit("Jack", why="never came")])
    publishing.publish(store, "g")
    assert "Jack" not in named(store)


@pytest.mark.parametrize("system_id", system_ids())
def test_edits_survive_going_back_two_rounds_and_an_export(store, system_id):
    begin(store, system_id)
    rostering.add_units(store, "g", {"name": "First"})
    publishing.publish(store, "g")
    rostering.add_units(store, "g", {"name": "Second"})
    expected = battle(store)
    for step in (publishing.undo, publishing.undo, publishing.publish, publishing.publish):
        step(store, "g")
    assert battle(store) == expected
    lifecycle.import_game(store, lifecycle.export_game(store, "g"), "copy")
    assert posts.known_battle(store, "copy")[1] == expected
