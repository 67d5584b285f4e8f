"""A post without what its writer takes back within it. What stands is read, and marked where he wrote it."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from otryad.engine.round.posts import Firmness, Reading
from otryad.engine.state import Order
from otryad.intake.prose import follow_ups
from otryad.intake.prose.filling import Filler
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.passage import Passage
from otryad.intake.prose.sentences import SPEECH
from otryad.intake.prose.slots import Slot, fragment, replaced, slots
from otryad.intake.prose.turns import Force, Turn, find_return, find_turns
from otryad.intake.prose.vocabulary import grammar, is_a
from otryad.intake.prose.words import VERBS, WordKind, words_of
from otryad.text import shorten, translator

_ = translator(__name__)
_MOST_TURNS, _MOST_OFFERS, _TERSE = 8, 3, 4
_MOST_SIGNS, _REACH, _QUOTED = 40_000, 400, 80

Parse = Callable[[str], tuple[Passage, Filler]]
Read = Callable[[str, bool], Reading[Any]]
"""It is told whether the words are known to be play."""


class Rethought(NamedTuple):
    """`origin` says where each sign of the `text` stood in the post; -1 if nowhere. `withdrawn` is the reading of a
    deed that he gave up, and `borrows` the new words with the order that fills their gaps. Any `doubts` make the order
    a guess, and so does an `unclear` turn that no later one explains. `cancelled` is the notice if no deed follows."""

    text: str
    origin: Sequence[int]
    withdrawn: Reading[Any] | None = None
    borrows: tuple[Passage, Order] | None = None
    doubts: tuple[str, ...] = ()
    offers: tuple[Order, ...] = ()
    unclear: str = ""
    cancelled: str = ""

    def spliced(self, *pieces: range | str) -> "Rethought":
        """With a text of these parts of the present one, and of new words."""
        text = "".join(each if isinstance(each, str) else self.text[each.start : each.stop] for each in pieces)
        parts = ([-1] * len(each) if isinstance(each, str) else self.origin[each.start : each.stop] for each in pieces)
        return self._replace(text=text, origin=[at for part in parts for at in part], unclear="")

    def doubting(self, notice: str, *offers: Order | None) -> "Rethought":
        return self._replace(doubts=(*self.doubts, notice), offers=(*self.offers, *filter(None, offers)))

    def settled(self, reading: Reading[Any]) -> Reading[Any]:
        """`reading` is that of the `text`."""
        was = self.withdrawn.guesses[:1] if self.withdrawn else ()
        if self.cancelled and not (reading.order and reading.firmness is Firmness.FIRM):
            offers = tuple(replace(each, sure=False) for each in was)
            return Reading(rolls=reading.rolls, offers=offers, faults=(self.cancelled,))
        if reading.order and self.borrows:
            reading = replace(reading, order=follow_ups.completed(self.borrows[0], reading.order, self.borrows[1]))
        doubts = [*self.doubts, *filter(None, (self.unclear,))]
        if not (doubts and reading.orders):
            return reading
        order = reading.order and replace(reading.order, sure=False)
        rivals = [replace(each, sure=False) for each in (*self.offers, *reading.offers)]
        return replace(
            reading,
            order=order,
            commands=tuple(replace(each, sure=False) for each in reading.commands),
            offers=tuple(x for at, x in enumerate(rivals) if x != order and x not in rivals[:at])[:_MOST_OFFERS],
            faults=tuple(dict.fromkeys((*doubts, *reading.faults))),
        )

    def as_written(self, gave: Iterable[str]) -> tuple[str, ...]:
        """Of «Спринт к воронке... хотя нет, к стене», the words «Спринт к стене» are «Спринт» and «к стене»."""
        marks = []
        for words in gave:
            start = self.text.rfind(words)
            signs = sorted(zip(self.origin[start:], words, strict=False)) if start >= 0 else list(enumerate(words))
            runs = groupby(enumerate(x for x in signs if x[0] >= 0), key=lambda each: each[1][0] - each[0])
            marks += ["".join(sign for _n, (_at, sign) in run).strip(" ,") for _shift, run in runs]
        return tuple(filter(None, marks))


def rethink(text: str, parse: Parse, read: Read) -> Rethought:
    """Each turn is taken against what the earlier ones have left. Nothing after it moves, counting from the end."""
    post = untouched = Rethought(text, range(len(text)))
    parse, read, turns, first = cache(parse), cache(read), list(find_turns(text)), None
    most = max(1, min(_MOST_TURNS, _MOST_SIGNS // max(1, len(text))))  # Each turn reads the post again.
    taken = sorted(sorted(turns, key=lambda each: (each.force >= Force.RECANTING, each))[-most:])
    for turn, following in zip(taken, [*(each.start for each in taken[1:]), len(text)], strict=False):
        shift = len(post.text) - len(text)
        here = Turn(turn.start + shift, turn.end + shift, turn.rest + shift, turn.force)
        post = _Mender(post, here, min(following, turn.rest + _REACH) + shift, parse, read).mended()
        if first is None and post != untouched:
            first = turn
    if first and (words := find_return(text, first.rest)):
        notice = _("«{words}» may go back to what the post first said.", words=words)
        post = post.doubting(notice, read(text[: first.start], True).order)
    if first and len(turns) > most:
        return post.doubting(_("the post changes its mind too often: not every second thought was read."))
    return post


class _Mender:
    """One turn. What may come instead of the words before it ends at `stop`."""

    def __init__(self, post: Rethought, turn: Turn, stop: int, parse: Parse, read: Read) -> None:
        self._post, self._turn, self._parse, self._read = post, turn, parse, read
        self._before, self._after = post.text[: turn.start], post.text[turn.rest : stop]
        self._is_plain = turn.force >= Force.RECANTING
        self._said = shorten(" ".join(post.text[turn.start : max(stop, turn.end)].split()).rstrip(".,)"), _QUOTED)
        self._own = {word.text for word in words_of(post.text[turn.start : turn.end])}
        self._rest = range(turn.rest, len(post.text))

    @property
    def _old(self) -> Reading[Any]:
        return self._read(self._before, True)

    def mended(self) -> Rethought:
        if not words_of(self._before[-_REACH:]) or self._is_idle():
            return self._post
        if not self._turn.force:
            return self._without_a_deed() or self._post
        return self._with_a_detail() or self._with_a_deed() or self._without_a_deed() or self._doubted() or self._post

    def _is_idle(self) -> bool:
        """A character's speech, an addition, or the «а нет — в Огра» that follows a condition."""
        text, turn = self._post.text, self._turn
        start = max(text.rfind("\n", 0, turn.start) + 1, turn.start - _REACH)
        passage = self._parse(text[start : turn.rest + _REACH])[0]
        spoken = (passage.span(x, range(len(x.sentence.words))) for x in passage.lines if x.sentence.weight <= SPEECH)
        if any(turn.start - start in span for span in spoken):
            return True
        last = self._parse(self._before[-_REACH:])[0].lines[-1:]
        has_an_if = any(x.sentence.phrase(at, "ifs", "unlesses") for x in last for at in range(len(x.sentence.words)))
        is_an_answer = has_an_if or self._before.rstrip().endswith("?")
        next_words = words_of(re.split(r"[,.!?\n]", self._after, maxsplit=1)[0])
        is_added = not self._is_plain and any(
            x.text in grammar("adding") - grammar("choosing") for x in next_words[:1] + next_words[-1:]
        )
        is_otherwise = is_an_answer and self._own <= {"а", "нет", "так", "тогда", "no"}
        return is_added or (is_otherwise and not (self._is_plain and self._post.text[turn.end :].startswith(",")))

    def _deeds(self) -> list[tuple[ProseLine, range]]:
        """The clauses that gave the order before the turn."""
        lines, gave = self._parse(self._before)[0].lines, (*self._old.gave, *self._old.unused)
        clauses = ((line, clause) for line in lines for clause in dict.fromkeys(line.sentence.clauses))
        return [(x, words) for x, words in clauses if any(x.sentence.quote(words[len(words) > 1 :]) in y for y in gave)]

    def _follows_the_deed(self) -> bool:
        """Otherwise he may be taking back only the remark in between."""
        deeds = self._deeds()
        return bool(deeds) and deeds[-1][0] is self._parse(self._before)[0].lines[-1]

    def _with_a_detail(self) -> Rethought | None:
        """«…хотя нет, в Огра»: another target, place or weapon goes where the first one stood."""
        after, filler = self._parse(self._after)
        new = fragment(after, filler, is_plain=self._is_plain)
        if not new or not self._old.orders or not (deeds := self._deeds()):
            return None
        before, filler = self._parse(self._before)
        cuts = replaced(new, [slot for line, words in deeds for slot in slots(filler, line, words)])
        spans = [before.span(each.line, each.words) for each in cuts]
        spans = spans or [range(end := before.span(*deeds[-1]).stop, end)]
        said = after.span(new[0].line, range(new[0].words.start, new[-1].words.stop))
        words, rest = self._after[said.start : said.stop], self._turn.rest
        kept = _around(spans, len(self._before.rstrip(" \n.,;:!…(-—–")))
        place = sorted(spans, key=lambda each: each.start).index(spans[0]) + 1
        moved, tail = range(rest + said.start, rest + said.stop), range(rest + said.stop, self._rest.stop)
        head: list[range | str] = [*kept[:place], "" if cuts else " ", moved, *kept[place:]]
        post = self._post.spliced(*head, tail)
        was, now = _held(self._old), _held(self._read(self._post.spliced(*head).text, True))
        is_the_same = cuts and now == was and new[0].is_known  # By another name.
        if is_the_same or (now - was and (cuts or new[0].kind)):
            return post
        if cuts:
            notice = _(
                "«{words}» replaces «{old}», but names nothing known in this battle.", words=words, old=_quote(cuts[0])
            )
            return post.doubting(notice, self._old.order)
        if not self._is_plain and (not new[0].is_known or new[0].kind in ("", "part")):
            return None
        without = self._post.spliced(range(self._turn.start), tail)
        return without.doubting(_("the order leaves out «{words}».", words=words))

    def _with_a_deed(self) -> Rethought | None:
        """«…хотя нет, бегу к окопу»: all that went before is dropped, but for orders to others."""
        new = self._read(self._after, self._is_plain)
        is_firm = new.firmness is Firmness.FIRM or (self._is_plain and new.firmness is Firmness.WEAK)
        if not (new.order and is_firm and (old := self._old).order):
            return None
        after = self._parse(self._after)[0]
        first = after.lines[0].sentence
        is_next = any(first.quote(first.clauses[0]) in words for words in new.gave)
        is_near = any(words in line.sentence.text for line in after.lines[:2] for words in new.gave)
        if not self._is_plain:
            is_said = first.text.endswith(("!", "?")) or any(x.text.endswith(("шь", "йте", "you")) for x in first.words)
            is_a_cry = is_said and not is_next
            is_the_same = _held(new) <= _held(old) and len(new.gave) >= len(old.gave)
            if is_a_cry or is_the_same or not is_near or old.firmness is Firmness.FAINT:
                return None
        bidden = [words for words in old.gave if any(words in each.text for each in old.commands)]
        kept = [range(at := self._before.rfind(words), at + len(words)) for words in bidden if words in self._before]
        post = Rethought(*self._post.spliced(*(x for words in kept for x in (words, ".\n")), self._rest)[:2], old)
        own = [words for words in old.gave if words not in bidden]
        texts = {word.text for word in words_of(" ".join(new.gave))}
        is_aimed = bool(texts & grammar("at", "towards")) and not texts & grammar("pronouns")
        is_whole = len(new.gave) >= len(own) or new.order.action == "wait" or bool(texts & grammar("merely"))
        is_clear = (
            not bidden
            and self._follows_the_deed()
            and (self._is_plain or (is_next and self._turn.force > Force.AMENDING))
        )
        values = {"words": " … ".join(new.gave), "old": " … ".join(own)}
        if is_aimed and len(_held(new)) == 1 and len(_held(old)) > 1:
            return post.doubting(
                _("«{words}» replaces «{old}», but names nothing known in this battle.", **values), old.order
            )
        only_moves = new.order.action in after.lexicon.vocabulary.motion and not new.order.target
        was = replace(old.order, action=new.order.action, target=None) if only_moves else old.order
        if not is_aimed and follow_ups.completed(after, new.order, was) != new.order:
            notice = _("«{words}» does not say at whom or where, so that was kept from «{old}».", **values)
            return post._replace(borrows=(after, was)).doubting(notice)
        if is_whole and is_clear:
            return post
        both = self._read(f"{self._before}\n{self._after}", True).order
        return post.doubting(_("«{words}» was taken to replace all of «{old}».", **values), both)

    def _without_a_deed(self) -> Rethought | None:
        """«…хотя нет, не стреляю» drops that deed, and «…отмена» all of them."""
        lines = self._parse(self._after)[0].lines[:1]
        clauses = ((x, x.sentence.clauses[0]) for x in lines if len(x.sentence.clauses[0]) <= _TERSE)
        negated = ((x, at) for x, words in clauses if not _tells_of_skill(x, words) for at in words)
        denied = {sign for x, at in negated if x.sentence.negated[at] for sign in _deed_signs(x, at)}
        if not (self._is_plain or denied) or self._old.commands or not self._old.order:
            return None
        before, deeds = self._parse(self._before)[0], self._deeds()
        cuts = [before.span(x, words) for x, words in deeds if any(denied & _deed_signs(x, at) for at in words)]
        if 0 < len(cuts) < len(deeds):
            return self._post.spliced(*_around(cuts, self._turn.start), "\n", self._rest)._replace(withdrawn=self._old)
        is_whole = self._turn.force is Force.CANCELLING or (self._is_plain and self._is_last())
        if not (cuts or (is_whole and self._follows_the_deed())):
            return None
        if self._turn.force and not self._is_plain and any(map(_tells_of_a_deed, lines)):  # «Нет, не бегу, лечу!»
            return self._unclear()
        old = " … ".join(self._old.gave)
        notice = _("«{words}» takes back «{old}», so the post gives no order.", words=self._said, old=old)
        return Rethought(*self._post.spliced(self._rest)[:2], self._old, cancelled=notice)

    def _is_last(self) -> bool:
        return not re.search(r"[\w?]", self._post.text[self._turn.end :])

    def _doubted(self) -> Rethought | None:
        """Nothing that follows could be read, and it may be about something else. So the order stays, as a guess."""
        if not (self._is_plain or self._hints()) or not self._old.orders:
            return None
        last = self._parse(self._before)[0].lines[-1].sentence
        is_of_picks = not self._follows_the_deed() and any(is_a(word, "picking") for word in last.words)
        if is_of_picks or (self._old.firmness is Firmness.FAINT and not self._old.commands):
            return None
        return self._unclear()

    def _unclear(self) -> Rethought:
        old = " … ".join(self._old.gave)
        notice = _("«{words}» may take back «{old}», but no other order was found in it.", words=self._said, old=old)
        offer = self._read(self._after, True).order
        return self._post._replace(unclear=notice, offers=(*self._post.offers, *filter(None, (offer,))))

    def _hints(self) -> bool:
        """Whether a loose «нет» or «вернее» ends the post, or leads to his verb, another target or another place."""
        after, filler = self._parse(self._after)
        if self._turn.force is Force.CORRECTING:
            verbs = (word for line in after.lines[:1] for word in line.sentence.words[:1])
            own = (word for word in verbs if not is_a(word, "modals", "attempts", "musing", "light_verbs"))
            is_a_refusal = self._is_last() and not self._own.isdisjoint(("нет", "не", "стоп", "no", "nah"))
            if is_a_refusal or any(word.kind is WordKind.FIRST_PERSON for word in own):
                return True
        told = (line for line in after.lines[:1] if not line.sentence.text.endswith("?"))
        named = (x for line in told for words in set(line.sentence.clauses) for x in slots(filler, line, words))
        aimed = (x for x in named if x.is_known and x.preposition in grammar("at", "towards") | {"with"})
        things = (x for x in aimed if x.kind in ("unit", "place") and not x.line.sentence.negated[x.words[-1]])
        said = {form for word in words_of(self._before) for form in word.forms}
        lasts = (x.line.sentence.words[x.words[-1]] for x in things if _is_last_of_its_clause(x))
        return any(word.forms.isdisjoint(said) and word.text not in grammar("pronouns") for word in lasts)


