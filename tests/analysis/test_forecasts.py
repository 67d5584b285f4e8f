import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
from contextlib import closing
from fractions import Fraction

import pytest
from msgspec.structs import replace

import otryad
from otryad import InputError
from otryad.analysis import intervals, workers
from otryad.analysis.forecasts import replay, run_forecast
from otryad.analysis.intervals import share_of
from otryad.analysis.runs import Start, play_run
from otryad.analysis.workers import CancelledError, Watch, Workers
from otryad.engine.registry import load_system, rulebook_ids, system_ids
from otryad.engine.round import draft
from otryad.engine.state import unpack_battle
from otryad.engine.tables.forecast import MOST_ROUNDS, QuickDice, opening_of, play_out
from otryad.games.foresight import forecasts
from otryad.games.game import change, look
from otryad.games.library.shelf import export_game, new_game
from otryad.games.round import drafts
from otryad.games.round.orders import give_order
from otryad.games.round.publishing import publish
from otryad.games.setup.sources import from_sample
from otryad.store.database import Store
from otryad.systems.skirmish import SYSTEM
from otryad.text import LANGUAGES, speaking
from tests.skirmish.staging import face_off
from tests.support import Scene


def sample(system):
    return Start(system, from_sample(system).battle)


def duel(jack=None, foe=None, metres=100):
    scene = Scene(SYSTEM)
    scene.battle.switches.auto_morale = False
    sniper = {"weapon": "sniper_rifle", "health": 1, "grenades": 0}
    face_off(scene, metres, sniper | (jack or {}), sniper | (foe or {}))
    return Start(SYSTEM, scene.battle)


def quick(start, battles=100, seed=1):
    return forecasts.forecast(start, battles=battles, seed=seed, jobs=1)


@pytest.mark.parametrize("system_id", [*rulebook_ids(), "toy"])
def test_the_quick_table_plays_the_very_battle_that_the_live_one_does(system_id, toy):
    system = load_system(system_id)
    for number, name in enumerate([*system.book.samples] * 2):
        start = Start(system, from_sample(system, name).battle)
        *_earlier, last = replay(start, 7, number)
        assert replace(last.after, last_orders={}) == play_out(*start, QuickDice(7, number))


@pytest.mark.parametrize("system_id", system_ids())
def test_battles_that_share_an_opening_end_as_if_each_were_played_whole(system_id):
    system = load_system(system_id)
    for name in system.book.samples:
        start = Start(system, from_sample(system, name).battle)
        opening = opening_of(*start)
        for number in range(3):
            assert play_out(*start, QuickDice(7, number), opening) == play_out(*start, QuickDice(7, number)), name


def test_an_opening_holds_the_march_and_the_orders_of_the_first_round_with_dice():
    start = duel({"weapon": "pistol"}, {"weapon": "pistol"}, metres=500)
    opening = opening_of(*start)
    battle = unpack_battle(opening.battle, start.battle)
    assert battle.round > 2
    assert "fire" in [order.action for order in opening.orders]
    assert play_out(*start, QuickDice(1, 1), opening) == play_out(*start, QuickDice(1, 1))


def test_an_opening_keeps_no_orders_that_a_house_rules_dice_came_before():
    pack = b"""
    [house.triggers.Gas]
    moment = "round_start"
    effects = [{ change = "wounds", by = "1d2 - 1" }]
    """
    battle = from_sample(SYSTEM, packs=[pack]).battle
    start = Start(SYSTEM.fitted(battle.catalogue), battle)
    opening = opening_of(*start)
    assert not opening.orders
    assert play_out(*start, QuickDice(1, 1), opening) == play_out(*start, QuickDice(1, 1))


def test_a_battle_in_which_no_die_falls_is_all_opening():
    start = duel({"weapon": "fists"}, {"weapon": "fists"}, metres=100_000)
    opening = opening_of(*start)
    assert opening.is_the_end
    assert play_out(*start, QuickDice(1, 1), opening) == play_out(*start, QuickDice(1, 1))


