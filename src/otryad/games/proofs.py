"""Promising the keys of a game's dice, and revealing them."""

from collections.abc import Callable
from typing import NamedTuple

from otryad.dice.proof import FORMAT_VERSION, Proof, ProvedRoll, ProvedRound, encode_proof
from otryad.engine.events import Rolled
from otryad.engine.resolution import Round
from otryad.games.access import reading, writing
from otryad.report.fairness import Promise
from otryad.store.database import Store
from otryad.store.journal import Journal
from otryad.store.keyring import Keyring
from otryad.text import translator

_ = translator(__name__)


class Revealed(NamedTuple):
    """`data` is the proof's file."""

    data: bytes
    rounds: int
    warnings: list[str]


def promise(journal: Journal, round_number: int) -> Promise:
    """What the post of a round says of the dice. Round 0 is the opening."""
    keyring, following = Keyring(journal), round_number + 1
    return Promise(
        round=following,
        hash=keyring.hash(following),
        reopened_after_reveal=keyring.is_reopened_after_reveal(round_number),
        key_replaced=round_number > 0 and keyring.is_replaced(round_number),
    )


def reveal_warnings(store: Store, game: str) -> list[str]:
    """What the GM should know before he reveals the keys."""
    with reading(store, game) as journal:
        return _warnings(journal, Keyring(journal))


def reveal_keys(store: Store, game: str, save: Callable[[bytes], None] | None = None) -> Revealed:
    """The proof of every published round. The game remembers that their keys are out, unless `save` fails."""
    with writing(store, game) as journal:
        keyring, rounds, rolls = Keyring(journal), [], []
        for number in range(1, journal.round):
            publications, key = journal.publications(number), keyring.key(number)
            rolls += _rolls(publications[-1])
            rounds.append(
                ProvedRound(
                    round=number,
                    hash=keyring.hash(number),
                    key=key.hex() if key else None,
                    publications=len(publications),
                    reopened_after_reveal=keyring.is_reopened_after_reveal(number),
                    key_replaced=keyring.is_replaced(number),
                )
            )
        proof = Proof(
            format="otryad-proof",
            version=FORMAT_VERSION,
            game=journal.name,
            seeded=journal.seeded,
            last_round=len(rounds),
            rounds=rounds,
            rolls=rolls,
        )
        revealed = Revealed(encode_proof(proof), len(rounds), _warnings(journal, keyring))
        keyring.reveal({each.round for each in rounds if each.key})
        if save:
            save(revealed.data)
        return revealed


def _rolls(played: Round) -> list[ProvedRoll]:
    names = {unit.id: unit.name for unit in (played.before.units | played.after.units).values()}
    return [
        ProvedRoll(
            name=event.name,
            round=played.before.round,
            unit=names.get(event.unit, ""),
            sides=event.sides,
            faces=event.faces,
            given=event.given,
            source=event.faces_from.value,
            forced=event.forced,
        )
        for event in played.record.events
        if isinstance(event, Rolled)
    ]


def _warnings(journal: Journal, keyring: Keyring) -> list[str]:
    if journal.round == 1:
        return [_("Nothing has been published yet, so the proof is empty.")]
    warnings = []
    if not journal.battle().over:
        warnings.append(_("The battle is not over: the proof shows every hidden roll so far, and who made it."))
    if journal.seeded:
        warnings.append(_("This game's dice come from a seed, so its keys prove nothing."))
    if lost := [str(number) for number in range(1, journal.round) if not keyring.key(number)]:
        warnings.append(_("Only the original game has the keys of these rounds: {rounds}.", rounds=", ".join(lost)))
    return warnings
