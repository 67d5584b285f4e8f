"""Starting a bot. Its token comes from the environment, and reaches no log and no error."""

import importlib
import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from otryad.text import InputError, translator

_ = translator(__name__)


class _Redacting(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(message)s", "%H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return _redact(super().format(record), self._token)


def run_bot(platform: str) -> None:
    """`platform` names a module here, and the extra that it needs."""
    variable = f"OTRYAD_{platform.upper()}_TOKEN"
    token = os.environ.get(variable, "").strip().strip("\"'")  # Windows' `set` keeps the quotes.
    if not token:
        raise InputError(_("Put the bot's token in the environment variable {variable}.", variable=variable))
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(_("What {variable} holds is not a token.", variable=variable))
    try:
        door = importlib.import_module(f"otryad.bots.{platform}")
    except ModuleNotFoundError as error:
        raise InputError(
            _(
                "This bot needs the library {name}. In Otryad’s folder run: python start.py bot {platform}, "
                'or pip install ".[{platform}]".',
                name=error.name,
                platform=platform,
            )
        ) from None
    from otryad.store.database import Store

    with closing(Store()) as store, logging_without(token):
        try:
            door.run(store, token)
        except InputError as error:
            raise InputError(_redact(str(error), token)) from None
        except Exception:
            logging.getLogger(__name__).exception(_("The bot has stopped."))
            raise SystemExit(1) from None


@contextmanager
def logging_without(token: str) -> Iterator[None]:
    """Log to standard error. Telegram's addresses hold the token, and network errors quote them."""
    handler, root = logging.StreamHandler(), logging.getLogger()
    handler.setFormatter(_Redacting(token))
    logging.getLogger(__package__).setLevel(logging.INFO)
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)


def _redact(text: str, token: str) -> str:
    # Only what follows Telegram's colon is secret, and an address may spell the colon otherwise.
    return text.replace(token.rpartition(":")[2] or token, "***")
