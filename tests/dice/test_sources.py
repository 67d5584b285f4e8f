import hashlib
import hmac
from collections import Counter

from otryad.dice.sources import NamedDice, new_secret, round_key


def test_a_face_is_the_documented_hmac():
    message = b"".join(len(part).to_bytes(4, "big") + part for part in ("1.1.Джек".encode(), b"10", b"2", b"0"))
    draw = int.from_bytes(hmac.new(b"key", message, hashlib.sha256).digest()[:8], "big")
    assert NamedDice(b"key").face("1.1.Джек", 10, 2) == draw % 10 + 1


def test_faces_are_even():
    dice = NamedDice(round_key(new_secret(1), 1))
    counts = Counter(dice.face(f"roll {n}", 6, 0) for n in range(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert sum((n - 1000) ** 2 / 1000 for n in counts.values()) < 20.5  # chi-squared, p = 0.001


def test_only_a_seed_repeats_a_secret_and_each_round_has_its_key():
    assert new_secret(1) == new_secret(1) != new_secret(2)
    assert new_secret() != new_secret()
    assert round_key(new_secret(1), 1) != round_key(new_secret(1), 2)
