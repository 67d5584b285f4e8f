"""Which action a post leans to, by all its words at once: a logistic model, which tools/train_orders.py fits.

The cues know rare words, and what grammar does to them. The model knows the company that an action keeps, so it reads
a figure of speech that no cue has, and doubts a cue that stands among the wrong words.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import exp, log1p
from pathlib import Path
from typing import NamedTuple

from otryad.intake.prose.actions import STRONG, WEAK, ActionChoice, hits_of, is_telling, leads_up_to, may_be_a_figure
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.names import Mention
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.strange import is_violent, strange_deed
from otryad.intake.prose.vocabulary import Vocabulary, is_a, root
from otryad.intake.prose.words import aspectless

WEIGHTS = Path(__file__).with_name("classifier.tsv")
TALK = "talk"
"""The deed of a post that holds no order."""
OTHER = "other"
"""The action, in a system that has one, for whatever its rules do not provide for."""
CUE = "="
"""Begins the sign that a cue was found."""

_CUES_SAY = 0.7
_WORTH_A_GUESS, _WORTH_AN_OFFER, _OVER_TALK = 0.3, 0.01, 3
_PAST_DOUBT = 0.95
_IN_OTHER_WORDS, _IDLE_IN_OTHER_WORDS = 0.6, 0.7
_MOVING = ("@walk", "@run", "@rush")
_A_MOVE, _A_DEED = 0.65, 1.2
_LESS, _SELDOM, _HARDLY = 0.5, 0.1, 0.01
_CONFIDENT, _CERTAIN = 0.8, 0.99
"""The chance that bears out sure cues, and the one that settles their doubts."""

Weights = Mapping[str, Mapping[str, float]]
"""For each sign, how much it speaks for each deed."""


class Leaning(NamedTuple):
    """`others` are the next likeliest actions, the likeliest first."""

    choice: ActionChoice | None
    others: list[ActionChoice]


def reconsider(passage: Passage, choice: ActionChoice | None, found: Mapping[str, ActionChoice]) -> Leaning:
    """The cues' choice, weighed against the model's. It stays sure only if the two agree."""
    vocabulary = passage.lexicon.vocabulary
    actions, said = deeds(vocabulary), choice and vocabulary.action(choice.name)
    raw = chances(signs(passage, found), actions, weights())
    is_past_doubt = max(raw.values()) >= _PAST_DOUBT and not _misleads(passage, found)
    chance = raw if is_past_doubt else _as_grammar_allows(dict(raw), passage, found)
    is_plain = choice is not None and is_telling(choice.lead)
    favour = (1 + choice.score) ** _CUES_SAY if choice else 1
    ranked = sorted(chance, key=lambda action: -chance[action] * (favour if action == said else 1))
    best, named = _with_its_move(ranked, passage, found), set(map(vocabulary.action, found))
    if (said not in actions or said == OTHER) and (is_plain or len(actions) == 1):
        chosen = choice
    elif choice and best == said:
        chosen = choice._replace(sure=is_plain and raw[best] >= (_CONFIDENT if choice.sure else _CERTAIN))
    elif choice and best in vocabulary.motion and best in vocabulary.cues[choice.name].over and best in named:
        chosen = choice._replace(sure=False)  # «Бегу к Джеку, чтобы перевязать»: the run only leads up to it.
    elif max(chance[best], chance[ranked[0]]) < max(_WORTH_A_GUESS, chance[TALK] * _OVER_TALK):
        chosen = choice._replace(sure=False) if choice and (is_plain or best != TALK) else None
    else:
        chosen = _choice_of(passage, best, found)
    verb = strange_deed(passage, choice, found) if OTHER in vocabulary.cues else None
    if verb and not (chosen and _is_borne_out(passage, chosen, verb, raw)):
        chosen = ActionChoice(OTHER, 0, [verb])
    if chosen and (may_be_a_figure(vocabulary, chosen, found) or _may_have_moved(vocabulary, chosen, found)):
        chosen = chosen._replace(sure=False)
    if chosen and chosen.sure:
        return Leaning(chosen, [])
    likely = (each for each in sorted(raw, key=lambda action: -raw[action]) if raw[each] > _WORTH_AN_OFFER)
    taken = (TALK, chosen and vocabulary.action(chosen.name))
    others = [action for action in dict.fromkeys((said, *likely)) if action and action not in taken]
    return Leaning(chosen, list(filter(None, (_choice_of(passage, action, found) for action in others[:3]))))


def _is_borne_out(passage: Passage, chosen: ActionChoice, verb: Match, raw: Mapping[str, float]) -> bool:
    """Whether a verb that no cue has is a figure of speech for this action, and not a deed of its own."""
    vocabulary = passage.lexicon.vocabulary
    action = vocabulary.action(chosen.name)
    if action == OTHER:
        return chosen.score > 0
    cue = vocabulary.cues[chosen.name]
    is_an_attack = cue.target == "foe"
    if is_an_attack and is_violent(passage, verb):
        return raw.get(action, 1) >= _WORTH_A_GUESS
    names_a_foe = any(each.ids and passage.is_foe(each.ids[0]) for each in passage.mentions)
    is_done_to_a_thing = verb.words[0] + 1 in verb.line.starts("@thing") and passage.is_short and not names_a_foe
    if is_an_attack and not {"shoot", "throw", "strike"}.isdisjoint(cue.deeds) and is_done_to_a_thing:
        return verb.clause_has("@throw", "@let-fly", "@square")
    return raw.get(action, 0) >= (_IDLE_IN_OTHER_WORDS if action == "wait" else _IN_OTHER_WORDS)


def _misleads(passage: Passage, found: Mapping[str, ActionChoice]) -> bool:
    """Whether the post has words for a move or an attack that is not the writer's: the model counts those too."""
    cues = passage.lexicon.vocabulary.cues
    own = {(hit.line.number, index) for hit in hits_of(found) if hit.is_own for index in hit.words}
    moves = {(line.number, start) for line in passage.lines for start in line.starts(*_MOVING)}
    attacks = hits_of(found, (name for name in found if cues[name].target == "foe"))
    return not moves <= own or any(hit.strength == STRONG and not hit.is_own for hit in attacks)


