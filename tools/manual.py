"""The README and docs/ as HTML that opens by a double click, with no network. The Windows zip carries it."""

import re
import shutil
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lxml import html
from markdown_it import MarkdownIt

from start import ROOT

COVERS = {"en": "Manual.html", "ru": "Manual.ru.html"}
BANNERS = {
    "en": "[Contents]({cover}) · In this zip Otryad starts by `Otryad.exe`, with nothing to install. "
    "For `otryad …` and `python start.py …`, [run `otryad-cli …`]({docs}/windows.md).",
    "ru": "[Оглавление]({cover}) · В этом архиве «Отряд» запускается файлом `Otryad.exe`, без всякой установки. "
    "Вместо `otryad …` и `python start.py …` [выполняйте `otryad-cli …`]({docs}/windows.ru.md).",
}
PAGE = """<!doctype html>
<html lang="{code}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 56em; margin: auto; padding: 1em; font: 16px/1.5 system-ui, sans-serif; }}
nav, pre {{ padding: .1em 1em; border-radius: 6px; background: #8882; }}
pre {{ padding-block: .7em; overflow-x: auto; }}
code {{ font: .9em Consolas, monospace; }}
table {{ margin-block: 1em; border-collapse: collapse; }}
th, td {{ padding: .3em .7em; border: 1px solid #8886; text-align: left; vertical-align: top; }}
img {{ max-width: 100%; }}
</style>
<nav>{banner}</nav>
{body}
</html>
"""


def write_manual(folder: Path) -> None:
    shutil.copytree(ROOT / "docs" / "images", folder / "docs" / "images")
    for page in (*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")):
        code, top = "ru" if ".ru" in page.suffixes else "en", "." if page.parent == ROOT else ".."
        banner = _rendered(BANNERS[code].format(cover=f"{top}/{COVERS[code]}", docs=f"{top}/docs"))
        text = page.read_text(encoding="utf-8")
        title = escape(text.partition("\n")[0].lstrip("# "))
        whole = PAGE.format(code=code, title=title, banner=banner, body=_rendered(text))
        (folder / _renamed(page.relative_to(ROOT).as_posix())).write_text(whole, encoding="utf-8")


def _renamed(link: str) -> str:
    return link if "://" in link else re.sub(r"\.md(?=#|$)", ".html", re.sub(r"\bREADME\.", "Manual.", link))


def _rendered(text: str) -> str:
    """Headings get the anchors that GitHub gives them, which the pages' links count on."""
    body = html.fragment_fromstring(MarkdownIt().enable("table").render(text), create_parent="div")
    for heading in body.iter("h1", "h2", "h3", "h4"):
        heading.set("id", re.sub(r"[^\w\- ]", "", heading.text_content().lower()).replace(" ", "-"))
    body.rewrite_links(_renamed)
    return html.tostring(body, encoding="unicode")


def broken_links(folder: Path) -> list[str]:
    """Of a written manual: links and pictures that lead to no file or no heading."""
    files = (*(folder / cover for cover in COVERS.values()), *folder.glob("docs/*.html"))
    pages = {file.resolve(): html.fromstring(file.read_text(encoding="utf-8")) for file in files}
    broken = []
    for file, page in pages.items():
        for link in (each for each in map(urlsplit, page.xpath("//@href | //@src")) if not each.scheme):
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            if not target.is_file() or (link.fragment and unquote(link.fragment) not in pages[target].xpath("//@id")):
                broken.append(f"{file.name}: {link.geturl()}")
    return broken
