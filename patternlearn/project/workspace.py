"""An open project: its log, kept in step with its file, and the snapshots that follow from that."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from patternlearn.arrays import one_thread
from patternlearn.cache import Cache
from patternlearn.corpus.annotation import language_of
from patternlearn.corpus.text import DocumentSource, Text, first_shards
from patternlearn.models.learned import Learned
from patternlearn.patterns.items import Item
from patternlearn.project.log.changes import Change, Completed, Decided, PlaceMarked, Refitted, SentencesAnswered
from patternlearn.project.log.log import Log, new_action
from patternlearn.project.log.state import State
from patternlearn.project.storage.documents import ProjectFile, StoredDocuments
from patternlearn.project.storage.store import Store, transaction
from patternlearn.snapshot import Snapshot

Result = TypeVar("Result")

FIRST_PART_SHARDS = 2
CACHE_FOLDER = "cache"
_NOTHING_LEARNED = Learned()


class Writer:
    """One transaction. Its state is up to date, whatever other processes have written."""

    def __init__(self, store: Store, log: Log, action: str | None) -> None:
        self.store, self._log = store, log
        self.is_repeat = bool(action) and action in log.actions
        """Whether an action of this name was recorded before."""
        self.action = new_action() if action is None else action

    @property
    def state(self) -> State:
        return self._log.state

    def record(self, *changes: Change, items: Sequence[Item] = ()) -> int:
        """Returns the number of the last event, under which `items` are kept with their evidence."""
        for change in changes:
            self.store.append(change.kind, change.data, self.action)
        self._log.extend(self.store.rows(self._log.last))
        self.store.add_candidates(self._log.last, items)
        return self._log.last


class Workspace:
    """Its lock guards the log and the file. All slow work is done on snapshots, outside it."""

    def __init__(self, folder: Path, *, first_part: bool = False) -> None:
        """With `first_part`, its text is just the first few shards."""
        self.folder, self.is_first_part = folder, first_part
        self._lock = threading.Lock()
        self._cache, self._parts = Cache(), Cache()
        self._log: Log | None = None
        self._file = ProjectFile(folder, "")
        self.pipeline = ""
        self.state()

    @property
    def file(self) -> ProjectFile:
        return self._file

    @property
    def language(self) -> str:
        return language_of(self.pipeline)

    def state(self) -> State:
        with self.reading() as (state, _):
            return state

    @contextmanager
    def reading(self) -> Iterator[tuple[State, Store]]:
        with self._lock, transaction(self.folder) as store:
            yield self._caught_up(store).state, store

    @contextmanager
    def writing(self, action: str | None = None) -> Iterator[Writer]:
        """All that is recorded inside it is one action. Without a name, that is a new one."""
        with self._lock:
            stored = None
            try:
                with transaction(self.folder, write=True) as store:
                    log = self._caught_up(store)
                    stored = log.last
                    yield Writer(store, log, action)
            except BaseException:
                # The log in memory may hold events that were just rolled back.
                if self._log and self._log.last != stored:
                    self._log = None
                raise

    def record(self, *changes: Change) -> None:
        with self.writing() as writer:
            writer.record(*changes)

    @contextmanager
    def computed(
        self, work: Callable[[State, Snapshot], Result], action: str | None = None
    ) -> Iterator[tuple[Result, Writer]]:
        """Do slow work with no lock held, and then write. If its ground has changed meanwhile, it is done again."""
        while True:
            state = self.state()
            with one_thread():
                result = work(state, self.snapshot(state))
            with self.writing(action) as writer:
                if has_same_ground(state, writer.state):
                    yield result, writer
                    return

    def snapshot(self, state: State | None = None, source: DocumentSource | None = None) -> Snapshot:
        """Of the present state, or of this one. `source` stands in for its documents."""
        state = state or self.state()
        return self._cache.get(
            _snapshot, state, source or self._source(state), self._file, self.pipeline, cache=self._parts
        )

    def _source(self, state: State) -> StoredDocuments:
        whole = StoredDocuments(self._file, state.holdings.size, state.holdings.digest)
        return self._cache.get(_first_part, whole) if self.is_first_part else whole

    def _caught_up(self, store: Store) -> Log:
        file = ProjectFile(self.folder, store.fact("id"))
        # Another project may have taken this one's folder.
        if self._log is None or file != self._file:
            self._file, self.pipeline = file, store.fact("pipeline")
            self._log = Log(store.beginning(), self.language)
        try:
            self._log.extend(store.rows(self._log.last))
        except BaseException:
            self._log = None
            raise
        return self._log


def _snapshot(state: State, source: DocumentSource, file: ProjectFile, pipeline: str, *, cache: Cache) -> Snapshot:
    """`cache` keeps what outlasts a revision."""
    text = cache.get(_text, source, pipeline, file.folder).without(state.holdings.gone)
    load_learned = partial(_learned, file, state, cache)
    return Snapshot(
        text, state.rules, state.settings, state.marks, state.background, load_learned, revision=state.revision
    )


def _learned(file: ProjectFile, state: State, cache: Cache) -> Learned:
    if not state.learned:
        return _NOTHING_LEARNED
    stored: Learned = cache.get(_stored_learned, file, state.stored_arrays)
    labels = [state.names.of(label, state.learned) or label for label in stored.labels]
    renamed: Learned = cache.get(Learned.with_labels, stored, labels)
    return renamed


def _text(source: DocumentSource, pipeline: str, folder: Path) -> Text:
    return Text(source, pipeline, Cache(folder / CACHE_FOLDER))


def _first_part(whole: StoredDocuments) -> StoredDocuments:
    return StoredDocuments(whole.file, len(first_shards(whole, FIRST_PART_SHARDS)), whole.digest)


def _stored_learned(file: ProjectFile, name: str) -> Learned:
    with file.read() as store:
        return Learned.from_arrays(store.arrays(name))


def has_same_ground(before: State, now: State, despite: type[Change] = Refitted) -> bool:
    """A person may go on deciding while work runs: no result overrules them, so none has to be made again."""
    later = now.events[len(before.events) :]
    if [event.number for event in now.events[: len(before.events)]] != [event.number for event in before.events]:
        return False
    by_a_person = all(
        isinstance(change := event.change, PlaceMarked | Completed | SentencesAnswered | despite)
        or (isinstance(change, Decided) and change.source == "person")
        for event in later
    )
    return by_a_person and now.marks.held_out == before.marks.held_out
