"""A GM's own system as one TOML file, read as leniently as a pack is."""

from typing import Any

import msgspec

from otryad.engine.forms.values import convert
from otryad.engine.language.sections import SECTIONS
from otryad.engine.registry import load_system
from otryad.engine.system import AnySystem
from otryad.intake import sections
from otryad.intake.documents import as_table, check_depth, known_keys, read_toml
from otryad.intake.merging import Merger, type_info
from otryad.intake.scenarios import read_scenario
from otryad.intake.sections import brief, with_ids, with_titles
from otryad.text import InputError, at, translator

_ = translator(__name__)
MAX_BYTES = 200_000
BASE = sections.BASE


def read_definition(data: bytes) -> AnySystem:
    return system_of(read_toml(data, MAX_BYTES))


def system_of(document: object) -> AnySystem:
    """From plain tables and lists, as a file or a form gives them. Its sample is tried too."""
    check_depth(document)
    base = load_system(BASE)
    kind = type(base.empty_battle().catalogue)
    stated = known_keys(
        with_titles(document), kind.__struct_fields__, base.glossary.spellings("field", kind.__struct_fields__)
    )
    if isinstance(version := stated.get("format"), int) and version > 1:
        raise InputError(_("These rules were written for a newer Otryad. Update this one."), field="format")
    if missing := [key for key in ("name", "out") if key not in stated]:
        raise InputError(_("«{key}» must be given.", key=missing[0]), field=missing[0])
    for section in stated.keys() & SECTIONS:
        with at(section, field=section):
            stated[section] = with_ids(section, as_table(stated[section]))
    sample = stated.pop("sample", {})
    merged = Merger(base).merge(type_info(kind), {}, stated, "")
    with at("sample", field="sample"):
        merged["sample"] = _without_gaps(as_table(sample))
    system = base.fitted(convert(merged, kind))
    if not 0 < len(system.id) <= 100:
        raise InputError(_("{path}: a name has from 1 to {n} characters.", path="name", n=100), field="name")
    with at("sample", field="sample"):
        for scenario in system.book.samples.values():
            read_scenario(system, scenario.encode())
    return system


def _without_gaps(sample: dict[str, Any]) -> Any:
    """It is stored as JSON and read as TOML, so it may hold only what both have."""
    import tomli_w

    try:
        plain = msgspec.json.decode(msgspec.json.encode(sample))
        tomli_w.dumps(plain)
    except (TypeError, ValueError, msgspec.DecodeError):
        raise InputError(_("A single value is needed here.")) from None
    return plain


def as_document(system: AnySystem) -> dict[str, Any]:
    """What `system_of` takes, with a text that is the same in both languages given once."""

    document = msgspec.to_builtins(system.empty_battle().catalogue)
    phrases = {"phrases": document.pop("phrases")} if "phrases" in document else {}
    return {"format": 1, **brief(document), **phrases}


def write_definition(document: dict[str, Any]) -> bytes:
    import tomli_w

    return tomli_w.dumps(document).encode()
