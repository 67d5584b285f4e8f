import doctest
import re

import pytest

from tools import cli_reference

ROOT = cli_reference.DOCS.parent
READMES = sorted(ROOT.glob("README*.md"))
PAGES = sorted(cli_reference.DOCS.glob("*.md"))


def prose(page):
    return re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))


def links(page):
    return [link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("code", cli_reference.PAGES)
def test_the_command_reference_is_what_help_prints(code):
    written = cli_reference.PAGES[code].read_text(encoding="utf-8")
    assert written == cli_reference.page(code), "run tools/cli_reference.py"


@pytest.mark.parametrize("page", READMES + PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, _hash, anchor in links(page):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_the_readme_leads_to_every_page_in_one_language_or_the_other(readme):
    topics = {(ROOT / file).name.partition(".")[0] for file, _hash, _anchor in links(readme)}
    assert {page.name.partition(".")[0] for page in PAGES} <= topics


@pytest.mark.parametrize("readme", READMES, ids=lambda page: page.name)
def test_the_readmes_python_is_true(readme, monkeypatch):
    monkeypatch.setenv("OTRYAD_LANG", "ru" if ".ru" in readme.suffixes else "en")
    text = readme.read_text(encoding="utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, readme.name, None, 0))
    assert results.attempted
    assert not results.failed
