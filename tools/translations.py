"""Bring every package's ru.po in line with the source: `python tools/translations.py`.

A new message is added with its translation in another package, if any. Those no longer in the source are dropped.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

SOURCE = Path(__file__).resolve().parent.parent / "src" / "otryad"
KEYWORDS = {"_": (1,), "plural": (1, 2), "gettext": (1,), "ngettext": (1, 2)}
EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract"}
HEADER = """msgid ""
msgstr ""
"Language: ru\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "
"n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\\n"

"""

MessageId = str | tuple[str, ...]


def catalogue_for(source: Path) -> Path:
    """The nearest ru.po above a file, which is where `otryad.text.translator` looks too."""
    for folder in source.parents:
        if (folder / "ru.po").exists():
            return folder / "ru.po"
    raise SystemExit(f"{source} has messages: make an empty ru.po in its package")


def messages_in_source() -> dict[Path, set[MessageId]]:
    found: dict[Path, set[MessageId]] = defaultdict(set)
    for source in SOURCE.rglob("*"):
        if source.suffix in EXTRACTORS:
            for _line, message, *_rest in extract_from_file(EXTRACTORS[source.suffix], source, KEYWORDS):
                found[catalogue_for(source)].add(message)
    return found


def read(path: Path) -> dict[MessageId, MessageId]:
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file, locale="ru") if message.id}


def write(path: Path, translations: dict[MessageId, MessageId]) -> None:
    catalogue = Catalog(locale="ru")
    for message, translation in translations.items():
        catalogue.add(message, translation).flags.clear()
    with path.open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, catalogue, width=0, omit_header=True, sort_output=True)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    wanted = messages_in_source()
    catalogues = {path: read(path) for path in SOURCE.rglob("ru.po")}
    anywhere = {message: words for own in catalogues.values() for message, words in own.items() if words}
    for path, own in catalogues.items():
        write(path, {message: own.get(message) or anywhere.get(message, "") for message in wanted[path]})
