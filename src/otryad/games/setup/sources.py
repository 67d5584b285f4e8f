"""Where a battle comes from: a sample, a scenario or a roster."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from otryad.engine.fitting import refitted
from otryad.engine.house.rulebook import Catalogue
from otryad.engine.mission.arrivals import with_awaited
from otryad.engine.mission.upkeep import objective_doubts
from otryad.engine.muster import Row
from otryad.engine.registry import load_system, names_of
from otryad.engine.roster import add_units
from otryad.engine.state import AnyBattle, Unit
from otryad.engine.system import AnySystem
from otryad.games.game import Game
from otryad.intake import definitions, scenarios
from otryad.intake.columns import pack_for
from otryad.intake.documents import read_toml
from otryad.intake.files import encoding_doubts
from otryad.intake.packs import apply_pack, apply_packs
from otryad.intake.rosters import Roster, read_roster
from otryad.intake.scenarios import read_scenario, read_title
from otryad.intake.templates import write_roster
from otryad.report.happenings import event_doubts
from otryad.text import LANGUAGES, InputError, at, fold, language, shorten, speaking, translator, unknown

_ = translator(__name__)


class Setup(NamedTuple):
    """A battle ready to be played, and what the GM should know about how it was read."""

    battle: AnyBattle
    notices: list[str]


def from_sample(system: AnySystem, name: str | None = None, packs: Sequence[bytes] = ()) -> Setup:
    """`name` is a sample's id, or its title in either language."""
    name = name or next(iter(system.book.samples), "")
    scenario = system.book.samples.get(name) or system.book.samples[_sample_titled(system, name)]
    return from_scenario(system, scenario.encode(), packs)


def sample_titles(system: AnySystem) -> dict[str, str]:
    return {name: read_title(text.encode(), language()) or name for name, text in system.book.samples.items()}


def _sample_titled(system: AnySystem, wanted: str) -> str:
    for code in LANGUAGES:
        with speaking(code):
            for name, title in sample_titles(system).items():
                if fold(wanted) in (name, fold(title)):
                    return name
    raise unknown(_("sample"), wanted, system.book.samples if wanted.isascii() else sample_titles(system).values())


def from_scenario(system: AnySystem, data: bytes, packs: Sequence[bytes] = ()) -> Setup:
    battle = read_scenario(system, data, packs)
    notices = encoding_doubts(data) + remarks(system, battle) + objective_doubts(battle)
    notices += event_doubts(system.fitted(battle.catalogue), battle)
    if (own := carried_system(data)) and own.empty_battle().catalogue != battle.catalogue:
        notices.append(_("The scenario has rules of its own, but the game's are used."))
    return Setup(battle, notices)


def carried_system(scenario: bytes) -> AnySystem | None:
    """The own system whose rules a scenario holds. A game keeps its rules, so nothing needs installing."""
    document = {fold(key): value for key, value in read_toml(scenario, scenarios.MAX_BYTES).items()}
    with at("rules"):
        return definitions.system_of(document["rules"]) if "rules" in document else None


def system_for(name: str, scenario: bytes | None) -> AnySystem:
    """The system of a new game: the one that its scenario holds, which `name` must agree with; or else ours."""
    if not (scenario and (own := carried_system(scenario))):
        return load_system(name)
    if fold(name) not in (*names_of(own), definitions.BASE):
        raise InputError(_("This file is for {other}, not {system}.", other=own.id, system=shorten(name)))
    return own


def from_roster(system: AnySystem, data: bytes | str | None, packs: Sequence[bytes] = ()) -> Setup:
    """From a CSV, TSV, xlsx, xls or ods file; from text, as cells pasted from a spreadsheet; or with nobody in it."""
    battle = system.empty_battle()
    apply_packs(system, battle, packs)
    system, battle = refitted(system, battle)
    return Setup(battle, [] if data is None else _enlist(system, battle, read_roster(system, battle, data)))


