"""Looking ahead, and back at the dice: the forecast, balance, what-if and luck. Only applying a balance writes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from litestar import Response

from otryad.analysis.balance import PROBE_BATTLES, Balance, Comparison, Unsettled
from otryad.analysis.forecasts import BATTLES, MARGIN, Forecast, StoppedError, assumptions
from otryad.analysis.runs import Start, sides_of
from otryad.analysis.workers import Watch
from otryad.games.foresight import forecasts
from otryad.games.foresight.balancing import apply_balance
from otryad.games.foresight.luck import luck_report
from otryad.games.game import Game
from otryad.report.charts import spread_chart
from otryad.report.compose import THE_GM
from otryad.report.edition import Edition
from otryad.report.post import Post
from otryad.store.journal import list_games
from otryad.text import LANGUAGES, InputError, at, read_number, speaking, translator
from otryad.web.desk.jobs import Job, Jobs
from otryad.web.forms.what_if import described, groups_of, subjects, supposed, what_if_rows_of
from otryad.web.http.co_gms import revocation
from otryad.web.http.visit import Reply, Tab, Visit, action, page

_ = translator(__name__)


class ResultWords(NamedTuple):
    assumptions: list[str]
    story: list[Post]
    changes: list[str]


class Findings(NamedTuple):
    """`words` are by language, since the GM may change his after the battles have been played."""

    figures: Forecast | Balance | Unsettled | Comparison
    words: dict[str, ResultWords]
    is_stopped: bool = False


@page("/games/{game:str}/forecast")
def show(visit: Visit) -> Reply:
    return _render(visit, "forecast", lambda start, asked: {})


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
        others = {each.name: each.name for each in list_games(visit.connection) if each.name != visit.game.name}
        base = _present(visit, asked["against"]) if asked.get("against") in others else start
        rows = list(what_if_rows_of(base, asked, as_typed=True))
        return {"usual": BATTLES, "others": others, "subjects": subjects(base), "rows": rows}

    return _render(visit, "whatif", question)


@page("/games/{game:str}/forecast/luck")
def show_luck(visit: Visit) -> Reply:
    return _render(visit, "luck", lambda start, asked: {"players": luck_report(visit.game)})


@page("/games/{game:str}/forecast/progress")
def progress(visit: Visit) -> Reply:
    job = _jobs(visit).running
    made = job.so_far if job and job.game == visit.game.name else None
    so_far = made and visit.render("forecast/outcomes.html", made=made, chart=spread_chart, is_running=True).content
    done, due = (job.done, job.due) if job else (0, 0)
    return Response({"job": job and job.id, "done": done, "due": due, "so_far": so_far})


@action("/games/{game:str}/forecast/start", writes=False)
def start_forecast(visit: Visit) -> Reply:
    def play(start: Start, **how: Any) -> Forecast:
        return forecasts.forecast(start, margin=None if "battles" in how else MARGIN, **how)

    def word(start: Start, made: Forecast) -> Findings:
        return _answer(made, [start], forecasts.typical_battle(start, made))

    return _begin(visit, "forecast", play, word)


@action("/games/{game:str}/forecast/balance/start", writes=False)
def start_balance(visit: Visit) -> Reply:
    with at("chance", field="chance"):
        chance = read_number(visit.text("chance").strip().removesuffix("%")) / 100

    def play(start: Start, **how: Any) -> Balance:
        return forecasts.balance(start, visit.text("unit"), chance=chance, side=visit.text("side"), **how)

    return _begin(visit, "balance", play, lambda start, found: _answer(found, [start]))


@action("/games/{game:str}/forecast/balance/apply")
def apply(visit: Visit) -> Reply:
    if (count := visit.integer("count")) is None:
        raise InputError(_("Fill this in."), field="count")
    notice, *warnings = apply_balance(visit.game, visit.text("unit"), count, seen=visit.text("seen")).notices
    return visit.done(visit.url("sheets" if visit.game.pace.at_once else "roster"), notice, warnings=warnings)


@action("/games/{game:str}/forecast/whatif/rows", writes=False)
def what_if_rows(visit: Visit) -> Reply:
    base = _present(visit, visit.text("against"))
    return visit.render("forecast/rows.html", subjects=subjects(base), rows=list(what_if_rows_of(base, _asked(visit))))


@action("/games/{game:str}/forecast/whatif/start", writes=False)
def start_what_if(visit: Visit) -> Reply:
    against, asked = visit.text("against"), _asked(visit)
    base = _present(visit, against)

    def changes() -> list[str]:
        return [*([_("The game «{game}»", game=against)] if against else []), *described(base, asked)]

    if not changes():
        raise InputError(_("Choose something to change, or another game."), field="whose.0")
    other = supposed(base, asked)

    def play(start: Start, **how: Any) -> Comparison:
        return forecasts.what_if(start, other, **how)

    return _begin(visit, "whatif", play, lambda start, compared: _answer(compared, [start, other], changes=changes))


@action("/games/{game:str}/forecast/cancel", writes=False)
def cancel(visit: Visit) -> Reply:
    for jobs in (_jobs(visit), *_co_gms_jobs(visit)):
        jobs.cancel(visit.text("job"))
    return visit.back("forecast")


def _present(visit: Visit, other: str) -> Start:
    return forecasts.present(Game(visit.connection, other) if other else visit.game)


def _jobs(visit: Visit) -> Jobs:
    """A co-GM has his own: the GM's may be of other games."""
    jobs: Jobs = visit.request.app.state.setdefault(f"jobs {visit.co_gm.digest}" if visit.co_gm else "jobs", Jobs())
    return jobs


