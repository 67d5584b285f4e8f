"""Orders from a pasted thread, or from one player's own words."""

import re
import unicodedata
from collections.abc import Mapping, Reversible, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from otryad.engine.language.laws import DEED
from otryad.engine.round.posts import Firmness, Posted, Reading
from otryad.engine.secrets.audience import Reader
from otryad.engine.secrets.knowledge import reader_for
from otryad.engine.state import AnyBattle, Order, Unit
from otryad.engine.system import AnySystem
from otryad.intake.authors import Authors
from otryad.intake.files import plain_lines, within_limit
from otryad.intake.forum_dice import take_rolls, with_rolls
from otryad.intake.posts import Post, is_html, split_thread, without_quotations
from otryad.intake.posts.privacy import mark_open
from otryad.intake.prose.guessing import Guesser
from otryad.intake.prose.rollers import is_anothers
from otryad.intake.prose.vocabulary import grammar, lexicon
from otryad.intake.prose.words import words_of
from otryad.text import InputError, translator

_ = translator(__name__)
_BESIDE_A_ROLL = 4
MAX_BYTES = 2_000_000
MAX_HTML_BYTES = 10_000_000
MAX_POSTS = 2000
MAX_POST_LENGTH = 50_000
"""Of a longer post only the end is read, which is where an order stands."""


def read_posts(battle: AnyBattle, text: str, aliases: Mapping[str, str], html: str = "") -> list[Post]:
    """`html` is the clipboard's HTML of the same selection. The `text` may be a saved page itself."""
    within_limit(html.encode(errors="replace"), MAX_HTML_BYTES)
    within_limit(text.encode(errors="replace"), MAX_HTML_BYTES if is_html(text) else MAX_BYTES)
    authors, text, html = Authors(battle.units.values(), aliases), _plain(text), _plain(html)
    posts = split_thread(text, authors, html)
    if len(posts) > MAX_POSTS:
        raise InputError(_("Paste at most {n} posts at once.", n=MAX_POSTS))
    mark_open(posts, text, html, lambda text, html: split_thread(text, authors, html))
    return posts


def read_order(
    system: AnySystem, battle: AnyBattle, unit: Unit, text: str, aliases: Mapping[str, str] | None = None
) -> Order | None:
    """His own order alone."""
    order: Order | None = read_words(system, battle, unit, text, aliases).order
    return order


def read_words(
    system: AnySystem, battle: AnyBattle, unit: Unit, text: str, aliases: Mapping[str, str] | None = None
) -> Reading[Any]:
    """A player's own words, read against his view alone. Nobody has seen him roll, so his dice are left out."""
    if len(text) > MAX_POST_LENGTH:
        raise InputError(_("An order has at most {n} characters.", n=MAX_POST_LENGTH), field="text")
    reader = OrderReader(system, battle, aliases or {}, for_gm=False)
    reading = reader.read(unit, without_quotations(_plain(text), set()))
    return replace(reading, order=reading.order and replace(reading.order, text=text.strip()))