def add_roster(game: Game, data: bytes | str, *, adopt: bool = False) -> list[str]:
    """Add a roster's units to a game, with no mark in the post. Returns what the GM should know.

    To `adopt` is to make its unknown columns fields of the sheet. Those who are already there only get those filled in.
    """
    system, battle = game.system, game.battle()
    pack = pack_for(read_roster(system, battle, data).unknown) if adopt else {}
    if not pack:
        notices = _enlist(system, battle, read_roster(system, battle, data))
    else:
        fields = {key: entry["name"] for section in pack["house"].values() for key, entry in section.items()}
        apply_pack(system, battle, pack if isinstance(battle.catalogue, Catalogue) else pack["house"])
        system, battle = refitted(system, battle)
        roster = read_roster(system, battle, data)
        rows = [row for row in roster.rows if not _fill_in(battle, row, fields)]
        notices = [_("New fields of the sheet: {fields}.", fields=", ".join(fields.values()))]
        notices += _enlist(system, battle, roster._replace(rows=rows))
    game.put_battle(battle)
    return notices


def _fill_in(battle: AnyBattle, row: Row, fields: Iterable[str]) -> bool:
    """Returns whether the row's units are in the battle."""
    name = re.compile(re.escape(fold(row["name"])) + r" [0-9]+" * (row.get("count", 1) > 1))
    units = [unit for unit in battle.units.values() if name.fullmatch(fold(unit.name))]
    for unit, key in product(units, row.keys() & fields):
        setattr(unit, key, row[key])
    return bool(units)


def _offer(roster: Roster) -> list[str]:
    if not (pack := pack_for(roster.unknown)):
        return []
    names = ", ".join(f"«{entry['name']}»" for section in pack["house"].values() for entry in section.values())
    return [
        _(
            "To keep {columns} on the sheets, add the same table to the game again with its new columns: "
            "the button on Roster, or --adopt.",
            columns=shorten(names, 300),
        )
    ]


def _enlist(system: AnySystem, battle: AnyBattle, roster: Roster) -> list[str]:
    newcomers = add_units(system, battle, roster.rows)
    return (
        roster.notices
        + _offer(roster)
        + _doubts_about_sides(roster.rows, newcomers, battle)
        + remarks(system, battle, newcomers)
    )


def _doubts_about_sides(rows: Sequence[Row], newcomers: Sequence[Unit], battle: AnyBattle) -> list[str]:
    """A blank or mistyped side would set comrades shooting at each other."""
    doubts = []
    stated = ["side" in row for row in rows for _copy in range(row.get("count", 1))]
    guessed = [f"{unit.name} — {unit.side}" for unit, told in zip(newcomers, stated, strict=True) if not told]
    if guessed and any(stated):
        doubts.append(
            _("Where the side was left blank, it was guessed: {units}.", units=shorten(", ".join(guessed), 300))
        )
    if len(sides := dict.fromkeys(unit.side for unit in battle.units.values())) > 2:
        names = shorten(", ".join(f"«{side}»" for side in sides), 300)
        doubts.append(_("There are more than two sides, and each fights all the others: {sides}.", sides=names))
    return doubts


def roster_template(system: AnySystem, kind: str = "csv") -> bytes:
    """Every column, with a player and an NPC of the sample battle as examples."""
    battle = from_sample(system).battle
    examples = {unit.player: unit for unit in reversed(battle.units.values()) if not unit.hidden}
    battle.units = {unit.id: unit for unit in sorted(examples.values(), key=lambda unit: not unit.player)}
    return write_roster(system, battle, kind)


def export_roster(game: Game, kind: str = "csv") -> bytes:
    return write_roster(game.system, game.battle(), kind)


def remarks(system: AnySystem, battle: AnyBattle, units: Iterable[Unit] | None = None) -> list[str]:
    """What the rules have against the sheets. The GM is told, and decides."""
    reviewed = battle.units.values() if units is None else units
    return [f"{unit.name}: {fault}" for unit in reviewed for fault in system.sheets.review(battle, unit).objections]


def lacks(battle: AnyBattle) -> list[str]:
    """What a roster of bare names leaves the GM to say before there can be a fight."""
    units, found = with_awaited(battle).units.values(), []
    if len({unit.side for unit in units}) == 1 and not battle.interlude:
        found.append(_("Everyone is on one side, so there is nobody to fight. Set «side» for each unit."))
    if units and not any(unit.player for unit in units):
        found.append(_("Nobody is marked as «player», so all are NPCs."))
    return found
