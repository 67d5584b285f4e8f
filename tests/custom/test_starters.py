from fractions import Fraction

import icepool
import pytest

from otryad.analysis.calculator import calculate
from otryad.analysis.order_odds import weigh
from otryad.analysis.runs import Start
from otryad.engine.registry import load_system
from otryad.engine.round.draft import AddModifier, Draft
from otryad.engine.round.events import Rolled
from otryad.engine.round.resolution import resolve
from otryad.engine.tables.forecast import QuickDice, play_aloud, play_out
from otryad.engine.tables.odds import chances
from otryad.engine.tables.table import MOST_ADDED, Roll
from otryad.engine.tables.tally import Tally
from otryad.games.foresight.forecasts import forecast
from otryad.games.game import writing
from otryad.games.library import own_systems, shelf
from otryad.games.map import mapping
from otryad.games.posts import pictures
from otryad.games.round import drafts, orders, publishing
from otryad.games.setup.sources import from_roster, from_sample, roster_template
from otryad.games.thread.pasting import take_orders
from otryad.intake import definitions
from otryad.text import LANGUAGES, speaking
from tests.support import seeded_dice

STARTERS = ("pools", "d20", "moves", "duels")
D6, D10, D20 = icepool.d6, icepool.d10, icepool.d20


def pair(system_id, columns="", own="", theirs=""):
    system = load_system(system_id)
    battle = from_roster(system, f"name,side,player,x{columns}\nAnn,A,yes,0{own}\nBob,B,no,1{theirs}").battle
    return system, battle, *battle.units.values()


@pytest.mark.parametrize(
    ("system", "check", "keys", "chance"),
    [
        ("pools", "attack", {"violence": 4, "enemy_defence": 1}, "657/1000"),
        ("pools", "attack", {"violence": 1, "enemy_defence": 5}, "3/10"),
        ("d20", "attack", {"attack": 3, "enemy_agility": 2, "enemy_armour": 1}, "11/20"),
        ("d20", "attack", {"attack": 20}, "19/20"),
        ("d20", "attack", {"attack": -5, "enemy_armour": 10}, "1/20"),
        ("moves", "fight", {"hard": 1}, "13/18"),
        ("duels", "strike", {"skill": 1, "enemy_dodge": 0}, "4249/7776"),
    ],
)
def test_the_calculators_figures(system, check, keys, chance):
    assert calculate(system, check, keys).chance == Fraction(chance)


@pytest.mark.parametrize("n", range(-2, 4))
def test_chances_are_icepools(n):
    assert calculate("moves", "fight", {"hard": n}).chance == (2 @ D6 + n).probability(">=", 7)
    wounded = calculate("duels", "strike", {"skill": n, "enemy_dodge": 1, "arm": 1}).chance
    assert wounded == (3 @ D6 + n - 1 - (3 @ D6 + 1)).probability(">", 0)


def test_a_pool_with_dice_that_add_dice_is_icepools():
    die = D10.map(lambda face: int(face >= 8))
    for _wave in range(MOST_ADDED):
        die = icepool.Die([*[0] * 7, 1, 1, 1 + die])
    found = chances(lambda table: table.pool(Roll("", "", 3, 10, Tally(), hit=8, again=10)))
    assert found == {count: (3 @ die).probability(count) for count in (3 @ die).outcomes()}


def test_the_damage_of_a_d20_attack_is_icepools():
    system, battle, ann, bob = pair("d20", ",vigour", ",1", ",10")
    damage = D20.map(lambda face: 2 @ icepool.d8 if face == 20 else icepool.d8 if face + 3 >= 12 else 0)
    odds, _objections = weigh(system, battle, system.order.of(ann, "attack", target=bob.id))
    assert odds.spreads[0].exact == {value: str(damage.probability(value)) for value in damage.outcomes()}


def test_the_gms_modifier_does_not_make_a_natural_twenty():
    system, battle, ann, bob = pair("d20")
    order = system.order.of(ann, "attack", target=bob.id, dice=(19,))
    bob.out, ann.health = False, 100
    said = Draft({ann.id: order}, {"1": AddModifier(f"1.1.{ann.id}.attack", 1, why="luck")})
    events = resolve(system, battle, said, seeded_dice(1, battle)).record.events
    assert sum(isinstance(x, Rolled) and (x.unit, x.purpose) == (ann.id, "damage") for x in events) == 1


def test_two_wounds_of_a_kind_become_the_next():
    system, battle, ann, bob = pair("duels", ",light,serious", ",0,0", ",1,1")
    said = Draft({ann.id: system.order.of(ann, "strike", target=bob.id), bob.id: system.order.of(bob, "wait")})
    after = {
        (unit.light, unit.serious, unit.grave, unit.out)
        for seed in range(40)
        for unit in [resolve(system, battle, said, seeded_dice(seed, battle)).after.units[bob.id]]
    }
    assert after == {(1, 1, 0, False), (0, 0, 1, True), (1, 0, 1, True), (1, 1, 1, True)}


