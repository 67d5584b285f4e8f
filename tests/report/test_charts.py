from xml.etree import ElementTree

import pytest

from otryad.report.charts import MOST_BARS, spread_chart


def bars(svg):
    return [part for part in ElementTree.fromstring(svg) if part.get("class") == "column"]


def test_bars_are_in_proportion_and_a_value_that_never_comes_leaves_a_gap():
    heights = [float(bar.get("height")) for bar in bars(spread_chart({0: 0.25, 2: 0.75}, "damage"))]
    assert heights == pytest.approx([heights[2] / 3, 0, heights[2]])


def test_a_wide_spread_is_gathered_into_few_bars():
    drawn = bars(spread_chart(dict.fromkeys(range(1, 101), 0.01), "d100", even=True))
    assert len(drawn) == MOST_BARS
    assert drawn[0][0].text == "1–4: 4%"


def test_names_stay_text_and_nothing_is_styled_inline():
    name = '<script a="b">&'
    svg = spread_chart({1: 1}, name, even=True)
    assert ElementTree.fromstring(svg).get("aria-label") == name
    assert "style" not in svg


def test_an_empty_chart_is_still_a_picture():
    assert bars(spread_chart({}, "")) == []
