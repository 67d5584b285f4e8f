"""Trying rules that need not be saved: a roll's exact odds, a sentence of the post, and a whole battle."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import structs
from msgspec.structs import astuple

from otryad.dice.sources import NamedDice, new_secret, round_key
from otryad.engine.language.describing import Describer
from otryad.engine.language.formulas import TARGET
from otryad.engine.language.laws import Laws
from otryad.engine.language.rolling import ENEMY, throw
from otryad.engine.language.scene import Play, Scene
from otryad.engine.language.sections import Throw
from otryad.engine.round.draft import Draft
from otryad.engine.round.resolution import resolve
from otryad.engine.system import AnySystem
from otryad.engine.tables.odds import chances
from otryad.engine.tables.table import Table
from otryad.games.library.demo import play_demo
from otryad.games.workshop.shapes import shapes_of
from otryad.report.edition import Edition
from otryad.report.post import Post
from otryad.text import translator

_ = translator(__name__)
_ACTOR, _OTHER, _WITNESS = "actor", "other", "witness"


class BandOdds(NamedTuple):
    name: str
    chance: Fraction
    failure: bool


class TrialBattle(NamedTuple):
    posts: list[Post]
    winner: str | None


def band_odds(system: AnySystem, laws: Laws, key: str, stated: Mapping[str, Any]) -> list[BandOdds]:
    """Of an action or a table. `stated` are its calculator's keys. A band that can never come up is listed too."""
    battle = _staged(system, laws.sections.actions.get(key) or laws.sections.tables[key], stated)
    return odds_between(laws, battle, key, _ACTOR, _OTHER)


def odds_between(laws: Laws, battle: Any, key: str, actor: str, target: str | None) -> list[BandOdds]:
    """The same for two units of a battle, as their sheets stand."""
    rules: Any = laws.sections.actions.get(key) or laws.sections.tables[key]
    other = None if getattr(rules, "target", "") == "self" else battle.units.get(target)

    def outcome(table: Table) -> tuple[int | None, bool]:
        unit = structs.replace(battle.units[actor])  # A roll uses up the statuses that last for one.
        band, passed = astuple(throw(Scene(Play(laws, battle, table, []), unit, other), key, rules))
        place = next((place for place, each in enumerate(rules.bands) if each is band), None)
        return place, band is None and passed is False

    found, describer = chances(outcome), Describer(laws)
    odds = [
        BandOdds(str(band.name or describer.condition(band)), found.get((place, False), Fraction(0)), band.failure)
        for place, band in enumerate(rules.bands)
    ]
    plain = ((_("success"), False), (_("failure"), True))
    return odds + [BandOdds(name, found[None, fails], fails) for name, fails in plain if (None, fails) in found]


def idle_stats(laws: Laws, key: str) -> set[str]:
    """The calculator's keys for those stats, of either character, that make no difference to this roll."""
    rules = laws.sections.actions.get(key) or laws.sections.tables[key]
    texts = [getattr(rules, shape.key) for shape in shapes_of(Throw) if shape.kind == "formula"]
    texts += [*laws.modifying(key), *(band.condition for band in rules.bands)]
    read = set()
    for text in filter(None, texts):
        read |= {each.replace(TARGET, ENEMY) for name in laws.formula(text).names for each in laws.reads(name)}
    if any(name.removeprefix(ENEMY) in laws.sections.tracks for name in read):
        return set()  # A track may begin at what the stats come to.
    return {whose + stat for stat in laws.sections.stats for whose in ("", ENEMY)} - read


def sample_post(system: AnySystem, laws: Laws, key: str, stated: Mapping[str, Any], seed: int = 1) -> Post:
    """A round in which one character takes this action."""
    act = laws.sections.actions[key]
    battle = _staged(system, act, stated)
    order = system.order(id=_ACTOR, unit=_ACTOR, action=key, target=None if act.target == "self" else _OTHER)
    draft: Draft[Any] = Draft({_ACTOR: order})
    played = resolve(system, battle, draft, NamedDice(round_key(new_secret(seed), battle.round)))
    played.record.telling = "story"
    return Edition(system=system, battle=played.after, played=played).post()


def trial_battle(system: AnySystem, seed: int | None = None) -> TrialBattle:
    editions = list(play_demo(system, seed))
    return TrialBattle([edition.post() for edition in editions[1:]], editions[-1].battle.winner)


def _staged(system: AnySystem, rules: Any, stated: Mapping[str, Any]) -> Any:
    """Two characters, and a foe apart from them if both are friends: a battle with one side is over."""
    battle, fields = system.empty_battle(), system.unit.__struct_fields__
    given = {name: value for name, value in stated.items() if value is not None}
    theirs = {name.removeprefix(ENEMY): value for name, value in given.items() if name.startswith(ENEMY)}
    ours, foes, is_friend = _("Squad"), _("Enemies"), getattr(rules, "target", "") == "friend"
    theirs |= {"name": _("Boris"), "side": ours if is_friend else foes, "x": given.get("distance", 0)}
    sheets = {_ACTOR: given | {"name": _("Ivan"), "side": ours}, _OTHER: theirs}
    sheets |= {_WITNESS: {"name": _("Bandit"), "side": foes, "x": 1000}} if is_friend else {}
    for key, sheet in sheets.items():
        own = {name: value for name, value in sheet.items() if name in fields} | {"id": key, "player": True}
        battle.units[key] = system.unit(**{**system.sheets.defaults(battle, own), **own})
    return battle
