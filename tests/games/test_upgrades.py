from otryad.engine.draft import Force
from otryad.games import drafts, lifecycle, orders, upgrades
from otryad.systems.skirmish import SYSTEM, fire


def test_the_gm_sees_what_new_rules_do_to_his_draft_and_the_dice_stay(cli, store, monkeypatch):
    lifecycle.new_game(store, "g", SYSTEM, lifecycle.from_sample(SYSTEM).battle, seed=1)
    orders.give_order(store, "g", ["Jack"], {"action": "fire", "target": "Gunner"})
    before = drafts.amend(store, "g", [Force("Jack.shot", False, why="jammed")])
    orders.give_order(store, "g", ["Doc"], {"action": "other"})

    monkeypatch.setattr(upgrades, "_fingerprint", lambda _folder: "the next release")
    assert drafts.look_at_draft(store, "g").changed_by_upgrade == []

    score = fire.score
    monkeypatch.setattr(fire, "score", lambda battle, who, stat: score(battle, who, stat).add("gm", who.name == "Jack"))
    after = drafts.look_at_draft(store, "g")
    assert [line.split(":")[:2] for line in after.changed_by_upgrade] == [["Was", " Jack"], ["Now", " Jack"]]
    assert [roll.faces for roll in after.rolls] == [roll.faces for roll in before.rolls]
    assert "Now: Jack" in cli("resolve", "g").out
    assert "Now: Jack" not in cli("resolve", "g").out
