"""What is read the quick way comes out as it would the long way."""

import pytest

from otryad.engine.registry import load_system, system_ids
from otryad.games.setup import sources
from otryad.intake.files import decode_text
from otryad.intake.packs import apply_pack
from otryad.text import LANGUAGES, speaking


@pytest.mark.parametrize("system_id", system_ids())
def test_a_sample_is_listed_by_its_battles_title_in_each_language(system_id):
    system, listed = load_system(system_id), []
    for code in LANGUAGES:
        with speaking(code):
            listed.append(sources.sample_titles(system))
            assert listed[-1] == {name: sources.from_sample(system, name).battle.title for name in system.book.samples}
    assert listed[0] != listed[1]


@pytest.mark.parametrize("system_id", system_ids())
def test_an_empty_pack_does_what_one_with_only_a_title_does(system_id):
    system = load_system(system_id)
    one, other = system.empty_battle(), system.empty_battle()
    assert apply_pack(system, one, {}) == apply_pack(system, other, {"title": "Nothing"}) == []
    assert one == other


def test_utf16_that_is_also_valid_utf8_is_not_taken_for_it():
    text = "имя;игрок\nГром;да\nВожак;нет\n"
    data = text.encode("utf-16-le")
    assert data.decode() != text
    assert decode_text(data) == text
