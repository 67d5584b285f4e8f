"""The command line. A command parses, calls one use case and shows its result.

Commands import what they need when they run, so that `otryad roll` never loads a database or a web server.
"""

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from otryad.cli.console import prepare_output
from otryad.text import InputError, translator, windows_zip

_ = translator(__name__)


def main(arguments: Sequence[str] | None = None) -> None:
    import typer

    from otryad.cli.app import build_app
    from otryad.cli.phrasebook import translated

    prepare_output()
    try:
        code = build_app()(
            args=_take_database(sys.argv[1:] if arguments is None else arguments),
            prog_name=windows_zip.command(),
            windows_expand_args=False,
            standalone_mode=False,
        )
        sys.stdout.flush()
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        print(_("The command was carried out, but its output is cut short: the disk is full."), file=sys.stderr)
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try again as it exits.
        code = 1
    except InputError as error:
        print(error, file=sys.stderr)
        code = 2
    except typer.TyperException as error:
        print(translated(error.format_message()), file=sys.stderr)
        code = error.exit_code
    sys.exit(code)


def _take_database(arguments: Sequence[str]) -> list[str]:
    """Move `--database URL`, wherever it stands, to the environment, where worker processes find it too."""
    rest = list(arguments)
    for place, argument in enumerate(rest):
        if argument.startswith("--database="):
            os.environ["OTRYAD_DATABASE"] = rest.pop(place).partition("=")[2]
            break
        if argument == "--database" and place + 1 < len(rest):
            os.environ["OTRYAD_DATABASE"] = rest.pop(place + 1)
            del rest[place]
            break
    return rest
