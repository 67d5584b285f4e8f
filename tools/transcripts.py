"""Rewrite tests/transcripts: python tools/transcripts.py

Each sample is played by the doctrine for a few seeded rounds. Its `facts` file has the orders, rolls, events and state,
and changes only with the rules. Its `posts` files have whole posts with the terse list, and its `story` files the
same results as a story.
"""

import argparse
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from otryad.engine.registry import load_system, rulebook_ids
from otryad.engine.round.resolution import Round
from otryad.games.game import TERSE, Game, change, look, reading
from otryad.games.library import shelf
from otryad.games.posts import editions
from otryad.games.round import drafts, publishing
from otryad.games.setup import sources
from otryad.report.compose import PUBLIC, THE_GM, compose
from otryad.store.database import Store
from otryad.text import LANGUAGES, speaking

FOLDER = Path(__file__).parent.parent / "tests/transcripts"
ROUNDS, SEED = 3, 1


def samples() -> list[tuple[str, str]]:
    return [(system, sample) for system in rulebook_ids() for sample in load_system(system).book.samples]


def transcripts(store: Store, system_id: str, sample: str) -> dict[str, str]:
    """Each file's text, by its name."""
    files = {}
    for language in LANGUAGES:
        with speaking(language):
            game = _played(store, system_id, sample, language)
            with reading(store, game) as journal:
                rounds = [journal.publications(number)[-1] for number in range(1, journal.round)]
            files[f"{system_id}-{sample}.posts-{language}.txt"] = "\n".join(_posts(store, game, rounds)) + "\n"
            files[f"{system_id}-{sample}.story-{language}.txt"] = "\n".join(_stories(system_id, rounds)) + "\n"
            if language == "en":
                files[f"{system_id}-{sample}.facts.txt"] = "\n".join(_facts(rounds)) + "\n"
    return files


def _played(store: Store, system_id: str, sample: str, language: str) -> str:
    system = load_system(system_id)
    battle = sources.from_sample(system, sample).battle
    game = shelf.new_game(store, f"{system_id} {sample} {language}", system, battle, seed=SEED)
    change(store, game, Game.put_setting, TERSE, True)
    for _round in range(ROUNDS):
        if not look(store, game, editions.known_battle).over:
            change(store, game, drafts.resolve_draft, auto=True)
            change(store, game, publishing.publish)
    return game


def _facts(rounds: list[Round]) -> Iterator[str]:
    names = {unit.id: unit.name for each in rounds for unit in (each.before.units | each.after.units).values()}
    ids = re.compile("|".join(names))
    for played in rounds:
        lines = [
            f"== Round {played.before.round}",
            *(f"order {_line(order)}" for order in played.record.orders),
            *(_line(event) for event in played.record.events),
            *(f"asked {_line(asked)}" for asked in played.record.questions),
            *_changes("state", _plain(played.before), _plain(played.after)),
        ]
        yield from (ids.sub(lambda found: names[found[0]], line) for line in lines)


def _plain(value: object) -> Any:
    """A name's forms are wording, and no fact."""
    return msgspec.json.decode(msgspec.json.encode(value, order="deterministic").replace(b'"name_forms":"",', b""))


def _line(value: object) -> str:
    return " ".join(f"{key}={_text(each)}" for key, each in _plain(value).items())


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode().replace('"', "")


def _changes(path: str, before: object, after: object) -> Iterator[str]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before | after):
            yield from _changes(f"{path}.{key}", before.get(key), after.get(key))
    elif before != after:
        yield f"{path}: {_text(before)} -> {_text(after)}"


def _posts(store: Store, game: str, rounds: list[Round]) -> Iterator[str]:
    player = next(unit.name for unit in rounds[0].before.units.values() if unit.player)
    readers: dict[str, dict[str, Any]] = {"the GM": {"gm": True}, "the public": {}, player: {"as_unit": player}}
    for number in range(1, len(rounds) + 1):
        for reader, who in readers.items():
            yield f"== Round {number}, for {reader}"
            yield from look(store, game, editions.get_post, style="text", round_number=number, **who).messages


def _stories(system_id: str, rounds: list[Round]) -> Iterator[str]:
    player = next(unit for unit in rounds[0].before.units.values() if unit.player)
    for played in rounds:
        for reader, who in {"the GM": THE_GM, "the public": PUBLIC, player.name: player.id}.items():
            yield f"== Round {played.before.round}, for {reader}"
            yield from map(str, compose(load_system(system_id), played, who, "story").results)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as home, closing(Store(Path(home))) as store:
        for system_id, sample in samples():
            for name, text in transcripts(store, system_id, sample).items():
                (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
