"""What a player chooses once he has rolled: a skill to ride on the result, and his picks."""

from otryad.systems.wanzer import hooks
from otryad.systems.wanzer.attempt import NOTHING, Attempt, Move, Outcome, WaitingError, choice
from otryad.systems.wanzer.exchange import SUCCESS_AT


def choose_rider(attempt: Attempt, move: Move) -> list[str]:
    """Offer the skills that ride on this result, if the move has room for one. One that the order named is taken."""
    unit, exchange = attempt.unit, attempt.exchange
    if not unit.known_skills and not attempt.order.skills:
        return []
    named = [key for key in attempt.order.skills if hooks.skill(key).at is not None]
    has_room = hooks.combo_left(unit) and all(hooks.skill(key).combines for key in attempt.skills)
    if exchange.failed or not (named or has_room):
        return []
    total = SUCCESS_AT if exchange.total is None else exchange.total
    fitting = [
        key
        for key in named or unit.known_skills
        if (at := hooks.skill(key).at) is not None and total >= at and hooks.skill(key).fits(attempt)
    ]
    if named or not fitting:
        return fitting if hooks.combo_left(unit) else []
    options = (*(f"skills:{key}" for key in fitting), NOTHING)
    # Help may bring more skills within reach, and then he is asked afresh.
    question = choice(
        unit, "rule.combo", "rider", options, slot=str(len(fitting)), details={"n": hooks.combo_left(unit)}
    )
    try:
        (pick,) = attempt.ask(question)
    except WaitingError:
        # A question costs a post, so the picks are asked for beside it, unless a skill could change them.
        if not any(key in hooks.outcome for key in fitting):
            choose_picks(attempt, move, outcome_of(attempt, move))
        raise
    return [] if pick == NOTHING else [pick.removeprefix("skills:")]


def outcome_of(attempt: Attempt, move: Move) -> Outcome:
    outcome = move.offer(attempt)
    hooks.outcome.fire(attempt.skills, attempt, outcome)
    return outcome


def choose_picks(attempt: Attempt, move: Move, outcome: Outcome) -> tuple[str, ...]:
    """The order's own picks count if they fit the result. Taking the whole list is no choice."""
    options, count = outcome.options, outcome.count
    if not options or not count:
        return ()
    if len(options) == 1 or (count >= len(options) and not outcome.repeats and outcome.least is None):
        return options * (count if outcome.repeats else 1)
    most = count if outcome.repeats else min(count, len(options))
    given = tuple(str(pick) for pick in attempt.order.picks if pick in options)
    question = choice(
        attempt.unit,
        move.rule,
        "picks_again" if given else "picks" if outcome.least is None else "picks_up_to",
        options,
        least=outcome.least or most,
        most=most,
        repeats=outcome.repeats,
        other=attempt.order.target,
        details={"move": move.rule, "n": most, "given": len(given)},
    )
    return given if question.accepts(given) else attempt.ask(question)
