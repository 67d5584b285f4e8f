"""What is kept of who sees whom, and the outlines that views share, never outlive a change."""

import random

from msgspec.structs import replace

from otryad.engine.secrets.knowledge import reader_for
from otryad.engine.state import Whereabouts
from otryad.field.clouds import Cloud
from otryad.systems.skirmish import SYSTEM
from otryad.systems.skirmish.fighter import Nerve
from otryad.systems.skirmish.lookouts import Lookouts, all_watched, watching
from tests.field.staging import MapScene

YARD = "....#.... ....#.... ....#.... ........."
CHANGES = {
    "side": ["guard", "cult", "gang"],
    "player": [True, False],
    "hidden": [True, False, False],
    "x": [0.0, 15.0, 30.0, 40.0],
    "y": [0.0, 5.0, 15.0],
    "wounds": [0, 0, 99],
    "nerve": [Nerve.STEADY, Nerve.STEADY, Nerve.FLED],
    "whereabouts": [Whereabouts.ON_FIELD, Whereabouts.ON_FIELD, Whereabouts.CAPTIVE],
    "last_seen": [0, 0, 1],
    "vehicle": [None, None, "apc"],
    "crew": [0, 1],
    "aboard": [None, "a", "b"],
}


def test_who_sees_whom_follows_every_change_to_a_fighter_or_the_field():
    scene, chance = MapScene(YARD), random.Random(1)
    for name, side, square in zip("abc", CHANGES["side"], ("A1", "G1", "D4"), strict=True):
        scene.put(name, side, square)
    battle, answers = scene.battle, set()
    for _change in range(3000):
        fighter, field = scene[chance.choice("abc")], chance.choice([*CHANGES, "clouds", "seen_leaving"])
        if field == "clouds":
            battle.clouds = chance.choice([(), (), (Cloud(20, 15, 6, 2, 1),)])
        elif field == "seen_leaving":
            if battle.seen_leaving.pop(fighter.id, None) is None and chance.random() < 0.3:
                battle.seen_leaving[fighter.id] = ()
        else:
            setattr(fighter, field, chance.choice(CHANGES[field]))
        afresh = {each.id: Lookouts(battle).watching(each) for each in battle.units.values()}
        assert watching(battle, fighter) == afresh[fighter.id], field
        assert all_watched(battle).seers == afresh, field
        answers.add(tuple(afresh.values()))
    assert len(answers) > 20


def test_what_one_reader_may_not_know_is_not_taken_from_an_outline_that_another_shares():
    scene = MapScene(YARD)
    scene.put("jack", "guard", "A4")
    scene.put("foe", "cult", "F4")
    scene.put("thug", "gang", "F3")
    scene["foe"].engaged_with = ("thug",)

    def foe_as_seen_by(name):
        return replace(SYSTEM.known(scene.battle, reader_for(scene.battle, scene[name])).units["foe"])

    assert [foe_as_seen_by(name).engaged_with for name in ("thug", "jack", "thug")] == [("thug",), (), ("thug",)]
