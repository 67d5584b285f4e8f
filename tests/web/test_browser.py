"""The desk in real Chromium."""

import pytest
from playwright.sync_api import expect

from otryad.engine.registry import load_system, system_ids
from otryad.games import drafts, lifecycle, orders, posts
from otryad.games.bench import bench
from tests.web.browsing import PHONE, clipboard, press, settle

GAME = "/games/Game"
THREAD = "Jack: I fire at Cultist 2\nBull: I sprint to the Wall\nFox: I fire at Gunner"


def unit(store, name):
    return next(each for each in posts.known_battle(store, "Game")[1].units.values() if each.name == name)


@pytest.mark.parametrize("system", system_ids())
def test_a_whole_battle(desk, store, system):
    rulebook = load_system(system)
    gap = rulebook.spacing[1] * 2
    squad = lifecycle.from_cells(rulebook, f"name;player;x\nHero ×3;yes;0\nFoe;no;{gap}")
    lifecycle.new_game(store, "Game", rulebook, squad.battle, seed=3)
    desk.goto(GAME)
    for number in range(1, 20):
        desk.get_by_role("button", name="Let the doctrine play").click()
        settle(desk)
        if not rulebook.feed:
            press(desk, "Roll the round")
            desk.wait_for_url("**/draft")
        desk.locator("#onward button").click()
        press(desk, "Publish and copy")
        expect(desk.locator("#toasts")).to_contain_text(f"Round {number} is published")
        assert clipboard(desk) == posts.get_post(store, "Game").messages[0]
        if posts.known_battle(store, "Game")[1].over:
            break
        desk.locator("#onward .primary").click()
        desk.wait_for_url("**/orders")
    expect(desk.locator("#preview")).to_contain_text("The battle is over")


def test_an_ordinary_round_takes_four_clicks_after_the_paste(desk):
    press(desk, "Begin")
    desk.get_by_label("The players' posts").fill(THREAD)
    press(desk, "Read the orders")
    expect(desk.get_by_label("Jack: Target").locator("option:checked")).to_have_text("Cultist 2")
    press(desk, "Roll the round")
    press(desk, "To the post")
    desk.get_by_label("The story").fill("Dawn breaks.")  # Not yet saved when the button is pressed.
    press(desk, "Publish and copy")
    expect(desk.locator("#toasts")).to_contain_text("published")
    assert clipboard(desk).startswith("[b]Round 1[/b]\n[i]Dawn breaks.[/i]")
    assert "[b]Jack[/b]: fires at Cultist 2" in clipboard(desk)


def test_a_double_click_publishes_once(desk, store, sample):
    sample()
    drafts.resolve_draft(store, "Game")
    desk.goto(f"{GAME}/post")
    desk.get_by_role("button", name="Publish and copy").dblclick()
    expect(desk.locator("#toasts")).to_contain_text("Round 1 is published")
    assert len(posts.history(store, "Game")) == 1
    expect(desk.locator(".error")).to_have_count(0)


def test_the_roster_saves_each_cell_and_keeps_a_wrong_one_beside_its_error(desk, store, sample):
    sample()
    desk.goto(f"{GAME}/roster")
    desk.get_by_label("Jack: Accuracy").fill("8")
    desk.keyboard.press("Tab")
    desk.keyboard.type("7")
    expect(desk.get_by_label("Jack: Accuracy")).to_have_attribute("value", "8")
    expect(desk.get_by_label("Jack: Melee")).to_be_focused()
    desk.get_by_label("Fox: Guts").fill("lots")
    desk.keyboard.press("Tab")
    expect(desk.locator("td", has=desk.get_by_label("Fox: Guts"))).to_contain_text("«lots» is not a number.")
    desk.locator("#add").get_by_label("Name").fill("Ogre ×3")
    desk.keyboard.press("Enter")
    expect(desk.get_by_label("Ogre 3: name")).to_be_visible()
    expect(desk.locator("#add").get_by_label("Name")).to_have_value("")
    expect(desk.get_by_label("Fox: Guts")).to_have_value("lots")
    expect(desk.locator("td", has=desk.get_by_label("Fox: Guts"))).to_contain_text("«lots» is not a number.")
    assert (unit(store, "Jack").accuracy, unit(store, "Jack").melee) == (8, 7)


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Mine"), ("Take the other version", "Theirs")])
def test_two_tabs_never_overwrite_each_other_silently(desk, store, sample, choice, kept):
    sample()
    drafts.resolve_draft(store, "Game")
    desk.goto(f"{GAME}/post")
    drafts.write_prose(store, "Game", text="Theirs")
    desk.get_by_label("The story").fill("Mine")
    expect(desk.locator("#prose .error")).to_contain_text("Someone has changed this")
    expect(desk.locator(".story")).to_have_text("Theirs")
    expect(desk.get_by_label("The story")).to_have_value("Mine")
    press(desk, choice)
    expect(desk.locator(".story")).to_have_text(kept)
    expect(desk.get_by_label("The story")).to_have_value(kept)
    assert bench(store, "Game").draft.prose.text == kept


@pytest.mark.parametrize("meanwhile", ["prose", "order"])
def test_the_last_save_of_the_story_does_not_carry_an_unseen_change_into_the_post(desk, store, sample, meanwhile):
    sample()
    drafts.resolve_draft(store, "Game")
    desk.goto(f"{GAME}/post")
    desk.clock.install()
    desk.clock.pause_at("2100-01-01")  # So that only the click saves the story.
    desk.get_by_label("The story").fill("Mine")
    if meanwhile == "prose":
        drafts.write_prose(store, "Game", text="Theirs")
    else:
        orders.take_orders(store, "Game", THREAD)
    button = desk.get_by_role("button", name="Publish and copy")
    button.evaluate("button => button.click()")
    expect(desk.locator("#onward .error")).to_contain_text("Look at it again")
    assert posts.history(store, "Game") == []