def test_a_duel_to_the_death_comes_out_as_the_calculator_says():
    mine, his = {"accuracy": 7, "guts": 8}, {"accuracy": 4, "guts": 3}

    def wins_a_round(one, other):
        return otryad.calc("skirmish", "duel", **one, **{f"enemy_{key}": n for key, n in other.items()}).chance

    ends = 1 - Fraction(3, 10) * Fraction(6, 10)
    made = quick(duel(mine, his), battles=2000)
    for side, unit, chance in zip(
        made.sides, made.units, (wins_a_round(mine, his), wins_a_round(his, mine)), strict=True
    ):
        assert side.wins.low < chance / ends < side.wins.high
        assert unit.survives == side.wins
        assert side.losses.shares == pytest.approx({0: side.wins.share, 1: 1 - side.wins.share})
    assert sum(made.wins.values()) + made.draws == pytest.approx(1)
    assert made.rounds.mean == pytest.approx(1 / ends, abs=0.05)
    assert 0.015 < made.margin < 0.025


def test_the_answer_depends_on_the_seed_and_not_on_the_jobs(monkeypatch):
    """Workers also hash strings differently, so this finds a rule that depends on the order of a set."""
    starts, rout = [sample(load_system(each)) for each in rulebook_ids()], duel({"accuracy": 9}, {"accuracy": 2})
    alone, stopped = [quick(start, 12) for start in starts], forecasts.forecast(rout, margin=0.04, seed=1, jobs=1)
    assert quick(duel(), seed=1).wins != quick(duel(), seed=2).wins
    with Workers(2) as crew:
        while not crew.has_reported:
            assert run_forecast(crew, rout, 2400, 1, Watch(), 0.04) == stopped
        monkeypatch.setattr(workers, "play_run", None)  # From here on, only they play.
        for start, made in zip(starts, alone, strict=True):
            assert run_forecast(crew, rout, 2400, 1, Watch(), 0.04) == stopped
            assert run_forecast(crew, start, 12, 1, Watch()) == made
        assert len(multiprocessing.active_children()) == 2
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("system_id", rulebook_ids())
def test_a_sample_has_the_same_battles_in_either_language(system_id):
    system = load_system(system_id)
    for name in system.book.samples:
        ends = []
        for language in LANGUAGES:
            with speaking(language):
                end = play_out(system, from_sample(system, name).battle, None, dice := QuickDice(1, 1))
            ends.append((end.round, [(unit.x, unit.y, unit.is_standing) for unit in end.units.values()], dice.draw()))
        assert ends[0] == ends[1], name


def test_a_forecast_stops_at_the_first_milestone_within_its_margin():
    start = duel({"accuracy": 9}, {"accuracy": 2})
    made = forecasts.forecast(start, margin=0.04, seed=1, jobs=1)
    assert made == quick(start, made.battles)
    assert made.margin <= 0.04 < quick(start, made.battles - workers.MILESTONE).margin
    assert forecasts.forecast(start, battles=70, margin=0.04, seed=1, jobs=1) == quick(start, 70)


def test_figures_come_before_any_worker_has_started_and_are_those_of_the_first_battles(monkeypatch):
    monkeypatch.setattr(Workers, "_hire", lambda self, system_id: None)
    glimpses = []
    forecasts.forecast(duel(), battles=200, seed=1, jobs=2, watch=Watch(glimpse=glimpses.append))
    assert glimpses[0].battles < 10
    assert glimpses[-1].margin < glimpses[0].margin / 2
    assert glimpses[1] == quick(duel(), glimpses[1].battles)


def test_progress_is_reported_and_cancelling_ends_the_workers():
    seen = []
    watch = Watch(lambda done, due: seen.append((done, due)), lambda: seen[-1][0] >= 20)
    with pytest.raises(CancelledError):
        forecasts.forecast(duel(), battles=1_000_000, watch=watch)
    assert seen == sorted(seen)
    assert seen[-1][0] < seen[-1][1] == 1_000_000
    assert not multiprocessing.active_children()


