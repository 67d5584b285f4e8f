import pytest

from otryad.engine import draft
from otryad.games import drafts, lifecycle, orders, posts, publishing
from otryad.systems.skirmish import SYSTEM
from otryad.text import InputError


@pytest.fixture
def game(store):
    lifecycle.new_game(store, "g", SYSTEM, lifecycle.from_sample(SYSTEM).battle, seed=3)
    orders.give_order(store, "g", ["Jack"], {"action": "fire", "target": "Cultist 3"})
    drafts.resolve_draft(store, "g")
    return "g"


def post(store, **options):
    return "\n".join(posts.get_post(store, "g", style="text", **options).messages)


@pytest.mark.parametrize(
    ("amendment", "effect"),
    [
        (draft.AddModifier("Jack.shot", -2, why="because"), "Accuracy 6 −2 GM = 4"),
        (draft.SetFaces("Jack.shot.2", (10,), why="because"), "10 (typed in by the GM, failure)"),
        (draft.Force("Jack.shot", True, why="because"), "(success, by the GM's ruling)"),
        (draft.Force("Jack.shot", False, why="because"), "Jack: fires at Cultist 3, a miss"),
        (draft.StateDistance("Jack", 900, why="because"), "the target is 900 m away"),
        (draft.Strike("Jack", why="because"), "Jack, the action is struck out"),
        (draft.SetField("Cultist", "укрытие", "бункер", why="because"), "Accuracy 6 −4 cover = 2"),
        (draft.SetField("Jack", "name", "John", why="because"), "John: fires at"),
        (draft.SetField("Zealot", "hidden", "no", why="because"), "Zealot"),
        (draft.AddUnit({"name": "Cultist", "count": "2"}, why="because"), "Cultist 6, joins the battle"),
        (draft.RemoveUnit("Cultist 3", why="because"), "Jack: no target in sight"),
        (draft.SetCondition("accuracy_mod", "−1", why="because"), "Accuracy 6 −1 conditions = 5"),
        (draft.CallCheck(("Doc",), "Яйца", why="because"), "Doc: GM's check; Guts 6"),
        (draft.EndBattle("guard", why="because"), "The battle is over: Guard wins."),
    ],
    ids=lambda value: type(value).__name__,
)
def test_an_amendment_takes_effect_is_marked_and_changes_no_die(store, game, amendment, effect):
    before, plain = {roll.name: roll.faces for roll in drafts.look_at_draft(store, game).rolls}, post(store)
    sheet = drafts.amend(store, game, [amendment])
    assert effect in post(store)
    assert effect not in plain
    assert "ruling: because" in post(store)
    assert all(before.get(roll.name, roll.faces) == roll.faces for roll in sheet.rolls if roll.source == "key")
    for row in sheet.amendments:
        drafts.retract(store, game, row.id)
    assert post(store) == plain


def test_hiding_a_unit_does_not_announce_it(store, game):
    drafts.amend(
        store, game, [draft.SetField("Gunner", "hidden", True, why="crypt"), draft.Strike("Gunner", why="crypt")]
    )
    assert "Gunner" not in post(store)
    assert "crypt" not in post(store)


def test_a_note_reaches_its_player_through_any_of_his_units(store, game):
    owners = [draft.SetField(name, "owner", "Masha", why="hers", secret=True) for name in ("Fox", "Doc")]
    drafts.amend(store, game, [*owners, draft.Note("Fox", "A glint.", why="note")])
    assert [name for name in ("Fox", "Doc", "Jack", None) if "A glint." in post(store, as_unit=name)] == ["Fox", "Doc"]
    assert '[private="Fox"][b]Note for Fox[/b]: A glint.[/private]' in posts.get_post(store, game).messages[0]
    apart = posts.get_post(store, game, private_blocks=False)
    assert "glint" not in apart.messages[0]
    assert list(apart.letters) == ["Fox"]


def test_an_amendment_outlives_its_roll_as_unused(store, game):
    drafts.amend(store, game, [draft.AddModifier("Jack.shot.1", 1, why="aimed")])
    orders.give_order(store, game, ["Jack"], {"action": "wait", "dice": "4"})
    sheet = drafts.look_at_draft(store, game)
    assert (sheet.amendments[0].unused, sheet.unused_dice) == (True, {"Jack": (4,)})
    orders.give_order(store, game, ["Jack"], {"action": "fire", "target": "Gunner"})
    assert not drafts.look_at_draft(store, game).amendments[0].unused


@pytest.mark.parametrize(
    ("amendment", "cause"),
    [
        (draft.AddModifier("Jack.charge", 1, why="x"), "Roll «Jack.charge» not found"),
        (draft.AddModifier("Jack.shot", 1, why=" "), "needs a reason"),
        (draft.SetFaces("Jack.shot.1", (11,), why="x"), "no face 11"),
        (draft.SetField("Jak", "guts", "5", why="x"), "Did you mean «Jack»"),
        (draft.SetField("Jack", "guts", "-1", why="x"), "the least is 0"),
        (draft.SetField("Jack", "name", "doc", why="x"), "Two units"),
        (draft.SetField("Jack", "id", "x", why="x"), "not found"),
        (draft.EndBattle("Martians", why="x"), "Guard, Cult"),
    ],
)
def test_a_bad_amendment_changes_nothing(store, game, amendment, cause):
    before = lifecycle.export_game(store, game)
    with pytest.raises(InputError, match=cause):
        drafts.amend(store, game, [draft.Strike("Doc", why="fine"), amendment])
    assert lifecycle.export_game(store, game) == before


def test_republishing_yields_each_readers_correction(store, game):
    drafts.amend(store, game, [draft.Force("Jack.shot", False, why="smoke")])
    publishing.publish(store, game)
    shown = post(store)
    orders.give_order(store, game, ["Doc"], {"action": "sprint", "to": "Wall"})
    publishing.undo(store, game)
    assert post(store) == shown
    drafts.retract(store, game, "1")
    drafts.amend(store, game, [draft.SetFaces("Jack.shot", (1,), why="no smoke after all")])
    publishing.publish(store, game)
    assert post(store).startswith("Correction to round 1")
    assert "Was: Jack: fires at Cultist 3, a miss" in post(store)
    assert "Now: Jack: fires at Cultist 3, 2 hits of 2" in post(store)
    assert "Bull: no order" not in post(store)
    assert post(store, whole=True).startswith("Round 1")
    assert "sprint" in [row.action for row in drafts.look_at_draft(store, game).orders if row.unit == "Doc"]


def test_a_move_by_the_gm_is_one_mark_and_none_if_it_ends_out_of_sight(store):
    scenario = """
        units = [{ name = "Ann", player = true, at = "A1" }, { name = "Bob", at = "B1" }]
        map.rows = [".....", "#####", "....."]
    """
    lifecycle.new_game(store, "g", SYSTEM, lifecycle.from_scenario(SYSTEM, scenario.encode()).battle)
    orders.give_order(store, "g", ["Bob"], {"action": "wait"})
    drafts.amend(store, "g", [draft.SetField("Bob", "at", "D1", why="stepped")])
    assert "stepped (Bob, position: D1)" in post(store)
    drafts.amend(store, "g", [draft.SetField("Bob", "at", "E3", why="tunnel")])
    assert "tunnel" not in post(store)
