"""What must hold of any registered system. A system's own invariants go in tests/<system>/invariants.py.

tests/web/test_any_system.py opens the desk's pages for each.
"""

import dataclasses
import importlib
import random
from pathlib import Path

import msgspec
import pytest

from otryad.engine.forms.fields import fields_of
from otryad.engine.forms.values import convert
from otryad.engine.muster import muster
from otryad.engine.registry import load_system, system_ids
from otryad.engine.round import draft
from otryad.engine.round.draft import Draft
from otryad.engine.round.events import Objection, Question, Rolled
from otryad.engine.round.resolution import resolve
from otryad.engine.secrets.knowledge import players, reader_for
from otryad.engine.state import copy_battle
from otryad.engine.words.book import Book
from otryad.games.game import writing
from otryad.games.library import shelf
from otryad.games.posts import editions
from otryad.games.round import drafts, publishing
from otryad.games.setup.sources import from_sample
from otryad.games.thread.pasting import take_orders
from otryad.report.compose import PUBLIC, THE_GM, compose
from otryad.report.status import battle_status
from otryad.store import codec
from otryad.text import LANGUAGES, speaking
from tests.support import seeded_dice

SEEDS = range(6)
MOST_ROUNDS = 150


@pytest.fixture(params=[*system_ids(), "toy"])
def system(request, toy):
    return load_system(request.param)


def sample(system, seed):
    names = list(system.book.samples)
    return from_sample(system, names[seed % len(names)]).battle


def random_orders(system, battle, chance):
    """Any action at any target, legal or not, for about half the units that a player knows of."""
    known = list(system.known(battle, reader_for(battle, players(battle)[0][0])).units.values())
    orders = {}
    for unit in known:
        if chance.random() < 0.5:
            other = chance.choice(known)
            order = {
                "id": f"{unit.id}-r{battle.round}" if system.pace.at_once else unit.id,
                "unit": unit.id,
                "action": chance.choice(fields_of(system.order)["action"].options),
                "target": chance.choice([other.id, other.id, None]),
                "to": chance.choice([[other.x, other.y], None]),
            }
            orders[order["id"]] = convert(order, system.order)
    return orders


def play_out(system, seed):
    """Random orders for the first rounds, and then the doctrine to the end."""
    battle, chance = sample(system, seed), random.Random(seed)
    while not battle.over:
        assert battle.round <= MOST_ROUNDS, "the battle does not end"
        said = Draft(random_orders(system, battle, chance) if battle.round <= 4 else {})
        played = resolve(system, battle, said, seeded_dice(seed, battle), auto=True)
        yield said, played
        battle = played.after


def reloaded(system, battle):
    body, parts = codec.encode_battle(battle)
    return codec.decode_battle(system, body, parts.__getitem__)


def faces(played):
    return {event.name: event.faces for event in played.record.events if isinstance(event, Rolled)}


@pytest.mark.parametrize("seed", SEEDS)
def test_battles_end_keep_their_invariants_and_replay_from_a_save(system, seed):
    has_own = (Path(__file__).parent.parent / system.id / "invariants.py").exists()
    for said, played in play_out(system, seed):
        saved = reloaded(system, played.before)
        again = resolve(system, saved, said, seeded_dice(seed, saved), auto=True)
        assert saved == played.before, "resolving changed its input"
        assert (again.record, again.after) == (played.record, played.after)
        assert reloaded(system, played.after) == played.after
        assert codec.decode(system, "publish", codec.encode(played.record)) == played.record
        assert len(faces(played)) == sum(isinstance(event, Rolled) for event in played.record.events), (
            "a name rolled twice"
        )
        assert played.after.round == played.before.round + 1
        if has_own:
            importlib.import_module(f"tests.{system.id}.invariants").check(played)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_every_round_has_words_and_rules_in_both_languages(system, seed):
    glossary = system.glossary
    for _said, played in play_out(system, seed):
        for event in played.record.events:
            if isinstance(event, Rolled):
                assert glossary.words("label", event.purpose), event
                assert all(
                    mod.rule in glossary.rules and glossary.words("label", mod.label or mod.rule)
                    for mod in event.tally.mods
                ), event
        for each in [*played.record.events, *(asked.question for asked in played.record.questions)]:
            if isinstance(each, Objection | Question):
                assert each.rule in glossary.rules
                assert glossary.words("message", each.code)
        for language in LANGUAGES:
            with speaking(language):
                for who in (PUBLIC, THE_GM):
                    assert compose(system, played, who).status
                    assert all(str(line) for line in compose(system, played, who, "story").results)


