"""Small charts, as SVG to put straight into a page.

They hold no styles and no ids. All is drawn in `currentColor`, so a stylesheet colours one through its classes.
"""

from collections.abc import Mapping, Sequence
from html import escape
from math import ceil
from typing import NamedTuple

from otryad.text.spelling import number, percent, shorten

WIDTH = 320
MOST_BARS = 25
_TEXT, _LETTER = 11, 7


class Estimate(NamedTuple):
    """A share with its interval."""

    label: str
    share: float
    low: float
    high: float


def spread_chart(shares: Mapping[int, float], title: str, *, even: bool = False) -> str:
    """A bar for each whole number, such as of damage or rounds. With `even`, a line marks an equal share for all."""
    bars = _gathered(shares)
    top, floor, pitch = 16, 76, min(48, WIDTH / max(1, len(bars)))
    scale = (floor - top) / (max(bars.values(), default=0) or 1)
    every = ceil((max(map(len, bars), default=1) * _LETTER + 8) / pitch)
    tallest = max(bars, key=bars.__getitem__, default=None)
    parts = [_line(0, floor, pitch * len(bars), floor, "axis")]
    for place, (label, share) in enumerate(bars.items()):
        middle, height = (place + 0.5) * pitch, max(1, share * scale) if share else 0
        parts.append(_bar(middle - pitch * 0.4, floor - height, pitch * 0.8, height, f"{label}: {percent(share)}"))
        if not even and share >= 0.005 and (pitch >= 28 or label == tallest):
            parts.append(
                _text(middle, floor - height - 3, f"{round(share * 100)}%" if share < 0.995 else percent(share))
            )
        if place % every == 0:
            parts.append(_text(middle, floor + 13, label))
    if even and bars:
        level = floor - scale / len(bars)
        parts.append(_line(0, level, pitch * len(bars), level, "mark", dashed=True))
    return _svg(floor + 18, title, "spread", parts)


def estimates_chart(rows: Sequence[Estimate], title: str, *, mark: float | None = None) -> str:
    """A row for each share, on a scale up to 100%, with its interval as a whisker. A line shows `mark`."""
    left = min(16, max((len(row.label) for row in rows), default=0)) * _LETTER + 10
    span, pitch = WIDTH - left - 46, 20
    parts = []
    for place, row in enumerate(rows):
        middle = (place + 0.5) * pitch
        tip = f"{row.label}: {percent(row.share)} ({percent(row.low)}–{percent(row.high)})"
        parts += [
            _text(left - 6, middle + 4, shorten(row.label, 16), "end"),
            f'<rect class="track" x="{left:.1f}" y="{middle - 6}" width="{span:.1f}" height="12" opacity="0.1"/>',
            _bar(left, middle - 6, span * row.share, 12, tip),
            _line(left + span * row.low, middle, left + span * row.high, middle, "whisker"),
            _text(WIDTH, middle + 4, percent(row.share), "end"),
        ]
    if mark is not None:
        parts.append(_line(left + span * mark, 0, left + span * mark, pitch * len(rows), "mark", dashed=True))
    return _svg(pitch * len(rows), title, "estimates", parts)


def _gathered(shares: Mapping[int, float]) -> dict[str, float]:
    """From the least value to the greatest, several to a bar if there are too many."""
    if not shares:
        return {}
    least, most = min(shares), max(shares)
    width = ceil((most - least + 1) / MOST_BARS)
    sums = dict.fromkeys(range(least, most + 1, width), 0.0)
    for value, share in shares.items():
        sums[value - (value - least) % width] += share
    return {
        number(first) if width == 1 else f"{number(first)}–{number(first + width - 1)}": min(1, share)
        for first, share in sums.items()
    }


def _svg(height: int, title: str, kind: str, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart {kind}" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'role="img" aria-label="{escape(title)}" fill="currentColor" font-size="{_TEXT}">{"".join(parts)}</svg>'
    )


def _bar(x: float, y: float, width: float, height: float, tip: str) -> str:
    return (
        f'<rect class="bar" x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" opacity="0.55">'
        f"<title>{escape(tip)}</title></rect>"
    )


def _line(x1: float, y1: float, x2: float, y2: float, kind: str, *, dashed: bool = False) -> str:
    look = ' stroke-dasharray="3 3"' if dashed else ' stroke-width="2"' if kind == "whisker" else ""
    return f'<line class="{kind}" x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" stroke="currentColor"{look}/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    if anchor == "middle":
        half = len(text) * _LETTER / 2
        x = min(max(x, half), WIDTH - half)
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
