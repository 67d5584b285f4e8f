"""The GM's own systems: a file each in the `systems` folder of his home."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from otryad.analysis.rulebook import RuleEntry, find_rules
from otryad.engine.language.doubts import doubts
from otryad.engine.language.laws import common_words
from otryad.engine.language.sections import SECTIONS
from otryad.engine.registry import all_systems, load_system, names_of, system_ids
from otryad.engine.system import AnySystem
from otryad.intake import definitions
from otryad.intake.files import read_file
from otryad.intake.sections import BASE
from otryad.report.messages import find_format, render
from otryad.report.post import Line, Post
from otryad.store.database import home
from otryad.text import InputError, cause_of, fold, one_line, translator, unknown

_ = translator(__name__)
BLANK = "blank"
"""In place of a starter: rules that have nothing but health."""
_DELETED = "deleted"
_read = lru_cache(maxsize=64)(definitions.read_definition)


class Listed(Struct):
    """`kind` is rulebook, starter or own. A file that cannot be read is `broken`, and `problem` says why.

    `notices` are likely slips in one that has just been checked or added.
    """

    id: str
    name: str
    kind: str
    file: str = ""
    problem: str = ""
    notices: list[str] = []


def _files(folder: str = "") -> dict[Path, AnySystem | InputError]:
    found: dict[Path, AnySystem | InputError] = {}
    with suppress(OSError):
        for path in sorted((home() / "systems" / folder).glob("*.toml")):
            try:
                found[path] = _read(read_file(path, definitions.MAX_BYTES))
            except InputError as error:
                found[path] = error
    return found


def installed() -> list[AnySystem]:
    """The registry finds this by an entry point."""
    return [each for each in _files().values() if not isinstance(each, InputError)]


def list_systems() -> list[Listed]:
    shipped = [Listed(x.id, x.name, "starter" if x.base else "rulebook") for x in map(load_system, system_ids())]
    return sorted(shipped, key=lambda each: each.kind) + _listed()


def _listed(folder: str = "") -> list[Listed]:
    return [
        Listed("", path.stem, "broken", str(path), str(each))
        if isinstance(each, InputError)
        else Listed(each.id, each.name, "own", str(path))
        for path, each in _files(folder).items()
    ]


def grouped_systems() -> dict[str, dict[str, AnySystem]]:
    """By kind, as a page offers them."""
    groups: dict[str, dict[str, AnySystem]] = {}
    for key, system in all_systems().items():
        kind = _("Your own") if key not in system_ids() else _("Starters") if system.base else _("Rulebooks")
        groups.setdefault(kind, {})[key] = system
    return groups


def find_own(system_id: str) -> tuple[Path, AnySystem]:
    system = load_system(system_id)
    for path, each in _files().items():
        if not isinstance(each, InputError) and each.id == system.id not in system_ids():
            return path, each
    raise InputError(_("«{name}» ships with Otryad. Make a copy of it in the workshop.", name=system.name))


def check_system(data: bytes) -> Listed:
    system = definitions.read_definition(data)
    return Listed(system.id, system.name, "own", notices=likely_slips(system))


def likely_slips(system: AnySystem) -> list[str]:
    return list(map(str, doubts(system.empty_battle().catalogue.ready.laws)))


def new_system(name: str, starter: str) -> Listed:
    """A copy of a starter, or of another of his own; or else a BLANK one."""
    document = _blank() if starter == BLANK else definitions.as_document(_own(load_system(starter)))
    document.pop("id", None)
    return add_system(definitions.write_definition(document | {"name": one_line(name)}))


def _blank() -> dict[str, object]:
    health = {"name": {"ru": "Здоровье", "en": "Health"}, "kind": "health", "max": "10"}
    return {"out": "health <= 0", "tracks": {"health": health}}


def add_system(data: bytes, *, replace: bool = False) -> Listed:
    """Keeps the file as it was written. Games that have begun keep their own rules."""
    system = _read(data)
    if len(same := _namesakes(system)) > replace:
        raise _taken(system)
    # The digest keeps apart names that differ only in signs, and clear of those that Windows reserves.
    stem = re.sub(r"\W+", "-", fold(system.name))[:40] + "-" + hashlib.sha256(data).hexdigest()[:6]
    path = same[0] if same else _vacant(home() / "systems" / f"{stem}.toml")
    _write(path, data)
    return Listed(system.id, system.name, "own", str(path), notices=likely_slips(system))


def rewrite_system(path: Path, data: bytes) -> None:
    """It may take another name."""
    system = _read(data)
    if set(_namesakes(system)) - {path}:
        raise _taken(system)
    _write(path, data)


def delete_system(file: str) -> None:
    """The file only goes to a folder from which it can be brought back."""
    path = _among(file)
    _move(path, path.parent / _DELETED)


def delete_named(name: str) -> Listed:
    path, system = find_own(name)
    delete_system(str(path))
    return Listed(system.id, system.name, "own")


def deleted_systems() -> list[Listed]:
    return _listed(_DELETED)


def restore_system(file: str) -> None:
    path = _among(file, _DELETED)
    if not isinstance(system := _files(_DELETED)[path], InputError) and _namesakes(system):
        raise _taken(system)
    _move(path, path.parent.parent)


def _among(file: str, folder: str = "") -> Path:
    if Path(file) not in _files(folder):
        raise unknown(_("system"), Path(file).stem, ())
    return Path(file)


def _namesakes(system: AnySystem) -> list[Path]:
    names = names_of(system)
    if any(names & names_of(load_system(key)) for key in (*system_ids(), definitions.BASE)):
        raise InputError(
            _("«{name}» ships with Otryad. Give yours another name, and no «id».", name=system.name), field="name"
        )
    return [path for path, each in _files().items() if not isinstance(each, InputError) and names & names_of(each)]


def _taken(system: AnySystem) -> InputError:
    return InputError(_("There is already a system called «{name}».", name=system.name), field="name")


def _vacant(path: Path) -> Path:
    """A system that has been renamed keeps its file, which a new one must not replace."""
    return path.with_stem(f"{path.stem[:50]}-{secrets.token_hex(3)}") if path.exists() else path


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(_("{path} cannot be written: {cause}.", path=path, cause=cause_of(error))) from None


def _write(path: Path, data: bytes) -> None:
    partial = path.with_suffix(f".{os.getpid()}.part")
    with _writing(path):
        partial.write_bytes(data)
        partial.replace(path)


def _move(path: Path, folder: Path) -> None:
    with _writing(moved := _vacant(folder / path.name)):
        path.replace(moved)


def file_of(system: AnySystem) -> bytes:
    """His own file if he has one for these very rules, with its comments."""
    for path, each in _files().items():
        if each is system:
            return read_file(path, definitions.MAX_BYTES)
    return definitions.write_definition(definitions.as_document(_own(system)))


def _own(system: AnySystem) -> AnySystem:
    if system.base != BASE:
        raise InputError(_("«{name}» is a rulebook, not a definition. Change it with a pack.", name=system.name))
    return system


def chapters(system: AnySystem) -> dict[str, list[RuleEntry]]:
    """The whole rules under their headings. Those in no section come first, without one."""
    found: dict[str, list[RuleEntry]] = {}
    rules = find_rules(system)
    is_choosing = system.base != BASE or any(rule.id.startswith("choices.") for rule in rules)
    for rule in (rule for rule in rules if is_choosing or rule.id != "choices"):
        part, _dot, key = rule.id.partition(".")
        is_entry = system.base == BASE and key and part in SECTIONS
        found.setdefault(str(common_words()["field"].get(part, part)).capitalize() if is_entry else "", []).append(rule)
    return found


def rules_page(system: AnySystem, style: str = "dm") -> list[str]:
    """The whole rules, as messages for a forum."""
    lines = []
    for title, rules in chapters(system).items():
        lines += [Line(title.upper(), "")] * bool(title) + [
            Line(rule.name * (rule.id != "system"), rule.text) for rule in rules
        ]
    return render(Post(title=system.name, results=lines), find_format(style))
