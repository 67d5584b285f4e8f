"""Looking ahead, and back at the dice: the forecast, balance, what-if and luck. None of it changes the game."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from litestar import Response

from otryad.analysis.balance import PROBE_BATTLES, Balance, Comparison
from otryad.analysis.crew import Watch
from otryad.analysis.forecasts import BATTLES, Forecast, assumptions
from otryad.analysis.runs import Start, sides_of
from otryad.games import forecasts, lifecycle
from otryad.games.luck import luck_report
from otryad.games.overview import overview
from otryad.games.rostering import stamp
from otryad.report.charts import spread_chart
from otryad.report.compose import THE_GM
from otryad.report.edition import Edition
from otryad.report.post import Post
from otryad.text import LANGUAGES, InputError, speaking, translator
from otryad.text.errors import at
from otryad.text.scalars import read_number
from otryad.web.jobs import Job, Jobs
from otryad.web.suppositions import described, groups_of, subjects, supposed, suppositions
from otryad.web.visit import Reply, Tab, Visit, action, page

_ = translator(__name__)


class Words(NamedTuple):
    assumptions: list[str]
    story: list[Post]
    changes: list[str]


class Answer(NamedTuple):
    """`words` are by language, since the GM may change his after the battles have been played."""

    figures: Forecast | Balance | Comparison
    words: dict[str, Words]


@page("/games/{game:str}/forecast")
def show(visit: Visit) -> Reply:
    return _render(visit, "forecast", lambda start, asked: {"usual": BATTLES})


@page("/games/{game:str}/forecast/balance")
def show_balance(visit: Visit) -> Reply:
    def question(start: Start, asked: Mapping[str, str]) -> dict[str, object]:
        players = {unit.side for unit in start.battle.units.values() if unit.player}
        sides = sorted(sides_of(start.battle), key=lambda side: side not in players)
        groups = dict(sorted(groups_of(start.battle).items(), key=lambda pair: pair[0] == pair[1]))
        return {"usual": PROBE_BATTLES, "groups": groups, "sides": {side: side for side in sides}}

    return _render(visit, "balance", question)


@page("/games/{game:str}/forecast/whatif")
def show_what_if(visit: Visit) -> Reply:
    def question(start: Start, asked: Mapping[str, str]) -> dict[str, object]:
        name = overview(visit.store, visit.game).name
        others = {each.name: each.name for each in lifecycle.list_games(visit.store) if each.name != name}
        base = forecasts.present(visit.store, asked["against"]) if asked.get("against") in others else start
        rows = list(suppositions(base, asked, as_typed=True))
        return {"usual": BATTLES, "others": others, "subjects": subjects(base), "rows": rows}

    return _render(visit, "whatif", question)


@page("/games/{game:str}/forecast/luck")
def show_luck(visit: Visit) -> Reply:
    return _render(visit, "luck", lambda start, asked: {"players": luck_report(visit.store, visit.game)})


@page("/games/{game:str}/forecast/progress")
def progress(visit: Visit) -> Reply:
    job = _jobs(visit).running
    return Response({"job": job and job.id, "done": job.done if job else 0, "due": job.due if job else 0})


@action("/games/{game:str}/forecast/start")
def start_forecast(visit: Visit) -> Reply:
    def work(start: Start, **how: Any) -> Answer:
        made = forecasts.forecast(start, **how)
        return _answer(made, [start], forecasts.typical_battle(start, made))

    return _begin(visit, "forecast", work)


@action("/games/{game:str}/forecast/balance/start")
def start_balance(visit: Visit) -> Reply:
    with at("chance", field="chance"):
        chance = read_number(visit.text("chance").strip().removesuffix("%")) / 100

    def work(start: Start, **how: Any) -> Answer:
        found = forecasts.balance(start, visit.text("unit"), chance=chance, side=visit.text("side"), **how)
        return _answer(found, [start])

    return _begin(visit, "balance", work)


@action("/games/{game:str}/forecast/whatif/rows")
def what_if_rows(visit: Visit) -> Reply:
    base = forecasts.present(visit.store, visit.text("against") or visit.game)
    return visit.render("forecast/rows.html", subjects=subjects(base), rows=list(suppositions(base, _asked(visit))))


@action("/games/{game:str}/forecast/whatif/start")
def start_what_if(visit: Visit) -> Reply:
    against, asked = visit.text("against"), _asked(visit)
    base = forecasts.present(visit.store, against or visit.game)

    def changes() -> list[str]:
        return [*([_("The game «{game}»", game=against)] if against else []), *described(base, asked)]

    if not changes():
        raise InputError(_("Choose something to change, or another game."), field="whose.0")
    other = supposed(base, asked)

    def work(start: Start, **how: Any) -> Answer:
        return _answer(forecasts.what_if(start, other, **how), [start, other], changes=changes)

    return _begin(visit, "whatif", work)


@action("/games/{game:str}/forecast/cancel")
def cancel(visit: Visit) -> Reply:
    _jobs(visit).cancel(visit.text("job"))
    return visit.back("forecast")


def _jobs(visit: Visit) -> Jobs:
    jobs: Jobs = visit.request.app.state.setdefault("jobs", Jobs())
    return jobs


def _asked(visit: Visit) -> dict[str, str]:
    return {name: visit.text(name) for name in visit.fields if not name.startswith("_")}


def _basis(start: Start) -> str:
    return stamp((start.battle, start.draft))


def _begin(visit: Visit, kind: str, work: Callable[..., Answer]) -> Reply:
    start = forecasts.present(visit.store, visit.game)
    how = {name: value for name in ("battles", "seed") if (value := visit.integer(name)) is not None}

    def watched(watch: Watch) -> Answer:
        return work(start, watch=watch, **how)

    _jobs(visit).start(Job(overview(visit.store, visit.game).name, kind, _basis(start), _asked(visit)), watched)
    return visit.back("forecast")


def _answer(
    figures: Any, starts: list[Start], story: Iterable[Edition] = (), changes: Callable[[], list[str]] = list
) -> Answer:
    words = {}
    for each in LANGUAGES:
        with speaking(each):
            assumed = dict.fromkeys(line for start in starts for line in assumptions(start))
            words[each] = Words(list(assumed), [], changes())
    for edition in story:
        for each in LANGUAGES:
            with speaking(each):
                post = edition.post(THE_GM)
            words[each].story.append(Post(title=post.title, results=post.results, status=post.status))
    return Answer(figures, words)


def _render(visit: Visit, kind: str, question: Callable[[Start, Mapping[str, str]], dict[str, object]]) -> Reply:
    """`question` gives what the form needs. It shows what was last asked."""
    name, start = overview(visit.store, visit.game).name, forecasts.present(visit.store, visit.game)
    jobs = _jobs(visit)
    running = jobs.running  # Read first: a job that ends now must not be missed by both.
    job = jobs.finished(name, kind)
    latest = running if running and (running.game, running.kind) == (name, kind) else job
    asked = latest.asked if latest else {}
    return visit.render_tab(
        "forecast",
        f"forecast/{kind}.html",
        kind=kind,
        is_over=start.battle.over,
        has_sides=len(sides_of(start.battle)) > 1,
        running=running,
        asked=asked,
        answer=job and job.answer,
        failure=job and job.error,
        is_stale=job and job.basis != _basis(start),
        chart=spread_chart,
        **question(start, asked),
    )


ROUTES = [show, show_balance, show_what_if, show_luck, progress, cancel]
ROUTES += [start_forecast, start_balance, what_if_rows, start_what_if]
TABS = [Tab("forecast", lambda: _("Forecast"), 60)]
