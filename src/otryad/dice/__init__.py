"""Dice notation, its exact odds, and the sources of faces."""

from otryad.dice.chances import Odds, odds
from otryad.dice.rolling import RollResult, roll

__all__ = ["Odds", "RollResult", "odds", "roll"]
