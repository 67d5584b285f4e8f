"""Reading numbers and yes-or-no as people type them."""

import re

from otryad.text.errors import InputError
from otryad.text.language import translator
from otryad.text.spelling import PLAIN_SIGNS, fold, shorten

_ = translator(__name__)
_NUMBER = re.compile(r"[+-]? ?[0-9]{1,12}(?:[.,][0-9]{1,17})?")
_YES = frozenset({"yes", "y", "true", "on", "1", "+", "да", "д", "истина", "вкл"})
_NO = frozenset({"no", "n", "false", "off", "0", "-", "нет", "н", "ложь", "выкл"})


def read_number(text: str) -> float:
    plain = text.translate(PLAIN_SIGNS).strip()
    if not _NUMBER.fullmatch(plain):
        raise InputError(_("«{text}» is not a number.", text=shorten(text)))
    return float(plain.replace(" ", "").replace(",", "."))


def read_integer(text: str) -> int:
    value = read_number(text)
    if not value.is_integer():
        raise InputError(_("«{text}» is not a whole number.", text=shorten(text)))
    return int(value)


def read_flag(text: str) -> bool:
    word = fold(text.translate(PLAIN_SIGNS))
    if word not in _YES | _NO:
        raise InputError(_("«{text}» is neither yes nor no.", text=shorten(text)))
    return word in _YES


def read_faces(text: str) -> tuple[int, ...]:
    """Faces of dice typed as `3,4` or `3 4`."""
    return tuple(read_integer(face) for face in re.split(r"[,;\s]+", text) if face)
