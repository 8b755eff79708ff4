"""An open project's working parts: its log, kept in step with the file, and its corpus and learner, loaded once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from patternlearn.cache import Cache
from patternlearn.corpus.annotation import language_of
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import Layers, given_layers
from patternlearn.corpus.shards import ANNOTATION_VERSION, index_corpus
from patternlearn.estimation.learned import Learned
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.progress import Progress, silent
from patternlearn.project.state import Log, State
from patternlearn.project.store import Store, transaction

if TYPE_CHECKING:
    from patternlearn.bootstrap.learner import Learner


Part = TypeVar("Part")


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache = Cache(folder / "cache")
        self.lock = threading.RLock()
        self.log = Log()
        self._corpus_version = ""
        self._store: Store | None = None
        self._parts: dict[str, tuple[object, Any]] = {}
        with self.transaction() as store:
            self.id: str = store.fact("id")
            self.pipeline: str = store.fact("pipeline")
        self.language = language_of(self.pipeline)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Store]:
        """Inside it the log is up to date, whatever other processes have written."""
        with self.lock:
            if self._store and not write:
                yield self._store
                return
            committed = None
            try:
                with transaction(self.folder, write=write) as store:
                    self._catch_up(store)
                    committed, self._store = self.log.last, store
                    yield store
            except BaseException:
                # The log in memory may hold events that were just rolled back.
                if self.log.last != committed:
                    self.log = Log()
                raise
            finally:
                self._store = None

    def _catch_up(self, store: Store) -> None:
        self.log.extend(store.events(self.log.last))
        if (version := store.fact("corpus_version")) != self._corpus_version:
            self._corpus_version, self._parts = version, {}

    def record(self, store: Store, kind: str, data: dict[str, Any], action: str) -> int:
        number = store.append(kind, data, action)
        self._catch_up(store)
        return number

    def state(self) -> State:
        with self.transaction():
            return self.log.state

    @property
    def corpus_version(self) -> str:
        return f"{self._corpus_version}.{ANNOTATION_VERSION}"

    def part(self, name: str, basis: object, make: Callable[[], Part]) -> Part:
        """Something that is slow to make, made again only when its basis or the corpus has changed."""
        with self.lock:
            if name not in self._parts or self._parts[name][0] != basis:
                self._parts[name] = basis, make()
            part: Part = self._parts[name][1]
            return part

    def _read(self, read: Callable[[Store], Part]) -> Part:
        with self.transaction() as store:
            return read(store)

    def documents(self) -> list[Document]:
        return self.part("documents", None, lambda: self._read(Store.documents))

    def corpus(self, progress: Progress = silent) -> Corpus:
        return self.part(
            "corpus", None, lambda: index_corpus(self._read(Store.texts), self.pipeline, self.cache, progress)
        )

    def layers(self) -> Layers:
        lists = dict(self.log.state.rules.word_lists)
        return self.part(
            "layers", lists, lambda: Layers(self.corpus(), lists, given_layers(self.corpus(), self.documents()))
        )

    def matcher(self) -> Matcher:
        return self.part("matcher", self.layers(), lambda: Matcher(self.corpus(), self.layers()))

    def labeller(self) -> Labeller:
        fuzzy = self.log.state.settings.fuzzy
        return self.part("labeller", fuzzy, lambda: Labeller(self.corpus(), fuzzy=fuzzy))

    def embeddings(self, encoder: str) -> Embeddings:
        return self.part("embeddings", encoder, lambda: Embeddings(encoder, self.cache))

    def learned(self) -> Learned:
        name = self.log.state.learned
        return self.part(
            "learned", name, lambda: Learned.from_arrays(self._read(lambda s: s.arrays(name))) if name else Learned()
        )

    def learner(self) -> "Learner":
        from patternlearn.bootstrap.learner import INDEXED_SETTINGS, Learner

        state, matcher, labeller = self.log.state, self.matcher(), self.labeller()
        basis = matcher, labeller, state.background, state.settings.model_dump(include=INDEXED_SETTINGS)
        return self.part(
            "learner",
            basis,
            lambda: Learner(
                matcher,
                labeller,
                state.settings,
                self.cache,
                self.corpus_version,
                state.background,
                self.embeddings(state.settings.encoder),
            ),
        )

    @property
    def is_indexed(self) -> bool:
        return self.cache.has(f"indexed-{self.corpus_version}")

    def index(self, progress: Progress = silent) -> None:
        """Do all slow work now, so that no write has to hold the file's lock through it."""
        with self.lock:
            self.state()
            self.corpus(progress)
            if self.log.state.rules.terms:
                self.learner().prepare(self.log.state.settings, progress)
            if not self.is_indexed:
                self.cache.save(f"indexed-{self.corpus_version}", {})