def test_every_field_and_option_has_words(system):
    battle = system.empty_battle()
    structs = [system.unit, system.order, type(battle.conditions), type(battle.switches)]
    for struct in structs + [check.keys for check in system.rules.checks.values()]:
        for field in fields_of(struct).values():
            assert system.glossary.words("field", field.id), field.id
            assert all(system.glossary.words(field.words, option) for option in field.options), field.id


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_an_amendment_changes_no_die(system, seed):
    compared = 0
    for _said, played in play_out(system, seed):
        orders = {order.id: order for order in played.record.orders}
        for name in list(faces(played))[:: max(1, len(faces(played)) // 2)]:
            said = Draft(orders, {"1": draft.AddModifier(name, random.Random(name).choice([-9, 9]), why="test")})
            changed = faces(resolve(system, played.before, said, seeded_dice(seed, played.before), auto=True))
            for common in changed.keys() & faces(played).keys():
                shorter = min(len(changed[common]), len(faces(played)[common]))
                assert changed[common][:shorter] == faces(played)[common][:shorter]
                compared += 1
    assert compared


@pytest.mark.parametrize("seed", SEEDS)
def test_a_secret_changes_no_players_view(system, seed):
    """The secret is an enemy who lies hidden at the far end of the field, first in the roster."""
    plain = sample(system, seed)
    secretive = copy_battle(plain)
    hero = players(plain)[0][0]
    enemy = max(
        (unit for unit in plain.units.values() if unit.side != hero.side), key=lambda unit: abs(unit.x - hero.x)
    )
    row = {"name": "Lurker", "side": enemy.side, "hidden": True, "x": enemy.x, "y": enemy.y}
    (lurker,) = muster(system, secretive, [row])
    secretive.units = {lurker.id: lurker, **secretive.units}
    said = Draft(random_orders(system, plain, random.Random(seed)))
    views = []
    for battle in (plain, secretive):
        played = resolve(system, battle, said, seeded_dice(seed, battle))
        readers = [units[0] for units in players(played.after)]
        known = [system.known(played.after, reader_for(played.after, unit)) for unit in readers]
        assert not any(lurker.id in view.units for view in known), "the sample lets a player find the lurker at once"
        everyone = (PUBLIC, *(unit.id for unit in readers))
        posts = [compose(system, played, who, how) for who in everyone for how in ("list", "story")]
        views.append(msgspec.json.encode([posts, [battle_status(system, view) for view in known]]))
    assert views[0] == views[1]


def test_a_system_made_of_texts_alone_reads_an_order_and_plays_a_round(toy, store, monkeypatch):
    texts = {name: toy.book.text(name) for name in ("words.toml", "rules.toml")}
    texts["vocabulary.toml"] = 'dice = [6]\ncues.strike = { strong = "poke", target = "foe" }\ncues.rest.strong = "nap"'
    texts["samples/1-pair.toml"] = 'units = [{ name = "Eve", side = "A", player = true }, { name = "Max", side = "B" }]'
    system = dataclasses.replace(toy, book=Book(texts))
    monkeypatch.setattr("tests.toy.SYSTEM", system)
    shelf.new_game(store, "Game", system, from_sample(system, "pair").battle, seed=1)
    with writing(store, "Game") as game:
        assert game.system is system
        take_orders(game, "Eve: I poke Max, rolled 6 and 6")
        (order,) = game.draft().orders.values()
        assert (order.action, game.battle().units[order.target].name) == ("strike", "Max")
        drafts.answer(game, "Eve", ["wound"])
        assert publishing.publish(game) == 1
        assert game.battle().units[order.target].harm == 2
        assert "harm 2" in editions.get_post(game, style="text").messages[0]


def test_an_enemy_is_seen_with_the_forms_of_his_name(system):
    battle = sample(system, 0)
    for unit in battle.units.values():
        unit.name_forms = "Янека, Янеку, Янека, Янеком, Янеке"
    view = system.known(battle, reader_for(battle, players(battle)[0][0]))
    assert {unit.name_forms for unit in view.units.values()} == {"Янека, Янеку, Янека, Янеком, Янеке"}