class OrderReader:
    """A writer's words name only units in his view. `for_gm`, they also name those that he has merely not spotted,
    since the GM may have described them; the rules then object. A unit that the GM has hidden is never named.
    """

    def __init__(self, system: AnySystem, battle: AnyBattle, aliases: Mapping[str, str], *, for_gm: bool) -> None:
        self._system, self._battle, self._aliases, self._for_gm = system, battle, aliases, for_gm
        self._lexicon = lexicon(system.book)
        self._guessers: dict[Reader, Guesser] = {}

    @property
    def dice_fields(self) -> tuple[str, ...]:
        return "dice", *self._lexicon.vocabulary.pools

    def read(
        self, unit: Unit, words: str, earlier: Order | None = None, others: Reversible[Order] = ()
    ) -> Reading[Any]:
        """`words` are the writer's own. He may correct his `earlier` order, or follow one of the `others`."""
        prose, rolls = take_rolls(words)
        if self._battle.interlude:
            return self._read_in_scene(unit, prose, rolls)
        rethought = self._guesser(unit).rethought(unit, prose)
        commands = self._guesser(unit).commands(unit, rethought.text)
        is_play = bool(commands.orders or rethought.withdrawn)
        # A roll's label may name the very deed that he withdrew.
        read = partial(self._read, unit, words, commands.rest, is_play=is_play, by_labels=not rethought.withdrawn)
        reading = read(rolls, earlier, others)
        if commands.orders and reading.order and reading.firmness is Firmness.FAINT and not reading.order.target:
            reading = Reading(rolls=reading.rolls, offers=reading.guesses[:1])  # «…, — машу я рукой».
        reading = replace(
            reading,
            commands=commands.orders,
            is_talk=reading.is_talk and not commands.orders,
            gave=(*reading.gave, *commands.words),
            faults=(*reading.faults, *commands.faults),
        )
        return rethought.settled(reading)

    def marks(self, unit: Unit, words: str, reading: Reading[Any]) -> tuple[str, ...]:
        """What to show as having given its order. Until the reading is done, `gave` must hold whole clauses."""
        if not reading.gave:
            return reading.gave
        return self._guesser(unit).rethought(unit, take_rolls(words)[0]).as_written(reading.gave)

    def _read(
        self,
        unit: Unit,
        words: str,
        prose: str,
        rolls: Sequence[Posted],
        earlier: Order | None,
        others: Reversible[Order],
        *,
        is_play: bool,
        by_labels: bool,
    ) -> Reading[Any]:
        guess = partial(self._guess, unit, prose, is_play=is_play, by_labels=by_labels)
        reading = guess(rolls, earlier, others)
        if earlier and earlier.text and self._system.pace.one_order_each and _goes_on(prose, reading):
            begun = take_rolls(without_quotations(earlier.text, set()))[0].strip(" \n.")
            begun = self._guesser(unit).commands(unit, self._guesser(unit).rethought(unit, begun).text).rest
            whole = self._guess(unit, f"{begun} {prose}", rolls, None, ())
            if whole.order and whole.order != replace(earlier, dice=(), text="", sure=whole.order.sure):
                reading = replace(whole, order=replace(whole.order, sure=False), firmness=Firmness.FIRM)
                reading.faults += (_("this was read as the rest of his post before."),)
        order = reading.order or earlier
        is_order = reading.order is not None and reading.order.sure
        own = self._own_rolls(unit, words, rolls, order.target if order else None, is_order=is_order)
        if len(own) < len(rolls):
            reading = guess(own, earlier, others)
            left = "», «".join(roll.text for roll in rolls if roll not in own)
            reading.faults += (_("«{roll}» was not used: it seems to be somebody else's roll, or a trial.", roll=left),)
        elif own and earlier and not reading.order and len(words_of(prose)) > _BESIDE_A_ROLL:
            reading.faults += (
                _("the post says more than «{roll}»: see that this roll is for his order.", roll=own[0].text),
            )
        return replace(reading, rolls=tuple(own))

    def _read_in_scene(self, unit: Unit, prose: str, rolls: Sequence[Posted]) -> Reading[Any]:
        """Whatever he says is a deed. Bare dice are for his last one."""
        if not prose.strip() or (rolls and not words_of(prose)) or DEED not in self._system.rules.actions:
            return Reading(rolls=tuple(rolls), is_talk=not rolls)
        return Reading(order=self._system.order.of(unit, DEED), rolls=tuple(rolls))

    def _own_rolls(
        self, unit: Unit, words: str, rolls: Sequence[Posted], target: str | None, *, is_order: bool
    ) -> list[Posted]:
        passage = partial(self._guesser(unit).passage, unit)
        if rolls and not is_order and passage(words).has("@trial"):
            return []
        leads = ((roll, filter(None, (_lead_in(words, roll), roll.comment))) for roll in rolls)
        return [roll for roll, texts in leads if not any(is_anothers(passage(text), target) for text in texts)]

    def _guess(
        self,
        unit: Unit,
        prose: str,
        rolls: Sequence[Posted],
        earlier: Order | None,
        others: Reversible[Order],
        *,
        is_play: bool = False,
        by_labels: bool = True,
    ) -> Reading[Any]:
        guesser, has_rolled = self._guesser(unit), is_play or any(roll.sides for roll in rolls)
        guess = partial(guesser.guess, unit, prose, earlier, others, has_rolled=has_rolled)
        labels = ". ".join(dict.fromkeys(filter(None, (roll.comment for roll in rolls if by_labels))))
        cues = self._lexicon.vocabulary.cues.values()
        names_a_weapon = labels and any(self._lexicon.holds(cue.labels, labels) for cue in cues)
        reading = guess(labels=labels if names_a_weapon else "")
        if labels and not names_a_weapon and not (reading.order and reading.order.sure):
            # A roll's label may be all that tells the action: «Результат броска 1D10: 4 - "по Вожаку"».
            told = guess(labels=labels)
            # But most only name a stat, which several actions roll.
            action = reading.order.action if reading.order and reading.firmness is not Firmness.FAINT else None
            if told.order and (told.order.sure or action in (None, told.order.action)):
                reading = told
        return reading

    def read_rolls(self, words: str) -> Reading[Any]:
        return Reading(rolls=tuple(take_rolls(words)[1]))

    def with_rolls(self, order: Order, rolls: Sequence[Posted]) -> tuple[Order, list[str]]:
        return with_rolls(order, rolls, self._lexicon)

    def _guesser(self, unit: Unit) -> Guesser:
        reader = reader_for(self._battle, unit)
        if reader not in self._guessers:
            view = self._system.known(self._battle, reader)
            unhidden = {key: each for key, each in self._battle.units.items() if self._for_gm and not each.hidden}
            self._guessers[reader] = Guesser(self._system, view, unhidden | view.units, self._aliases)
        return self._guessers[reader]


def _plain(text: str) -> str:
    """A Mac may save «й» and «ё» as two signs each."""
    return unicodedata.normalize("NFC", plain_lines(text))


def _lead_in(words: str, roll: Posted) -> str:
    """The words of its clause before a roll."""
    start = words.find(roll.text[:12])
    return re.split(r"[.,;!?()\n]", words[max(0, start - 60) : start])[-1].strip() if start > 0 else ""


def _goes_on(prose: str, reading: Reading[Any]) -> bool:
    """In a chat an order may come in pieces: «бегу к баррикаде», «и стреляю»; «стреляю», «в третьего»."""
    words = words_of(prose[:200])
    if not words or reading.corrects or not prose.lstrip()[:1].islower():
        return False
    is_its_end = words[0].text in grammar("at", "towards") and len(words) <= 4 and not reading.gave[1:]
    return is_its_end or (words[0].text in ("и", "затем", "and", "then") and reading.order is not None)
