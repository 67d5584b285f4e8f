"""Publishing a round, and taking it back."""

from otryad.games.access import drafting, play, reading, writing
from otryad.games.upgrades import changed_by_upgrade
from otryad.store.database import Store
from otryad.store.journal import StaleError
from otryad.text import InputError, translator

_ = translator(__name__)


def publish(store: Store, game: str, *, seen: int | None = None, once: bool = False) -> int:
    """Advance the game, and return the round published. `seen` is the version of the draft that the GM read.

    Where he names none, `once` keeps a repeated request from also playing the next round, which nobody has touched.
    """
    with drafting(store, game) as journal:
        if seen is not None and seen != journal.version:
            raise StaleError(_("The draft has changed since you read it. Look at it again."))
        if once and seen is None and not journal.has_draft() and journal.round not in journal.first_rounds():
            raise StaleError(
                _(
                    "Round {n} is already published. To go on, give orders or resolve the next round.",
                    n=journal.round - 1,
                )
            )
        journal.publish(play(journal))
        return journal.round - 1


def upgrade_changes(store: Store, game: str) -> list[str]:
    """How a new release has changed the draft since the GM last saw it."""
    with reading(store, game) as journal:
        return changed_by_upgrade(journal)


def undo(store: Store, game: str) -> int:
    """Reopen the last published round as a draft, and return its number.

    A battle with no published round yet is shelved instead, and the game is back where the last one ended.
    """
    with writing(store, game) as journal:
        if journal.round == 1:
            raise InputError(_("Nothing has been published yet."))
        if journal.opens_battle():
            journal.shelve()
        else:
            journal.reopen()
        return journal.round
