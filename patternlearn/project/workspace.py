"""An open project's working parts: its log, kept in step with the file, and its corpus and learner, loaded once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patternlearn.cache import Cache
from patternlearn.corpus.annotation import language_of
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.shards import ANNOTATION_VERSION, index_corpus
from patternlearn.progress import Progress, silent
from patternlearn.project.state import Log, State
from patternlearn.project.store import Store, transaction

if TYPE_CHECKING:
    from patternlearn.bootstrap.learner import Learner


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache = Cache(folder / "cache")
        self.lock = threading.RLock()
        self.log = Log()
        self._corpus_version = ""
        self._corpus: Corpus | None = None
        self._documents: list[Document] | None = None
        self._learner: Learner | None = None
        self._background: dict[str, int] = {}
        with self.transaction() as store:
            self.id: str = store.fact("id")
            self.pipeline: str = store.fact("pipeline")
        self.language = language_of(self.pipeline)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Store]:
        """Inside it the log is up to date, whatever other processes have written."""
        with self.lock:
            committed = None
            try:
                with transaction(self.folder, write=write) as store:
                    self._catch_up(store)
                    committed = self.log.last
                    yield store
            except BaseException:
                # The log in memory may hold events that were just rolled back.
                if self.log.last != committed:
                    self.log = Log()
                raise

    def _catch_up(self, store: Store) -> None:
        self.log.extend(store.events(self.log.last))
        if (version := store.fact("corpus_version")) != self._corpus_version:
            self._corpus_version, self._corpus, self._documents, self._learner = version, None, None, None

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

    def documents(self) -> list[Document]:
        with self.transaction() as store:
            if self._documents is None:
                self._documents = store.documents()
            return self._documents

    def corpus(self, progress: Progress = silent) -> Corpus:
        with self.lock:
            if self._corpus is None:
                with self.transaction() as store:
                    texts = store.texts()
                self._corpus = index_corpus(texts, self.pipeline, self.cache, progress)
            return self._corpus

    def learner(self) -> "Learner":
        from patternlearn.bootstrap.learner import Learner

        with self.lock:
            state = self.log.state
            if not self._learner or not self._learner.serves(state.settings) or self._background != state.background:
                self._background = state.background
                self._learner = Learner(
                    self.corpus(), state.settings, self.cache, self.corpus_version, state.background
                )
            return self._learner

    @property
    def is_indexed(self) -> bool:
        return self.cache.has(f"indexed-{self.corpus_version}")

    def index(self, progress: Progress = silent) -> None:
        """Do all slow work now, so that no write has to hold the file's lock through it."""
        with self.lock:
            self.state()
            self.corpus(progress)
            self.learner().prepare(progress)
            if not self.is_indexed:
                self.cache.save(f"indexed-{self.corpus_version}", {})
