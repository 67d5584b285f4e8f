"""Comparing and printing words and numbers as people write them."""

import unicodedata
from fractions import Fraction

from otryad.text.language import language

# Every Unicode dash and minus. NFKC leaves most of them alone.
DASHES = "\u058a\u05be\u1806\u2010\u2011\u2012\u2013\u2014\u2015\u207b\u208b\u2212\u2796\u2e3a\u2e3b\ufe58\ufe63\uff0d"
INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
PLAIN_SIGNS = str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys(INVISIBLE, " ") | {"＋": "+"})


def one_line(text: str) -> str:
    """Text without line breaks, runs of spaces, or control and direction marks."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    if spaced.isprintable():
        return spaced
    return "".join(char for char in spaced if unicodedata.category(char) not in ("Cc", "Cf", "Cs")).strip()


def fold(text: str) -> str:
    """The form in which two spellings of a name compare equal: no case, no ё, single spaces."""
    return one_line(text.replace("_", " ")).casefold().replace("ё", "е")


def shorten(text: str, most: int = 60) -> str:
    text = one_line(text[: most * 4])
    return text if len(text) <= most else text[: most - 1] + "…"


def number(value: float, places: int = 1) -> str:
    """A number to a few decimal places at most, with a true minus and the language's decimal mark."""
    written = (
        str(value) if isinstance(value, int) else f"{round(value, places) + 0.0:.{places}f}".rstrip("0").rstrip(".")
    )
    return written.replace("-", "−").replace(".", "," if language() == "ru" else ".")


def signed(value: int) -> str:
    return f"{value:+d}".replace("-", "−")


def percent(chance: Fraction | float) -> str:
    """A chance that never rounds to impossible or certain unless it is."""
    if 0 < chance < 0.001:
        return f"<{number(0.1)}%"
    if 0.999 < chance < 1:
        return f">{number(99.9)}%"
    return f"{number(float(chance) * 100)}%"
