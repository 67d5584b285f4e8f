"""From a definition to a system."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

import msgspec
from msgspec import defstruct

from otryad.engine import state
from otryad.engine.campaign import Campaign, Downtime, Veteran
from otryad.engine.deeds import events as deeds
from otryad.engine.deeds.wording import with_deeds
from otryad.engine.fitting import refit_unit
from otryad.engine.language import telling
from otryad.engine.language.checking import Reach, check, here
from otryad.engine.language.events import EVENTS, Acted, Moved, Pending
from otryad.engine.language.laws import Laws, common_words
from otryad.engine.language.scene import Play, Scene
from otryad.engine.language.sheets import SPARE, one_among, plain_to_see, starts, unit_fields
from otryad.engine.maps import Maps, Stroke
from otryad.engine.round.events import Event
from otryad.engine.round.pace import FEED, ROUNDS
from otryad.engine.secrets.knowledge import outliner
from otryad.engine.system import Action, AnySystem, Doctrine, Pages, Rules, Secrecy, Sheets, System, Wording
from otryad.engine.words.book import Book
from otryad.engine.words.deeds import Deed
from otryad.engine.words.telling import Cast
from otryad.systems.custom import doctrine, ground, outlook, sheet, turn
from otryad.systems.custom.book import book_of
from otryad.systems.custom.definition import BUILT_IN, Character, Definition, Ready
from otryad.text import InputError, fold, translator

_ = translator(__name__)
_DICT: Any = dict
_ALIVE: WeakValueDictionary[bytes, Ready] = WeakValueDictionary()
_IN_STATUS = ("count", "active", "stats", "derived", "unknown", "at")


def build(rules: Definition) -> AnySystem:
    """Raises InputError, which names the key at fault. Equal definitions give the very same system."""
    system: AnySystem = rules.ready.system
    return system


def ready(rules: Definition) -> Ready:
    # TOML reorders a table's keys, which in a sample means nothing.
    sample = msgspec.json.decode(msgspec.json.encode(rules.sample, order="sorted"))
    return _ready(msgspec.json.encode(msgspec.structs.replace(rules, sample=sample)))


@lru_cache(maxsize=64)
def _ready(encoded: bytes) -> Ready:
    """One that is still in use outlives its place in the cache, or its battles would be of another type."""
    return _ALIVE.get(encoded) or _ALIVE.setdefault(encoded, _made(encoded))


def _made(encoded: bytes) -> Ready:
    rules = msgspec.json.decode(encoded, type=Definition)
    laws = _checked(rules)
    bare = defstruct("Character", list(unit_fields(laws, {})), bases=(Character,), kw_only=True)
    usual = starts(Scene(Play(laws, _empty(state.Battle, rules)), bare(id="", name="", side="")))
    unit = defstruct("Character", list(unit_fields(laws, usual)), bases=(Character,), kw_only=True)
    fields: list[Any] = [("action", one_among((*rules.actions, *BUILT_IN)))]
    fields += [("boosts", one_among(rules.boosts, many=True), ())] if rules.boosts else []
    order = defstruct("Order", fields, bases=(state.Order,), kw_only=True)
    fields = [("catalogue", Definition), ("pending", list[Pending], [])]
    fields += [("units", _DICT[str, unit], {}), ("last_orders", _DICT[str, order], {})]
    battle = defstruct("Battle", fields, bases=(state.Battle,), kw_only=True)
    known = ("out", "story_marks", *plain_to_see(laws))
    made = vars(rules)["ready"] = Ready(laws, unit, order, battle, outliner(known), {})
    made.system = _system(rules, _empty(battle, rules))
    return made


def _empty(kind: Any, rules: Definition) -> Any:
    return kind(conditions=state.Conditions(), switches=state.Switches(), catalogue=rules)


def _checked(rules: Definition) -> Laws:
    shared = Book({}).glossary
    words = [
        shared.words("field", key) or common_words()["field"].get(key)
        for key in (*Character.__struct_fields__, "count")
    ]
    reserved = [name for name in dir(Character) if name[0] != "_"]
    reserved += [SPARE, *_IN_STATUS, *(name for each in words if each for name in (each.ru, each.en))]
    checker = check(rules, ground.HOST, reserved)
    for key in (key for key in BUILT_IN if key in rules.actions):
        with here(f"actions.{key}"):
            raise InputError(_("Every system already has this action."))
    for key in ("out", "speed", *["initiative"] * (rules.pace == "initiative")):
        with here(key):
            if not getattr(rules, key):
                raise InputError(_("A formula is needed here."))
    for key in ("out", "speed", "initiative"):
        checker.formula(key, getattr(rules, key), Reach.SHEET, dice=key == "initiative")
    return checker.laws


def _system(rules: Definition, empty: Any) -> AnySystem:
    made = rules.ready

    def redeploy(veteran: Veteran[Any], place: Any) -> Any:
        return sheet.redeploy(empty, refit_unit(made.system, empty, veteran.unit), place, rested=veteran.rested)

    def make_checks(table: Any, battle: Any) -> None:
        turn.make_called_checks(turn.playing(battle, table))

    def strokes(event: Event) -> Iterator[Stroke]:
        if isinstance(event, Moved):
            yield Stroke("move", event.unit, path=event.way)
        elif isinstance(event, Acted) and (act := rules.actions.get(event.action)) and act.target == "foe":
            yield Stroke("blow" if act.style == "blow" else "shot", event.unit, event.target, hit=bool(event.passed))

    attacks = [key for key, act in rules.actions.items() if act.target == "foe"]
    return System(
        id=" ".join(re.findall(r"\w+", fold(rules.id or rules.name.en))),  # It goes into links and forms.
        base="custom",
        fit=build,
        book=book_of(rules),
        battle=made.battle,
        unit=made.unit,
        order=made.order,
        events=(*EVENTS, *deeds.EVENTS),
        pace=FEED if rules.pace == "feed" else ROUNDS,
        rules=Rules(
            turn.play,
            dict(_actions(rules)),
            dict(outlook.checks(empty)),
            tuple(rules.tables),
            lambda battle: made.laws,
            at_table=lambda table, battle: turn.playing(battle, table),
            senses=ground.SENSES,
        ),
        secrecy=Secrecy(ground.seen_by, ground.view),
        doctrine=Doctrine(
            doctrine.orders, keep_down=doctrine.keep_down(made.order), repeat=doctrine.repeat, go_to=doctrine.go_to
        ),
        words=with_deeds(Wording(telling.tell, sheet.condition, narrate=_narrate)),
        sheets=Sheets(sheet.defaults, sheet.review, adjust=sheet.adjust),
        pages=Pages(own_fields=(*rules.slots, *rules.notes)),
        maps=Maps(
            in_metres=False, click_actions=(*attacks[:1], "move"), fog=rules.fog, strokes=strokes, health=sheet.health
        ),
        campaign=Campaign(redeploy=redeploy, downtime=Downtime(make_checks=make_checks)),
        outlook=outlook.OUTLOOK,
    )


def _narrate(events: Sequence[Event], cast: Cast[Any]) -> Iterator[Deed]:
    rules = cast.before.catalogue
    return telling.narrate(rules, events, cast, together=rules.pace == "together")


def _actions(rules: Definition) -> Iterator[tuple[str, Action]]:
    for key, act in rules.actions.items():
        has_boosts = act.roll and any(rules.ready.laws.covers(boost, key) for boost in rules.boosts.values())
        yield key, Action(("target",) * (act.target != "self") + ("boosts",) * bool(has_boosts))
    yield from {
        "move": Action(("to", "towards")),
        "wait": Action(),
        "other": Action(("target", "to", "towards")),
    }.items()
    yield from {"leave": Action(("to",)), "surrender": Action()}.items()
