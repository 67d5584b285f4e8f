"""Commands that look ahead, or back at the dice. Only `balance --apply` changes the game."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from otryad.cli import figures
from otryad.cli.common import (
    AsUnit,
    Game,
    Json,
    Pairs,
    change,
    command,
    look,
    read_pairs,
    show_json,
)
from otryad.text import InputError, at, read_number, translator

if TYPE_CHECKING:
    from otryad.analysis.forecasts import Forecast
    from otryad.analysis.workers import Watch

_ = translator(__name__)
app = typer.Typer()
Battles = Annotated[int, typer.Option(help=_("How many battles to play."))]
Seed = Annotated[int | None, typer.Option(help=_("The same seed gives the same answer."))]
Jobs = Annotated[int | None, typer.Option(help=_("How many processes; by default, one for each core."))]


@command(
    app,
    "chances",
    _("The odds on an order, beside the unit's other choices."),
    _('chances Barricade Jack action=fire target="Cultist 2" --as Jack'),
)
def chances(
    game: Game,
    unit: Annotated[str | None, typer.Argument(help=_("Without one, every order of the round."))] = None,
    fields: Pairs = None,
    as_unit: AsUnit = None,
    as_json: Json = False,
) -> None:
    from otryad.games.foresight import odds

    if unit := unit or as_unit:
        weighing = look(game, odds.order_odds, unit, read_pairs(fields), as_unit=as_unit)
        (show_json if as_json else figures.show_weighing)(weighing)
    elif as_json:
        show_json({"orders": list(look(game, odds.draft_odds).values())})
    else:
        figures.show_draft_odds(list(look(game, odds.draft_odds).values()))


@command(
    app,
    "forecast",
    _("Play the battle out many times: who wins, and who survives."),
    _("forecast Barricade --battles 2400 --story"),
)
def forecast(
    game: Game,
    battles: Battles = 2400,
    seed: Seed = None,
    jobs: Jobs = None,
    margin: Annotated[
        str | None, typer.Option(help=_("Stop sooner, once each side's chance is known to within this many points."))
    ] = None,
    story: Annotated[bool, typer.Option("--story", help=_("Print one typical battle too."))] = False,
    as_json: Json = False,
) -> None:
    import msgspec

    from otryad.games.foresight import forecasts

    with at("--margin"):
        within = None if margin is None else read_number(margin.strip().removesuffix("%")) / 100
    start = look(game, forecasts.present)
    glimpses: deque[Forecast] = deque(maxlen=1)
    try:
        with _progress_bar() as watch:
            watch = watch._replace(glimpse=glimpses.append)
            made = forecasts.forecast(start, battles=battles, margin=within, seed=seed, jobs=jobs, watch=watch)
    except KeyboardInterrupt:
        if glimpses and not as_json:  # A program would take part of an answer for the whole.
            figures.show_stopped(glimpses[0])
        raise
    rounds = figures.story_of(forecasts.typical_battle(start, made)) if story else []
    if as_json:
        show_json(msgspec.structs.asdict(made) | ({"story": rounds} if story else {}))
    else:
        figures.show_forecast(made, rounds)


@command(
    app,
    "balance",
    _("Find how many of a unit give a side the chance that you want."),
    _("balance Barricade Cultist --chance 70"),
)
def balance(
    game: Game,
    unit: Annotated[str, typer.Argument(help=_("A unit, or a group's name without its number."))],
    chance: Annotated[str, typer.Option(help=_("The chance to win, in per cent."))] = "70",
    side: Annotated[str | None, typer.Option(help=_("Whose chance; by default, the players'."))] = None,
    battles: Annotated[int, typer.Option(help=_("How many battles for each count tried."))] = 600,
    apply: Annotated[bool, typer.Option("--apply", help=_("Add or remove the units that were forecast."))] = False,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    import msgspec

    from otryad.games.foresight import balancing, forecasts

    with at("--chance"):
        wanted = read_number(chance.strip().removesuffix("%"))
    start = look(game, forecasts.present)
    with _progress_bar() as watch:
        found = forecasts.balance(
            start,
            unit,
            chance=wanted if wanted < 1 and "%" not in chance else wanted / 100,
            side=side,
            battles=battles,
            seed=seed,
            jobs=jobs,
            watch=watch,
        )
    done = change(game, balancing.apply_balance, unit, found.count, seen=found.basis) if apply else None
    if as_json:
        show_json(msgspec.structs.asdict(found) | ({"applied": done} if done else {}))
        return
    figures.show_balance(found)
    if done:
        print("", *done.notices, sep="\n")


@command(
    app,
    "whatif",
    _("Compare forecasts with and without a change, or of two games."),
    _("whatif Barricade Cultist.count=6 Jack.weapon=machine_gun half_rof=down weapons.lasgun.damage=3"),
)
def whatif(
    game: Game,
    changes: Pairs = None,
    against: Annotated[str | None, typer.Option(help=_("Another game, to which any changes then apply."))] = None,
    battles: Battles = 2400,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    from otryad.games.foresight import forecasts

    if not (changes or against):
        raise InputError(_("Give some changes, or --against."))
    start = look(game, forecasts.present)
    other = forecasts.changed(look(against, forecasts.present) if against else start, read_pairs(changes))
    with _progress_bar() as watch:
        compared = forecasts.what_if(start, other, battles=battles, seed=seed, jobs=jobs, watch=watch)
    (show_json if as_json else figures.show_comparison)(compared)


@command(app, "luck", _("Each player's rolls against what fair dice would give."), _("luck Barricade --as Jack"))
def luck(game: Game, as_unit: AsUnit = None, as_json: Json = False) -> None:
    from otryad.games.foresight.luck import luck_report

    players = look(game, luck_report, as_unit)
    if as_json:
        show_json({"players": players})
    else:
        figures.show_luck(players)


@contextmanager
def _progress_bar() -> Iterator["Watch"]:
    """On standard error, and only for a person at a terminal."""
    from rich import progress
    from rich.console import Console

    from otryad.analysis.workers import Watch

    console = Console(stderr=True)
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    heading = progress.TextColumn(_("Playing battles (Ctrl+C stops)"))
    with progress.Progress(heading, *columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)
        yield Watch(lambda done, due: bar.update(task, completed=done, total=due))
