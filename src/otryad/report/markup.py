"""Each forum's markup, and how to keep text from becoming any."""

import re
from collections.abc import Callable
from typing import NamedTuple

Tags = tuple[str, str]
_MENTION = re.compile(r"@(?=[\w!&])")
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]#]|^\s*[-+]|(?<=^\d)\.|(?<=^\d\d)\.")
_BRACKET = re.compile(r"\[[−\d][\d−;,. ]*\]|[\[\]]")
_FULL_WIDTH = str.maketrans("[]", "［］")


def _plain(text: str) -> str:
    return _MENTION.sub("＠", text)


def _bbcode(text: str) -> str:
    # No forum has an escape that holds inside every tag, so brackets become their full-width twins.
    # Numbers in brackets, such as a position, are no tag anywhere.
    return _BRACKET.sub(lambda found: found[0] if found[0][1:] else found[0].translate(_FULL_WIDTH), _plain(text))


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda found: found[0][:-1] + "\\" + found[0][-1], _plain(text))


class Format(NamedTuple):
    """`limit` is the longest message, in UTF-16 units, that the forum or chat is known to take."""

    limit: int
    escape: Callable[[str], str]
    bold: Tags = ("[b]", "[/b]")
    italic: Tags = ("[i]", "[/i]")
    spoiler: Tags = ("[spoiler]", "[/spoiler]")
    has_private: bool = False


FORMATS = {
    "dm": Format(20_000, _bbcode, has_private=True),
    "phpbb": Format(60_000, _bbcode, spoiler=("[quote]", "[/quote]")),  # Stock phpBB has no spoiler.
    "xenforo": Format(10_000, _bbcode),
    "markdown": Format(2_000, _markdown, ("**", "**"), ("*", "*"), ("||", "||")),
    "text": Format(4_096, _plain, ("", ""), ("", ""), ("", "")),
}


def can_address(name: str) -> bool:
    """Whether dm.am can take this name in a private tag. It has no escape there, and splits names at commas."""
    return _bbcode(name) == name and not set(name) & set(',"[]')


def private_tags(names: list[str]) -> Tags:
    return f'[private="{", ".join(names)}"]', "[/private]"
