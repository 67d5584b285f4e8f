"""Looking ahead, and back at the dice: the forecast, balance, what-if and luck. None of it changes the game."""

from collections.abc import Callable
from typing import Any

from litestar import Response

from otryad.analysis.balance import PROBE_BATTLES
from otryad.analysis.crew import Watch
from otryad.analysis.forecasts import BATTLES
from otryad.analysis.runs import Start, sides_of
from otryad.games import forecasts, lifecycle
from otryad.games.luck import luck_report
from otryad.games.overview import overview
from otryad.report import charts
from otryad.report.compose import THE_GM
from otryad.text import InputError, translator
from otryad.text.errors import at
from otryad.text.scalars import read_number
from otryad.web.jobs import Job, Jobs
from otryad.web.suppositions import groups_of, in_words, subjects, suppositions
from otryad.web.visit import Reply, Tab, Visit, action, page

_ = translator(__name__)


@page("/games/{game:str}/forecast")
def show(visit: Visit) -> Reply:
    return _render(visit, "forecast", usual=BATTLES)


@page("/games/{game:str}/forecast/balance")
def show_balance(visit: Visit) -> Reply:
    battle = forecasts.present(visit.store, visit.game).battle
    players = {unit.side for unit in battle.units.values() if unit.player}
    sides = sorted(sides_of(battle), key=lambda side: side not in players)
    groups = dict(sorted(groups_of(battle).items(), key=lambda pair: pair[0] == pair[1]))
    return _render(visit, "balance", usual=PROBE_BATTLES, groups=groups, sides={side: side for side in sides})


@page("/games/{game:str}/forecast/whatif")
def show_what_if(visit: Visit) -> Reply:
    name = overview(visit.store, visit.game).name
    others = {each.name: each.name for each in lifecycle.list_games(visit.store) if each.name != name}
    return _render(visit, "whatif", usual=BATTLES, others=others, **_rows(visit))


@page("/games/{game:str}/forecast/luck")
def show_luck(visit: Visit) -> Reply:
    return _render(visit, "luck", players=luck_report(visit.store, visit.game))


@page("/games/{game:str}/forecast/progress")
def progress(visit: Visit) -> Reply:
    job = _jobs(visit).running
    return Response({"running": job is not None, "done": job.done if job else 0, "due": job.due if job else 0})


@action("/games/{game:str}/forecast/start")
def start_forecast(visit: Visit) -> Reply:
    def work(start: Start, **how: Any) -> object:
        made = forecasts.forecast(start, **how)
        return made, [edition.post(THE_GM) for edition in forecasts.typical_battle(start, made)]

    return _begin(visit, "forecast", work, BATTLES)


@action("/games/{game:str}/forecast/balance/start")
def start_balance(visit: Visit) -> Reply:
    with at("chance", field="chance"):
        chance = read_number(visit.text("chance").strip().removesuffix("%")) / 100

    def work(start: Start, **how: Any) -> object:
        return forecasts.balance(start, visit.text("unit"), chance=chance, side=visit.text("side"), **how)

    return _begin(visit, "balance", work, PROBE_BATTLES)


@action("/games/{game:str}/forecast/whatif/rows")
def what_if_rows(visit: Visit) -> Reply:
    return visit.render("forecast/rows.html", **_rows(visit))


@action("/games/{game:str}/forecast/whatif/start")
def start_what_if(visit: Visit) -> Reply:
    against = visit.text("against")
    other = base = forecasts.present(visit.store, against or visit.game)
    names = {key: label for group in subjects(base).values() for key, label in group.items()}
    said = [_("The game «{game}»", game=against)] if against else []
    for row in suppositions(base, visit):
        if row.now:
            value = visit.text(row.now.name)
            try:
                other = forecasts.changed(other, {row.key: value})
            except InputError as error:
                raise InputError(str(error).removeprefix(f"{row.key}: "), field=row.now.name) from None
            was, now = in_words(row.now, str(row.now.value)), in_words(row.now, value)
            said.append(f"{names[row.whose]} · {row.now.label}: {was} → {now}")
    if not said:
        raise InputError(_("Choose something to change, or another game."), field="whose.0")
    return _begin(visit, "whatif", lambda start, **how: (forecasts.what_if(start, other, **how), said), BATTLES)


@action("/games/{game:str}/forecast/cancel")
def cancel(visit: Visit) -> Reply:
    _jobs(visit).cancel()
    return visit.back("forecast")


def _jobs(visit: Visit) -> Jobs:
    jobs: Jobs = visit.request.app.state.setdefault("jobs", Jobs())
    return jobs


def _rows(visit: Visit) -> dict[str, object]:
    start = forecasts.present(visit.store, visit.text("against") or visit.game)
    return {"subjects": subjects(start), "rows": list(suppositions(start, visit))}


def _begin(visit: Visit, kind: str, work: Callable[..., object], usual: int) -> Reply:
    game, jobs = overview(visit.store, visit.game), _jobs(visit)
    start, battles, seed = forecasts.present(visit.store, visit.game), visit.integer("battles"), visit.integer("seed")

    def watched(watch: Watch) -> object:
        return work(start, battles=usual if battles is None else battles, seed=seed, jobs=jobs.processes, watch=watch)

    jobs.start(Job(game.name, kind, game.version), watched)
    return visit.back("forecast")


def _render(visit: Visit, kind: str, **context: object) -> Reply:
    jobs = _jobs(visit)
    running = jobs.running  # Read first: a job that ends now must not be missed by both.
    job = jobs.finished(overview(visit.store, visit.game).name, kind)
    return visit.render_tab(
        "forecast", f"forecast/{kind}.html", kind=kind, job=job, running=running, charts=charts, **context
    )


ROUTES = [show, show_balance, show_what_if, show_luck, progress, cancel]
ROUTES += [start_forecast, start_balance, what_if_rows, start_what_if]
TABS = [Tab("forecast", lambda: _("Forecast"), 60)]
