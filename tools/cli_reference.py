"""Write the command reference from the program's own help: `python tools/cli_reference.py`."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import typer

from otryad.cli.app import build_app

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGES = {"en": DOCS / "cli.md", "ru": DOCS / "cli.ru.md"}
FIRST_HEADING = "## otryad\n"


def sections(command, name: str, parent=None) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=100, help_option_names=["-h", "--help"])
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for word, inner in getattr(command, "commands", {}).items():
        yield from sections(inner, word, context)


def page(code: str) -> str:
    """The page's own introduction, then the help. That needs a new process, as it is translated on import."""
    introduction = PAGES[code].read_text(encoding="utf-8").partition(FIRST_HEADING)[0]
    environment = os.environ | {"OTRYAD_LANG": code, "PYTHONIOENCODING": "utf-8"}
    printing = [sys.executable, __file__, "--print"]
    return introduction + subprocess.check_output(printing, env=environment, encoding="utf-8")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    if sys.argv[1:] == ["--print"]:
        print(*sections(typer.main.get_command(build_app()), "otryad"), sep="\n", end="")
    else:
        for code, path in PAGES.items():
            path.write_text(page(code), encoding="utf-8", newline="\n")
