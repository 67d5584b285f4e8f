"""Answers that change no game: the calculator and the rulebook."""
