"""Making, listing, archiving, exporting and importing games."""

from contextlib import suppress
from itertools import count
from typing import NamedTuple

from sqlalchemy import Connection, exc

from otryad.dice.sources import new_secret
from otryad.engine.registry import is_installed
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.games.game import Game
from otryad.intake.files import decode_text
from otryad.store import archive, checks, co_gms, journal
from otryad.store.codec import DamagedError
from otryad.store.database import Store
from otryad.text import InputError, fold, translator

_ = translator(__name__)
_ARCHIVED = "archived"


class Shelved(NamedTuple):
    """`damage` says why the game does not open."""

    listing: journal.Listing
    over: bool = False
    archived: bool = False
    damage: str | None = None
    scene: int | None = None


def new_game(
    store: Store, name: str, system: AnySystem, battle: AnyBattle, seed: int | None = None, *, numbered: bool = False
) -> str:
    """Returns the name as it was stored. One that is taken is refused, unless it may be `numbered`."""
    with store.writing() as connection:
        taken = {fold(each.name) for each in journal.list_games(connection)} if numbered else set()
        name = next(each for n in count(1) if fold(each := name if n == 1 else f"{name} {n}") not in taken)
        game = journal.create_game(
            connection, name, system.base or system.id, new_secret(seed), seeded=seed is not None
        )
        game.put_battle(battle)
        return game.name


def list_games(store: Store) -> list[journal.Listing]:
    with store.reading() as connection:
        listed = journal.list_games(connection)
        return [_named(each, Game(connection, each.name)) if is_installed(each.system) else each for each in listed]


def _named(listing: journal.Listing, game: Game) -> journal.Listing:
    return listing._replace(system=game.system.id)


def look_over(store: Store) -> list[Shelved]:
    """A game that cannot be opened is still listed."""
    with store.reading() as connection:
        shelved = [_shelved(connection, each) for each in journal.list_games(connection)]
        connection.rollback()  # SQLite will not commit even a reading that has met a ruined page.
    return shelved


def _shelved(connection: Connection, listing: journal.Listing) -> Shelved:
    if damage := checks.damage_of(connection, listing.name, whole=False):
        with suppress(DamagedError, InputError, exc.DatabaseError):
            return Shelved(listing, archived=is_archived(Game(connection, listing.name)), damage=damage)
        return Shelved(listing, damage=damage)
    game = Game(connection, listing.name)
    battle = game.battle()
    return Shelved(
        _named(listing, game), battle.over, is_archived(game), scene=battle.ordinal if battle.interlude else None
    )


def is_archived(game: Game) -> bool:
    return bool(game.setting(_ARCHIVED, bool))


def set_archived(game: Game, *, archived: bool) -> list[str]:
    """An archived game only leaves the desk's list of those to continue. Returns warnings."""
    game.put_setting(_ARCHIVED, archived)
    names = ", ".join(each.name for each in co_gms.of_game(game.connection, game.id))
    warning = _(
        "«{game}» is in the archive, but its co-GMs can still change it and publish: {names}. "
        "To stop that, revoke their links on its Players tab.",
        game=game.name,
        names=names,
    )
    return [warning] if archived and names else []


def export_game(game: Game, *, keys: bool = True) -> bytes:
    return archive.export_game(game, keys=keys)


def import_game(store: Store, data: bytes, name: str | None = None) -> str:
    with store.writing() as connection:
        return archive.import_game(connection, decode_text(data), name).name
