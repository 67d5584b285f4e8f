"""The rows of a what-if: whose value to change, which one, and to what."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import structs

from otryad.analysis.runs import Start
from otryad.engine.forms import fields_of
from otryad.engine.state import AnyBattle, Entry, Unit
from otryad.engine.values import Form
from otryad.games.variants import units_called
from otryad.intake.rows import roster_form
from otryad.text import translator
from otryad.web.visit import Visit
from otryad.web.widgets import Control, controls

_ = translator(__name__)
MOST_ROWS = 8
_SETTINGS = ("conditions", "switches")
_NOT_SUPPOSED = ("name", "owner", "gender", "when_away")


class Supposition(NamedTuple):
    """`whose` is "conditions", "switches", "units:NAME" or "catalogue:SECTION.KEY". `now` holds the present value."""

    whose: str = ""
    fields: dict[str, str] = {}
    field: str = ""
    now: Control | None = None

    @property
    def key(self) -> str:
        """As `games.forecasts.changed` takes it."""
        path = self.whose.partition(":")[2]
        return f"{path}.{self.field}" if path else self.field


def groups_of(battle: AnyBattle) -> dict[str, str]:
    """Each unit still in the fight, except that numbered ones go together. The GM's come first."""
    units = sorted((unit for unit in battle.units.values() if unit.can_act), key=lambda unit: unit.player)
    names = {unit.name for unit in battle.units.values()}
    stems = {unit.name: unit.name.rstrip("0123456789") for unit in units}
    counts = Counter(
        stem[:-1] if stem.endswith(" ") and stem[:-1] not in names else name for name, stem in stems.items()
    )
    return {name: f"{name} ×{n}" if n > 1 else name for name, n in counts.items()}


def subjects(start: Start) -> dict[str, dict[str, str]]:
    """All that a row can be about, under headings."""
    battle, glossary = start.battle, start.system.glossary
    settings = {"conditions": _("Conditions"), "switches": _("House rules")}
    found = {
        _("The battle"): {key: label for key, label in settings.items() if fields_of(type(getattr(battle, key)))},
        _("Units"): {f"units:{name}": label for name, label in groups_of(battle).items()},
        _("Whole sides"): {f"units:{unit.side}": unit.side for unit in battle.units.values()},
    }
    for section, entries in structs.asdict(battle.catalogue).items():
        if isinstance(entries, dict):
            found[glossary.term("field", section)] = {
                f"catalogue:{section}.{key}": str(entry.name)
                for key, entry in entries.items()
                if isinstance(entry, Entry) and _numbers(entry)
            }
    return {heading: group for heading, group in found.items() if group}


def suppositions(start: Start, visit: Visit) -> Iterator[Supposition]:
    """The form's rows as they stand, up to the last that is begun, and then a blank one."""
    known = {key for group in subjects(start).values() for key in group}
    picked = [visit.text(f"whose.{n}") for n in range(MOST_ROWS)]
    last = max((n for n, whose in enumerate(picked) if whose in known), default=-1)
    for n, whose in enumerate(picked[: last + 2]):
        if whose not in known:
            yield Supposition()
            continue
        shown = {control.name: control for control in _controls(start, whose)}
        field = visit.text(f"field.{n}") if visit.text(f"field.{n}") in shown else next(iter(shown))
        labels = {name: control.label for name, control in shown.items()}
        yield Supposition(whose, labels, field, shown[field]._replace(name=f"value.{n}"))


def in_words(control: Control, value: str) -> str:
    if control.kind == "flag":
        return _("yes") if value in ("yes", "True") else _("no")
    return control.options.get(value, value) or "—"


def _controls(start: Start, whose: str) -> list[Control]:
    system, battle = start.system, start.battle
    kind, _colon, path = whose.partition(":")
    if kind in _SETTINGS:
        part = getattr(battle, kind)
        return controls(Form(type(part), system.glossary, battle), part)
    if kind == "catalogue":
        section, _dot, key = path.partition(".")
        entry = getattr(battle.catalogue, section)[key]
        return controls(Form(type(entry), system.glossary, battle), entry, only=_numbers(entry))
    form, units = roster_form(system, battle), units_called(battle, path)
    names = [key for key, field in form.fields.items() if not field.many and key not in _NOT_SUPPOSED]
    names.sort(key=lambda key: (key != "count", form.fields[key].role == "status", key in Unit.__struct_fields__))
    return controls(form, structs.asdict(units[0]) | {"count": len(units)}, only=names)


def _numbers(entry: Any) -> list[str]:
    plain = (key for key, field in fields_of(type(entry)).items() if field.kind in ("integer", "number", "flag"))
    return [key for key in plain if isinstance(getattr(entry, key), int | float)]
