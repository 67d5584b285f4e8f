"""Consoles that do not speak UTF-8."""

import codecs
import io
import sys
from typing import Any

_STAND_INS = {"−": "-", "–": "-", "—": "-", "→": "->", "×": "x", "≈": "~", "≥": ">=", "≤": "<=", "«": '"', "»": '"'}


def prepare_output() -> None:
    """A console keeps its own encoding and shows what it can. A file, a pipe or an unset locale gets UTF-8."""
    codecs.register_error("stand-in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_its_own = stream.isatty() and codecs.lookup(stream.encoding).name != "ascii"
            stream.reconfigure(encoding=None if has_its_own else "utf-8", errors="stand-in")


def as_typed(value: Any, errors: str = "replace") -> Any:
    """In an ASCII locale, Python hands Cyrillic over as escaped bytes. Paths must stay so; text must not."""
    if type(value) in (list, tuple):
        return type(value)(as_typed(each, errors) for each in value)
    if type(value) is dict:
        return {key: as_typed(each, errors) for key, each in value.items()}
    if type(value) is str:
        return value.encode(errors="surrogateescape").decode(errors=errors)
    return value


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_STAND_INS.get(sign, "?") for sign in error.object[error.start : error.end]), error.end