def _co_gms_jobs(visit: Visit) -> list[Jobs]:
    """They take this computer's cores, so its owner sees them and may stop them, whichever game he is in."""
    everything = {} if visit.co_gm else visit.request.app.state.dict()
    return [jobs for key, jobs in everything.items() if key.startswith("jobs ")]


def _asked(visit: Visit) -> dict[str, str]:
    return {name: visit.text(name) for name in visit.fields if not name.startswith("_")}


def _begin(visit: Visit, kind: str, play: Callable[..., object], word: Callable[[Start, Any], Findings]) -> Reply:
    start, is_revoked = forecasts.present(visit.game), revocation(visit.request)
    how = {name: value for name in ("battles", "seed") if (value := visit.integer(name)) is not None}

    def watched(watch: Watch) -> Findings:
        try:
            figures = play(start, watch=watch._replace(cancelled=lambda: watch.cancelled() or is_revoked()), **how)
        except StoppedError as stop:
            if stop.so_far is None:
                raise
            return word(start, stop.so_far)._replace(is_stopped=True)
        return word(start, figures)

    by = visit.co_gm.name if visit.co_gm else ""
    _jobs(visit).start(Job(visit.game.name, kind, forecasts.basis(start), _asked(visit), by), watched)
    return visit.back("forecast")


def _answer(
    figures: Any, starts: list[Start], story: Iterable[Edition] = (), changes: Callable[[], list[str]] = list
) -> Findings:
    words = {}
    for each in LANGUAGES:
        with speaking(each):
            assumed = dict.fromkeys(line for start in starts for line in assumptions(start))
            words[each] = ResultWords(list(assumed), [], changes())
    for edition in story:
        for each in LANGUAGES:
            with speaking(each):
                post = edition.post(THE_GM)
            words[each].story.append(Post(title=post.title, results=post.results, status=post.status))
    return Findings(figures, words)


def _render(visit: Visit, kind: str, question: Callable[[Start, Mapping[str, str]], dict[str, object]]) -> Reply:
    """`question` gives what the form needs. It shows what was last asked."""
    name, start = visit.game.name, forecasts.present(visit.game)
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
        co_gms_running=[theirs for each in _co_gms_jobs(visit) if (theirs := each.running)],
        asked=asked,
        has_ended=job is not None,
        answer=job and job.answer,
        failure=job and job.error,
        is_stale=job and job.basis != forecasts.basis(start),
        chart=spread_chart,
        **question(start, asked),
    )


TAB = Tab("forecast", lambda system: _("Forecast"), 60)
