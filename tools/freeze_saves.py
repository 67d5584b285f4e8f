"""Freeze a database and an export for each system: `python tools/freeze_saves.py`.

Run it once for each new format. What is frozen is never rewritten, since every later release must open it.
"""

import argparse
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

import msgspec

from otryad.engine.language.sections import Effect
from otryad.engine.registry import load_system, rulebook_ids
from otryad.engine.round import draft
from otryad.engine.round.events import Rolled
from otryad.games.campaign import campaigns
from otryad.games.game import change, look, reading, writing
from otryad.games.library import shelf
from otryad.games.mission import events, notes, objectives
from otryad.games.posts import editions
from otryad.games.round import deeds, drafts, orders, publishing
from otryad.games.setup import sources
from otryad.games.thread import aliases
from otryad.games.thread.mending import Change, mend_post
from otryad.games.thread.pasting import take_orders
from otryad.report.status import battle_status
from otryad.store import backups
from otryad.store.archive import FORMAT_VERSION
from otryad.store.database import Store, database_file
from otryad.text import speaking

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "saves" / "fixtures"
SAMPLES = {"skirmish": "bridge", "armymen": "patrol", "wanzer": "bridge"}
HOUSE_RULES = """
[house.tracks."Заряды"]
max = "12"
[house.triggers."Расход"]
moment = "перед броском"
rolls = ["выстрел"]
effects = [{ change = "Заряды", by = "-1" }]
"""


def facts(store: Store, game: str) -> dict:
    """What a game holds, apart from anything that rules or wording could change."""
    with reading(store, game) as journal:
        published = (journal.publications(number)[-1].record for number in range(1, journal.round))
        held = {
            "status": battle_status(journal.system, journal.battle()),
            "history": [[step.round, step.what] for step in look(store, game, editions.history)],
            "rolls": {
                each.name: each.faces for record in published for each in record.events if isinstance(each, Rolled)
            },
            "draft": journal.draft(),
            "posts": {f"{each.round} {each.key}": journal.value_of(each) for each in journal.entries("post")},
        }
    for unit in held["status"]["units"]:
        del unit["derived"], unit["stats"]
    return json.loads(msgspec.json.encode(held))


def paste_and_mend(store: Store, game: str) -> str:
    """Posts of each kind: with a roll, corrected, under an account, set aside, split and joined. Returns the thread."""
    with reading(store, game) as opened:
        system, battle = opened.system, opened.battle()
    units = [unit for unit in battle.units.values() if unit.can_act]
    heroes, foes = ([unit.name for unit in units if unit.player is side] for side in (True, False))
    roll = {"skirmish": "1D10: 4", "armymen": "1D100: 40", "wanzer": "2D6: 3 + 4 = 7"}[system.id]
    shot = f"{'Открываю огонь' if system.pace.at_once else 'Стреляю'}, цель — {foes[0]}."
    said = [
        (heroes[-1], f"{shot}\nРезультат броска {roll}."),
        ("kotofey", f"{shot}\nВсем привет!"),
        ("zevaka", "Красиво пишете."),
        ("zevaka", "Жду продолжения."),
        *([(heroes[0], "Штурмую позицию. Выпало 4 и 4"), (heroes[0], "Беру 1, 2 и 3")] if system.pace.at_once else []),
    ]
    thread = "\n".join(f"{name} — {battle.round + 10}.03.2024 12:0{n}\n{text}" for n, (name, text) in enumerate(said))
    taken = change(store, game, take_orders, thread)
    change(store, game, aliases.set_alias, "kotofey", heroes[-2])
    for post, edit in ((3, Change(join=True)), (2, Change(skip=True)), (1, Change(split=2))):
        change(store, game, mend_post, taken.posts[post].id, edit)
    if not system.pace.at_once:
        change(store, game, orders.give_order, heroes[-1:], {"action": "fire", "target": foes[-1]})
    return thread


