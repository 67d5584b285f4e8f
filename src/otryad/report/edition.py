"""One posting for all its readers: the public post, each player's letter, and corrections."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from operator import attrgetter

from msgspec import Struct

from otryad.engine.interludes import round_name
from otryad.engine.round.draft import Prose
from otryad.engine.round.resolution import Round
from otryad.engine.secrets.knowledge import players
from otryad.engine.state import AnyBattle, Unit
from otryad.engine.system import AnySystem
from otryad.report.compose import PUBLIC, Composer, compose_opening, goes_on
from otryad.report.fairness import Promise, dice_footer
from otryad.report.post import Letter, Line, Post
from otryad.text import translator

_ = translator(__name__)
# What makes two lines equal, as a tuple: every letter counts the whole post's lines, and tuples hash faster.
_as_read = attrgetter(*(each.name for each in fields(Line) if each.compare))


class Edition(Struct, kw_only=True):
    """`played` is None before the first round. `shown` is an earlier publication of it, to be corrected.

    `foreword` is the GM's prose for an opening; a round's is in its record. `read_picture` gives a backdrop's file by
    its digest, while the game is open.
    """

    system: AnySystem
    battle: AnyBattle
    played: Round | None = None
    shown: Round | None = None
    foreword: Prose = Prose()
    seeded: bool = False
    promise: Promise | None = None
    site_names: dict[str, str] = {}
    read_picture: Callable[[str], bytes] | None = None

    @property
    def prose(self) -> Prose:
        return self.played.record.prose if self.played else self.foreword

    def post(self, who: str = PUBLIC) -> Post:
        """Where a correction would tell this reader of nothing, it is the post as it was."""
        whole, correction = self._versions()(who)
        post = correction or whole
        # The deadline is what a player must see last.
        post.footer = dice_footer(self.promise, seeded=self.seeded, in_scene=bool(self.battle.interlude)) + post.footer
        return post

    def letters(self) -> list[Letter]:
        """For each player who may read more than the public, the lines that the public post lacks."""
        versions = self._versions()
        letters, (public, corrected) = [], versions(PUBLIC)
        for units in players(self.battle):
            whole, correction = versions(units[0].id)
            # Beside a public correction, one for whom nothing has changed is not told the whole round again.
            own = correction or (None if corrected else whole)
            if own and (lines := _private_part(own, corrected or public)):
                names = tuple(unit.name for unit in units)
                letters.append(Letter(units[0].id, names, lines, site_name(self.site_names, units)))
        return letters

    def _versions(self) -> Callable[[str], tuple[Post, Post | None]]:
        """For any reader: his whole post, and the correction to what he was shown."""
        if (played := self.played) is None:
            return lambda who: (compose_opening(self.system, self.battle, who, self.foreword), None)
        now, then = Composer(self.system, played), self.shown and Composer(self.system, self.shown)
        resumed = bool(self.shown and self.shown.after.over and not played.after.over)

        def versions(who: str) -> tuple[Post, Post | None]:
            post = now.post(who)
            return post, _correction(then.post(who), post, played.before, resumed=resumed) if then else None

        return versions


def _private_part(own: Post, public: Post) -> tuple[Line, ...]:
    """Most parts are the very same in both, and need no counting."""
    parts = [pair for pair in zip(own.parts(), public.parts(), strict=True) if pair[0] != pair[1]]
    return tuple(
        _beyond([line for his, _ours in parts for line in his], [line for _his, ours in parts for line in ours])
    )


def site_name(names: Mapping[str, str], units: Iterable[Unit]) -> str:
    """A player has one, whichever of his units it was given for."""
    return next((names[unit.id] for unit in units if unit.id in names), "")


def _correction(shown: Post, post: Post, before: AnyBattle, *, resumed: bool) -> Post | None:
    """The differences from what a reader was shown, if there are any."""
    # The reason for a correction stands first, and not under the spoiler.
    reasons = [line for line in _beyond(post.mechanics, shown.mechanics) if line.lead == _("GM's ruling")]
    results = reasons + changes(shown.results, post.results)
    results += [goes_on()] if resumed and goes_on() not in post.results else []
    mechanics = changes(shown.mechanics, _beyond(post.mechanics, reasons))
    prompts = changes(shown.prompts, post.prompts)
    # Where only a sentence of the story differs, nobody needs to be told everyone's status again.
    was, now = ([line for line in each.results if not line.key] for each in (shown, post))
    is_replayed = reasons or changes(was, now) or mechanics or prompts or shown.status != post.status
    is_retold = (post.prose, post.markup) != (shown.prose, shown.markup)
    words = changes([Line("", shown.title)], [Line("", post.title)])
    words += [Line("", _("The story above the results is withdrawn."))] if shown.prose and not post.prose else []
    # A new deadline is in the footer, where it always is.
    words += changes(shown.footer, []) if shown.footer != post.footer else []
    if not (results or is_replayed or is_retold or words or shown.footer != post.footer):
        return None
    return Post(
        title=_("Correction: {name}", name=round_name(before))
        if before.interlude
        else _("Correction to round {n}", n=before.round),
        prose=post.prose if is_retold else "",
        markup=post.markup,
        results=results + words,
        mechanics=mechanics,
        prompts=prompts,
        status=post.status if is_replayed else [],
        footer=post.footer,
        is_correction=True,
    )


def changes(was: list[Line], now: list[Line]) -> list[Line]:
    gone, new = _beyond(was, now), _beyond(now, was)
    leads = list(dict.fromkeys(line.key or line.lead for line in gone + new))
    marked = [(line, _("Was")) for line in gone] + [(line, _("Now")) for line in new]
    return [
        Line(mark, str(line), spans=line.spans)
        for line, mark in sorted(marked, key=lambda pair: leads.index(pair[0].key or pair[0].lead))
    ]


def _beyond(lines: list[Line], known: list[Line]) -> list[Line]:
    if lines == known:
        return []
    left = Counter(map(_as_read, known))
    extra = []
    for line, words in zip(lines, map(_as_read, lines), strict=True):
        if left.get(words):
            left[words] -= 1
        else:
            extra.append(line)
    return extra
