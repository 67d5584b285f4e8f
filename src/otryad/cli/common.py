"""The arguments and the output that commands share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, TypeVar

import typer

from otryad.cli.console import as_typed
from otryad.cli.phrasebook import TranslatedCommand
from otryad.text import InputError, at, cause_of, shorten, translator, windows_zip

if TYPE_CHECKING:
    from otryad.games import game as games
    from otryad.store.database import Store

_ = translator(__name__)
P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., None])

Game = Annotated[str, typer.Argument(help=_("The game's name."), show_default=False)]
SystemId = Annotated[
    str, typer.Argument(help=_("skirmish, armymen, wanzer, a starter or your own system."), show_default=False)
]
Json = Annotated[bool, typer.Option("--json", help=_("Print one JSON value."))]
Dice = Annotated[str, typer.Option(help=_("Faces already rolled, in order: 3,4."), show_default=False)]
Seed = Annotated[int | None, typer.Option(help=_("Make the dice repeatable, and so neither secret nor provable."))]
AsUnit = Annotated[str | None, typer.Option("--as", help=_("Only what this unit's player may know."))]
AsGm = Annotated[bool, typer.Option("--gm", help=_("Everything, secrets included."))]
Style = Annotated[str, typer.Option("--format", help=_("dm, phpbb, xenforo, markdown or text."))]
Pairs = Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE", show_default=False)]


def command(app: typer.Typer, name: str, summary: str, example: str, **settings: Any) -> Callable[[F], F]:
    """Register a command with an example in its help."""
    epilog = "\b\n" + _("Example:") + f"\n  {windows_zip.command()} {example}"
    return app.command(
        name, cls=TranslatedCommand, help=summary, short_help=summary, epilog=epilog, context_settings=settings
    )


@contextmanager
def open_store() -> Iterator["Store"]:
    from otryad.store.database import Store

    with closing(Store()) as store:
        yield store


@contextmanager
def open_game(name: str, *, writes: bool = False) -> Iterator["games.Game"]:
    """Print once it is closed: only then is the change sure, and a failure to print must not take it back."""
    from otryad.games import game as games

    with open_store() as store, (games.writing if writes else games.reading)(store, name) as game:
        yield game


def look(name: str, use_case: "games.UseCase[P, T]", /, *args: P.args, **kwargs: P.kwargs) -> T:
    with open_game(name) as game:
        return use_case(game, *args, **kwargs)


def change(name: str, use_case: "games.UseCase[P, T]", /, *args: P.args, **kwargs: P.kwargs) -> T:
    with open_game(name, writes=True) as game:
        return use_case(game, *args, **kwargs)


def read_pairs(pairs: Sequence[str] | None) -> dict[str, object]:
    values: dict[str, object] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(_("«{pair}» should be written as key=value.", pair=shorten(pair)))
        if key in values:
            raise InputError(_("«{key}» is given twice.", key=shorten(key)))
        values[key] = value
    return values


@contextmanager
def reading_file(path: Path, most_bytes: int) -> Iterator[bytes]:
    """A file's bytes, or standard input's for `-`. An error while they are used names the file."""
    from otryad.intake.files import read_file, within_limit

    with at(str(path)):
        yield (
            within_limit(sys.stdin.buffer.read(most_bytes + 1), most_bytes)
            if str(path) == "-"
            else read_file(path, most_bytes)
        )


def write_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write beside the file and rename, so that a failure leaves any older one whole."""
    if str(path) == "-":
        raise InputError(_("Give the name of a file to write; - only stands for standard input."))
    if path.suffix.lower().startswith(".sqlite3"):
        raise InputError(_("{path} is named like the database of your games. Choose another name.", path=path))
    partial = path.parent / f".otryad-{os.getpid()}.part"
    try:
        try:
            with partial.open("wb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(_("{path} cannot be written: {cause}.", path=path, cause=cause_of(error))) from None


def show_json(value: object) -> None:
    import msgspec

    print(msgspec.json.encode(as_typed(value)).decode())


def show(as_json: bool, value: object, *lines: str) -> None:
    if as_json:
        show_json(value)
    else:
        print(*as_typed(lines), sep="\n")


def notify(*notices: str) -> None:
    """Remarks go to standard error, so that what is piped or copied stays clean."""
    for notice in notices:
        print(notice, file=sys.stderr)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 240).print(table)