def _as_grammar_allows(
    chance: dict[str, float], passage: Passage, found: Mapping[str, ActionChoice]
) -> dict[str, float]:
    """The company that words keep is no reason to move a unit, or to pass over a deed that he plainly does."""
    vocabulary = passage.lexicon.vocabulary
    moves = _moves(passage, found, _A_MOVE)
    own = {name: [hit for hit in each.hits if hit.is_own and hit.weight >= _A_MOVE] for name, each in found.items()}
    told = {name for name, hits in own.items() if any(hit.strength > WEAK or _is_a_verb(hit) for hit in hits)}
    for name, cue in ((name, cue) for name, cue in vocabulary.cues.items() if cue.standing and not own.get(name)):
        deeds = own.get(cue.standing, [])
        if not any(cue.moves or not deeds or leads_up_to(move, deeds[0]) for move in moves):
            chance[cue.standing] += chance.pop(name)
        elif cue.standing not in told:
            chance[name] *= _LESS if deeds else _HARDLY
    attacks = {name for name in chance.keys() - {TALK} if vocabulary.cues[name].target == "foe"}
    if any(hit.strength == STRONG and is_telling(hit) for name in attacks for hit in own.get(name, ())):
        for name in (name for name in attacks if not told & {name, vocabulary.cues[name].standing}):
            chance[name] *= _SELDOM
    plain = {name for name, each in found.items() if any(hit.is_own and hit.weight >= _A_DEED for hit in each.hits)}
    if OTHER in chance and OTHER not in found and plain - {"wait"}:
        chance[OTHER] *= _HARDLY if any(vocabulary.cues[name].target == "foe" for name in plain) else _LESS
    anothers = {name for name, each in found.items() if plain and _is_anothers(each.lead)}
    for name in chance.keys() - {TALK}:
        chance[name] *= _HARDLY if {name, vocabulary.cues[name].standing} & anothers and name not in plain else 1
    return chance


def _is_a_verb(hit: Match) -> bool:
    """Such as "attacks", which says that he does but not how."""
    return is_a(hit.word, "attacking")


def _moves(passage: Passage, found: Mapping[str, ActionChoice], least: float) -> list[Match]:
    """Beside an order that is set apart from the story, the story's steps are none."""
    deeds = (hit for hit in hits_of(found) if is_telling(hit) and hit.line not in passage.labels)
    zone = max((hit.sentence.weight for hit in deeds), default=0)
    hits = hits_of(found, passage.lexicon.vocabulary.motion)
    return [hit for hit in hits if hit.weight >= least and hit.sentence.weight >= zone / 2]


def _may_have_moved(vocabulary: Vocabulary, choice: ActionChoice, found: Mapping[str, ActionChoice]) -> bool:
    """He stands by this reading, though somewhere in the post he moves and nowhere says that he stays."""
    stands = "wait" not in found and any(cue.standing == choice.name for cue in vocabulary.cues.values())
    return stands and any(hit.strength > WEAK and hit.weight >= _A_DEED for hit in hits_of(found, vocabulary.motion))


def _is_anothers(hit: Match) -> bool:
    return hit.trust == 1 and not hit.is_own and hit.strength > WEAK


def _with_its_move(ranked: list[str], passage: Passage, found: Mapping[str, ActionChoice]) -> str:
    """Nor is it a reason to leave him standing, if he plainly moves first."""
    vocabulary = passage.lexicon.vocabulary
    plain = [hit for hit in _moves(passage, found, _A_DEED) if hit.strength > WEAK]
    for name in (each for each in ranked if each != TALK and vocabulary.cues[each].standing == ranked[0]):
        deed = found[ranked[0]].lead if ranked[0] in found else None
        if any(vocabulary.cues[name].moves or deed is None or leads_up_to(move, deed) for move in plain):
            return name
    return ranked[0]


