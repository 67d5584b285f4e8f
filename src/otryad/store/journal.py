"""One game's history: entries are appended, and never changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Row, Select, bindparam, insert, literal, select, update

from otryad.engine.caching import cached
from otryad.engine.fitting import refitted
from otryad.engine.interludes import in_interlude
from otryad.engine.registry import is_installed, load_system
from otryad.engine.round.draft import Draft, Prose
from otryad.engine.round.resolution import Round
from otryad.engine.state import AnyBattle
from otryad.engine.system import AnySystem
from otryad.store import co_gms, codec
from otryad.store.schema import blobs, entries, games
from otryad.text import InputError, StaleError, fold, one_line, translator, unknown

_ = translator(__name__)
T = TypeVar("T")
MAX_NAME = 100
NO_ROUND = 0
DRAFT_KINDS = ("order", "amendment", "answer", "prose")
AS_READ = {"read order": "order", "read answer": "answer"}
"""Parts of a draft that follow from its posts, and are worked out again when those change."""
THREAD_KINDS = ("post", "thread", *AS_READ)
BATTLE_MARKS = ("begin", "shelve")
MARK_KINDS = ("resolve", "undo", *BATTLE_MARKS)
"""Entries that say that something was done. Only "resolve" has a body: the record that the GM was shown."""


class UnknownGameError(InputError):
    pass


class NoSystemError(InputError):
    def __init__(self, game: str, system: str) -> None:
        super().__init__(_("«{game}» needs the system «{system}», which is not installed.", game=game, system=system))
        self.system = system


class Listing(NamedTuple):
    name: str
    system: str
    round: int
    changed_at: str


class JournalEntry(NamedTuple):
    """`version` counts a game's entries from 1. An entry of a draft without a body withdraws its `key`."""

    version: int
    round: int
    kind: str
    key: str
    body: str | None
    at: str


# Built once: every request runs them, and building a query costs more than running it.
_GAME = select(games).where(games.c.folded_name == bindparam("name"))
_PART = select(blobs.c.body).where(blobs.c.game_id == bindparam("game"), blobs.c.digest == bindparam("digest"))
_APPEND = insert(entries)
_SAVE_HEAD = update(games).where(games.c.id == bindparam("game"))


@cached
def _entries(kinds: tuple[str, ...], *, of_round: bool) -> Select[Any]:
    query = select(*(entries.c[name] for name in JournalEntry._fields)).where(entries.c.game_id == bindparam("game"))
    query = query.where(entries.c.round == bindparam("round")) if of_round else query
    return query.where(entries.c.kind.in_([literal(kind) for kind in kinds])) if kinds else query


def list_games(connection: Connection) -> list[Listing]:
    query = select(games.c.name, games.c.system, games.c.round, games.c.changed_at)
    if co_gm := co_gms.confined_to(connection):
        query = query.where(games.c.id == co_gm.game_id)
    return [Listing(*row) for row in connection.execute(query.order_by(games.c.changed_at.desc(), games.c.id.desc()))]


def head_of(connection: Connection, name: str) -> Row[Any]:
    """A game's own row, which can be read whatever has happened to its history."""
    row = connection.execute(_GAME, {"name": fold(name)}).first()
    if row is None or ((co_gm := co_gms.confined_to(connection)) and co_gm.game_id != row.id):
        raise UnknownGameError(str(unknown(_("game"), name, (game.name for game in list_games(connection)))))
    return row


def create_game(connection: Connection, name: str, system_id: str, secret: bytes, *, seeded: bool) -> "Journal":
    name = one_line(name)
    if not fold(name) or max(len(name), len(fold(name))) > MAX_NAME:
        raise InputError(_("A game's name has from 1 to {n} characters.", n=MAX_NAME), field="name")
    if connection.scalar(select(games.c.id).where(games.c.folded_name == fold(name))):
        raise InputError(_("There is already a game called «{name}».", name=name), field="name")
    row = {"name": name, "folded_name": fold(name), "system": system_id, "secret": secret, "seeded": seeded}
    connection.execute(insert(games).values(**row, round=1, version=0, changed_at=_now()))
    return Journal(connection, name)