def _is_last_of_its_clause(slot: Slot) -> bool:
    return slot.line.sentence.clauses[slot.words.start].stop - slot.words.stop < 2


def _tells_of_a_deed(line: ProseLine) -> bool:
    own = (word for word, is_denied in zip(line.sentence.words, line.sentence.negated, strict=True) if not is_denied)
    return any(word.kind is WordKind.FIRST_PERSON and not (word.is_future or is_a(word, "musing")) for word in own)


def _tells_of_skill(line: ProseLine, clause: range) -> bool:
    """«Точнее стрелять я не умею» denies no deed."""
    return any(is_a(line.sentence.words[at], "abilities") for at in clause)


def _deed_signs(line: ProseLine, at: int) -> set[str]:
    """A verb's forms, and the lists by which «без стрельбы» denies «палю»."""
    word = line.sentence.words[at]
    is_small = word.text in grammar("english_prepositions", "articles", "speaker", "pronouns") or at in line.named
    forms = word.forms if word.kind in (*VERBS, WordKind.ENGLISH) and not is_small else ()
    return {*forms, *(part for part in ("@shoot", "@throw", "@run", "@walk") if at in line.starts(part))}


def _held(reading: Reading[Any]) -> set[tuple[str, str, str]]:
    """All that its orders say."""
    blanks = (
        (order, asdict(type(order)(id=order.id, unit=order.unit, action=order.action))) for order in reading.orders
    )
    return {
        (order.unit, key, str(value))
        for order, blank in blanks
        for key, value in asdict(order).items()
        if key == "action" or (key not in ("sure", "text") and value != blank[key])
    }


def _around(cuts: Iterable[range], end: int) -> list[range]:
    edges = [0, *(at for cut in sorted(cuts, key=lambda each: each.start) for at in (cut.start, cut.stop)), end]
    return list(map(range, edges[::2], edges[1::2]))


def _quote(slot: Slot) -> str:
    return slot.line.sentence.quote(slot.words)
