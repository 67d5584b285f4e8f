from string import Formatter

import pytest

from tools.translations import SOURCE, messages_in_source, read


def fields(text):
    return {name for _literal, name, _spec, _conversion in Formatter().parse(text) if name} - {"gender"}


@pytest.fixture(scope="module")
def in_source():
    return messages_in_source()


@pytest.mark.parametrize("path", sorted(SOURCE.rglob("ru.po")), ids=lambda path: path.parent.name)
def test_every_message_has_a_russian_twin_with_the_same_fields(path, in_source):
    translations = read(path)
    assert set(translations) == in_source[path], "run tools/translations.py"
    for message, translation in translations.items():
        english, forms = (message, [translation]) if isinstance(message, str) else (message[1], translation)
        assert all(form and fields(form) == fields(english) for form in forms), message