def test_a_worker_that_dies_is_an_error_and_not_a_wait():
    def kill_one(done, due):
        if done:
            for worker in multiprocessing.active_children()[:1]:
                worker.kill()

    with pytest.raises(InputError, match="has stopped"):
        forecasts.forecast(duel(), battles=1_000_000, jobs=2, watch=Watch(kill_one))


@pytest.mark.skipif(os.name == "nt", reason="needs a terminal and a process group")
def test_ctrl_c_at_a_terminal_stops_the_bar_and_every_process_quietly(home):
    import pty

    with closing(Store(home)) as store:
        new_game(store, "g", SYSTEM, duel().battle)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "otryad", "forecast", "g", "--battles", "1000000", "--jobs", "2", "--json"]
    command += ["--seed", "1"]
    settings = {"stdout": subprocess.PIPE, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    # A test run that was started in the background ignores Ctrl+C, and would pass that on.
    settings["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, **settings) as run, open(ours, "rb", 0) as terminal:  # noqa: PTH123
        os.close(theirs)
        shown = b""
        while b"/1000000" not in shown:
            shown += terminal.read(4096)
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate(timeout=60) == (b"", None)  # The pipe closes only when the workers have gone too.
        assert run.returncode == 130
        os.set_blocking(ours, False)
        assert b"Traceback" not in shown + (terminal.read(65536) or b"")


def test_ctrl_c_leaves_the_latest_figures_to_a_person_and_none_to_a_program(home, cli, monkeypatch):
    def interrupted(start, seed, numbers, opening):
        if numbers.start >= 100:
            raise KeyboardInterrupt
        return play_run(start, seed, numbers, opening)

    with closing(Store(home)) as store:
        new_game(store, "g", SYSTEM, duel().battle)
    monkeypatch.setattr("otryad.analysis.workers.play_run", interrupted)
    command = ["forecast", "g", "--seed", "1", "--jobs", "1"]
    assert cli(*command, "--json", code=130).out == ""
    notice, figures = cli(*command, code=130).out.split("\n\n", 1)
    played = re.fullmatch(r"Stopped\. .* Battles played: (\d+)\.", notice)[1]
    assert figures == cli(*command, "--battles", played).out


def test_what_is_kept_does_not_grow_with_the_battles():
    few, many = (len(pickle.dumps(play_run(duel(), 1, range(battles)))) for battles in (200, 2000))
    assert many < 2 * few


def test_a_deadlock_is_a_draw_found_at_once_and_an_endless_fight_at_the_limit():
    unarmed = {"vehicle": "truck", "weapon": "fists"}
    idle = quick(duel(unarmed, unarmed), 3)
    assert (idle.draws, idle.unfinished, idle.rounds.mean) == (1, 1, 2)
    proof = {"armour": "powered", "weapon": "pistol"}
    endless = quick(duel(proof, proof, metres=2), 2)
    assert (endless.draws, endless.rounds.mean) == (1, MOST_ROUNDS)


def test_the_typical_battle_is_won_by_the_favourite_in_the_usual_time():
    start = duel({"accuracy": 3}, {"accuracy": 1})
    made = quick(start, 200)
    story = list(forecasts.typical_battle(start, made))
    assert story[-1].battle.winner == "guard"
    assert abs(len(story) - made.rounds.median) <= 1


def test_a_forecast_starts_from_the_draft_and_touches_nothing(store):
    for name, seed in (("g", 1), ("other dice", 2)):
        new_game(store, name, SYSTEM, duel({"accuracy": 10}, {"accuracy": 10}, 300).battle, seed)
    assert quick(look(store, "g", forecasts.present)) == quick(look(store, "other dice", forecasts.present))
    change(store, "g", give_order, ["jack"], {"action": "wait"})
    assert quick(look(store, "g", forecasts.present)).wins == {"guard": 0, "cult": 1}
    change(store, "g", drafts.amend, [draft.SetField("foe", "weapon", "pistol", why="out of range")])
    before = look(store, "g", export_game)
    made = quick(look(store, "g", forecasts.present))
    assert (made.wins["guard"], made.rounds.shares) == (1, {2: 1})
    assert look(store, "g", export_game) == before


def test_a_feed_is_forecast_from_its_open_choices(store, toy):
    scene = Scene(toy)
    scene.add("one", "white", harm=2, might=-3)
    scene.add("other", "black", harm=2, might=3)
    new_game(store, "g", toy, scene.battle)
    assert quick(look(store, "g", forecasts.present)).wins["white"] < 0.5
    change(store, "g", give_order, ["one"], {"action": "strike", "target": "other", "dice": "6 6"})
    for _published in range(2):
        start = look(store, "g", forecasts.present)
        assert start.battle.exchanges
        assert quick(start).wins["white"] == 1
        change(store, "g", publish)


def test_being_listed_first_is_no_advantage_in_a_feed(toy):
    scene = Scene(toy)
    scene.add("one", "white", harm=2, might=3)
    scene.add("other", "black", harm=2, might=3)
    first = quick(Start(toy, scene.battle), 300).sides[0].wins
    assert first.low < 0.5 < first.high


def test_a_battle_that_is_over_has_one_outcome():
    start = duel()
    start = start._replace(battle=play_out(*start, QuickDice(1, 1)))
    made = quick(start, 5)
    assert made.wins.get(start.battle.winner, made.draws) == 1
    assert (made.rounds.mean, made.assumptions) == (0, ["This battle is already over."])


def test_intervals_have_their_known_values():
    share, moved = share_of(81, 263), intervals.change(share_of(48, 80), share_of(56, 70))
    assert (share.low, share.high) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert (moved.low, moved.high) == pytest.approx((0.0524, 0.3339), abs=5e-5)
    assert (share_of(0, 10).low, share_of(10, 10).high) == (0, 1)


@pytest.mark.parametrize("system_id", rulebook_ids())
def test_the_command(cli, system_id):
    cli("new", "g", system_id, "--sample")
    made = cli("forecast", "g", "--battles", 6, "--seed", 3, "--jobs", 1, "--json", "--story").json
    assert made["battles"] == 6
    assert sum(made["wins"].values()) + made["draws"] == pytest.approx(1)
    assert 0 < made["margin"] < 1
    assert made["story"][0].startswith("Round 1")
    assert len(made["assumptions"]) == 3, "the system does not state its doctrine"
    shown = cli("forecast", "g", "--battles", 6, "--seed", 3, "--jobs", 1).out
    assert all(words in shown for words in ("95% interval", "Survives", "Losses of", "doctrine", "--seed 3"))


def test_the_command_takes_its_margin_in_points(cli):
    cli("new", "g", "skirmish", "--sample")
    assert cli("forecast", "g", "--margin", 20, "--jobs", 1, "--json").json["battles"] == workers.MILESTONE


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--battles", 0), "from 1 to 1000000 battles"),
        (("--battles", 10**9), "from 1 to 1000000 battles"),
        (("--margin", 0), "between 0 and 100%"),
        (("--margin", "100%"), "between 0 and 100%"),
        (("--jobs", 0), "jobs is from 1 to 60"),
        (("--jobs", 1000), "jobs is from 1 to 60"),
    ],
)
def test_bad_numbers_are_refused(cli, arguments, cause):
    cli("new", "g", "skirmish", "--sample")
    assert cause in cli("forecast", "g", *arguments, code=2).err


def test_one_side_alone_is_refused():
    start = duel()
    del start.battle.units["foe"]
    with pytest.raises(InputError, match="two sides"):
        quick(start)
