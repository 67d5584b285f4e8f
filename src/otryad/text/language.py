"""The reader's language, and each package's gettext catalogue."""

import gettext
import io
import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from otryad.text import windows_zip

LANGUAGES = ("ru", "en")
_spoken: ContextVar[str | None] = ContextVar("language", default=None)


def language() -> str:
    """The language chosen with `speaking`, else by OTRYAD_LANG, else by the system's locale."""
    return _spoken.get() or _pick(os.environ.get("OTRYAD_LANG") or _system_locale())


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _spoken.set(_pick(code))
    try:
        yield
    finally:
        _spoken.reset(token)


def _pick(name: str) -> str:
    return "ru" if name.strip().lower().startswith("ru") else "en"


@cache
def _system_locale() -> str:
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    return locale.getlocale()[0] or "en"  # Windows says "Russian_Russia".


class Translator:
    """`_("Round {n}", n=2)`. Values go in after translation, so users' text is never a template."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, message: str, /, **values: object) -> str:
        words = _catalogue(self._folder, language()).gettext(message)
        return (windows_zip.reworded(words) if windows_zip.IS_RUNNING else words).format(**values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        words = _catalogue(self._folder, language()).ngettext(one, many, n)
        return (windows_zip.reworded(words) if windows_zip.IS_RUNNING else words).format(n=n, **values)


def translator(module: str) -> Translator:
    """The translator for a module, which reads the nearest ru.po in or above the module's package."""
    return Translator(Path(sys.modules[module].__file__ or "").parent)


@cache
def _catalogue(folder: Path, code: str) -> gettext.NullTranslations:
    if code != "en":
        for parent in (folder, *folder.parents):
            if (path := parent / f"{code}.po").is_file():
                return _compile(path)
    return gettext.NullTranslations()


@cache
def _compile(path: Path) -> gettext.GNUTranslations:
    # Compiling on first use takes milliseconds, and leaves no binary file to go stale.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