class Journal:
    """A game within one transaction. `round` is the one being drafted."""

    def __init__(self, connection: Connection, name: str) -> None:
        row = head_of(connection, name)
        if not is_installed(row.system):
            raise NoSystemError(row.name, row.system)
        self.connection = connection
        self.id: int = row.id
        self.name: str = row.name
        self.base = load_system(row.system)
        self.secret: bytes = row.secret
        self.seeded: bool = row.seeded
        self.round: int = row.round
        self.version: int = row.version
        self.changed_at: str = row.changed_at
        self._found: dict[tuple[object, ...], list[JournalEntry]] = {}
        self._fitted: dict[int, AnySystem] = {}
        self._bodies: dict[str, str | None] = {}

    @contextmanager
    def naming_damage(self) -> Iterator[None]:
        try:
            yield
        except codec.DamagedError as error:
            error.game = self.name
            raise

    @property
    def system(self) -> AnySystem:
        """As the present state's catalogue has it; and in a scene, as a scene does."""
        states = self.entries("state", round_number=self.round)
        if not states:
            return self.base
        if (state := states[-1]).version not in self._fitted:
            system = self._system_of(state) if self.base.fit else self.base
            self._fitted[state.version] = in_interlude(system) if codec.is_interlude(state.body or "") else system
        return self._fitted[state.version]

    def _system_of(self, state: JournalEntry) -> AnySystem:
        try:
            with self.naming_damage():
                return codec.system_of(self.base, state.body or "", self._part)
        except codec.DamagedError:
            if self.base.base:
                raise
            return self.base  # A rulebook is known without its battle, and reading that reports the damage.

    def battle(self, version: int | None = None) -> Any:
        """The published state, now or as of an earlier version."""
        return self._state(self.round, version or self.version)

    def draft(self, version: int | None = None) -> Draft[Any]:
        return self._draft(self.round, version or self.version)

    def _draft(self, round_number: int, version: int) -> Draft[Any]:
        parts: dict[str, dict[str, Any]] = {kind: {} for kind in DRAFT_KINDS}
        for entry in self._said((*DRAFT_KINDS, *AS_READ), round_number, version):
            part = parts[AS_READ.get(entry.kind, entry.kind)]
            if entry.body is None:
                part.pop(entry.key, None)
            else:
                part[entry.key] = self.value_of(entry)
        return Draft(parts["order"], parts["amendment"], parts["answer"], parts["prose"].get("", Prose()))

    def said(self, *kinds: str) -> list[JournalEntry]:
        """The entries of these kinds that count in the round being drafted."""
        return self._said(kinds, self.round, self.version)

    def said_when_published(self, round_number: int, *kinds: str) -> list[JournalEntry]:
        """Those that counted in a round when it was last published."""
        return self._said(kinds, round_number, self.entries("publish", round_number=round_number)[-1].version)

    def _said(self, kinds: Sequence[str], round_number: int, version: int) -> list[JournalEntry]:
        """What was said for one battle never counts in another that later takes the same round."""
        marks = (each for each in self.entries(*BATTLE_MARKS) if each.round <= round_number)
        since = max((mark.version for mark in marks if mark.version <= version), default=0)
        return [each for each in self.entries(*kinds, round_number=round_number) if since < each.version <= version]

    def value_of(self, entry: JournalEntry, system: AnySystem | None = None) -> Any:
        if entry.body is None and entry.kind not in ("state", "publish"):
            return None
        with self.naming_damage():
            if entry.kind == "state":
                return codec.decode_battle(self.base, entry.body or "", self._part)
            return codec.decode(system or self.system, entry.kind, entry.body or "")

    def has_draft(self) -> bool:
        """Whether anyone has touched the round since the last publication."""
        query = _entries((*DRAFT_KINDS, *AS_READ, *MARK_KINDS, "publish"), of_round=False)
        latest = self.connection.execute(query.order_by(entries.c.version.desc()).limit(1), {"game": self.id}).first()
        return latest is not None and latest.kind not in ("publish", *BATTLE_MARKS)

    def publications(self, round_number: int) -> list[Round]:
        """Each time that a round was published, oldest first."""
        return [
            Round(
                before := self._state(round_number, entry.version),
                self.value_of(entry, self.base.fitted(before.catalogue)),
                self._state(round_number + 1, entry.version + 1),
            )
            for entry in self.entries("publish", round_number=round_number)
        ]

    def entries(self, *kinds: str, round_number: int | None = None) -> Sequence[JournalEntry]:
        if (asked := (self.version, kinds, round_number)) not in self._found:
            query = _entries(kinds, of_round=round_number is not None)
            rows = self.connection.execute(query, {"game": self.id, "round": round_number})
            # Sorted here: ORDER BY would tempt the planner to walk the whole history by its primary key.
            self._found[asked] = sorted(map(JournalEntry._make, rows))
        return self._found[asked]

    def outline(self) -> Sequence[Any]:
        """Every entry, without its body."""
        query = select(entries.c.version, entries.c.round, entries.c.kind, entries.c.key, entries.c.at)
        return self.connection.execute(query.where(entries.c.game_id == self.id).order_by(entries.c.version)).all()

    def forget_rounds(self) -> None:
        """For a walk through the whole history, which would otherwise keep all of it in memory."""
        self._found = {asked: found for asked, found in self._found.items() if not asked[-1]}
        self._bodies.clear()

    def version_of(self, kind: str, key: str = "") -> int:
        """When one part of the draft was last written; 0 if never."""
        written = self.entries(kind, *(read for read in AS_READ if AS_READ[read] == kind), round_number=self.round)
        return max((each.version for each in written if each.key == key), default=0)

    def check_unchanged(self, kind: str, key: str, seen: int | None) -> None:
        if seen is not None and self.version_of(kind, key) > seen:
            raise StaleError

    def put(self, kind: str, key: str = "", value: object = None, *, seen: int | None = None) -> None:
        """Write one part of the draft, unless it has changed since the version that its author has `seen`."""
        self.check_unchanged(kind, key, seen)
        self._append(kind, key, None if value is None else codec.encode(value))

    def setting(self, key: str, kind: type[T]) -> T | None:
        """Something that the game remembers apart from its rounds, such as aliases. Undo leaves it alone."""
        bodies = [entry.body for entry in self.entries("setting", round_number=NO_ROUND) if entry.key == key]
        with self.naming_damage():
            return codec.decode_setting(key, bodies[-1], kind) if bodies and bodies[-1] else None

    def put_setting(self, key: str, value: object) -> None:
        self._append("setting", key, None if value is None else codec.encode(value), NO_ROUND)

    def put_battle(self, battle: AnyBattle) -> None:
        """Replace the state from which the round being drafted starts."""
        body, parts = codec.encode_battle(refitted(self.base, battle)[1])
        self._put_parts(parts)
        self._append("state", "", body)

    def publish(self, played: Round) -> None:
        self._append("publish", "", codec.encode(played.record))
        self.round += 1
        self.put_battle(played.after)

    def edited_after(self) -> tuple[Any, Any] | None:
        """For a reopened round, the battle as its last publication left it, and as the GM has edited that since."""
        if not (earlier := self.entries("publish", round_number=self.round)):
            return None
        return self._state(self.round + 1, earlier[-1].version + 1), self._state(self.round + 1, self.version)

    def before_edits(self, unit: str) -> Any:
        """The battle as the round began, or as it was when this unit joined it."""
        states = self.entries("state", round_number=self.round)
        marks = (
            *self.entries("publish", round_number=self.round - 1),
            *self.entries(*BATTLE_MARKS, round_number=self.round),
        )
        began = max((each.version for each in marks), default=0)
        # The text is looked at first, since a round may have hundreds of edits.
        likely = (each for each in states if each.version > began and f'"{unit}":' in (each.body or ""))
        battles = map(self.value_of, likely)
        return next(battle for battle in battles if unit in battle.units)

    def reopen(self) -> None:
        """Go back to the last published round. Its draft, and the next round's, are still there."""
        self.round -= 1
        self._append("undo", "", None)

    @contextmanager
    def ahead(self, round_number: int) -> Iterator[None]:
        """For work on the posts of a round that waits behind the reopened one."""
        present, self.round = self.round, round_number
        try:
            yield
        finally:
            self.round = present
        self._save_head()

    def begin(self, battle: AnyBattle) -> None:
        """Start the game's next battle with the round being drafted."""
        self._append("begin", "", None)
        self.put_battle(battle)

    def shelve(self) -> None:
        """Take back the battle that this round opens. `shelved` still has it, and its draft."""
        self.shelve_for(self.ended_battles()[-1])

    def shelve_for(self, battle: AnyBattle) -> None:
        """The same, with another in its place. Before the game's first round there is no battle to go back to."""
        self._append("shelve", "", None)
        self.put_battle(battle)

    def shelved(self, *, interlude: bool = False) -> tuple[Any, Draft[Any]] | None:
        """The latest shelved battle, or scene, that would follow the present one. A battle waits out any scenes."""
        now = self.battle()
        following = 1 if self.round == 1 and not now.interlude else now.number + 1
        for mark in reversed(self.entries("shelve")):
            battle = self._state(mark.round, mark.version)
            is_next = battle.number == following if interlude else battle.ordinal == now.number - now.interludes + 1
            if is_next and bool(battle.interlude) == interlude:
                return battle, self._draft(mark.round, mark.version - 1)
        return None

    def first_rounds(self) -> list[int]:
        """The round with which each of the game's battles begins."""
        return [1, *(mark.round for mark in self._beginnings())]

    def opens_battle(self) -> bool:
        """Whether the round being drafted is the first of a later battle."""
        return self.round in self.first_rounds()[1:]

    def ended_battles(self) -> list[Any]:
        """The earlier battles, each as it was when the next began."""
        return [self._state(mark.round, mark.version) for mark in self._beginnings()]

    def start_of(self, round_number: int) -> Any:
        return self._state(round_number, self.version)

    def _beginnings(self) -> list[JournalEntry]:
        standing: list[JournalEntry] = []
        for mark in self.entries(*BATTLE_MARKS):
            standing = [*standing, mark] if mark.kind == "begin" else standing[:-1]
        return standing

    def parts(self) -> dict[str, str]:
        rows = self.connection.execute(select(blobs.c.digest, blobs.c.body).where(blobs.c.game_id == self.id))
        return dict(sorted((row.digest, row.body) for row in rows))

    def restore(self, history: Sequence[JournalEntry], parts: dict[str, str], round_number: int) -> None:
        """Fill a new game with the history of an exported one."""
        self._put_parts(parts)
        self.connection.execute(_APPEND, [{"game_id": self.id, **entry._asdict()} for entry in history])
        self.round, self.version = round_number, len(history)
        self._save_head()

    def _state(self, round_number: int, version: int) -> Any:
        states = [each for each in self.entries("state", round_number=round_number) if each.version <= version]
        if not states:
            with self.naming_damage():
                raise codec.DamagedError(_("part of its history is missing"))
        return self.value_of(states[-1])

    def _part(self, digest: str) -> str | None:
        if self._bodies.get(digest) is None:
            self._bodies[digest] = self.connection.scalar(_PART, {"game": self.id, "digest": digest})
        return self._bodies[digest]

    def _put_parts(self, parts: dict[str, str]) -> None:
        query = select(blobs.c.digest).where(blobs.c.game_id == self.id, blobs.c.digest.in_(parts))
        for digest in parts.keys() - set(self.connection.scalars(query)):
            self.connection.execute(insert(blobs).values(game_id=self.id, digest=digest, body=parts[digest]))

    def _append(self, kind: str, key: str, body: str | None, round_number: int | None = None) -> None:
        self.version += 1
        self._found.clear()
        entry = JournalEntry(
            self.version, self.round if round_number is None else round_number, kind, key, body, _now()
        )
        self.connection.execute(_APPEND, {"game_id": self.id, **entry._asdict()})
        if co_gm := co_gms.confined_to(self.connection):
            co_gms.sign(self.connection, self.id, {self.version: co_gm.name})
        self._save_head()

    def _save_head(self) -> None:
        head = {"round": self.round, "version": self.version, "changed_at": _now()}
        self.connection.execute(_SAVE_HEAD, {"game": self.id, **head})


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
