import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otryad.report.markup import FORMATS
from otryad.report.messages import render
from otryad.report.post import Letter, Line, Post

POST = Post(
    title="Раунд 2",
    prose="Дым.",
    results=[Line("Гром", "мимо.")],
    mechanics=[Line("Гром", "выпало 9")],
    status=[Line("Гвардия", "Гром (4/4)")],
)


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (
            "dm",
            "[b]Раунд 2[/b]\n[i]Дым.[/i]\n[b]Гром[/b]: мимо.\n"
            "[spoiler][b]Гром[/b]: выпало 9[/spoiler]\n[b]Гвардия[/b]: Гром (4/4)",
        ),
        (
            "phpbb",
            "[b]Раунд 2[/b]\n[i]Дым.[/i]\n[b]Гром[/b]: мимо.\n"
            "[quote][b]Гром[/b]: выпало 9[/quote]\n[b]Гвардия[/b]: Гром (4/4)",
        ),
        ("markdown", "**Раунд 2**\n*Дым.*\n**Гром**: мимо.\n||**Гром**: выпало 9||\n**Гвардия**: Гром (4/4)"),
        ("text", "Раунд 2\n\nДым.\n\nГром: мимо.\n\nГром: выпало 9\n\nГвардия: Гром (4/4)"),
    ],
)
def test_the_shape_of_a_post(style, expected):
    assert render(POST, FORMATS[style]) == [expected]


@pytest.mark.parametrize("style", FORMATS)
def test_names_and_prose_stay_text(style):
    hostile = "[/private][img]x @everyone <@1> ||*_`"
    (message,) = render(Post(title=hostile, prose=hostile, results=[Line(hostile, hostile)]), FORMATS[style])
    assert "@everyone" not in message
    assert "<@1>" not in message
    if style != "text":
        assert "[/private]" not in message
        assert "[img]" not in message
    if style == "markdown":
        assert message.count(r"\|\|\*\_\`") == 4


def test_a_name_that_would_break_a_private_tag_is_never_an_addressee():
    letters = [Letter("1", (name,), (Line("", "secret"),)) for name in ("Джек, сын Джека", 'A"]', "Док", "Лиса")]
    assert re.findall(r"\[private.*", render(POST, FORMATS["dm"], private=letters)[0]) == [
        '[private="Док, Лиса"]secret[/private]'
    ]


text = st.text("абв []/*|@\n😀", max_size=80) | st.just("я" * 1500) | st.just("*😀 " * 400)
lines = st.lists(st.builds(Line, st.sampled_from(["", "Гром", "*" * 200]), text), max_size=12)


@given(st.sampled_from(list(FORMATS)), text, lines, lines, lines)
def test_long_posts_split_with_nothing_lost_and_every_tag_closed(style, prose, results, mechanics, secrets):
    private = [Letter("1", ("Док",), (Line("", "№"), *secrets, Line("", "№")))] if style == "dm" else []
    post = Post(title="Round", prose=prose, results=results, mechanics=mechanics)
    messages = render(post, FORMATS[style], private=private, limit=500)
    said = prose + "".join(line.text for line in [*results, *mechanics, *(secrets if private else ())])
    assert all(sum(message.count(char) for message in messages) == said.count(char) for char in "ая😀")
    for message in messages:
        assert len(message.encode("utf-16-le")) <= 1000
        assert "№" not in re.sub(r"\[private.*?\[/private\]", "", message, flags=re.S)
        if style in ("dm", "phpbb", "xenforo"):
            open_tags = []
            for closing, tag in re.findall(r"\[(/?)(\w+)", message):
                assert open_tags.pop() == tag if closing else not open_tags.append(tag)
            assert open_tags == []
