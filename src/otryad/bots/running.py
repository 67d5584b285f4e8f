"""Starting a bot. Neither its token nor its proxy's password reaches a log or an error."""

import importlib
import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from otryad.bots.proxies import Proxy, read_proxy
from otryad.text import InputError, translator, windows_zip

_ = translator(__name__)


class _Redacting(logging.Formatter):
    def __init__(self, token: str, proxy: Proxy | None) -> None:
        super().__init__("%(asctime)s %(message)s", "%H:%M:%S")
        self._token, self._proxy = token, proxy

    def format(self, record: logging.LogRecord) -> str:
        return _redact(super().format(record), self._token, self._proxy)


def run_bot(platform: str, proxy_address: str | None = None) -> None:
    """`platform` names a module here, and the extra that it needs."""
    variable = f"OTRYAD_{platform.upper()}_TOKEN"
    token = _bare(os.environ.get(variable, ""))
    if not token:
        raise InputError(_("Put the bot's token in the environment variable {variable}.", variable=variable))
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(_("What {variable} holds is not a token.", variable=variable))
    address = _bare(os.environ.get("OTRYAD_PROXY", "") if proxy_address is None else proxy_address)
    proxy = read_proxy(address) if address else None
    try:
        door = importlib.import_module(f"otryad.bots.{platform}")
        if proxy:
            importlib.import_module("otryad.bots.tunnel")
    except ModuleNotFoundError as error:
        if windows_zip.IS_RUNNING:
            raise InputError(
                _("The Windows zip has no bots. They need Otryad with Python: see docs/bots.md.")
            ) from None
        raise InputError(
            _(
                "This bot needs the library {name}. In Otryad’s folder run: python start.py bot {platform}, "
                'or pip install ".[{platform}]".',
                name=error.name,
                platform=platform,
            )
        ) from None
    from otryad.store.database import Store

    with closing(Store()) as store, logging_without(token, proxy):
        try:
            door.run(store, token, proxy)
        except InputError as error:
            raise InputError(_redact(str(error), token, proxy)) from None
        except Exception:
            logging.getLogger(__name__).exception(_("The bot has stopped."))
            raise SystemExit(1) from None


@contextmanager
def logging_without(token: str, proxy: Proxy | None = None) -> Iterator[None]:
    """Log to standard error. Telegram's addresses hold the token, and network errors quote them."""
    handler, root = logging.StreamHandler(), logging.getLogger()
    handler.setFormatter(_Redacting(token, proxy))
    logging.getLogger(__package__).setLevel(logging.INFO)
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)


def _bare(value: str) -> str:
    return value.strip().strip("\"'")  # Windows' `set` keeps the quotes.


def _redact(text: str, token: str, proxy: Proxy | None) -> str:
    # Only what follows Telegram's colon is secret, and an address may spell the colon otherwise.
    secrets = (token.rpartition(":")[2] or token, *(proxy.secrets if proxy else ()))
    for secret in sorted(secrets, key=len, reverse=True):  # One may be part of another.
        text = text.replace(secret, "***")
    return text
