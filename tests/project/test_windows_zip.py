"""What differs in the Windows zip: it carries the manual, and its command has another name."""

import re
import sys

import pytest

from otryad.bots import running
from otryad.text import InputError, speaking, translator, windows_zip
from tools import manual, translations


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    manual.write_manual(folder := tmp_path_factory.mktemp("zip"))
    return folder


@pytest.fixture
def in_the_zip(monkeypatch):
    monkeypatch.setattr(windows_zip, "IS_RUNNING", True)


def test_every_link_and_picture_of_the_manual_works(unpacked):
    assert manual.broken_links(unpacked) == []
    guide = (unpacked / "docs/guide.ru.html").read_text(encoding="utf-8")
    assert all(part in guide for part in ("<table>", 'src="images/orders.ru.png"', 'href="../Manual.ru.html"'))
    (unpacked / "docs/images/orders.ru.png").unlink()
    assert "guide.ru.html: images/orders.ru.png" in manual.broken_links(unpacked)


def test_every_message_names_only_commands_and_pages_that_the_zip_has(unpacked):
    catalogues = map(translations.read, translations.SOURCE.rglob("ru.po"))
    said = windows_zip.reworded("\n".join(str(words) for each in catalogues for pair in each.items() for words in pair))
    assert re.findall(r".*(?:\botryad |docs/).*", said) == []
    pages = set(re.findall(r"docs\\([\w.-]+\w)", said))
    assert "hosting.ru.html" in pages
    assert [page for page in pages if not (unpacked / "docs" / page).is_file()] == []


def test_a_users_own_words_are_left_as_they_are(in_the_zip):
    with speaking("en"):
        assert translator(__name__)("otryad post «{game}»", game="otryad 2") == "otryad-cli post «otryad 2»"


def test_a_bot_does_not_send_him_to_a_start_py_that_is_not_there(in_the_zip, monkeypatch):
    monkeypatch.setenv("OTRYAD_TELEGRAM_TOKEN", "1:token")
    monkeypatch.setitem(sys.modules, "otryad.bots.telegram", None)
    with pytest.raises(InputError, match=r"no bots.*docs\\bots\.html"):
        running.run_bot("telegram")
