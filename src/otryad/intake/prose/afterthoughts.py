"""Words after an order that go against it with no «хотя нет» to say so: a bare «в Огра», «*G8», «никуда не бегу».

People announce a second thought in endless ways, so these are found by what they say. They only make the order a guess.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from otryad.engine.state import Order
from otryad.intake.prose.filling import Filler
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.sentences import SPEECH, Sentence
from otryad.intake.prose.slots import Slot, slots
from otryad.intake.prose.vocabulary import grammar
from otryad.intake.prose.words import WordKind

_MOST_CLAUSES = 30


class Afterthought(NamedTuple):
    words: str
    offer: Order | None = None


class _Clause(NamedTuple):
    line: ProseLine
    words: range
    slots: list[Slot]
    is_stated: bool
    """No question, condition or plan for later."""


def afterthoughts(
    passage: Passage, filler: Filler, order: Order, aims: str | None, named: Collection[str | None], deeds: list[Match]
) -> Iterator[Afterthought]:
    """`deeds` are the words that gave the order, `named` its targets, and `aims` its field for a spot to throw at."""
    verbs = {form for hit in deeds for at in hit.words for form in _own_verb(hit.sentence, at)}
    field = aims if aims and getattr(order, aims) else "to"
    last = max((hit.line.number, hit.clause.start) for hit in deeds)
    told = (line for line in passage.lines[last[0] :] if _is_his_own_say(passage, line))
    later = [(x, words) for x in told for words in dict.fromkeys(x.sentence.clauses) if (x.number, words.start) > last]
    said = [_Clause(x, words, slots(filler, x, words), _is_stated(x.sentence)) for x, words in later[-_MOST_CLAUSES:]]

    def instead(slot: Slot) -> Order | None:
        return _at_another(passage, slot, order, named) or _elsewhere(filler, slot, order, field)

    for line, clause, found, is_stated in said:
        sentence = line.sentence
        is_an_edit = any(sentence.phrase(at, "editing") for at in range(len(sentence.words)))
        if not (is_stated or is_an_edit):
            continue
        is_a_pass = order.action != "wait" and _has(line, clause, "passing")
        if is_a_pass or (_has(line, clause, "slips") and any(word.text.isdecimal() for word in sentence.words)):
            yield Afterthought(sentence.text.strip())
        if denied := [at for at in clause if sentence.negated[at]]:
            is_the_deed = any(verbs & _own_verb(sentence, at) for at in denied)
            if is_the_deed and all(_is_the_orders(filler, each, order, named) for each in found):
                yield Afterthought(sentence.quote(clause))
            continue
        for slot in (each for each in found if each.is_known and (is_an_edit or _stands_alone(each, clause))):
            if offer := instead(slot):
                yield Afterthought(sentence.quote(clause), offer)
    yield from _reasoned(said, instead, partial(_is_the_orders, filler, order=order, named=named))


def _reasoned(
    said: list[_Clause], instead: Callable[[Slot], Order | None], is_the_orders: Callable[[Slot], bool]
) -> Iterator[Afterthought]:
    """«Огр ближе», «Вожак подождёт», «у Огра пулемёт, так что в него», or after a «хм» another foe or way.

    A later «но» takes the force out of all but the pointing.
    """
    rival: Order | None = None
    chosen: Afterthought | None = None
    has_wavered = False
    for line, clause, found, is_stated in said:
        sentence, words = line.sentence, line.sentence.quote(clause)
        if not (is_stated or (has_wavered and _has(line, clause, "preferring"))):
            continue
        is_contrast = _has(line, clause, "contrasting")
        is_put_off = is_contrast or any(sentence.negated[at] for at in clause)
        for slot in (each for each in found if each.is_known and not _is_outdone(each)):
            if offer := instead(slot):
                rival = offer
                is_meant = _has(line, clause, "preferring") or (has_wavered and not _has(line, clause, "shelving"))
                chosen = Afterthought(words, offer) if is_meant and not is_put_off else chosen
            elif not is_the_orders(slot):
                is_going = slot.kind == "place" and any(_own_verb(sentence, at) for at in clause)
                chosen = Afterthought(words) if has_wavered and is_going and not is_put_off else chosen
            elif sentence.phrase(slot.words.stop, "shelving"):
                chosen = Afterthought(words, rival)
            elif not chosen:
                rival = None
        if rival and not is_put_off and _is_pointing(line, clause):
            yield Afterthought(words, rival)
            return
        chosen = None if is_contrast else chosen
        has_wavered = has_wavered or bool(sentence.phrase(clause.start, "wavering"))
    if chosen:
        yield chosen


def _has(line: ProseLine, clause: range, name: str) -> bool:
    return any(line.sentence.phrase(at, name) for at in clause)


def _is_outdone(slot: Slot) -> bool:
    """The Огр of «он опаснее Огра»."""
    sentence, start = slot.line.sentence, slot.words.start
    is_bent = not any(each.unbent and each.start == start for each in slot.line.mentions)
    before = sentence.word(start - 1).text
    return before in ("чем", "than") or (is_bent and not slot.preposition and before in grammar("preferring"))


def _is_pointing(line: ProseLine, clause: range) -> bool:
    """Nothing but «так что в него» or «пусть будет он». «Ну его» only waves him away."""
    texts = {line.sentence.words[at].text for at in clause}
    leading = grammar("concluding", "choosing", "switching", "at")
    small = grammar("pointing", "hesitating", "settling") | leading
    is_led = "туда" in texts or not texts.isdisjoint(leading)
    return is_led and texts <= small and not texts.isdisjoint(grammar("pointing"))


def _own_verb(sentence: Sentence, at: int) -> frozenset[str]:
    word = sentence.words[at]
    says_i = word.kind is WordKind.ENGLISH and any(sentence.words[each].text == "i" for each in sentence.clauses[at])
    return word.forms if says_i or word.kind is WordKind.FIRST_PERSON else frozenset()


def _is_his_own_say(passage: Passage, line: ProseLine) -> bool:
    """No character's speech, and no «Бык, давай по Огру»."""
    sentence = line.sentence
    called = (each for each in line.mentions if sentence.clauses[each.start] == range(each.start, each.end))
    return sentence.weight > SPEECH and not any(x.unbent and not all(map(passage.is_foe, x.ids)) for x in called)


