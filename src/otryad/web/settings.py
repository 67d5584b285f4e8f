"""What a running desk is told: its key, and the names by which it may be reached."""

import hmac
import os
import secrets
from pathlib import Path
from typing import NamedTuple

from otryad.text import InputError, translator

_ = translator(__name__)
KEY_FILE = "desk.key"
SHORTEST_KEY = 20


class Settings(NamedTuple):
    """`hosts` are the names allowed besides `localhost` and plain addresses. `secure` means that HTTPS is in front."""

    key: str
    hosts: tuple[str, ...] = ()
    secure: bool = False

    @property
    def csrf_token(self) -> str:
        return hmac.new(self.key.encode(), b"csrf", "sha256").hexdigest()


def desk_key(folder: Path) -> str:
    """The key is kept beside the games, so that bookmarks and open tabs outlive a restart."""
    path = folder / KEY_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        key = path.read_text(encoding="ascii", errors="ignore").strip() if path.exists() else ""
        if len(key) < SHORTEST_KEY:
            key = secrets.token_urlsafe(24)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="ascii") as file:
                file.write(key)
    except OSError as error:
        raise InputError(_("Cannot keep the key in {path}: {cause}.", path=path, cause=error.strerror)) from None
    return key
