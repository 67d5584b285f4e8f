"""Where faces come from: the operating system, a typed list, or a key and a name."""

import hashlib
import hmac
import secrets
from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import Protocol

from otryad.text import InputError, translator

_ = translator(__name__)
_DRAWS = 2**64


class Dice(Protocol):
    def face(self, name: str, sides: int, index: int) -> int:
        """The face of die number `index`, from 0, of the roll called `name`."""


def check_face(face: object, sides: int) -> int:
    if isinstance(face, bool) or not isinstance(face, int) or not 1 <= face <= sides:
        raise InputError(_("A d{sides} has no face {face}.", sides=sides, face=face))
    return face


class ListedDice:
    """Faces typed in, in the order rolled; when they run out, the system's secure generator."""

    def __init__(self, faces: Iterable[int] | None = None) -> None:
        if faces is not None and (isinstance(faces, str) or not isinstance(faces, Iterable)):
            raise InputError(_("Dice are a list of faces, such as [3, 4]."))
        self.unused = deque(faces or ())

    def face(self, name: str, sides: int, index: int) -> int:
        return check_face(self.unused.popleft(), sides) if self.unused else secrets.randbelow(sides) + 1


class NamedDice:
    """Faces fixed by a round's key and a roll's name, so that asking again never rerolls."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def face(self, name: str, sides: int, index: int) -> int:
        # Draws past the last whole multiple of `sides` would favour the low faces.
        fair = _DRAWS - _DRAWS % sides
        draws = (int.from_bytes(_sign(self._key, name, sides, index, attempt)[:8]) for attempt in count())
        return next(draw for draw in draws if draw < fair) % sides + 1


def new_secret(seed: int | None = None) -> bytes:
    """A game's secret. One made from a seed is repeatable, and so no secret at all."""
    return secrets.token_bytes(32) if seed is None else _sign(b"", "seed", seed)


def round_key(secret: bytes, round_number: int) -> bytes:
    return _sign(secret, "round", round_number)


def key_hash(key: bytes) -> str:
    """What a post promises: it fixes the key, and tells nothing of it."""
    return hashlib.sha256(key).hexdigest()


def _sign(key: bytes, *parts: str | int) -> bytes:
    """HMAC-SHA256 of the parts as UTF-8 text, each after its length in four big-endian bytes."""
    encoded = [str(part).encode() for part in parts]
    return hmac.digest(key, b"".join(len(part).to_bytes(4) + part for part in encoded), "sha256")
