"""Commands that make, list, inspect and move whole games."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from otryad.cli.common import (
    AsUnit,
    Game,
    Json,
    Seed,
    SystemId,
    command,
    notify,
    open_store,
    reading_file,
    show,
    show_json,
    show_table,
    write_file,
)
from otryad.text import InputError, translator

_ = translator(__name__)
app = typer.Typer()
File = Annotated[Path, typer.Argument(help=_("A JSON file."), show_default=False)]


@command(app, "new", _("Make a game from a sample, a scenario or a roster."), "new Barricade skirmish --sample")
def new(
    game: Game,
    system: SystemId,
    sample: Annotated[bool, typer.Option("--sample", help=_("The system's sample battle."))] = False,
    sample_name: Annotated[str | None, typer.Option(help=_("Another of its samples, by name."))] = None,
    scenario: Annotated[Path | None, typer.Option(help=_("A scenario in TOML."))] = None,
    roster: Annotated[Path | None, typer.Option(help=_("A table with a row for each unit."))] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    from otryad.engine.registry import load_system
    from otryad.games import lifecycle
    from otryad.intake import rosters, scenarios

    rulebook = load_system(system)
    if [bool(sample or sample_name), bool(scenario), bool(roster)].count(True) != 1:
        raise InputError(_("Give exactly one of --sample, --scenario and --roster."))
    if scenario:
        with reading_file(scenario, scenarios.MAX_BYTES) as data:
            setup = lifecycle.from_scenario(rulebook, data)
    elif roster:
        with reading_file(roster, rosters.MAX_BYTES) as data:
            setup = lifecycle.from_roster(rulebook, data)
    else:
        setup = lifecycle.from_sample(rulebook, sample_name)
    with open_store() as store:
        name = lifecycle.new_game(store, game, rulebook, setup.battle, seed)
    notify(*setup.notices)
    made = {"game": name, "system": rulebook.id, "units": len(setup.battle.units), "notices": setup.notices}
    show(
        as_json,
        made,
        _.plural("«{game}» is ready: {n} unit.", "«{game}» is ready: {n} units.", len(setup.battle.units), game=name),
    )


@command(app, "list", _("List your games."), "list")
def list_games(as_json: Json = False) -> None:
    from otryad.games import lifecycle

    with open_store() as store:
        games = lifecycle.list_games(store)
    if as_json:
        show_json([game._asdict() for game in games])
    elif games:
        rows = ((game.name, game.system, game.round, _local_time(game.changed_at)) for game in games)
        show_table((_("Game"), _("System"), _("Round"), _("Changed")), rows)
    else:
        print(_("There are no games yet. Try: otryad new Barricade skirmish --sample"))


@command(app, "status", _("Show the published state."), "status Barricade --as Jack")
def status(game: Game, as_unit: AsUnit = None, as_json: Json = False) -> None:
    from otryad.games.posts import known_battle
    from otryad.report.status import battle_status, status_heading, status_table

    with open_store() as store:
        system, view = known_battle(store, game, as_unit)
    if as_json:
        show_json(battle_status(system, view))
    else:
        print(status_heading(system, view))
        show_table(*status_table(system, view))


@command(app, "history", _("List what was published and undone."), "history Barricade")
def history(game: Game, as_json: Json = False) -> None:
    from otryad.games import posts

    with open_store() as store:
        steps = posts.history(store, game)
    if as_json:
        show_json([step._asdict() for step in steps])
        return
    words = {"publish": _("published"), "undo": _("reopened")}
    show_table((_("When"), _("Round"), ""), ((_local_time(step.at), step.round, words[step.what]) for step in steps))


@command(app, "export", _("Save a whole game, with its history, to a file."), "export Barricade barricade.json")
def export(game: Game, file: File, as_json: Json = False) -> None:
    from otryad.games.lifecycle import export_game

    with open_store() as store:
        write_file(file, export_game(store, game))
    show(as_json, {"file": str(file)}, _("Saved to {file}.", file=file))
    notify(_("The file holds every secret and all future dice: do not show it to players."))


@command(app, "import", _("Load an exported game. An existing one is never overwritten."), "import barricade.json")
def import_(
    file: File,
    name: Annotated[str | None, typer.Option(help=_("Load it under another name."))] = None,
    as_json: Json = False,
) -> None:
    from otryad.games.lifecycle import import_game
    from otryad.store.archive import MAX_BYTES

    with reading_file(file, MAX_BYTES) as data, open_store() as store:
        game = import_game(store, data, name)
    show(as_json, {"game": game}, _("«{game}» is loaded.", game=game))


def _local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
