"""Text as Windows and its editors save it."""

import re
from pathlib import Path

import chardet

from otryad.text import InputError, cause_of, translator

_ = translator(__name__)
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1251", "cp866", "koi8-r", "mac-cyrillic", "cp1252")
_ENOUGH_LETTERS = 20
_LINE_END = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")


def read_file(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return within_limit(file.read(most_bytes + 1), most_bytes)
    except FileNotFoundError:
        raise InputError(_("There is no such file.")) from None
    except OSError as error:
        raise InputError(_("The file cannot be read: {cause}.", cause=cause_of(error))) from None


def within_limit(data: bytes, most_bytes: int) -> bytes:
    if len(data) > most_bytes:
        raise InputError(_("This is larger than the limit of {n} MB.", n=most_bytes // 1_000_000))
    return data


def decode_text(data: bytes) -> str:
    """Unicode or a Russian code page, with every kind of line ending as a line feed.

    >>> decode_text("Ёж стреляет\\r\\n".encode("cp1251"))
    'Ёж стреляет\\n'
    """
    try:
        encoding = _encoding(data)
        text = data.decode("utf-8" if encoding in _CODE_PAGES and _is_damaged_utf8(data) else encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            _("Line {n} is damaged, or in another encoding than the rest. Save the file as UTF-8.", n=line)
        ) from None
    text = text.rstrip("\0\x1a").lstrip("\ufeff")
    if "\0" in text:
        raise InputError(_("This is not text in UTF-8, UTF-16 or CP1251."))
    return plain_lines(text)


def plain_lines(text: str) -> str:
    return _LINE_END.sub("\n", text)


def unwrapped(text: str) -> str:
    """Without the code fence or `[code]` tags that a chat or a forum put around it. Lines keep their numbers."""
    return re.sub(r"(?im)^(?:```\w{0,10}|\[/?code\]) ?$", "", text)


def encoding_doubts(data: bytes) -> list[str]:
    """A word or two cannot tell one code page from another."""
    if sum(byte > 127 for byte in data) >= _ENOUGH_LETTERS or (encoding := _encoding(data)) not in _CODE_PAGES:
        return []
    words = dict.fromkeys(word for word in re.split(r"[\0-@\[-`{-~]+", decode_text(data)) if not word.isascii())
    doubt = _(
        "The file has too few letters to be sure of its encoding. If «{words}» is wrong, save it as UTF-8.",
        words=", ".join(words),
    )
    return [f"{doubt} ({encoding})"] if words else []


def _encoding(data: bytes) -> str:
    found = chardet.detect(
        data, include_encodings=(*_UNICODE, *_CODE_PAGES), compat_names=False, max_bytes=len(data) + 1
    )
    return found["encoding"] or "utf-8"


def _is_damaged_utf8(data: bytes) -> bool:
    """Any bytes are valid in a code page, so one bad line would turn all the good ones into nonsense."""
    letters = [sign for sign in data.decode("utf-8", "replace") if not sign.isascii()]
    return 0 < letters.count("\ufffd") <= len(letters) // 2
