"""Reading numbers and yes-or-no as people type them."""

import re

from otryad.text.errors import InputError
from otryad.text.language import translator
from otryad.text.spelling import PLAIN_SIGNS, fold, shorten

_ = translator(__name__)
_NUMBER = re.compile(
    r"[+-]? ?(?:(?:[0-9]{1,12}|[0-9]{1,3}(?: [0-9]{3}){1,3})(?:[.,][0-9]{0,17})?|[.,][0-9]{1,17})(?:[eE][+-]?0?[0-9])?"
)
_THOUSANDS_OR_NOT = re.compile(r"[+-]? ?[1-9][0-9]{0,2}(?:,[0-9]{3}|\.[0-9]{2}0)")
_YES = frozenset({"yes", "y", "true", "on", "1", "+", "да", "д", "истина", "вкл", "есть", "x", "х", "✓", "✔"})
_NO = frozenset({"no", "n", "false", "off", "0", "-", "нет", "н", "ложь", "выкл"})


def read_number(text: str) -> float:
    """A number with either decimal mark, any minus, and spaces between thousands.

    >>> read_number("−1 200,5")
    -1200.5
    """
    plain = " ".join(text.translate(PLAIN_SIGNS).split())
    if _THOUSANDS_OR_NOT.fullmatch(plain):
        thousands, fraction = re.sub("[.,]", "", plain), plain.replace(",", ".").rstrip("0").rstrip(".")
        raise InputError(
            _("«{text}» can be read two ways: write {one} or {other}.", text=plain, one=thousands, other=fraction)
        )
    if re.fullmatch(r"[+-]? ?[0-9]{13,}", plain):
        raise InputError(_("«{text}» is too large: a number has at most 12 digits.", text=shorten(text)))
    if not _NUMBER.fullmatch(plain):
        raise InputError(_("«{text}» is not a number.", text=shorten(text)))
    return float(plain.replace(" ", "").replace(",", "."))


def read_integer(text: str) -> int:
    value = read_number(text)
    if not value.is_integer():
        raise InputError(_("«{text}» is not a whole number.", text=shorten(text)))
    return int(value)


def read_flag(text: str) -> bool:
    word = re.sub(r"(?<=^[01])[.,]0+$", "", fold(text.translate(PLAIN_SIGNS)))
    if word not in _YES | _NO:
        raise InputError(_("«{text}» is neither yes nor no.", text=shorten(text)))
    return word in _YES


def read_faces(text: str) -> tuple[int, ...]:
    """Faces of dice typed as `3,4` or `3 4`."""
    return tuple(read_integer(face) for face in re.split(r"[,;\s]+", text) if face)
