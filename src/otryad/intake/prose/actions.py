"""Which action a post orders: every cue is scored, and the best one stands unless another takes it in."""

from collections.abc import Iterator
from typing import NamedTuple

from otryad.intake.prose.passage import Hit, Passage
from otryad.intake.prose.vocabulary import Cue, grammar
from otryad.intake.prose.words import Kind

STRONG, FAIR, WEAK = 3.0, 2.0, 1.0
_LEAST = 0.45
_TELLING = 1.7
_REPEATED = 0.3
_WITH_ITS_TARGET = 1.25
_IN_ONE_SENTENCE, _ALONGSIDE = 0.24, 0.45
"""How strong a cue must be, beside another, for the two to be parts of one order."""


class Choice(NamedTuple):
    """`hits` are the words that speak for the cue, the best first."""

    name: str
    score: float
    hits: list[Hit]
    sure: bool = False


def choose_action(passage: Passage, distance: float | None) -> tuple[Choice | None, dict[str, Choice]]:
    """The action, and every cue that was found. `distance` is how far the writer says that he goes."""
    cues = passage.lexicon.vocabulary.cues
    found = _score_cues(passage)
    if all(choice.score < _LEAST for choice in found.values()):
        return _last_resort(passage), found
    moving = [found[name] for name in found if cues[name].distance]
    if moving and distance:
        lead = max(moving, key=lambda choice: choice.score)
        for name, cue in cues.items():
            if cue.distance and cue.distance[0] < distance <= cue.distance[1]:
                found[name] = Choice(
                    name, found[name].score * 0.5 + lead.score if name in found else lead.score * 1.05, lead.hits
                )
                break
    for name, cue in cues.items():
        parts = [found[part] for part in cue.both if part in found]
        if parts and len(parts) == len(cue.both) and _go_together(parts):
            found[name] = Choice(name, sum(part.score for part in parts), [hit for part in parts for hit in part.hits])
    ranked = sorted(found.values(), key=lambda choice: -choice.score)
    best = ranked[0]
    for other in ranked[1:]:
        if best.name in cues[other.name].over and _go_together([best, other]) and other.hits[0].weight >= _TELLING:
            best = other
    own = {best.name, *cues[best.name].both}
    own |= {name for each in own for name in cues[each].over}
    action = cues[best.name].action or best.name
    rival = max(
        (each.score for each in ranked if each.name not in own and (cues[each.name].action or each.name) != action),
        default=0,
    )
    is_clear = all(found[part].hits[0].weight >= _TELLING for part in cues[best.name].both or (best.name,))
    is_clear = is_clear and not (
        any(best.name in cue.over for cue in cues.values())
        and cues[best.name].target == "none"
        and _has_unknown_verb(passage, best.hits[0])
    )
    is_clear = is_clear and not _is_followed_up(
        passage,
        [hit for name in own if name in found for hit in found[name].hits],
        cues[action if action in cues else best.name],
    )
    return best._replace(sure=is_clear and rival < best.score * 0.6), found


def _last_resort(passage: Passage) -> Choice | None:
    """With no telling word, «приголублю Вожака» is still more likely an attack than anything else."""
    hits = [
        (name, hit)
        for name, cue in passage.lexicon.vocabulary.cues.items()
        for hit in passage.hits(cue.last_resort)
        if hit.weight > 0.6
    ]
    name, hit = max(hits, key=lambda each: each[1].weight * len(each[1].words), default=("", None))
    return hit and Choice(name, _LEAST, [hit])


def _has_unknown_verb(passage: Passage, hit: Hit) -> bool:
    """«Подхожу и …» may lead up to something that the vocabulary lacks."""
    later = hit.line.sentence.words[max(hit.words) + 1 :]
    return any(word.kind is Kind.FIRST_PERSON and not passage.lexicon.terms(word) for word in later)


def _is_followed_up(passage: Passage, hits: list[Hit], cue: Cue) -> bool:
    """Whether a later sentence aims at a foe although this action has no use for one: that may be the real order."""
    later = passage.lines[max(hit.line.number for hit in hits) + 1 :]
    return cue.target != "foe" and any(
        line.sentence.before(mention.start).text in grammar("at")
        and line.sentence.trust[mention.start] * line.sentence.weight > 0.6
        for line in later
        for mention in line.mentions
        if mention.ids and passage.is_foe(mention.ids[0])
    )


def _go_together(parts: list[Choice]) -> bool:
    """In one sentence they need not be equally strong."""
    weights = [part.hits[0].weight for part in parts]
    in_one_sentence = len({part.hits[0].line.number for part in parts}) == 1
    return min(weights) >= max(0.7, max(weights) * (_IN_ONE_SENTENCE if in_one_sentence else _ALONGSIDE))


def _score_cues(passage: Passage) -> dict[str, Choice]:
    hits = {name: list(_hits(passage, cue)) for name, cue in passage.lexicon.vocabulary.cues.items()}
    # A word belongs to the longest pattern that holds it: «ухожу из-под огня» is neither walking nor firing.
    longest: dict[tuple[int, int], tuple[int, float]] = {}
    for strength, hit in (each for own in hits.values() for each in own):
        for index in hit.words if strength > WEAK else ():
            size = (len(hit.words), strength)
            longest[hit.line.number, index] = max(longest.get((hit.line.number, index), size), size)
    found = {}
    for name, own in hits.items():
        kept, used = [], set[tuple[int, int]]()
        for strength, hit in sorted(own, key=lambda each: -each[1].weight):
            places = {(hit.line.number, index) for index in hit.words}
            length, other_strength = longest.get((hit.line.number, hit.words[0]), (0, 0))
            if used.isdisjoint(places) and (length <= len(hit.words) or other_strength < strength):
                kept.append(hit)
                used |= places
        if kept:
            found[name] = Choice(name, kept[0].weight + _REPEATED * sum(hit.weight for hit in kept[1:4]), kept)
    return found


def _hits(passage: Passage, cue: Cue) -> Iterator[tuple[float, Hit]]:
    for strength, patterns in ((STRONG, cue.strong), (FAIR, cue.fair), (WEAK, cue.weak)):
        for hit in passage.hits(patterns):
            clause = hit.line.sentence.clauses[hit.words[0]]
            named = (key for mention in hit.line.mentions if mention.start in clause for key in mention.ids[:1])
            sides = {"foe" if passage.is_foe(key) else "friend" for key in named if key != passage.writer.id}
            has_target = cue.target in sides or (cue.target == "any" and sides)
            yield strength, hit._replace(weight=hit.weight * strength * (_WITH_ITS_TARGET if has_target else 1))
