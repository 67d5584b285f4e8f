"""Squares by their names, such as «D7»: letters for the column and a number for the row."""

import re
from string import ascii_uppercase

from otryad.text.spelling import PLAIN_SIGNS

# Typed on a Russian keyboard, a Latin letter becomes its look-alike; those with none go by their sound.
_LATIN = str.maketrans("АВСЕНКМОРТХУДФГЛ", "ABCEHKMOPTXYDFGL")
_NAME = re.compile(r"([A-Z]{1,2}) ?-? ?([0-9]{1,3})")


def column_name(column: int) -> str:
    """A to Z, then AA, AB and so on, as in a spreadsheet."""
    whole, letter = divmod(column, 26)
    return (column_name(whole - 1) if whole else "") + ascii_uppercase[letter]


def square_name(column: int, row: int) -> str:
    return f"{column_name(column)}{row + 1}"


def parse_square(text: str) -> tuple[int, int] | None:
    """The column and the row, counted from 0; or None if this is not a square's name."""
    found = _NAME.fullmatch(text.translate(PLAIN_SIGNS).strip().upper().translate(_LATIN))
    if not found:
        return None
    column = 0
    for letter in found[1]:
        column = column * 26 + ascii_uppercase.index(letter) + 1
    return column - 1, int(found[2]) - 1
