"""Accounts and nicknames that a game's threads use for its units, and for its GM."""

from otryad.engine.values import find_unit
from otryad.games.access import battle_in_draft, reading, writing
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.text import InputError, translator
from otryad.text.errors import unknown
from otryad.text.spelling import fold, one_line

_ = translator(__name__)
MAX_ALIAS = 100
MAX_ALIASES = 2000
_SETTING = "aliases"


def stored_aliases(journal: Journal) -> dict[str, str]:
    """Each alias with its unit's id, which survives renaming; the GM's have an empty one."""
    return journal.setting(_SETTING, dict[str, str]) or {}


def list_aliases(store: Store, game: str) -> dict[str, str]:
    """Each alias with its unit's name, or with an empty one for the GM."""
    with reading(store, game) as journal:
        names = {"": ""} | {unit.id: unit.name for unit in battle_in_draft(journal).units.values()}
        return {alias: names[unit] for alias, unit in stored_aliases(journal).items() if unit in names}


def set_alias(store: Store, game: str, alias: str, unit: str) -> None:
    """With an empty `unit`, the alias is the GM's."""
    if not 0 < len(alias := one_line(alias)) <= MAX_ALIAS:
        raise InputError(_("An alias has from 1 to {n} characters.", n=MAX_ALIAS), field="alias")
    with writing(store, game) as journal:
        battle, others = battle_in_draft(journal), _without(stored_aliases(journal), alias)
        if any(fold(each.name) == fold(alias) for each in battle.units.values()):
            raise InputError(_("«{name}» is a unit's own name.", name=alias), field="alias")
        if len(others) >= MAX_ALIASES:
            raise InputError(_("A game keeps at most {n} aliases.", n=MAX_ALIASES), field="alias")
        journal.put_setting(_SETTING, others | {alias: find_unit(battle, unit).id if unit else ""})


def forget_alias(store: Store, game: str, alias: str) -> None:
    with writing(store, game) as journal:
        known = stored_aliases(journal)
        if (others := _without(known, alias)) == known:
            raise unknown(_("alias"), alias, known)
        journal.put_setting(_SETTING, others)


def _without(aliases: dict[str, str], alias: str) -> dict[str, str]:
    return {word: unit for word, unit in aliases.items() if fold(word) != fold(alias)}
