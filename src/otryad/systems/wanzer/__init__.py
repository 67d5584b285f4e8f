"""Wanzers: a squad of walking machines, played as a conversation of 2d6 moves."""