def test_bleeding_lasts_three_rounds():
    system, battle, ann, bob = pair("d20", ",weapon,vigour", ",axe,1", ",sword,10")
    order, left = system.order.of(ann, "attack", target=bob.id, dice=(19,)), []
    for _round in range(5):
        said = Draft({ann.id: order, bob.id: system.order.of(bob, "wait")})
        battle, order = resolve(system, battle, said, seeded_dice(1, battle)).after, system.order.of(ann, "wait")
        left.append(battle.units[bob.id].health)
    assert [left[0] - each for each in left] == [0, 1, 2, 3, 3]


@pytest.mark.parametrize(
    ("system_id", "text", "wanted"),
    [
        ("pools", "Стреляю в Bob, трачу волю", ("attack", "Bob", ("effort",))),
        ("pools", "I attack Bob", ("attack", "Bob", ())),
        ("d20", "Рублю Bob мечом", ("attack", "Bob", ())),
        ("d20", "I heal Ann", ("heal", "Ann", ())),
        ("d20", "Жду", ("wait", None, ())),
        ("d20", "Бегу к Bob", ("move", None, ())),
        ("moves", "Дерусь с Bob", ("fight", "Bob", ())),
        ("moves", "Осматриваюсь", ("study", None, ())),
        ("duels", "I lunge at Bob", ("strike", "Bob", ())),
        ("duels", "Парирую", ("guard", None, ())),
    ],
)
def test_an_order_is_read_through_its_actions_own_words(store, system_id, text, wanted):
    system = load_system(system_id)
    battle = from_roster(system, "name,side,player\nEve,A,yes\nAnn,A,yes\nBob,B,no").battle
    shelf.new_game(store, "Game", system, battle, seed=1)
    with writing(store, "Game") as game:
        take_orders(game, f"Eve: {text}")
        (order,) = game.draft().orders.values()
    assert (order.action, order.target and battle.units[order.target].name, getattr(order, "boosts", ())) == wanted


def test_a_players_pick_waits_for_him_across_posts(store):
    system, battle, ann, bob = pair("moves")
    shelf.new_game(store, "Game", system, battle, seed=1)
    with writing(store, "Game") as game:
        orders.give_order(game, ["Ann"], {"action": "fight", "target": "Bob", "dice": "6,6"})
        publishing.publish(game)
        assert (game.battle().units[bob.id].harm, len(game.battle().pending)) == (2, 1)
        drafts.answer(game, "Ann", ["hurt", "press"])
        publishing.publish(game)
        after = game.battle()
    assert (after.units[bob.id].harm, after.units[ann.id].forward, after.pending) == (3, 1, [])


@pytest.mark.parametrize("system", list(map(load_system, STARTERS)), ids=STARTERS)
def test_a_starter_has_a_map_a_template_a_page_a_file_and_forecasts(store, system):
    battle = from_sample(system).battle
    shelf.new_game(store, "Game", system, battle, seed=1)
    with writing(store, "Game") as game:
        mapping.shape_map(game, 16, 8)
        drafts.resolve_draft(game, auto=True)
        publishing.publish(game)
        assert pictures.get_map(game)
        mapped = game.battle()
    for start in (battle, mapped):
        ended = play_out(system, start, None, QuickDice(1, 1))
        assert ended.over
        assert list(play_aloud(system, start, None, QuickDice(1, 1)))[-1].after.units == ended.units
    for language in LANGUAGES:
        with speaking(language):
            assert len(from_roster(system, roster_template(system)).battle.units) == 2
            page = "".join(own_systems.rules_page(system, "text"))
            assert all(str(entry.name) in page for entry in battle.catalogue.actions.values())
    assert definitions.read_definition(own_systems.file_of(system)) is system


def test_a_worker_rebuilds_a_system_that_is_installed_nowhere():
    system = definitions.system_of(
        definitions.as_document(load_system("duels")) | {"id": "", "name": "Моя", "speed": 2}
    )
    start = Start(system, from_sample(system).battle)
    assert forecast(start, battles=20, seed=1, jobs=2) == forecast(start, battles=20, seed=1, jobs=1)


def test_the_choices_to_compare_have_each_boost():
    system = load_system("pools")
    battle = from_sample(system).battle
    unit, *_others, foe = battle.units.values()
    assert {order.boosts for order in system.outlook.choices(battle, unit, foe)} == {(), ("effort",)}


@pytest.mark.parametrize("listed", [("poke", "smash"), ("smash", "poke")])
def test_the_doctrine_takes_the_attack_that_does_most_harm_wherever_it_is_listed(listed):
    harm = {"poke": "-1", "smash": "-3"}
    actions = {
        key: {"name": key, "target": "foe", "effects": [{"on": "target", "change": "health", "by": harm[key]}]}
        for key in listed
    }
    system = definitions.system_of(
        definitions.as_document(load_system("d20")) | {"id": "", "name": "Mine", "actions": actions}
    )
    battle = from_roster(system, "name,side\nOrc,Red\nElf,Blue").battle
    assert [order.action for order in system.doctrine.orders(battle, list(battle.units.values())[:1])] == ["smash"]
