import pytest


@pytest.mark.parametrize("style", ["text", "dm", "phpbb", "xenforo", "markdown"])
@pytest.mark.parametrize(("system", "hero"), [("skirmish", "Док"), ("armymen", "Глаз"), ("wanzer", "Игла")])
def test_our_own_post_in_a_paste_gives_no_order_and_no_dice(cli, monkeypatch, system, hero, style):
    monkeypatch.setenv("OTRYAD_LANG", "ru")
    cli("new", "g", system, "--sample", "--seed", 3)
    cli("resolve", "g", "--auto")
    post = cli("publish", "g", "--format", style, "--json").json["text"]
    taken = cli("orders", "g", "-", "--json", stdin=f"{post}\n\n{hero}: стреляю").json
    assert [(order["unit"], order["text"], order["dice"]) for order in taken["orders"]] == [(hero, "стреляю", [])]


def test_an_order_that_happens_to_repeat_a_line_of_the_post_is_taken(cli):
    cli("new", "g", "skirmish", "--sample", "--seed", 3)
    cli("order", "g", "Doc", "action=wait")
    line = next(line for line in cli("publish", "g", "--format", "text").out.splitlines() if line.startswith("Doc: "))
    taken = cli("orders", "g", "-", "--json", stdin=f"{line}\nJack: I fire at Gunner\nFox: I wait").json
    assert [order["unit"] for order in taken["orders"]] == ["Doc", "Jack", "Fox"]
