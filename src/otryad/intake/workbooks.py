"""The cells of an xlsx, xls or ods file.

A child process reads them. The library allocates a sheet's whole rectangle and aborts when it cannot, so one stray or
damaged cell would otherwise take the GM's desk down with it.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from otryad.text import InputError, translator

_ = translator(__name__)
MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 1_000_000
MAX_SECONDS = 30
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The library reads a failed formula, and one that was never calculated, as an empty cell.
_BROKEN_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3}\d{1,7})"(?:[^<>]{0,99} t="e"|(?![^<>]{0,99} t="str")[^<>]{0,99}>'
    rb"<f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>)"
)


class Date(NamedTuple):
    """What a spreadsheet makes of «1-2» or «3.5». No field of a roster is a date."""

    text: str


Cell: TypeAlias = str | Date


class Sheet(NamedTuple):
    name: str
    rows: list[list[Cell]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes) -> tuple[list[Sheet], list[str]]:
    """The visible sheets, and the addresses of the cells whose formulas have no value."""
    broken = _inspect_archive(data) if data.startswith(_ZIP) else []
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_reader.py")), str(MAX_CELLS)]
    try:
        ran = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise _unreadable() from None
    if (sheets := json.loads(ran.stdout)) is None:
        raise InputError(_("The workbook spans more than {n} cells. Copy the roster into a new one.", n=MAX_CELLS))
    return [Sheet(sheet["name"], _rows(sheet)) for sheet in sheets], broken


def _unreadable() -> InputError:
    return InputError(
        _("This workbook cannot be read: it is damaged, too large, locked with a password, or not xlsx, xls or ods.")
    )


def _inspect_archive(data: bytes) -> list[str]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    _("The workbook unpacks to more than the limit of {n} MB.", n=MAX_UNPACKED_BYTES // 1_000_000)
                )
            broken = []
            for part in archive.infolist():
                with archive.open(part) as file:  # A part that is larger than it claims fails its checksum here.
                    broken += _BROKEN_FORMULA.findall(file.read(part.file_size + 1))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError):
        raise _unreadable() from None
    return [address.decode() for address in broken]


def _rows(sheet: dict[str, Any]) -> list[list[Cell]]:
    """A cell merged down a column, such as a side's name, holds for each of its rows."""
    rows, left = [[_cell(value) for value in row] for row in sheet["rows"]], MAX_CELLS
    for (top, column), (bottom, _last_column) in sheet["merged"]:
        below = rows[top + 1 : min(bottom, top + left) + 1]
        left -= len(below)
        for row in below:
            if column < len(row) and any(row):
                row[column] = rows[top][column]
    return rows


def _cell(value: object) -> Cell:
    if isinstance(value, list):
        return Date(value[0])
    return f"{value:.9f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
