"""All the commands, gathered into one program."""

import typer

from otryad.cli import backups, games, gm, proofs, quick, rounds
from otryad.text import translator

_ = translator(__name__)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help=_("A game master's tool for tactical games played by post."),
        epilog=_("Any command takes --database URL, to keep the games in PostgreSQL."),
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in (quick, games, rounds, proofs, backups):
        app.add_typer(module.app)
    app.add_typer(gm.app, name="gm")
    return app
