"""A player's words as a reading: first whether they are play at all, then the order, its doubts and its rivals."""

from collections.abc import Iterator, Mapping, Reversible
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from otryad.engine.round.posts import Firmness, Reading
from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.system import AnySystem
from otryad.intake.prose import follow_ups
from otryad.intake.prose.accounts import Account, account, quote
from otryad.intake.prose.actions import ActionChoice, choose_action, is_telling
from otryad.intake.prose.afterthoughts import afterthoughts
from otryad.intake.prose.caveats import find_caveat
from otryad.intake.prose.classifier import OTHER, reconsider
from otryad.intake.prose.commands import Commands, find_commands, may_command
from otryad.intake.prose.filling import Filler
from otryad.intake.prose.names import Names
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.plans import Planner
from otryad.intake.prose.retractions import Rethought, rethink
from otryad.intake.prose.strange import strange_deed
from otryad.intake.prose.talk import chance_of_talk
from otryad.intake.prose.targets import other_targets
from otryad.intake.prose.vocabulary import lexicon
from otryad.intake.prose.words import WordKind
from otryad.text import translator

_ = translator(__name__)
_FAINT = 1.1
_TERSE = 3
_MOST_OFFERS = 3
_HINT_OF_TALK, _MAY_BE_TALK, _TALK, _PLAINLY_TALK = 0.15, 0.3, 0.55, 0.98
_STRANGE_TALK = 0.8
_TALK_IN_A_ROUND = 0.93
"""For plain words. A faint guess replaces no order there, so it costs less than a missed one. A feed plays it."""
_names = lru_cache(maxsize=8)(Names)  # Most writers of a thread know the same names.


