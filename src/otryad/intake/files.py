"""Text as Windows and its editors save it."""

import codecs
from pathlib import Path

from otryad.text import InputError, translator

_ = translator(__name__)


def read_file(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return within_limit(file.read(most_bytes + 1), most_bytes)
    except FileNotFoundError:
        raise InputError(_("There is no such file.")) from None
    except OSError as error:
        raise InputError(_("The file cannot be read: {cause}.", cause=error.strerror)) from None


def within_limit(data: bytes, most_bytes: int) -> bytes:
    if len(data) > most_bytes:
        raise InputError(_("This is larger than the limit of {n} MB.", n=most_bytes // 1_000_000))
    return data


def decode_text(data: bytes) -> str:
    """UTF-8 or UTF-16, else CP1251; with every kind of line ending as a line feed."""
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1251"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(_("This is not text in UTF-8, UTF-16 or CP1251."))
