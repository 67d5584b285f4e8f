"""Odds, forecasts and luck in a terminal."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from otryad.cli.common import show_table
from otryad.text import number, percent, translator

if TYPE_CHECKING:
    from otryad.analysis.balance import Balance, Comparison
    from otryad.analysis.forecasts import Forecast
    from otryad.analysis.intervals import Share
    from otryad.analysis.luck import Luck
    from otryad.analysis.order_odds import Odds
    from otryad.games.foresight.odds import Weighing
    from otryad.report.edition import Edition

_ = translator(__name__)
BAR = 30


def show_weighing(weighing: "Weighing") -> None:
    if order := weighing.order:
        print(_heading(order))
        for line in (*order.rolls, *(f"! {warning}" for warning in order.warnings)):
            print(f"  {line}")
        for chance in order.chances:
            print(f"  {chance.label}: {chance.text}" + (f" = {chance.exact}" if _is_readable(chance.exact) else ""))
        for spread in order.spreads:
            _show_bars(_("{label}, on average {mean}", label=spread.label, mean=spread.text), spread.shares)
    if weighing.choices:
        print("\n" * bool(order) + _("Choices against {target}:", target=weighing.target))
        _show_choices(weighing.choices)
    elif not order:
        print(_("There is nothing to weigh. Give an action, such as action=fire."))
    _show_notes(note for odds in (order, *weighing.choices) if odds for note in odds.notes)


def show_draft_odds(orders: Sequence["Odds"]) -> None:
    for odds in orders:
        print(_heading(odds))
        if figures := [f"{each.label}: {each.text}" for each in odds.figures]:
            print("  " + " · ".join(figures))
        for warning in odds.warnings:
            print(f"  ! {warning}")
    if not orders:
        print(_("There are no orders yet."))
    _show_notes(note for odds in orders for note in odds.notes)


def show_forecast(made: "Forecast", story: Sequence[str]) -> None:
    sides = ((side.name, percent(side.wins.share), _interval(side.wins)) for side in made.sides)
    show_table((_("Side"), _("Wins"), _("95% interval")), [*sides, (_("Draw"), percent(made.draws), "")])
    print()
    units = ((unit.name, unit.side, percent(unit.survives.share)) for unit in made.units)
    show_table((_("Unit"), _("Side"), _("Survives")), units)
    for side in made.sides:
        heading = _(
            "Losses of {side}: on average {mean} of {n}", side=side.name, mean=number(side.losses.mean), n=side.units
        )
        _show_bars(heading, side.losses.shares)
    _show_bars(_("Rounds to go: on average {mean}", mean=number(made.rounds.mean)), made.rounds.shares)
    _show_notes([*made.assumptions, _method(made.battles, made.seed)])
    if story:
        print("", _("A typical battle:"), *(f"\n{text}" for text in story), sep="\n")


def show_stopped(so_far: "Forecast") -> None:
    print(
        _(
            "Stopped. So far the chances are good to ±{margin}. Battles played: {n}.",
            margin=percent(so_far.margin),
            n=so_far.battles,
        ),
        end="\n\n",
    )
    show_forecast(so_far, ())


def story_of(editions: Iterable["Edition"]) -> list[str]:
    """Each round's results, as the GM would read them."""
    from otryad.report.compose import THE_GM

    posts = (edition.post(THE_GM) for edition in editions)
    return ["\n".join([post.title, *map(str, post.results), *map(str, post.status)]) for post in posts]


def show_balance(found: "Balance") -> None:
    print(found.verdict, end="\n\n")
    marks = {found.now: _("now"), found.count: "←"}
    rows = (
        (
            probe.count,
            percent(probe.wins.share),
            _interval(probe.wins),
            percent(probe.draws),
            number(probe.losses),
            marks.get(probe.count, ""),
        )
        for probe in found.probes
    )
    show_table((found.unit, _("Wins"), _("95% interval"), _("Draw"), _("Losses"), ""), rows)
    _show_notes([*found.assumptions, _method(found.battles, found.seed)])


def show_comparison(compared: "Comparison") -> None:
    both, shifts = (compared.before, compared.after), {shift.side: shift for shift in compared.shifts}
    rows = []
    for side in dict.fromkeys(side for made in both for side in made.wins):
        wins = [percent(made.wins[side]) if side in made.wins else "—" for made in both]
        remark = ""
        if shift := shifts.get(side):
            points = shift.change.share * 100
            remark = f"{'+' * (points > 0)}{number(points)} ±{number(shift.change.margin * 100)}"
            remark += "" if shift.clear else " " + _("(may be chance)")
        losses = [number(made.side(side).losses.mean) if side in made.wins else "—" for made in both]
        rows += [(_("{side}: wins", side=side), *wins, remark), (_("{side}: losses", side=side), *losses, "")]
    rows.append((_("Draw"), *(percent(made.draws) for made in both), ""))
    rows.append((_("Rounds"), *(number(made.rounds.mean) for made in both), ""))
    show_table(("", _("As it is"), _("What if"), _("Change, in points")), rows)
    _show_notes([*both[0].assumptions, *both[1].assumptions, _method(both[0].battles, both[0].seed)])


def show_luck(players: Sequence["Luck"]) -> None:
    for luck in players:
        print(f"{luck.player}: {luck.verdict}")
        if luck.checks:
            passed = _(
                "checks passed: {passed} of {n}, expected {expected}",
                passed=luck.passed,
                n=luck.checks,
                expected=number(luck.expected),
            )
            print(f"  {passed}")
        for kind in luck.dice:
            rolled = _(
                "{n} rolled, mean {mean}, expected {expected}",
                n=kind.dice,
                mean=number(kind.mean),
                expected=number(kind.expected),
            )
            print(f"  {kind.label}: {rolled}")
    if not players:
        print(_("This game has no players' characters."))


def _is_readable(fraction: str | None) -> bool:
    return fraction is not None and "/" in fraction and len(fraction) <= 13


def _heading(odds: "Odds") -> str:
    return f"{odds.unit}: {odds.title}" + (f" → {odds.target}" if odds.target else "")


def _show_choices(choices: Sequence["Odds"]) -> None:
    columns = {chance.id: chance.label for odds in choices for chance in odds.chances}
    columns |= {spread.id: spread.label for odds in choices for spread in odds.spreads}
    cells = ({figure.id: figure.text for figure in odds.figures} for odds in choices)
    rows = (
        (odds.title, *(own.get(column, "") for column in columns), "; ".join(odds.warnings))
        for odds, own in zip(choices, cells, strict=True)
    )
    show_table(("", *columns.values(), ""), rows)


def _show_bars(heading: str, shares: Mapping[int, float]) -> None:
    print(f"\n{heading}")
    likeliest = max(shares.values(), default=1)
    for value, share in shares.items():
        if share >= likeliest / 200:
            print(f"{value:>5} {percent(share):>7} {'#' * round(BAR * share / likeliest)}".rstrip())


def _show_notes(notes: Iterable[str]) -> None:
    if lines := [textwrap.fill(note, 100) for note in dict.fromkeys(notes)]:
        print("", *lines, sep="\n")


def _interval(share: "Share") -> str:
    return f"{percent(share.low)} – {percent(share.high)}"


def _method(battles: int, seed: int) -> str:
    return _("Battles in each forecast: {n}. To repeat it: --battles {n} --seed {seed}", n=battles, seed=seed)
