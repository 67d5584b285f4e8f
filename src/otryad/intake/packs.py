"""Homebrew packs: changes to any system's catalogue and switches, in the shape of its own catalogue.toml."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import structs

from otryad.engine.forms.values import Form, convert
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.engine.words.phrases import check_phrases
from otryad.intake.documents import as_table, check_depth, check_system, given_twice, known_keys, read_toml
from otryad.intake.merging import PROVENANCE, Merger, type_info
from otryad.intake.sections import brief, merge_house
from otryad.text import InputError, at, shorten, translator

_ = translator(__name__)
MAX_BYTES = 1_000_000
_ABOUT = ("system", "title", "author", "description")


def read_pack(data: bytes) -> dict[str, Any]:
    return read_toml(data, MAX_BYTES)


def apply_pack(system: AnySystem, battle: AnyBattle, pack: object) -> list[str]:
    """Change a battle's catalogue and switches, and return the keys whose values are now different."""
    check_system(system, as_table(pack).get("system"))
    sections = known_keys(pack, (*_ABOUT, "switches", *battle.catalogue.__struct_fields__))
    if not (sections or battle.catalogue.phrases):
        return []  # Most scenarios have no pack, and then there is nothing to change or to check.
    before, kind = _values(battle), type(battle.catalogue)
    changes = {key: value for key, value in sections.items() if key not in (*_ABOUT, "switches", "house")}
    merger = Merger(system)
    merged = merger.merge(type_info(kind), _plain(battle.catalogue), changes, "")
    merger.check_references(merged)
    if "house" in sections:
        merged["house"] = merge_house(merged["house"], sections["house"])
    catalogue = convert(_marked(merged, _plain(system.empty_battle().catalogue)), kind)
    system = system.fitted(catalogue)  # It refuses rules that make no sense.
    with at("phrases", field="phrases"):
        check_phrases(catalogue.phrases, system.book.phrases)
    stated = {key: each for key, each in catalogue.phrases.items() if each.ru or each.en}
    battle.catalogue = structs.replace(catalogue, phrases=stated)
    form = Form(type(battle.switches), system.glossary, battle)
    try:
        battle.switches = structs.replace(battle.switches, **form.read_all(as_table(sections.get("switches", {}))))
    except InputError as error:
        raise InputError(f"switches: {error}", field=f"switches.{error.field}") from None
    return list(paths(_difference(_values(battle), before)))


def apply_packs(system: AnySystem, battle: AnyBattle, files: Sequence[bytes]) -> None:
    for number, data in enumerate(files, 1):
        with at(_("Pack {n}", n=number)):
            apply_pack(system, battle, read_pack(data))


def write_pack(system: AnySystem, battle: AnyBattle) -> bytes:
    """All in which a battle's rules differ from those that ship with its system."""
    import tomli_w

    pack = difference(battle, system.empty_battle())
    if house := getattr(
        battle.catalogue, "house", None
    ):  # As the GM would write it, without the keys that he left alone.
        pack["house"] = brief(msgspec.to_builtins(house))
    return tomli_w.dumps({"system": system.id, **pack}).encode()


def difference(battle: AnyBattle, other: AnyBattle) -> dict[str, Any]:
    """The pack that gives the `other` battle this one's rules."""
    is_same = (battle.switches, battle.catalogue) == (other.switches, other.catalogue)
    return {} if is_same else _difference(_values(battle), _values(other))


def nested(dotted: Mapping[str, object]) -> dict[str, Any]:
    """A pack from keys such as `weapons.rifle.range`."""
    pack: dict[str, Any] = {}
    for path, value in dotted.items():
        *parents, last = path.split(".")
        table = pack
        with at(shorten(path), field=path):
            for parent in parents:
                table = as_table(table.setdefault(parent, {}))
            if last in table:
                raise given_twice(last)
        table[last] = value
    check_depth(pack)
    return pack


def _plain(value: object) -> Any:
    """Tables and lists, with every field, even of a struct that omits its defaults."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, msgspec.Struct) and not value.__struct_config__.array_like:
        return {
            key: _plain(item) for key, item in zip(value.__struct_encode_fields__, structs.astuple(value), strict=True)
        }
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value))
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else msgspec.to_builtins(value)


def _values(battle: AnyBattle) -> dict[str, Any]:
    return {"switches": _plain(battle.switches), **_plain(battle.catalogue)}


def _marked(value: Any, shipped: Any) -> Any:
    """Whatever differs from the shipped catalogue is an addition, and whatever is back as it was is not."""
    if not isinstance(value, dict):
        return value
    shipped = shipped if isinstance(shipped, dict) else {}
    marked = {key: _marked(item, shipped.get(key)) for key, item in value.items()}
    if isinstance(value.get("origin"), str):
        marked["origin"] = "addition" if _difference(value, shipped) else shipped.get("origin", "addition")
    if isinstance(value.get("from_rulebook"), list):
        marked["from_rulebook"] = [
            key for key in shipped.get("from_rulebook", ()) if value.get(key) == shipped.get(key)
        ]
    return marked


def _difference(new: dict[str, Any], old: Mapping[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key, value in new.items():
        if key in PROVENANCE or value == old.get(key) or (value == [] and key not in old):
            continue
        if not isinstance(value, dict):
            changes[key] = _writable(value)
        elif inner := _difference(value, old.get(key) or {}):
            changes[key] = inner
    return changes


def _writable(value: object) -> object:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _writable(item) for key, item in value.items()}
    return [_writable(item) for item in value] if isinstance(value, list) else "none" if value is None else value


def paths(changes: Mapping[str, Any]) -> Iterator[str]:
    for key, value in changes.items():
        yield from (f"{key}.{inner}" for inner in paths(value)) if isinstance(value, dict) else (key,)
