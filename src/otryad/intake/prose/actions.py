"""Which action a post orders: every cue is scored, and the best one stands unless another takes it in."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from otryad.intake.prose.names import LIKELY
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.vocabulary import Cue, Vocabulary, grammar, is_a
from otryad.intake.prose.words import FINITE, WordKind

STRONG, FAIR, WEAK = 3.0, 2.0, 1.0
WAYS = ("@forward", "@back", "@left", "@right", "@north", "@south", "@east", "@west")
_AS_AN_OBJECT = 0.3
_LEAST, _FEEBLE = 0.45, 0.65
_TELLING = 1.7
_REPEATED = 0.3
_NOMINAL = (WordKind.NOUN, WordKind.ADJECTIVE)
_WITH_ITS_TARGET, _EACH_WORD = 1.25, 1.01
_IN_ONE_SENTENCE, _ALONGSIDE = 0.24, 0.3
"""How strong a cue must be, beside another, for the two to be parts of one order."""


class ActionChoice(NamedTuple):
    """`hits` are the words that speak for the cue, the best first."""

    name: str
    score: float
    hits: list[Match]
    sure: bool = False

    @property
    def lead(self) -> Match:
        return self.hits[0]


def hits_of(found: Mapping[str, ActionChoice], names: Iterable[str] | None = None) -> list[Match]:
    """The words for these cues, or for all."""
    return [hit for name in (found if names is None else names) if name in found for hit in found[name].hits]


def choose_action(passage: Passage, distance: float | None) -> tuple[ActionChoice | None, dict[str, ActionChoice]]:
    """The action, and every cue that was found. `distance` is how far the writer says that he goes."""
    cues = passage.lexicon.vocabulary.cues
    found = _score_cues(passage)
    highest = max((choice.score for choice in found.values()), default=0)
    if highest < _FEEBLE and ((resort := _last_resort(passage)) or highest < _LEAST):
        return resort, found
    found |= _by_distance(cues, found, distance)
    has_attack = any(cues[name].target == "foe" and is_telling(choice.lead) for name, choice in found.items())
    for name, cue in cues.items():
        parts = [found[part] for part in cue.both if part in found]
        if not parts or len(parts) < len(cue.both):
            continue
        # «Иду на штурм, цель Вожак»: a mere hint at a shot yields to plain words for another attack.
        yields = has_attack and any(part.lead.strength == WEAK and cues[part.name].target == "foe" for part in parts)
        if _go_together(parts) and not yields and _are_in_turn(cues, name, parts):
            found[name] = ActionChoice(name, sum(part.score for part in parts), hits_of(found, cue.both))
    best, *others = sorted(found.values(), key=lambda choice: -choice.score)
    for other in others:
        if best.name in cues[other.name].over and _go_together([best, other]) and _outweighs(other.lead, best.lead):
            best = other
    return best._replace(sure=_is_sure(passage, best, found)), found


def _by_distance(
    cues: Mapping[str, Cue], found: Mapping[str, ActionChoice], distance: float | None
) -> dict[str, ActionChoice]:
    """Whatever a move is called, its stated length says which kind it is."""
    lead = max((found[name] for name in found if cues[name].distance), key=lambda each: each.score, default=None)
    for name, cue in cues.items():
        if lead and distance and cue.distance and cue.distance[0] < distance <= cue.distance[1]:
            score = found[name].score * 0.5 + lead.score if name in found else lead.score * 1.05
            return {name: ActionChoice(name, score, lead.hits)}
    return {}


def _is_sure(passage: Passage, best: ActionChoice, found: Mapping[str, ActionChoice]) -> bool:
    """Plain words speak for it, nothing else comes near it, and the post leaves no deed unexplained."""
    vocabulary = passage.lexicon.vocabulary
    cues, action = vocabulary.cues, vocabulary.action(best.name)
    parts = [found[name] for name in cues[best.name].both] or [best]
    own = {best.name, *cues[best.name].both}
    own |= {name for each in own for name in cues[each].over}
    rivals = (each for each in found.values() if each.name not in own and vocabulary.action(each.name) != action)
    hits = hits_of(found, own)
    is_aimless = cues.get(action, cues[best.name]).target == "none"
    may_be_a_preamble = is_aimless and _is_preamble(cues, best.name)
    is_loose = may_be_a_preamble or all(part.lead.strength < STRONG for part in parts)
    return (
        all(is_telling(part.lead) for part in parts)
        and all(each.score < best.score * (0.33 if may_be_a_preamble else 0.6) for each in rivals)
        and all(each.score <= best.score or each.lead.strength < best.lead.strength for each in found.values())
        and not (is_loose and any(hit.line is not best.lead.line and hit.weight > best.score for hit in hits))
        and not (is_loose and _has_other_deed(passage, best.lead, hits))
        and not _may_be_a_part(cues, best, found)
        and not (is_aimless and _has_an_object(best.lead, passage))
        and not _is_followed_up(passage, hits, cues.get(action, cues[best.name]))
    )


def may_be_a_figure(vocabulary: Vocabulary, choice: ActionChoice, found: Mapping[str, ActionChoice]) -> bool:
    """Whether plain words may mean something else here: «пропускаю работу», «перехожу на шёпот и стреляю»."""
    cue = vocabulary.cues[choice.name]
    moves = (found[name].lead for name in cue.both if name in vocabulary.motion and name in found)
    lead = choice.lead
    after = lead.sentence.words[max(lead.words) + 1 : lead.clause.stop][:1]
    has_an_object = "@turn" not in lead.line.parts and any(word.kind in _NOMINAL for word in after)
    return (choice.name == "wait" and (has_an_object or bool(lead.things))) or any(map(_goes_nowhere, moves))


def _goes_nowhere(hit: Match) -> bool:
    """A loose word for a move, with words after it that name no way or place, may be an idiom that no list has."""
    rest = [hit.sentence.words[index].text for index in hit.clause if index > max(hit.words)]
    has_a_goal = hit.clause_has(*WAYS) or any(text in grammar("goals", "ways") or text.isdecimal() for text in rest)
    is_loose = hit.strength < STRONG and hit.word.kind in FINITE and len(hit.words) == 1
    return is_loose and len(rest) > 1 and not has_a_goal


def is_telling(hit: Match) -> bool:
    return hit.weight >= _TELLING and hit.strength > WEAK


def _outweighs(hit: Match, lesser: Match) -> bool:
    """A mere step or stance gives way to less: to «весь темп по Вожаку», or to «чтобы перевязать его»."""
    is_aimed = any(mention.start in hit.words and mention.fit >= LIKELY for mention in hit.line.mentions)
    is_purpose = hit.strength == STRONG and hit.sentence.opener(hit.words[0]) in ("чтобы", "чтоб") and hit.trust > 0.3
    return is_telling(hit) or (lesser.strength < STRONG and (is_aimed or is_purpose))


def _last_resort(passage: Passage) -> ActionChoice | None:
    """With no telling word, «приголублю Вожака» is still more likely an attack than anything else."""
    cues = passage.lexicon.vocabulary.cues
    hits = ((name, hit) for name, cue in cues.items() for hit in passage.hits(cue.last_resort) if hit.weight > 0.4)
    name, hit = max(hits, key=lambda each: each[1].weight * len(each[1].words), default=("", None))
    return hit and ActionChoice(name, _LEAST, [hit])


def _may_be_a_part(cues: Mapping[str, Cue], best: ActionChoice, found: Mapping[str, ActionChoice]) -> bool:
    """A shot beside a faint word for a move may be both."""
    partners = {name for cue in cues.values() if best.name in cue.both for name in cue.both} - {best.name}
    hits = hits_of(found, partners)
    return any(hit.weight > _LEAST and abs(hit.line.number - best.lead.line.number) <= 1 for hit in hits)


def _has_other_deed(passage: Passage, lead: Match, hits: list[Match]) -> bool:
    """«Подхожу и …» may lead up to something that the vocabulary lacks."""
    explained = {(hit.line.number, index) for hit in hits for index in hit.words}
    kinds = {WordKind.FIRST_PERSON, lead.word.kind} & {*FINITE}
    return any(
        (word.kind in kinds or (word.kind is WordKind.ENGLISH and index in line.strange_verbs))
        and (line.number, index) not in explained
        and line.sentence.trust[index] * line.sentence.weight >= lead.sentence.weight * 0.6
        and not (line.sentence.negated[index] or is_a(word, "modals", "attempts"))
        for line in passage.lines[lead.line.number :]
        for index, word in enumerate(line.sentence.words)
    )


def _has_an_object(lead: Match, passage: Passage) -> bool:
    """«Лезу Барону под руку» does something to the Baron, whatever «лезу» means elsewhere."""
    named = (each.start for each in lead.mentions if each.start > lead.words[0] and passage.writer.id not in each.ids)
    befores = (lead.sentence.before(start) for start in named if start not in lead.line.common_words)
    return any(word.text not in grammar("beside", "towards") for word in befores)


def _is_followed_up(passage: Passage, hits: list[Match], cue: Cue) -> bool:
    """Whether a later sentence aims at a foe although this action has no use for one: that may be the real order."""
    later = passage.lines[max(hit.line.number for hit in hits) + 1 :]
    return cue.target != "foe" and any(
        line.sentence.before(mention.start).text in grammar("at")
        and line.sentence.trust[mention.start] * line.sentence.weight > 0.6
        for line in later
        for mention in line.mentions
        if mention.ids and passage.is_foe(mention.ids[0])
    )


def leads_up_to(move: Match, deed: Match) -> bool:
    """«Бью его и отхожу» is no charge; «бью с разбега» and «бью, подбежав» are."""
    is_gerund = move.word.kind is WordKind.GERUND
    return is_gerund or (move.line.number, move.clause.start) <= (deed.line.number, deed.clause.start)


def _are_in_turn(cues: Mapping[str, Cue], name: str, parts: list[ActionChoice]) -> bool:
    """An action with no way of its own to go only goes up to its target."""
    move, *_others, deed = parts
    return bool(cues[cues[name].action or name].moves) or any(leads_up_to(hit, deed.lead) for hit in move.hits)


def _go_together(parts: list[ActionChoice]) -> bool:
    """In one sentence they need not be equally strong."""
    weights = [part.lead.weight for part in parts]
    in_one_sentence = len({part.lead.line.number for part in parts}) == 1
    are_meant = all(part.lead.trust > 0.3 for part in parts)
    are_meant = are_meant and (in_one_sentence or all(part.lead.is_own for part in parts))
    return are_meant and min(weights) >= max(0.8, max(weights) * (_IN_ONE_SENTENCE if in_one_sentence else _ALONGSIDE))


def _score_cues(passage: Passage) -> dict[str, ActionChoice]:
    vocabulary = passage.lexicon.vocabulary
    hits = {
        name: list(_hits(passage, cue)) if _is_possible(passage, cue) else [] for name, cue in vocabulary.cues.items()
    }
    # A unit moves only if the writer moves, now: sweat that runs and a comrade's dash are story.
    for name, cue in vocabulary.cues.items():
        if name in vocabulary.motion or cue.standing:
            hits[name] = [hit for hit in hits[name] if _is_a_move(passage, hit, cue)]
    hits = _without_background(vocabulary.motion, hits)
    hits = _with_objects_demoted(passage, hits)
    # A word belongs to the longest pattern that holds it: «ухожу из-под огня» is neither walking nor firing.
    longest: dict[tuple[int, int], tuple[int, float]] = {}
    for hit in (hit for own in hits.values() for hit in own if hit.strength > WEAK):
        for index in hit.words:
            size = (len(hit.words), hit.strength)
            longest[hit.line.number, index] = max(longest.get((hit.line.number, index), size), size)
    found = {}
    for name, own in hits.items():
        kept, used = [], set[tuple[int, int]]()
        for hit in sorted(own, key=lambda each: -each.weight):
            places = {(hit.line.number, index) for index in hit.words}
            length, strength = longest.get((hit.line.number, hit.words[0]), (0, 0))
            is_anothers = length >= len(hit.words) + (hit.strength > WEAK) and strength >= hit.strength
            if used.isdisjoint(places) and not is_anothers:
                kept.append(hit)
                used |= places
        if kept:
            found[name] = ActionChoice(name, kept[0].weight + _REPEATED * sum(hit.weight for hit in kept[1:4]), kept)
    return found


def _is_possible(passage: Passage, cue: Cue) -> bool:
    """«Выпрыгиваю» gets a man out of a vehicle only if he is in one."""
    if cue.only_with and not any(getattr(unit, cue.only_with) for unit in passage.units.values()):
        return False
    return not cue.only_if or bool(getattr(passage.writer, cue.only_if))


def _is_a_move(passage: Passage, hit: Match, cue: Cue) -> bool:
    """Not «пробегаю взглядом», "slips a rifle off", "throws a dart" or a roll's label "Swim"."""
    sentence, index = hit.sentence, hit.words[0]
    if not hit.is_own or any(at in hit.clause and 0 < at - index < 3 for at in hit.line.starts("@figurative")):
        return False
    if cue.target == "foe" or hit.words[1:]:
        return True
    has_an_object = index + 1 in hit.clause and sentence.word(index + 1).text in grammar("before_objects")
    is_thrown = any(span.end == index - 1 for span in hit.line.parts.get("@throw", ()))
    is_thrown = is_thrown and sentence.word(index - 1).text in grammar("determiners")
    moves_a_thing = has_an_object and not is_a(sentence.word(index + 2), "extents")
    return not (moves_a_thing or is_thrown or hit.line in passage.labels)


