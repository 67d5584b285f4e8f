"""Telling our own JSON files apart, so that one given to the wrong command is named for what it is."""

import msgspec

from otryad.text.language import translator

_ = translator(__name__)


class _Marked(msgspec.Struct):
    format: str = ""


def check_format(text: str, wanted: str) -> None:
    """Raises DecodeError, which the file's reader reports as its cause."""
    try:
        found = msgspec.json.decode(text, type=_Marked).format
    except msgspec.ValidationError:
        found = ""
    if found != wanted:
        others = {
            "otryad-game": _("it is an exported game; load it with import"),
            "otryad-proof": _("it is a proof of dice; check it with verify"),
        }
        raise msgspec.DecodeError(others.get(found) or _("the file was not made by Otryad"))