def test_a_wanzer_move_offers_its_skills_and_the_gm_has_moves_of_his_own(desk, store, sample):
    sample("wanzer")
    desk.goto(GAME)
    editor = desk.locator("#editor")
    editor.locator("[name=action]").select_option("open_fire")
    foe = next(each for each in bench(store, "Game").battle.units.values() if not each.player and not each.hidden)
    editor.locator("[name=target]").select_option(foe.id)
    skill = editor.locator("[name=skills]").first
    skill.check()
    picked = skill.get_attribute("value")
    press(desk, "Make the move")
    expect(desk.locator(".passage")).to_have_count(1)
    editor.locator(".shortcuts button").last.click()
    press(desk, "Make the move")
    expect(desk.locator(".passage")).to_have_count(2)
    shot, ending = bench(store, "Game").draft.orders.values()
    assert (shot.skills, ending.unit, ending.action) == ((picked,), "", "end_round")


def test_a_group_order_with_its_odds(desk, store, sample, audit):
    sample()
    desk.goto(f"{GAME}/orders")
    desk.get_by_role("link", name="Cultist ×4").click()
    editor = desk.locator("#editor")
    editor.get_by_label("Action").select_option("fire")
    editor.locator("[name=target]").select_option(label="Doc")
    expect(editor.locator("#odds")).to_contain_text("→ Doc")
    expect(editor.locator("#odds")).to_contain_text("%")
    for name in ("Jack", "Fox"):
        with desk.expect_response("**/weigh"):
            editor.locator("[name=also_at]").last.select_option(label=name)
    desk.get_by_label("Bull: Action").select_option("sprint")  # This redraws the page around the half-filled form.
    expect(desk.locator("#players")).to_contain_text("Given by the GM")
    audit(desk)
    press(desk, "Give the order")
    expect(editor).to_have_count(0)
    doc, jack, fox = (unit(store, name).id for name in ("Doc", "Jack", "Fox"))
    _bull, *cultists = bench(store, "Game").draft.orders.values()
    assert [(order.target, order.also_at) for order in cultists] == [(doc, (jack, fox))] * 4


def test_a_roll_is_amended_in_place_and_the_page_says_what_changed(desk, store, sample, audit):
    sample()
    desk.goto(f"{GAME}/orders")
    desk.get_by_label("The players' posts").fill(THREAD)
    desk.keyboard.press("Control+Enter")
    press(desk, "Roll the round")
    jack = desk.locator(f"#passage-{unit(store, 'Jack').id}")
    jack.get_by_role("link", name="−2 cover").click()
    expect(desk.locator("#peek h2").last).to_contain_text("over")
    desk.keyboard.press("Escape")
    die = jack.locator(".throw").first
    face, verdict = die.locator(".die").inner_text(), die.get_attribute("title")
    die.click()
    desk.keyboard.type("-9" if verdict == "success" else "+9")
    desk.keyboard.press("Enter")
    expect(desk.locator("#roll-ruling .field", has_text="Reason")).to_contain_text("needs a reason")
    audit(desk)
    desk.keyboard.type("smoke")
    desk.keyboard.press("Enter")
    expect(desk.locator("#changed")).to_contain_text("Jack")
    expect(desk.locator("#rulings")).to_contain_text("smoke")
    expect(die.locator(".die")).to_have_text(face)
    assert die.get_attribute("title") != verdict


def test_the_feed_takes_a_move_its_pick_and_a_correction(desk, store, sample, toy):
    sample("toy")
    desk.goto(GAME)
    desk.locator("[name=target]").select_option(index=2)
    desk.get_by_label("Dice from the forum").fill("6 6")
    press(desk, "Make the move")
    expect(desk.locator("#owed a")).to_have_count(1)
    press(desk, "Wound")
    expect(desk.locator("#passages")).to_contain_text("harm 2")
    expect(desk.locator("#owed a")).to_have_count(0)
    desk.get_by_role("link", name="Correct the move").click()
    expect(desk.get_by_label("Dice from the forum")).to_have_value("6, 6")
    desk.get_by_label("Dice from the forum").fill("1 1")
    press(desk, "Save the correction")
    expect(desk.locator("#changed del")).to_contain_text("harm 2")
    assert [order.dice for order in bench(store, "Game").draft.orders.values()] == [(1, 1)]


def test_the_calculator_shows_the_chance_as_it_is_filled_in(desk):
    desk.goto("/calculator?system=skirmish&check=check")
    desk.locator("[name=stat]").fill("6")
    expect(desk.locator("#chance")).to_contain_text("60%")
    desk.get_by_label("Dice already rolled").fill("3")
    desk.keyboard.press("Enter")
    press(desk, "Copy")
    expect(desk.locator("#toasts")).to_have_text("Copied.")
    assert "rolled 3 (success)" in clipboard(desk)


@pytest.mark.parametrize(
    ("system", "screen"), [("skirmish", {}), ("armymen", PHONE), ("wanzer", PHONE)], ids=["desktop", "phone", "feed"]
)
def test_no_page_has_a_serious_accessibility_fault(open_page, store, sample, audit, system, screen):
    sample(system)
    drafts.resolve_draft(store, "Game", auto=True)
    page = open_page(**screen)
    tabs = {"wanzer": ("orders",), "armymen": ("roster", "draft", "post")}.get(
        system, ("roster", "orders", "draft", "post", "campaign", "catalogue")
    )
    for path in (*(f"{GAME}/{tab}" for tab in tabs), *(() if screen else ("/", "/calculator", "/rules?q=duel"))):
        page.goto(path)
        audit(page)