def _is_stated(sentence: Sentence) -> bool:
    has_an_if = any(sentence.phrase(at, "ifs", "unlesses", "otherwise", "later") for at in range(len(sentence.words)))
    return not (has_an_if or sentence.text.endswith("?"))


def _is_the_orders(filler: Filler, slot: Slot, order: Order, named: Collection[str | None]) -> bool:
    """«В Огра не стреляю» takes back no shot at the Вожак."""
    spot, mentions = filler.spot(slot.line, slot.words), (x for x in slot.line.mentions if x.start in slot.words)
    return bool(spot and spot[0] == order.to) or any(key in named for each in mentions for key in each.ids)


def _stands_alone(slot: Slot, clause: range) -> bool:
    """But not the name in «Ты следующий, Огр», which only calls him."""
    sentence = slot.line.sentence
    others = (sentence.words[at] for at in clause if at not in slot.words)
    small = grammar("hesitating", "choosing", "switching", "settling")
    is_bare = all(word.text in small or (slot.preposition and word.kind is WordKind.OTHER) for word in others)
    is_a_name = any(each.unbent and each.start == slot.words.start for each in slot.line.mentions)
    is_called = is_a_name and len(clause) < len(sentence.words)
    return is_bare and not is_called and slot.preposition in grammar("at", "towards") - {"за"} | {""}


def _at_another(passage: Passage, slot: Slot, order: Order, named: Collection[str | None]) -> Order | None:
    ids = next((each.ids for each in slot.line.mentions if each.start in slot.words), ())
    if not (ids and order.target and slot.kind in ("unit", "place")) or any(
        key in (*named, passage.writer.id) for key in ids
    ):
        return None
    return replace(order, target=ids[0]) if passage.is_foe(ids[0]) == passage.is_foe(order.target) else None


def _elsewhere(filler: Filler, slot: Slot, order: Order, field: str) -> Order | None:
    spot = filler.spot(slot.line, slot.words)
    return replace(order, **{field: spot[0]}) if spot and getattr(order, field) not in (None, spot[0]) else None
