"""Formulas, the kinds of roll, and definitions that are wrong or hostile."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from otryad.engine.language.scene import Play, Scene
from otryad.engine.round.draft import Draft
from otryad.engine.round.events import Objection, Rolled
from otryad.engine.round.resolution import resolve
from otryad.engine.tables.odds import chances
from otryad.games.library.own_systems import rules_page
from otryad.games.setup.sources import from_sample
from otryad.intake.definitions import system_of
from otryad.report.compose import PUBLIC, THE_GM, compose
from otryad.report.worksheet import worksheet
from otryad.store import codec
from otryad.text import InputError, speaking
from tests.support import seeded_dice

PLAIN = {
    "name": "Test",
    "out": "life <= 0",
    "stats": {"might": {"name": {"ru": "Ближний бой", "en": "Might"}, "default": 3}, "Ёмкость": {"default": 7}},
    "tracks": {"life": {"kind": "health", "max": 10}},
    "statuses": {"dazed": {"rounds": 1, "stops": True}, "burning": {"rounds": 2}},
}


def system(**sections):
    return system_of(PLAIN | sections)


def acting(**action):
    return {"actions": {"act": {"target": "foe", **action}}}


def one_round(made, seed=1):
    battle = from_sample(made).battle
    return resolve(made, battle, Draft(), seeded_dice(seed, battle), auto=True)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("БЛИЖНИЙ  бой × 2 − цель.емкость", -1),
        ("7 ÷ 2 + -7 / 2", -1),
        ("если(might ≥ 3 и не dazed; 10; 20)", 10),
        ("if(might = 4 or might != 3, 1, max(2, min(5, 9), abs(-3)))", 5),
        ("pick(might, 10, 20, 30, 40) + 7 % 2", 31),
        ("max life - 1 / 0", 10),
        ("999999 * 999999 * 999999", 1_000_000),
        ("2к6 + (might - 1)d10 + д6 + might d4", 8),
    ],
)
def test_a_formulas_value_with_every_die_showing_one(text, value):
    battle = from_sample(system()).battle
    assert Scene(Play(battle.catalogue.ready.laws, battle), *list(battle.units.values())[:2]).value(text) == value


@pytest.mark.parametrize(
    ("action", "chance"),
    [
        ({"roll": "d10", "under": "might + 1"}, "2/5"),
        ({"roll": "d10 + 1", "under": "might"}, "1/5"),
        ({"roll": "d6", "beats": "d6"}, "5/12"),
        ({"roll": "d6", "against": "d6"}, "7/12"),
        ({"roll": "d6 + 1", "bands": [{"when": "natural % 2 = 0"}]}, "1/2"),
        ({"roll": "max(d20, d20)", "against": 11}, "3/4"),
        ({"roll": "(might)d6", "hits": 4, "against": 2}, "1/2"),
        ({"roll": "might", "against": "target.might"}, "1"),
    ],
)
def test_each_kind_of_roll(action, chance):
    check = system(**acting(**action)).rules.checks["act"]
    assert chances(lambda table: check.wanted(check.run(table, check.keys())))[True] == Fraction(chance)


@pytest.mark.parametrize(
    ("sections", "field", "english", "russian"),
    [
        (acting(roll="d6 + mihgt"), "actions.act.roll", "Did you mean «might»", "«might»"),
        (acting(roll="d6 + ближни"), "actions.act.roll", "«ближний бой»", "«ближний бой»"),
        (acting(rol="d6"), "actions.act", "Did you mean «roll»", "«roll»"),
        (acting(roll="might.__class__"), "actions.act.roll", "«.» has no meaning", "ничего не значит"),
        (acting(roll="__import__(1)"), "actions.act.roll", "not found", "import"),
        (acting(roll="9 ** 9"), "actions.act.roll", "cannot be read", "Не удаётся"),
        (acting(roll="might(1)"), "actions.act.roll", "cannot be read", "Не удаётся"),
        (acting(roll="51d6"), "actions.act.roll", "at most 50 dice", "50 кубов"),
        (acting(roll="-" * 40 + "1"), "actions.act.roll", "nested", "Вложенность"),
        (acting(roll="1+" * 200 + "1"), "actions.act.roll", "300 characters", "300 знаков"),
        (acting(roll="d6 + total"), "actions.act.roll", "not known at this point", "ещё неизвестно"),
        (acting(when="d6 > 3"), "actions.act.when", "Dice cannot", "кубы бросать нельзя"),
        (acting(effects=[{"change": "lif", "by": 1}]), "actions.act.effects.1.change", "«life»", "«life»"),
        (acting(effects=[{"apply": "dazed", "clear": "dazed"}]), "actions.act.effects.1", "exactly one", "ровно один"),
        ({"derived": {"a": {"value": "b"}, "b": {"value": "a"}}}, "derived.a", "from itself", "из самого себя"),
        ({"notes": {"side": {}}}, "notes.side", "is taken", "занято"),
        ({"stats": {"Укрытие": 1}}, "stats.Укрытие", "is taken", "занято"),
        ({"out": "target.life"}, "out", "not known at this point", "ещё неизвестно"),
        ({"format": 2}, "format", "newer Otryad", "более новой"),
        (
            {"derived": {f"v{n}": {"value": "+".join([f"v{n - 1}" if n else "1"] * 9)} for n in range(9)}},
            "derived.v2.value",
            "more than 1000 parts",
            "больше 1000 частей",
        ),
    ],
)
def test_a_mistake_names_its_field_and_its_cause(sections, field, english, russian):
    for language, words in (("en", english), ("ru", russian)):
        with speaking(language), pytest.raises(InputError) as raised:
            system(**sections)
        assert (raised.value.field, words in str(raised.value)) == (field, True), raised.value


@pytest.mark.parametrize(
    ("sections", "warning"),
    [
        (acting(roll="d6 / (might - 3)"), "divided by zero"),
        ({"triggers": {"odd": {"moment": "round_end", "when": "1 / 0"}}}, "divided by zero"),
        (acting(roll="(might * 99)d6"), "too many dice"),
        (acting(effects=[{"roll": "loop"}]) | {"tables": {"loop": {"effects": [{"roll": "loop"}] * 9}}}, "too long"),
    ],
)
def test_rules_that_go_wrong_in_play_warn_the_gm_alone(sections, warning):
    played = one_round(made := system(**sections))
    assert {event.audience for event in played.record.events if isinstance(event, Objection)} == {()}
    assert warning in str(worksheet(made, Draft(), played, 1))


def test_each_term_and_modifier_stands_in_the_tally():
    modifiers = {"fresh": {"when": "life = 10", "value": 2, "stat": "might"}, "luck": {"value": -1}}
    played = one_round(system(**acting(roll="d6 + might - target.Ёмкость + 4"), modifiers=modifiers))
    roll = next(event for event in played.record.events if isinstance(event, Rolled))
    assert [(mod.rule, mod.value) for mod in roll.tally.mods] == [
        ("stats.might", 3),
        ("modifiers.fresh", 2),
        ("stats.Ёмкость", -7),
        ("formulas", 4),
        ("modifiers.luck", -1),
    ]


def formulas(*names):
    return st.recursive(
        st.sampled_from(["0", "1", "3", "-2", "999999", "might", "life", "dazed", "round", *names]),
        lambda inner: st.builds(
            str.format,
            st.sampled_from(["{} + {}", "{} - {}", "{} * {}", "{} / ({})", "{} > {}", "min({}, {})", "{} or {}"]),
            inner,
            inner,
        ),
        max_leaves=4,
    )


SHEET, ROLLED = formulas(), formulas("margin", "natural", "target.life", "distance")
DICE = formulas("d6", "2d10", "(life)d(might)", "target.might")
EFFECTS = st.lists(
    st.builds(
        lambda verb, on, when: {**verb, "on": on, "when": when},
        st.one_of(
            DICE.map(lambda by: {"change": "life", "by": by}),
            DICE.map(lambda by: {"apply": "burning", "rounds": by}),
            DICE.map(lambda by: {"move": by}),
            st.sampled_from([{"roll": "fate"}, {"ask": "again"}, {"say": "{unit}, {target}"}, {"apply": "dazed"}]),
        ),
        st.sampled_from(["self", "target", "allies", "enemies"]),
        st.just("") | ROLLED,
    ),
    max_size=2,
)
THROWS = st.builds(
    lambda roll, goal, bands: {"roll": f"d6 + ({roll})", **goal, "bands": bands},
    DICE,
    st.dictionaries(st.sampled_from(["against", "beats", "under"]), DICE, max_size=1)
    | st.just({"hits": 4, "again": 6}),
    st.lists(st.fixed_dictionaries({"when": st.just("") | ROLLED, "effects": EFFECTS}), max_size=2),
)
MOMENTS = st.sampled_from(["rolled", "harmed", "out", "round_start", "round_end"])


@settings(max_examples=40, phases=[Phase.generate])
@given(st.sampled_from(["together", "initiative", "feed"]), SHEET, THROWS, THROWS, MOMENTS, EFFECTS, EFFECTS)
def test_any_sound_definition_plays_is_told_and_is_saved(pace, most, action, table, moment, triggered, chosen):
    made = system(
        pace=pace,
        initiative="d6",
        tracks={"life": {"kind": "health", "max": 10}, "luck": {"max": most}},
        tables={"fate": table},
        triggers={"twist": {"moment": moment, "effects": triggered}},
        choices={"again": {"effects": chosen}},
        **acting(**action),
    )
    played = one_round(made)
    names = [event.name for event in played.record.events if isinstance(event, Rolled)]
    assert len(names) == len(set(names))
    assert all(compose(made, played, who).status for who in (PUBLIC, THE_GM))
    assert rules_page(made)
    body, parts = codec.encode_battle(played.after)
    assert codec.decode_battle(made, body, parts.__getitem__) == played.after


@given(st.lists(st.sampled_from([*"()+-*/%,.=<>d1 0к[]'", "might", "target.", "if", "not", "min", "or"]), max_size=9))
def test_any_text_is_a_formula_or_is_refused(words):
    battle = from_sample(system()).battle
    with suppress(InputError):
        value = Scene(Play(battle.catalogue.ready.laws, battle), next(iter(battle.units.values()))).value(
            "".join(words)
        )
        assert abs(value) <= 1_000_000


def test_a_remembered_value_is_not_taken_from_a_scene_with_a_target_to_one_without():
    battle = from_sample(system()).battle
    one, other, *_rest = battle.units.values()
    play = Play(battle.catalogue.ready.laws, battle)
    assert [Scene(play, one, target).value("target.max life + 1") for target in (other, None, other)] == [11, 1, 11]