def play_into_a_draft(store: Store, game: str) -> list[str]:
    """Two rounds, one of them corrected; then a draft with prose and amendments, and in wanzer open choices. Returns
    the threads pasted into the first round and the last."""
    system = load_system(game)
    shelf.new_game(store, game, system, sources.from_sample(system, SAMPLES[game]).battle)
    first = paste_and_mend(store, game)
    for _round in range(2):
        change(store, game, drafts.resolve_draft, auto=True)
        change(store, game, publishing.publish)
    change(store, game, publishing.undo)
    change(store, game, drafts.write_prose, title="Поправка", text="Дым рассеялся.")
    change(store, game, publishing.publish)
    units = [unit for unit in look(store, game, editions.known_battle).units.values() if unit.can_act]
    heroes, foe = [unit.name for unit in units if unit.player], next(unit.name for unit in units if not unit.player)
    if system.pace.at_once:
        change(store, game, orders.give_order, heroes[:1], {"action": "cross_obstacle", "dice": "4,4"})
        change(store, game, publishing.publish)
        change(store, game, orders.give_order, heroes[1:2], {"action": "analyse", "target": foe, "dice": "6,6"})
    else:
        change(
            store,
            game,
            orders.give_order,
            heroes[:1],
            {"action": "fire", "target": foe, "dice": "3", "text": "Стреляю!"},
        )
    last = paste_and_mend(store, game)
    change(store, game, drafts.write_prose, text="Недописанный пост…", deadline="пятницы, 21:00")
    roll = change(store, game, drafts.resolve_draft).rolls[0].name
    change(
        store,
        game,
        drafts.amend,
        [draft.AddModifier(roll, 1, why="ветер"), draft.Note(heroes[0], "Шорох.", why="записка")],
    )
    return [first, last]


def play_with_additions(store: Store, game: str) -> list[str]:
    """A scene, and then a battle with house rules or of an own system, with a mission, a deed and a proviso."""
    system = load_system(game)
    setup = sources.from_sample(system, packs=[] if system.base else [HOUSE_RULES.encode()])
    hero, comrade = [unit.name for unit in setup.battle.units.values() if unit.player][:2]
    foe = next(unit for unit in setup.battle.units.values() if not (unit.player or unit.hidden))
    shelf.new_game(store, game, system, setup.battle)
    found = draft.Upshot("Нашёлся ключ.", (Effect(give="ключ"),))
    with writing(store, game) as opened:
        objectives.add_objective(opened, {"side": foe.side, "survive": 9, "secret": True})
        events.add_event(opened, {"round": 1, "story": "Трубит рог.", "units": {"name": "Гонец", "side": foe.side}})
        events.add_event(opened, {"down": hero, "reminder": "Пора поторговаться."})
        notes.write_note(opened, "Должен денег.", unit=hero)
        campaigns.begin_scene(opened, title="Привал")
        orders.give_order(opened, [hero], {"action": "other", "text": "Обыскиваю сарай."})
        drafts.amend(opened, [draft.SettleDeed(hero, success=found)])
        publishing.publish(opened)
        campaigns.next_battle(opened)
        for is_published in (True, False):
            attack = next(iter(system.rules.actions))
            orders.give_order(opened, [comrade], {"action": attack, "target": foe.name, "only_if": "if_standing"})
            orders.give_order(opened, [hero], {"action": "other", "text": "Шарю по карманам."})
            check = deeds.list_deeds(opened).checks[0].id
            drafts.amend(opened, [draft.SettleDeed(hero, check=check, difficulty=5 if system.base else None)])
            drafts.resolve_draft(opened)
            if is_published:
                publishing.publish(opened)
    return []


def freeze(folder: Path, games: Iterable[str], play: Callable[[Store, str], list[str]]) -> None:
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home, closing(Store(Path(home))) as store, speaking("ru"):
        for game in games:
            threads = play(store, game)
            sheet = look(store, game, drafts.look_at_draft)
            expected = {
                "facts": facts(store, game),
                "threads": threads,
                "draft_rolls": {roll.name: roll.faces for roll in sheet.rolls},
                "open": [question.name for question in sheet.questions if question.answer is None],
            }
            (folder / f"{game}.json").write_bytes(look(store, game, shelf.export_game))
            (folder / f"{game}.expected.json").write_bytes(msgspec.json.encode(expected) + b"\n")
        shutil.move(backups.back_up(database_file(Path(home)), "frozen").file, folder / "otryad.sqlite3")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    freeze(FIXTURES / f"format-{FORMAT_VERSION}", rulebook_ids(), play_into_a_draft)
    freeze(FIXTURES / f"format-{FORMAT_VERSION}-additions", ("skirmish", "d20"), play_with_additions)