class Guesser:
    """Reads the posts of writers who know the same `view`, and may name any of `units`."""

    def __init__(
        self, system: AnySystem, view: AnyBattle, units: Mapping[str, Unit], aliases: Mapping[str, str]
    ) -> None:
        self._system, self._view, self._units, self._lexicon = system, view, units, lexicon(system.book)
        nicknames = [(key, alias) for alias, key in aliases.items() if key in units]
        self._names = _names((*((unit.id, unit.name) for unit in units.values()), *nicknames))
        self._landmarks = _names(tuple((str(index), place.name) for index, place in enumerate(view.places)))

    def guess(
        self,
        writer: Unit,
        text: str,
        earlier: Order | None,
        others: Reversible[Order],
        *,
        labels: str,
        has_rolled: bool,
        bidden: bool = False,
    ) -> Reading[Any]:
        """With an `earlier` order, «нет, лучше по Вожаку» keeps its action; «я тоже» follows one of `others`.

        `labels` are those of his rolls. A post with a roll is play, whatever else it says."""
        passage = self.passage(writer, text, labels, bidden=bidden)
        reading = self._guess(passage, earlier, others, has_rolled=has_rolled)
        prose = passage.again(text) if labels else passage

        def read(part: str) -> Reading[Any]:
            return self._guess(prose.again(part), None, (), has_rolled=True)

        reading = Planner(prose, Filler(self._system, self._view, self._landmarks, prose), read).planned(
            reading, earlier
        )
        line = next((each for each in passage.lines if "@retraction" in each.parts), None)
        if earlier and line and reading.order and reading.order.action == OTHER and not has_rolled:
            reading = Reading()  # «Снимаю» is no deed here.
        if earlier and line and not reading.order:
            words = line.sentence.quote(line.sentence.clauses[line.starts("@retraction")[0]])
            notice = _("«{words}» may take back or change the last order, which still stands.", words=words)
            reading.faults += (notice,)
        return reading

    def rethought(self, writer: Unit, text: str) -> Rethought:
        """The post without what he takes back within it."""

        def read(part: str, is_play: bool) -> Reading[Any]:
            rest, orders, words, _faults = self.commands(writer, part)
            reading = self.guess(writer, rest, None, (), labels="", has_rolled=is_play)
            return replace(reading, commands=orders, gave=(*reading.gave, *words))

        def parse(part: str) -> tuple[Passage, Filler]:
            passage = self.passage(writer, part)
            return passage, Filler(self._system, self._view, self._landmarks, passage)

        return rethink(text, parse, read)

    def commands(self, writer: Unit, text: str) -> Commands:
        """What he has others do. They are read by his own knowledge."""
        if not any(may_command(writer, unit) for unit in self._units.values()):
            return Commands(text, (), (), ())
        read = partial(self.guess, earlier=None, others=(), labels="", has_rolled=True, bidden=True)
        return find_commands(self.passage(writer, text), read)

    def passage(self, writer: Unit, text: str, labels: str = "", *, bidden: bool = False) -> Passage:
        return Passage(text, writer, self._units, self._names, self._lexicon, labels, bidden=bidden)

    def _guess(
        self, passage: Passage, earlier: Order | None, others: Reversible[Order], *, has_rolled: bool
    ) -> Reading[Any]:
        writer = passage.writer
        filler = Filler(self._system, self._view, self._landmarks, passage)
        choice, found = choose_action(passage, filler.length)
        correction = next(passage.hits("@correction"), None)
        is_vague = choice is None or choice.score < _FAINT * 1.5 or not is_telling(choice.lead)
        pointer = follow_ups.pointer(passage)
        lead = pointer or (correction if is_vague else None)
        if earlier and lead and (amended := follow_ups.amended(passage, filler, earlier, lead)):
            is_firm = correction is not None or self._system.pace.one_order_each
            return Reading(order=amended, corrects=True, firmness=Firmness.FIRM if is_firm else Firmness.WEAK)
        if is_vague and (followed := follow_ups.followed(passage, others)):
            return Reading(order=self._system.order(id=writer.id, unit=writer.id, **followed), firmness=Firmness.FAINT)
        if not passage.lines or _awaits_the_gm(passage, choice):
            return Reading(is_talk=bool(passage.lines))
        talk = 0.0 if has_rolled or pointer else self._chance_of_talk(passage, choice, found)
        if talk > _TALK and passage.is_short and (verb := strange_deed(passage, choice, found)):
            is_here = verb.word.kind is WordKind.FIRST_PERSON and filler.spot(verb.line, verb.clause)
            talk = _TALK if is_here else talk  # The model knows no landmark.
        if talk > _PLAINLY_TALK:
            return Reading(is_talk=True)
        weighed, rivals = reconsider(passage, choice, found)
        # «На D6» has no word for the model to go by, and it may not wave aside what is plainly play.
        is_kept = (pointer and not found) or (weighed is None and talk < _HINT_OF_TALK and not has_rolled)
        choice = choice._replace(sure=False) if choice and is_kept else weighed
        if choice is None:
            return Reading(is_talk=True) if talk > _TALK else Reading(offers=filler.offers(rivals, found))
        reading = self._read(passage, filler, choice, found, rivals)
        if self._lexicon.vocabulary.cues[choice.name].target != "friend" and _tells_of_another(passage, choice.lead):
            return Reading(is_talk=talk > _TALK, offers=reading.guesses[:1], faults=reading.faults)
        reading.corrects = correction is not None and passage.is_short
        if earlier and reading.order and (reading.corrects or self._system.pace.one_order_each):
            reading.order = follow_ups.completed(passage, reading.order, earlier)
        if talk > self._most_talk(passage, choice, reading.order):
            return _as_talk(reading)
        is_wordy = passage.length > _TERSE and not reading.corrects
        if earlier and is_wordy and talk > _HINT_OF_TALK and reading.firmness is Firmness.FIRM:
            reading.firmness = Firmness.WEAK
        if talk > _MAY_BE_TALK and reading.order:
            reading.order.sure, reading.firmness = False, Firmness.FAINT
        return reading

    def _most_talk(self, passage: Passage, choice: ActionChoice, order: Order | None) -> float:
        """The model has met few of the verbs that no cue has, and takes them for talk too readily."""
        is_a_round = self._system.pace.one_order_each
        is_terse = len(passage.lines) == 1 and len(choice.lead.clause) == passage.length > 1
        if order and order.action == OTHER and not choice.score and is_terse and not choice.lead.word.is_past:
            is_on_the_field = order.target or order.to
            return _TALK_IN_A_ROUND if is_on_the_field else _STRANGE_TALK if is_a_round else _TALK
        return _TALK_IN_A_ROUND if is_a_round and _is_said_of_now(choice) else _TALK

    def _chance_of_talk(
        self, passage: Passage, choice: ActionChoice | None, found: Mapping[str, ActionChoice]
    ) -> float:
        """An order may have a paragraph to itself, with talk in the others."""
        whole = chance_of_talk(passage, found)
        paragraphs = [line for line in passage.text.splitlines() if line.strip()]
        if whole < _MAY_BE_TALK or len(paragraphs) < 2 or not (choice and _is_said_of_now(choice)):
            return whole
        own = "".join(paragraphs[choice.lead.sentence.line :][:1])
        part = self.passage(passage.writer, own)
        return min(whole, (whole + chance_of_talk(part, choose_action(part, None)[1])) / 2)

    def _read(
        self,
        passage: Passage,
        filler: Filler,
        choice: ActionChoice,
        found: Mapping[str, ActionChoice],
        rivals: list[ActionChoice],
    ) -> Reading[Any]:
        vocabulary = self._lexicon.vocabulary
        if not filler.has(choice.name):
            said = quote(choice.lead)
            return Reading(offers=filler.offers(rivals, found), unused=(said,), faults=(_no_such_action(said),))
        order, cue, faults, variants = filler.fill(choice, found)
        named = (order.target, *getattr(order, vocabulary.more_targets_field or "-", ()))
        words = account(passage, choice, cue, found, [key for key in named if key])
        leads = [choice.lead, *(found[name].lead for name in cue.both if name in found)]
        for each in afterthoughts(passage, filler, order, cue.aims, named, leads):
            words = words._replace(unused=tuple(dict.fromkeys((*words.unused, each.words))))
            variants += filter(None, (each.offer,))
        faults += _left_out(words)
        deed = found.get(cue.standing, choice) if cue.both else choice
        caveat = find_caveat(passage, deed.hits, cue, order)
        order.sure = order.sure and not (caveat or words.unused or words.late_move or order.action == OTHER)
        offers = [*variants]
        if not order.sure:
            targets = [key for key in other_targets(passage, choice, cue, self._view.units) if key not in named]
            by_target = [replace(order, target=key) for key in targets[:_MOST_OFFERS]]
            by_action = list(filler.offers((*words.rivals, *rivals), found))
            first, second = (by_target, by_action) if choice.sure and not words.rivals else (by_action, by_target)
            offers += [*first[:1], *second[:1], *first[1:], *second[1:]]
        is_plain = choice.sure and order.action != OTHER and not (caveat and caveat.rules_out)
        is_plain = is_plain and bool(order.target or not cue.needs_target or passage.length <= _TERSE)
        firmness = Firmness.FAINT if choice.score < _FAINT else Firmness.FIRM if is_plain else Firmness.WEAK
        if caveat or order.action == OTHER:
            faults.append(caveat.notice if caveat else _no_such_action(quote(choice.lead)))
        notices = tuple(dict.fromkeys(faults))
        reading: Reading[Any] = Reading(firmness=firmness, gave=words.gave, unused=words.unused, faults=notices)
        if not (caveat and caveat.rules_out):
            return replace(reading, order=order, offers=tuple(islice(_distinct(offers, order), _MOST_OFFERS)))
        if filler.has(OTHER):
            other = filler.fill(choice._replace(name=OTHER, sure=False), found).order
            return replace(reading, order=other, offers=(order,))
        return replace(reading, offers=(order,), gave=(), unused=words.gave)


