"""Making, listing, exporting and importing games."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from otryad.dice.sources import new_secret
from otryad.engine.muster import Row, muster
from otryad.engine.state import AnyBattle, Unit
from otryad.engine.system import AnySystem
from otryad.games.access import reading, writing
from otryad.intake.files import decode_text
from otryad.intake.packs import apply_packs
from otryad.intake.rosters import read_roster
from otryad.intake.scenarios import read_scenario
from otryad.intake.templates import write_roster
from otryad.store import archive, journal
from otryad.store.database import Store
from otryad.text import speaking, translator
from otryad.text.errors import unknown
from otryad.text.language import LANGUAGES
from otryad.text.spelling import fold, shorten

_ = translator(__name__)


class Setup(NamedTuple):
    """A battle ready to be played, and what the GM should know about how it was read."""

    battle: AnyBattle
    notices: list[str]


def from_sample(system: AnySystem, name: str | None = None, packs: Sequence[bytes] = ()) -> Setup:
    """`name` is a sample's id, or its title in either language."""
    name = name or next(iter(system.samples), "")
    path = system.samples.get(name) or system.samples[_sample_titled(system, name)]
    return from_scenario(system, path.read_bytes(), packs)


def sample_titles(system: AnySystem) -> dict[str, str]:
    return {name: from_sample(system, name).battle.title or name for name in system.samples}


def _sample_titled(system: AnySystem, wanted: str) -> str:
    for code in LANGUAGES:
        with speaking(code):
            for name, title in sample_titles(system).items():
                if fold(wanted) in (name, fold(title)):
                    return name
    raise unknown(_("sample"), wanted, system.samples if wanted.isascii() else sample_titles(system).values())


def from_scenario(system: AnySystem, data: bytes, packs: Sequence[bytes] = ()) -> Setup:
    battle = read_scenario(system, data, packs)
    return Setup(battle, remarks(system, battle))


def from_roster(system: AnySystem, data: bytes | str, packs: Sequence[bytes] = ()) -> Setup:
    """From a CSV, TSV, xlsx, xls or ods file; or, given text, from cells pasted from a spreadsheet."""
    battle = system.empty_battle()
    apply_packs(system, battle, packs)
    return Setup(battle, _enlist(system, battle, data))


def from_cells(system: AnySystem, text: str, packs: Sequence[bytes] = ()) -> Setup:
    return from_roster(system, text, packs)


def add_roster(store: Store, game: str, data: bytes | str) -> list[str]:
    """Add a roster's units to a game, with no mark in the post. Returns what the GM should know."""
    notices: list[str] = []
    set_up(store, game, lambda system, battle: notices.extend(_enlist(system, battle, data)))
    return notices


def _enlist(system: AnySystem, battle: AnyBattle, data: bytes | str) -> list[str]:
    roster = read_roster(system, battle, data)
    newcomers = muster(system, battle, roster.rows)
    battle.units |= {unit.id: unit for unit in newcomers}
    return roster.notices + _doubts_about_sides(roster.rows, newcomers, battle) + remarks(system, battle, newcomers)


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


def export_roster(store: Store, game: str, kind: str = "csv") -> bytes:
    with reading(store, game) as opened:
        return write_roster(opened.system, opened.battle(), kind)


def remarks(system: AnySystem, battle: AnyBattle, units: Iterable[Unit] | None = None) -> list[str]:
    """What the rules have against the sheets. The GM is told, and decides."""
    reviewed = battle.units.values() if units is None else units
    return [f"{unit.name}: {fault}" for unit in reviewed for fault in system.review(battle, unit).objections]


def lacks(battle: AnyBattle) -> list[str]:
    """What a roster of bare names leaves the GM to say before there can be a fight."""
    units, found = battle.units.values(), []
    if len({unit.side for unit in units}) == 1:
        found.append(_("Everyone is on one side, so there is nobody to fight. Set «side» for each unit."))
    if units and not any(unit.player for unit in units):
        found.append(_("Nobody is marked as «player», so all are NPCs."))
    return found


def new_game(store: Store, name: str, system: AnySystem, battle: AnyBattle, seed: int | None = None) -> str:
    """Returns the name as it was stored."""
    with store.writing() as connection:
        game = journal.create_game(connection, name, system.id, new_secret(seed), seeded=seed is not None)
        game.put_battle(battle)
        return game.name


def set_up(store: Store, game: str, change: Callable[[AnySystem, Any], None]) -> None:
    """Change the state that the round starts from. Unlike an amendment, this leaves no mark in the post."""
    with writing(store, game) as opened:
        battle = opened.battle()
        change(opened.system, battle)
        opened.put_battle(battle)


def list_games(store: Store) -> list[journal.Listing]:
    with store.reading() as connection:
        return journal.list_games(connection)


def export_game(store: Store, game: str, *, keys: bool = True) -> bytes:
    with reading(store, game) as opened:
        return archive.export_game(opened, keys=keys)


def import_game(store: Store, data: bytes, name: str | None = None) -> str:
    with store.writing() as connection:
        return archive.import_game(connection, decode_text(data), name).name