def _without_background(motion: tuple[str, ...], hits: dict[str, list[Match]]) -> dict[str, list[Match]]:
    """Beside «выстрелил», the «бежал» of another sentence only tells how things stood."""

    def is_ongoing(hit: Match) -> bool:
        return any(hit.sentence.words[index].is_ongoing for index in hit.clause)

    deeds = (hit for own in hits.values() for hit in own if hit.is_own and is_telling(hit))
    done = {hit.line.number for hit in deeds if not is_ongoing(hit)}
    return hits | {
        name: [hit for hit in hits[name] if not (done and hit.line.number not in done and is_ongoing(hit))]
        for name in motion
    }


def _with_objects_demoted(passage: Passage, hits: dict[str, list[Match]]) -> dict[str, list[Match]]:
    """A clause does what its verb does: «помогаю чинить» is help, and «оцениваю оборону» no defence. A step or a
    stance is no such verb («иду на таран»), and nor is one that the other cue takes in or goes with."""
    cues = passage.lexicon.vocabulary.cues
    parts = {part for cue in cues.values() for part in cue.both}
    heads = {
        (hit.line.number, hit.clause): (name, hit.words[0])
        for name, own in hits.items()
        for hit in own
        if hit.strength == STRONG and is_telling(hit) and _is_led_by_its_verb(hit) and not _is_preamble(cues, name)
    }

    def demoted(name: str, hit: Match) -> Match:
        head, verb = heads.get((hit.line.number, hit.clause), (name, 0))
        is_object = min(hit.words) > verb and head not in (name, *cues[name].over) and not {head, name} <= parts
        is_object = is_object and all(hit.sentence.words[index].kind not in FINITE for index in hit.words)
        return hit._replace(weight=hit.weight * _AS_AN_OBJECT) if is_object else hit

    return {name: [demoted(name, hit) for hit in own] for name, own in hits.items()}


def _is_led_by_its_verb(hit: Match) -> bool:
    return hit.word.kind in FINITE or hit.sentence.word(hit.words[0] - 1).text == "i"


def _is_preamble(cues: Mapping[str, Cue], name: str) -> bool:
    """Whether a cue, such as a step, may only lead up to the action."""
    return cues[name].target == "none" and sum(name in cue.over for cue in cues.values()) > 1


def _hits(passage: Passage, cue: Cue) -> Iterator[Match]:
    kinds = (
        (STRONG, cue.strong, None),
        (FAIR, cue.fair, None),
        (WEAK, cue.weak, None),
        (STRONG, cue.labels, passage.labels),
    )
    for strength, patterns, lines in kinds:
        for hit in passage.hits(patterns, lines):
            named = (key for mention in hit.mentions for key in mention.ids[:1])
            sides = {"foe" if passage.is_foe(key) else "friend" for key in named if key != passage.writer.id}
            has_target = cue.target in sides or (cue.target == "any" and sides)
            weight = hit.weight * strength * _EACH_WORD ** min(len(hit.words), 3)
            yield hit._replace(weight=weight * (_WITH_ITS_TARGET if has_target else 1), strength=strength)
