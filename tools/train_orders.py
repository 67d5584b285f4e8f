"""Fit the reader's model to labelled posts: python tools/train_orders.py [FILE...]

Rewrites src/otryad/intake/prose/classifier.tsv from the files of tests/intake/posts, all but unseen*.txt. Run it after
adding posts there or changing a cue's `deeds`. The same posts and vocabularies give the same weights.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from measure_orders import read_scenes

from otryad.engine.forms.values import find_unit
from otryad.engine.registry import load_system, rulebook_ids
from otryad.games.setup.sources import from_roster
from otryad.intake.forum_dice import take_rolls
from otryad.intake.posts import without_quotations
from otryad.intake.prose.actions import choose_action, is_telling
from otryad.intake.prose.classifier import CUE, TALK, WEIGHTS, Weights, chances, deeds, signs
from otryad.intake.prose.names import Names
from otryad.intake.prose.passage import Passage
from otryad.intake.prose.places import stated_distance
from otryad.intake.prose.talk import CHAT, SIDES, talk_signs
from otryad.intake.prose.vocabulary import lexicon

POSTS = Path(__file__).parent.parent / "tests/intake/posts"
PASSES, RATE, SLOWING = 20, 0.1, 0.3
LEAST_POSTS, LEAST_ERROR, LEAST_WEIGHT = 2, 0.01, 0.1
# The cues were tuned on these very posts, and a new post has fewer known words. So both are hidden now and then, or the
# model would learn to repeat the cues.
WITHOUT_CUES, WITHOUT_A_SIGN = 0.5, 0.4


class Example(NamedTuple):
    signs: dict[str, float]
    actions: Mapping[str, Sequence[str]]
    wanted: str


def examples(path: Path) -> Iterator[Example]:
    """Talk is the same in any game, so it is read with every system's cues."""
    for scene in read_scenes(path):
        system = load_system(scene.system)
        battle = from_roster(system, scene.roster).battle
        names = Names((unit.id, unit.name) for unit in battle.units.values())
        for post in (post for posts in scene.threads for post in posts if not post.more):
            prose, _rolls = take_rolls(without_quotations(post.text, set()))
            wanted = post.wanted[0] or TALK
            for system_id in rulebook_ids() if wanted == TALK else (system.id,):
                words = lexicon(load_system(system_id).book)
                passage = Passage(prose, find_unit(battle, post.author), battle.units, names, words)
                choice, found = choose_action(passage, stated_distance(passage, 1, 1))
                # Talk in an action's plain words is for the other model to know.
                is_tempting = wanted == TALK and choice and is_telling(choice.hits[0])
                if wanted in (actions := deeds(words.vocabulary)) and system_id == system.id and not is_tempting:
                    yield Example(signs(passage, found), actions, wanted)
                if wanted != TALK or found or system_id == system.id:
                    yield Example(talk_signs(passage, found), SIDES, CHAT if wanted == TALK else "play")


def fit(posts: list[Example]) -> Weights:
    """Stochastic gradient descent on the log loss."""
    counts = Counter(sign for post in posts for sign in post.signs)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    random = Random(1)
    for done in range(PASSES):
        rate = RATE / (1 + SLOWING * done)
        for post in random.sample(posts, len(posts)):
            has_cues = random.random() >= WITHOUT_CUES
            shown = {
                sign: value
                for sign, value in sorted(post.signs.items())
                if counts[sign] >= LEAST_POSTS
                and (has_cues or not sign.startswith(CUE))
                and random.random() >= WITHOUT_A_SIGN
            }
            errors: dict[str, float] = defaultdict(float)
            for action, chance in chances(shown, post.actions, weights).items():
                for deed in post.actions[action]:
                    errors[deed] += (action == post.wanted) - chance
            for deed, error in errors.items():
                for sign, value in shown.items() if abs(error) > LEAST_ERROR else ():
                    weights[sign][deed] += rate * error * value
    return weights


def table(weights: Weights) -> Iterator[str]:
    yield "# Written by tools/train_orders.py: a sign, then each deed that it speaks for or against, in tenths."
    for sign, own in sorted(weights.items()):
        if cells := [f"{deed} {round(own[deed] * 10)}" for deed in sorted(own) if abs(own[deed]) >= LEAST_WEIGHT]:
            yield "\t".join((sign, *cells))


def main(arguments: list[str]) -> None:
    paths = [*map(Path, arguments)] or sorted(
        path for path in POSTS.glob("*.txt") if not path.stem.startswith("unseen")
    )
    posts = [post for path in paths for post in examples(path)]
    rows = list(table(fit(posts)))
    WEIGHTS.write_text("\n".join(rows) + "\n", encoding="utf-8", newline="\n")
    print(f"{WEIGHTS.name}: {len(rows) - 1} signs from {len(posts)} examples")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    main(sys.argv[1:])
