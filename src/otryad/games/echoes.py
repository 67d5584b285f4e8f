"""Knowing our own posts when they come back in a paste.

Without forum headings their lines look like «Name: order», and last round's dice like new ones.
"""

import re
from collections import Counter
from collections.abc import Sequence

from otryad.games.posts import edition
from otryad.intake.posts import Post
from otryad.store.journal import Journal
from otryad.text.spelling import fold

ROUNDS_BACK = 3
FEWEST_LINES = 3
"""A player may well write «Bull: waits» himself, but not several lines of a post word for word."""


def echoes(journal: Journal, posts: Sequence[Post]) -> list[int]:
    """The indexes of the posts that are only lines of a recently published one."""
    if len(posts) < FEWEST_LINES:
        return []
    keys = [_letters(post.author + post.text.partition("\n")[0]) for post in posts]
    found: set[int] = set()
    for number in range(max(1, journal.round - ROUNDS_BACK), journal.round):
        left = Counter(_letters(str(line)) for line in edition(journal, number, whole=True).post().lines())
        matched = []
        for index, key in enumerate(keys):
            if left[key] and index not in found:
                left[key] -= 1
                matched.append(index)
        if len(matched) >= FEWEST_LINES:
            found.update(matched)
    return sorted(found)


def _letters(line: str) -> str:
    """The same with any forum's markup as without."""
    return "".join(filter(str.isalnum, fold(re.sub(r"\[/?\w+]", "", line))))
