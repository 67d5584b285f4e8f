"""Whom an action is aimed at, among all the units that a post names."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from otryad.field.plane import distance
from otryad.intake.prose.actions import ActionChoice
from otryad.intake.prose.lines import ProseLine
from otryad.intake.prose.names import LIKELY, Mention
from otryad.intake.prose.passage import Match, Passage
from otryad.intake.prose.sentences import SPEECH, Sentence
from otryad.intake.prose.vocabulary import Cue, grammar, is_a
from otryad.intake.prose.words import FINITE, WordKind

_SAME_CLAUSE, _SAME_SENTENCE, _ELSEWHERE = 3.0, 1.6, 0.7
_CLEAR, _SECOND_CHOICE = 1.4, 0.2
_BY_PRONOUN, _LAST_NAMED, _SPARED, _OF_SEVERAL = 1.4, 1.1, 0.4, 0.85


class Target(NamedTuple):
    """`others` are named in the same breath: «по Вожаку и Пулемётчику»."""

    unit: str | None
    sure: bool
    others: tuple[str, ...] = ()


class _Candidate(NamedTuple):
    score: float
    ids: tuple[str, ...]
    line: ProseLine
    mention: Mention

    @property
    def place(self) -> tuple[int, int]:
        return self.line.number, self.mention.start


def choose_target(passage: Passage, choice: ActionChoice, cue: Cue, seen: Collection[str]) -> Target:
    """Of namesakes, such as «культист» without a number, the nearest one `seen` is a guess."""
    if cue.target == "none":
        return Target(None, sure=True)
    lead = choice.lead
    clause = [lead.sentence.words[index] for index in lead.clause]
    candidates = _recalled(passage, lead, cue, list(_candidates(passage, choice, cue)))
    ranked = sorted(candidates, key=lambda each: -each.score)
    if not ranked or ranked[0].score < _CLEAR:
        is_for_himself = any(is_a(word, "oneself") for word in clause) and all(word.text != "на" for word in clause)
        if cue.target == "friend" and not ranked and is_for_himself:
            return Target(passage.writer.id, sure=False)
        if cue.target == "foe" and any(is_a(word, "nearest") for word in clause):
            return Target(nearest(passage, [key for key in seen if passage.is_foe(key)], seen), sure=False)
        is_aimed = not _aims_at_a_thing(lead, cue)
        if is_aimed and not ranked and (only := _only_one_named(passage, cue)):
            return Target(only, sure=False)
        is_faint = bool(ranked) and ranked[0].score < 0.1 and not cue.needs_target
        if not ranked or is_faint or not (_refers_back(lead) or ranked[0].score > 0.8 or is_aimed):
            return Target(
                None, sure=not (cue.needs_target or ranked or _names_a_stranger(lead) or _points_at_one(lead))
            )
    best = ranked[0]
    # «Культист 2 ранен. Добиваю культиста»: the number may have been given elsewhere.
    ids = next((each.ids for each in ranked if len(each.ids) == 1 and each.ids[0] in best.ids), best.ids)
    ids = _of_named_kind(passage, ids, best.mention)
    rivals = [each for each in ranked if not set(each.ids) & set(ids) and each.score > best.score * 0.6]
    later = (each for each in ranked if each.line is best.line and each.mention.start > best.mention.start)
    listed = sorted(filter(_is_listed, later), key=lambda each: each.mention)
    is_one = sum(passage.units[key].can_act for key in best.ids) == 1 or len(best.ids) == 1
    sure = best.score >= _CLEAR and is_one and not rivals and best.mention.fit >= LIKELY
    others = tuple(dict.fromkeys(each.ids[0] for each in listed if each.ids[0] not in ids))
    befores = (best.line.sentence.before(best.mention.start), best.line.sentence.word(best.mention.start - 2))
    is_beside = befores[0].text in grammar("beside") or befores[1].text in ("рядом", "next")
    sure = sure and not (is_beside and cue.target == "foe" and _aims_at_a_thing(lead, cue))  # «В фонарь над Вожаком».
    unit = nearest(passage, ids, seen)
    is_gone = unit is not None and cue.target == "foe" and not passage.units[unit].can_act
    return Target(unit, sure and not is_gone, others)


def object_of(passage: Passage, lead: Match, seen: Collection[str]) -> str | None:
    """Whom a deed that the rules lack is done to: the one, of either side, whom its own clause names or points at."""
    sentence, writer = lead.sentence, passage.writer.id

    def is_meant(line: ProseLine, each: Mention) -> bool:
        is_a_word = each.fit < LIKELY and line.sentence.words[each.start].in_dictionary
        return bool(each.ids) and writer not in each.ids and not is_a_word and each.start not in line.common_words

    named = [each for each in lead.mentions if is_meant(lead.line, each) and not _is_subject(lead.line, each)]
    named = [each for each in named if sentence.before(each.start).text not in grammar("bystanding")]
    if not named and any(sentence.words[at].text in grammar("personal") for at in lead.clause):
        place, lines = (lead.line.number, lead.words[0]), passage.lines[max(0, lead.line.number - 1) :]
        named = [x for line in lines for x in line.mentions if (line.number, x.start) < place and is_meant(line, x)][
            -1:
        ]
    return nearest(passage, named[0].ids, seen) if named else None


def _only_one_named(passage: Passage, cue: Cue) -> str | None:
    """In «Быка пулей не взять. Значит, граната», what is denied is the bullet."""
    named = {key for mention in passage.mentions for key in _fitting(passage, mention, cue)}
    return named.pop() if len(named) == 1 and not passage.has("@spared") else None


def _recalled(passage: Passage, lead: Match, cue: Cue, candidates: list[_Candidate]) -> list[_Candidate]:
    """«В него» is the last one named who fits, and so is the target of a bare «стреляю»."""
    earlier = (each for each in reversed(candidates) if each.place < (lead.line.number, lead.words[0]))
    fitting = (each for each in earlier if _fitting(passage, each.mention, cue))
    last = next((each for each in fitting if not _is_spared(each.line, each.mention)), None)
    factor = _BY_PRONOUN if _refers_back(lead) else _LAST_NAMED
    return [each._replace(score=each.score * factor) if each is last else each for each in candidates]


def _of_named_kind(passage: Passage, ids: tuple[str, ...], own: Mention) -> tuple[str, ...]:
    """«Охранника 1 не трогаю, бью по второму» means another guard."""

    def kind(key: str) -> str:
        return passage.units[key].name.rstrip("0123456789")

    named = {kind(key) for each in passage.mentions if each != own for key in each.ids[:1]}
    return tuple(key for key in ids if kind(key) in named) or ids


def nearest(passage: Passage, ids: Collection[str], seen: Collection[str]) -> str | None:
    return next(iter(_by_nearness(passage, ids, seen)), None)


def _by_nearness(passage: Passage, ids: Collection[str], seen: Collection[str]) -> list[str]:
    def remoteness(key: str) -> tuple[bool, bool, float]:
        return not passage.units[key].can_act, key not in seen, distance(passage.writer, passage.units[key])

    return sorted(ids, key=remoteness)


def _candidates(passage: Passage, choice: ActionChoice, cue: Cue) -> Iterator[_Candidate]:
    hits = [hit for hit in choice.hits[:6] if hit.weight >= choice.lead.weight * 0.3]
    is_carried = cue.target == "friend" and choice.name in passage.lexicon.vocabulary.motion
    for line in passage.lines:
        for mention in line.mentions:
            if is_carried and is_carried_to(line, mention, choice.lead):
                continue
            ids = tuple(key for key in mention.ids if key != passage.writer.id)
            if _is_ruled_out(line, mention, hits[0]) or (mention.ids and not ids):
                continue
            fitting = _fitting(passage, mention, cue)
            score = max(_closeness(line, mention, hit) * (hit.weight / hits[0].weight) ** 0.5 for hit in hits)
            score *= _role(passage, line, mention, hits, cue) * (0.5 + mention.fit / 2)
            score *= 1 if fitting or not ids else 0.12
            if not any(hit.line is line and mention.start in hit.clause for hit in hits):
                score *= _SPARED if _is_spared(line, mention) else 1
            score *= _OF_SEVERAL if len(ids) > 1 else 1
            if fitting or score > 0.4 or not ids:
                yield _Candidate(score, fitting or ids, line, mention)


def is_carried_to(line: ProseLine, mention: Mention, lead: Match) -> bool:
    """In «тащу его к грузовику» or «…в грузовик», the truck is where he is taken."""
    is_after = line is lead.line and mention.start in lead.clause and mention.start > min(lead.words)
    return is_after and line.sentence.before(mention.start).text in grammar("towards", "at")


def _fitting(passage: Passage, mention: Mention, cue: Cue) -> tuple[str, ...]:
    others = (key for key in mention.ids if key != passage.writer.id)
    return tuple(key for key in others if cue.target in ("any", "foe" if passage.is_foe(key) else "friend"))


def _is_spared(line: ProseLine, mention: Mention) -> bool:
    """«Вожак убит», or «Вожака оставляю Грому»."""
    clause = line.sentence.clauses[mention.start]
    return any(start in clause and not line.sentence.negated[start] for start in line.starts("@spared"))


def _is_ruled_out(line: ProseLine, mention: Mention, lead: Match) -> bool:
    """As in «Вожака не трогаю»; but not in «не дам тронуть Лену», or «Вожак не ждал, и я бью его»."""
    sentence = line.sentence
    is_own_denial = line is lead.line and sentence.negated[max(lead.words)] and mention.start in lead.clause
    is_recalled = _refers_back(lead) and (line.number, mention.start) < (lead.line.number, lead.words[0])
    return sentence.negated[mention.start] and not (is_own_denial or is_recalled)


def _closeness(line: ProseLine, mention: Mention, hit: Match) -> float:
    sentence = line.sentence
    if line is hit.line:
        if any(mention.start in sentence.clauses[index] for index in hit.words):
            return _SAME_CLAUSE - 0.02 * abs(mention.start - hit.words[0])
        return _SAME_SENTENCE * max(0.6, sentence.trust[mention.start])
    is_labelled = is_a(sentence.word(mention.start - 1), "target_labels")
    spare = len(sentence.words) - (mention.end - mention.start)
    is_heading = not spare and line.number == hit.line.number - 1 and sentence.weight > SPEECH
    is_bare = is_heading or (spare <= 1 and line.number > hit.line.number)
    if is_labelled or is_bare:
        return _SAME_SENTENCE
    return _ELSEWHERE * min(1, max(0.6, sentence.weight)) / (1 + 0.15 * abs(line.number - hit.line.number))


def _role(passage: Passage, line: ProseLine, mention: Mention, hits: list[Match], cue: Cue) -> float:
    """«По Вожаку» is a target; «от Вожака» and «Вожак орёт» hardly are."""
    sentence = line.sentence
    word, before = sentence.words[mention.start], sentence.before(mention.start)
    is_lowercase = sentence.tokens[mention.start].islower()
    role = _SECOND_CHOICE if sentence.opener(mention.start) in grammar("otherwise") else 1
    if mention.start in line.common_words and before.text not in grammar("at"):
        is_the_cue = any(hit.line is line and mention.start == hit.words[0] for hit in hits)
        role = 0.03 if is_the_cue or "ablt" in word.cases or before.text in ("из", "with", "my") else 0.8
    elif word.cases == {"ablt"} and is_lowercase and before.text not in grammar("prepositions"):
        role = 0.2  # «Клеем» is glue, even beside a soldier called Клей.
    if before.text in grammar("at") and cue.target == "any" and _is_anothers_target(passage, line, mention):
        return role * 0.35
    if before.text in grammar("at") or is_a(sentence.word(mention.start - 1), "target_labels"):
        return role * 1.4
    if before.text in grammar("beside") and not (before.text == "под" and "accs" in word.cases):
        return role * (0.85 if cue.target == "friend" or (cue.aims and before.text in ("к", "ко")) else 0.5)
    is_elsewhere = all(hit.line is not line for hit in hits) and len(sentence.words) > mention.end - mention.start + 1
    return role * 0.6 if _is_subject(line, mention) or (is_elsewhere and mention.unbent) else role


def _is_anothers_target(passage: Passage, line: ProseLine, mention: Mention) -> bool:
    """«Мешаю ему стрелять в Анну», «помогаю Анне стрелять в Вожака»."""
    clause = line.sentence.clauses[mention.start]
    others = (each for each in line.mentions if passage.writer.id not in each.ids)
    is_second = any(clause.start <= each.start < mention.start for each in others)
    return is_second or not all(map(passage.is_foe, mention.ids))


def _is_subject(line: ProseLine, mention: Mention) -> bool:
    after = line.sentence.word(mention.end)
    return mention.unbent and after.kind in FINITE[1:] and mention.end in line.sentence.clauses[mention.start]


def _refers_back(hit: Match) -> bool:
    return any(word.text in grammar("pronouns") or word.text == "туда" for word in hit.sentence.words)


def _points_at_one(lead: Match) -> bool:
    """«Гранату в него» is meant for somebody too."""
    sentence = lead.sentence
    pronouns = (index for index in lead.clause if sentence.words[index].text in grammar("pronouns"))
    return any(sentence.word(index - 1).text in grammar("at") for index in pronouns)


def _names_a_stranger(lead: Match) -> bool:
    """«Гранату Васе» is meant for somebody, though no unit is known by that name."""
    sentence = lead.sentence
    return any(
        sentence.words[index].is_person or (sentence.tokens[index].istitle() and len(sentence.tokens[index]) > 1)
        for index in lead.clause
        if index > lead.words[0] and index not in lead.line.named
    )


def _is_listed(candidate: _Candidate) -> bool:
    sentence = candidate.line.sentence
    has_a_verb = any(sentence.words[index].kind in FINITE for index in sentence.clauses[candidate.mention.start])
    return len(candidate.ids) == 1 and candidate.score >= _CLEAR and not has_a_verb


def _aims_at_a_thing(hit: Match, cue: Cue) -> bool:
    """As in «стреляю в окно». An action that needs no target may have a thing for its object: «штурмую мост»."""
    sentence = hit.sentence
    later = (index for index in hit.clause if index > hit.words[0] and index not in hit.words)
    return any(
        sentence.before(index).text in grammar("at") - {"на"}
        or (not cue.needs_target and _is_direct_object(sentence, index))
        for index in later
        if sentence.words[index].kind in (WordKind.NOUN, WordKind.ENGLISH)
        and not is_a(sentence.words[index], "articles", "people", "not_things")
    )


def _is_direct_object(sentence: Sentence, index: int) -> bool:
    if sentence.words[index].kind is WordKind.ENGLISH:
        return is_a(sentence.word(index - 1), "articles")
    is_governed = sentence.before(index).text in ("через", "из", "с", "со", "от")
    return not is_governed and sentence.words[index].cases != {"ablt"}


def other_targets(passage: Passage, choice: ActionChoice, cue: Cue, seen: Collection[str]) -> list[str]:
    """Whom else it may be aimed at, the likeliest first: all who are named, or else the nearest."""
    ranked = sorted(_candidates(passage, choice, cue), key=lambda each: -each.score) if cue.target != "none" else []
    named = [key for each in ranked for key in _by_nearness(passage, _fitting(passage, each.mention, cue), seen)]
    foes = [key for key in seen if passage.is_foe(key)] if cue.target == "foe" and not named else []
    return [key for key in dict.fromkeys(named or _by_nearness(passage, foes, seen)) if passage.units[key].can_act]