def _as_talk(reading: Reading[Any]) -> Reading[Any]:
    """What it would have been is offered, in case the model is wrong."""
    notice = _("this was taken for table talk, though «{words}» may be an order.", words=" … ".join(reading.gave))
    return Reading(
        is_talk=True, offers=reading.guesses[:1], faults=(notice,) if reading.order and reading.order.sure else ()
    )


def _no_such_action(words: str) -> str:
    return _("the rules have no action for «{words}»: what comes of it is for you to say.", words=words)


def _left_out(words: Account) -> Iterator[str]:
    if words.unused:
        yield _("the order leaves out «{words}».", words="», «".join(words.unused))
    if words.late_move:
        yield _("«{words}» comes last in the post, but by the rules the move comes first.", words=words.late_move)


def _distinct(offers: list[Order], order: Order) -> Iterator[Order]:
    seen = [replace(order, sure=False)]
    for offer in (replace(each, sure=False) for each in offers):
        if offer not in seen:
            seen.append(offer)
            yield offer


def _tells_of_another(passage: Passage, lead: Match) -> bool:
    """«Ворон стреляет по Танку», in a post that is not Ворон's."""
    opening = (each for each in lead.line.mentions if each.start == lead.clause.start < lead.words[0] and each.unbent)
    is_his = any(passage.writer.id not in each.ids and each.ids and not passage.is_foe(each.ids[0]) for each in opening)
    return is_his and not lead.is_own and lead.trust == 1


def _is_said_of_now(choice: ActionChoice) -> bool:
    lead = choice.lead
    is_past = any(lead.sentence.words[index].kind is WordKind.PAST for index in lead.words)
    return lead.is_own and is_telling(lead) and not is_past


def _awaits_the_gm(passage: Passage, choice: ActionChoice | None) -> bool:
    """«Жду резолва» is no order to wait."""
    is_faint = choice is None or choice.score < _FAINT
    return is_faint and passage.is_short and passage.has("@table-talk")