def _choice_of(passage: Passage, action: str, found: Mapping[str, ActionChoice]) -> ActionChoice | None:
    vocabulary = passage.lexicon.vocabulary
    cue = vocabulary.cues[action]
    own = (each for name, each in found.items() if action == vocabulary.action(name))
    parts = (found[name] for name in (*reversed(cue.both), cue.standing) if name in found)
    lead = max(own, key=lambda each: each.score, default=None) or next(parts, None)
    return ActionChoice(action, lead.score, lead.hits) if lead else _by_one_word(passage, action)


def deeds(vocabulary: Vocabulary) -> dict[str, Sequence[str]]:
    """The actions that the model judges, and the deeds that each is made of."""
    return {TALK: (TALK,)} | {name: cue.deeds for name, cue in vocabulary.cues.items() if cue.deeds}


def signs(passage: Passage, found: Mapping[str, ActionChoice]) -> dict[str, float]:
    """All in a post that may speak for a deed, with how far each can be trusted. The empty sign is in every post."""
    values = {"": 1.0} | {CUE + name: log1p(choice.score) for name, choice in found.items()}
    sides = {_side(passage, mention) for mention in passage.mentions}
    values |= {f"no{side}": 1.0 for side in ("<foe>", "<friend>") if side not in sides}
    return values | {sign: hit.weight for sign, hit in _best_signs(passage).items()}


def chances(values: Mapping[str, float], actions: Mapping[str, Sequence[str]], model: Weights) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for sign, value in values.items():
        for deed, weight in model.get(sign, {}).items():
            sums[deed] += weight * value
    scores = {action: sum(sums[deed] for deed in own) for action, own in actions.items()}
    top = max(scores.values())
    odds = {action: exp(score - top) for action, score in scores.items()}
    total = sum(odds.values())
    return {action: each / total for action, each in odds.items()}


def _by_one_word(passage: Passage, action: str) -> ActionChoice | None:
    """With no cue, the word that tells most shows where in the post to look for a target."""
    own = passage.lexicon.vocabulary.cues[action].deeds

    def telling(found: tuple[str, Match]) -> float:
        sign, hit = found
        return hit.weight * sum(weights().get(sign, {}).get(deed, 0) for deed in own)

    best = max(_best_signs(passage).items(), key=telling, default=None)
    return best and ActionChoice(action, 0, [best[1]])


@lru_cache(maxsize=1)  # Each rival reading asks again.
def _best_signs(passage: Passage) -> dict[str, Match]:
    """Each sign, where it can be trusted most. A denied word is another sign, which begins with «!»."""
    best: dict[str, Match] = {}
    top = max((line.sentence.weight * max(line.sentence.trust) for line in passage.lines), default=1)
    for line in passage.lines:
        sentence = line.sentence
        for index, spelling in spellings(passage, line):
            sign = "!" * sentence.negated[index] + spelling
            weight = sentence.weight / top * sentence.trust[index]
            if sign not in best or weight > best[sign].weight:
                best[sign] = Match(weight, line, (index,))
    return best


def spellings(passage: Passage, line: ProseLine) -> Iterator[tuple[int, str]]:
    """Each word as it stands, its lemma, its beginning, its root, its lists, and its pair with the word before. A name
    is only its side and its case, so that nothing is learnt from names."""
    sentence, previous = line.sentence, ""
    for index, word in enumerate(sentence.words):
        lemma = "0" if word.text.isdecimal() else word.lemma
        if mention := line.named.get(index):
            if index != mention.start:
                continue
            side = _side(passage, mention)
            yield from ((index, side + case) for case in ("", *(() if mention.unbent else sorted(word.cases))))
        if mention and index not in line.common_words:
            lemma = side
        elif not word.text.isdecimal():
            verb = aspectless(lemma)
            kin = (lemma[:4] + "*" if len(lemma) > 3 else "", verb and "~" + root(verb))
            yield from ((index, sign) for sign in (word.text, lemma, *kin) if sign)
        if index != sentence.clauses[index].start:
            yield index, f"{previous}_{lemma}"
        previous = lemma
    if sentence.text.endswith("?"):
        yield 0, "?"
    for part, spans in line.parts.items():
        if passage.lexicon.is_list(part):
            yield from ((span.start, part) for span in spans)


def _side(passage: Passage, mention: Mention) -> str:
    if passage.writer.id in mention.ids[:1]:
        return "<self>"
    return "<foe>" if all(map(passage.is_foe, mention.ids[:1])) else "<friend>"


@cache
def weights() -> Weights:
    rows = (row.split("\t") for row in WEIGHTS.read_text(encoding="utf-8").splitlines()[1:])
    return {sign: {deed: int(tenths) / 10 for deed, tenths in map(str.split, cells)} for sign, *cells in rows}
