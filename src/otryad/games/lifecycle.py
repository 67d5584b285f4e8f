"""Making, listing, exporting and importing games."""

from collections.abc import Callable
from typing import Any, NamedTuple

from otryad.dice.sources import new_secret
from otryad.engine.muster import muster
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.games.access import reading, writing
from otryad.intake.files import decode_text
from otryad.intake.rosters import read_roster
from otryad.intake.scenarios import read_scenario
from otryad.store import archive, journal
from otryad.store.database import Store
from otryad.text import translator
from otryad.text.errors import unknown

_ = translator(__name__)


class Setup(NamedTuple):
    """A battle ready to be played, and what the GM should know about how it was read."""

    battle: AnyBattle
    notices: list[str]


def from_sample(system: AnySystem, name: str | None = None) -> Setup:
    path = system.samples.get(name or next(iter(system.samples), ""))
    if path is None:
        raise unknown(_("sample"), name or "", system.samples)
    return from_scenario(system, path.read_bytes())


def from_scenario(system: AnySystem, data: bytes) -> Setup:
    battle = read_scenario(system, data)
    return Setup(battle, remarks(system, battle))


def from_roster(system: AnySystem, data: bytes) -> Setup:
    battle = system.empty_battle()
    roster = read_roster(system, battle, data)
    battle.units = {unit.id: unit for unit in muster(system, battle, roster.rows)}
    return Setup(battle, roster.notices + remarks(system, battle))


def remarks(system: AnySystem, battle: AnyBattle) -> list[str]:
    """What the rules have against the sheets. The GM is told, and decides."""
    return [
        f"{unit.name}: {fault}" for unit in battle.units.values() for fault in system.review(battle, unit).objections
    ]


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


def export_game(store: Store, game: str) -> bytes:
    with reading(store, game) as opened:
        return archive.export_game(opened)


def import_game(store: Store, data: bytes, name: str | None = None) -> str:
    with store.writing() as connection:
        return archive.import_game(connection, decode_text(data), name).name
