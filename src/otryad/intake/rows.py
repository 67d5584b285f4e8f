"""One row of a roster, from whatever file, as typed values."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct, defstruct

from otryad.engine.caching import cached
from otryad.engine.muster import MAX_UNITS
from otryad.engine.state import AnyBattle, Unit
from otryad.engine.system import AnySystem
from otryad.engine.values import Form
from otryad.text import InputError, translator

_ = translator(__name__)


def roster_form(system: AnySystem, battle: AnyBattle) -> Form:
    """A unit's fields, and `count`."""
    return Form(_row_type(system.unit), system.glossary, battle)


@cached
def _row_type(unit: type[Unit]) -> type[Struct]:
    return defstruct("Row", [("count", Annotated[int, Meta(ge=1, le=MAX_UNITS)], 1)], bases=(unit,), kw_only=True)


def read_row(form: Form, cells: Mapping[str, object]) -> dict[str, Any]:
    """An empty cell leaves its field to the default."""
    row = form.read_all({column: cell for column, cell in cells.items() if not isinstance(cell, str) or cell.strip()})
    if "name" not in row:
        raise InputError(_("The name is missing."), field="name")
    return row
