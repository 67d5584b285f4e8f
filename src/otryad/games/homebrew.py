"""A running game's own rules: packs, single numbers, and saving them for another GM."""

from collections.abc import Mapping
from typing import Any

from otryad.engine.system import AnySystem
from otryad.games.access import reading
from otryad.games.lifecycle import set_up
from otryad.intake import packs
from otryad.store.database import Store


def apply_pack(store: Store, game: str, data: bytes) -> list[str]:
    """From the round being drafted on. Returns the keys that changed; the game needs the file no more."""
    return _apply(store, game, packs.read_pack(data))


def change_rules(store: Store, game: str, values: Mapping[str, object]) -> list[str]:
    """As a pack would, by keys such as `weapons.rifle.range` or `switches.long_shots`."""
    return _apply(store, game, packs.nested(values))


def export_pack(store: Store, game: str) -> bytes:
    with reading(store, game) as journal:
        return packs.write_pack(journal.system, journal.battle())


def _apply(store: Store, game: str, pack: dict[str, Any]) -> list[str]:
    changed: list[str] = []

    def change(system: AnySystem, battle: Any) -> None:
        changed.extend(packs.apply_pack(system, battle, pack))

    set_up(store, game, change)
    return changed
