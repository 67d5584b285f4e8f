"""A roster from a CSV file: a header, then a row for each unit."""

import csv
import io
from typing import Any, NamedTuple

from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.intake.files import decode_text
from otryad.intake.rows import read_row, roster_form
from otryad.text import InputError, translator
from otryad.text.errors import at

_ = translator(__name__)
MAX_BYTES = 5_000_000


class Roster(NamedTuple):
    rows: list[dict[str, Any]]
    notices: list[str]


def read_roster(system: AnySystem, battle: AnyBattle, data: bytes) -> Roster:
    form, text = roster_form(system, battle), decode_text(data)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    try:
        table = [
            (n, cells)
            for n, cells in enumerate(csv.reader(io.StringIO(text), delimiter=delimiter), 1)
            if "".join(cells).strip()
        ]
    except csv.Error as error:
        raise InputError(_("This is not a CSV table: {cause}.", cause=error)) from None
    if len(table) < 2:
        raise InputError(_("A roster needs a header and at least one unit."))
    header = table[0][1]
    notices = [
        _("The column «{column}» is unknown and was skipped.", column=column)
        for column in header
        if column.strip() and not form.lookup(column)
    ]
    rows = []
    for number, cells in table[1:]:
        with at(_("Row {n}", n=number)):
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(_("There are more cells than columns."))
            rows.append(
                read_row(
                    form, {column: cell for column, cell in zip(header, cells, strict=False) if form.lookup(column)}
                )
            )
    return Roster(rows, notices)
