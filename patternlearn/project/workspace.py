"""An open project's working parts: its log, kept in step with the file, and its corpus and learner, loaded once."""

import re
import threading
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from patternlearn.cache import Cache
from patternlearn.corpus.annotation import language_of, untagged
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.layers import Layers, given_layers, given_places
from patternlearn.corpus.shards import ANNOTATION_VERSION, index_corpus, split_into_shards
from patternlearn.errors import InputError
from patternlearn.estimation.estimator import word_vectors
from patternlearn.estimation.learned import Learned
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.progress import Progress, silent
from patternlearn.project.log import Log
from patternlearn.project.settings import Settings
from patternlearn.project.state import State
from patternlearn.project.store import Store, transaction

if TYPE_CHECKING:
    from patternlearn.bootstrap.learner import Learner


Part = TypeVar("Part")
_FIRST_SHARDS, _LARGE_SHARDS = 2, 10


class Workspace:
    def __init__(self, folder: Path, *, first_part: bool = False) -> None:
        """With `first_part`, its corpus is just the first few shards."""
        self.folder, self.is_first_part = folder, first_part
        self.cache = Cache(folder / "cache")
        self.lock = threading.RLock()
        self.log = Log()
        self.id = self._corpus_version = ""
        self._store: Store | None = None
        self._parts: dict[str, tuple[object, Any]] = {}
        with self.transaction() as store:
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
        if (identity := store.fact("id")) != self.id:
            # Another project may have taken this one's folder.
            self.id, self.log, self._parts = identity, Log(), {}
        self.log.extend(store.events(self.log.last))
        if (version := store.fact("corpus_version")) != self._corpus_version:
            # It becomes part of file names.
            if not re.fullmatch(r"[0-9a-f]+", str(version)):
                raise InputError(f"{self.folder} is damaged: its corpus has no version. Restore it from a copy.")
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
        """Names the text that the learners see."""
        held_out = sorted(self.log.state.held_out)
        return (
            f"{self._corpus_version}.{ANNOTATION_VERSION}"
            + ".first" * self.is_first_part
            + (f".{zlib.crc32(repr(held_out).encode()):x}" if held_out else "")
        )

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

    def serialized(self) -> bytes:
        return self._read(lambda store: store.sql.serialize())

    def _view(self, learning: bool) -> str:
        """The learners' corpus lacks the held-out documents. With none held out, the two share all their parts."""
        return "learning " if learning and self.log.state.held_out else ""

    def text(self, position: int) -> str:
        """Without loading the corpus, so that stored candidates show at once."""
        if (loaded := self._parts.get("corpus")) and position < len(loaded[1].texts):
            return str(loaded[1].texts[position])
        return self._read(lambda store: store.text(position))

    def _texts(self, shards: int | None) -> list[str]:
        return self._read(lambda store: list(chain(*islice(split_into_shards(store.texts()), shards))))

    @property
    def is_large(self) -> bool:
        """Whether indexing takes long enough to be worth starting on a first part."""
        return len(self._texts(_LARGE_SHARDS)) < self.size

    @property
    def size(self) -> int:
        return self._read(Store.size)

    def corpus(self, progress: Progress = silent, *, learning: bool = False, scheduler: str | None = None) -> Corpus:
        def make() -> Corpus:
            texts = self._texts(_FIRST_SHARDS if self.is_first_part else None)
            return index_corpus(texts, self.pipeline, self.cache, progress, scheduler)

        whole = self.part("corpus", None, make)
        held_out = self.log.state.held_out
        return (
            self.part("learning corpus", held_out, lambda: whole.without(held_out)) if self._view(learning) else whole
        )

    def layers(self, *, learning: bool = False) -> Layers:
        corpus, lists = self.corpus(learning=learning), dict(self.log.state.rules.word_lists)
        # The corpus version names the learners' text, which is this text unless documents are held out.
        cache = self.cache if learning or not self.log.state.held_out else Cache()

        def make() -> Layers:
            layered = self._read(Store.documents_with_layers)
            return Layers(corpus, lists, given_layers(corpus, layered), cache, self.corpus_version)

        return self.part(f"{self._view(learning)}layers", (corpus, lists), make)

    def given_layer_names(self) -> set[str]:
        return {name for name, _ in given_places(self._read(Store.documents_with_layers))}

    def matcher(self, *, learning: bool = False) -> Matcher:
        layers = self.layers(learning=learning)
        return self.part(f"{self._view(learning)}matcher", layers, lambda: Matcher(layers.corpus, layers))

    def labeller(self, *, learning: bool = False) -> Labeller:
        corpus, fuzzy = self.corpus(learning=learning), self.log.state.settings.fuzzy
        return self.part(f"{self._view(learning)}labeller", (corpus, fuzzy), lambda: Labeller(corpus, fuzzy=fuzzy))

    def embeddings(self, encoder: str) -> Embeddings:
        return self.part("embeddings", encoder, lambda: Embeddings(encoder, self.cache))

    def learned(self) -> Learned:
        state = self.log.state
        if not (name := state.learned):
            return Learned()
        stored = self.part("learned", name, lambda: Learned.from_arrays(self._read(lambda store: store.arrays(name))))
        return stored.relabelled(lambda label: state.label_now(label, state.learned_at))

    def learner(self) -> "Learner":
        from patternlearn.bootstrap.learner import INDEXED_SETTINGS

        state, matcher, labeller = self.log.state, self.matcher(learning=True), self.labeller(learning=True)
        basis = matcher, labeller, state.background, state.settings.model_dump(include=INDEXED_SETTINGS)
        return self.part("learner", basis, lambda: self.new_learner(matcher, labeller, state.settings))

    def new_learner(self, matcher: Matcher, labeller: Labeller, settings: Settings) -> "Learner":
        from patternlearn.bootstrap.learner import Learner

        background, embeddings = self.log.state.background, self.embeddings(settings.encoder)
        return Learner(matcher, labeller, settings, self.cache, self.corpus_version, background, embeddings)

    @property
    def is_tagged(self) -> bool:
        return self.is_indexed or "corpus" in self._parts

    @property
    def is_indexed(self) -> bool:
        self.state()
        return self.cache.has(f"indexed-{self.corpus_version}")

    def index(self, progress: Progress = silent, scheduler: str | None = None) -> None:
        """Do all slow work now, so that no write has to hold the file's lock through it."""
        with self.lock:
            state = self.state()
            with ThreadPoolExecutor() as pool:
                if self._starts_small():
                    # Words need no tags, so the other cores can embed them while spaCy loads.
                    words = untagged(self._texts(_FIRST_SHARDS), self.language)
                    pool.submit(word_vectors, words, self.embeddings(state.settings.encoder))
                self.corpus(progress, scheduler=scheduler)
                if state.rules.terms:
                    self.learner().prepare(state.settings, progress)
            if not self.is_indexed:
                self.cache.save(f"indexed-{self.corpus_version}", {})
                if not self.is_first_part:
                    self.cache.keep_only(
                        self.corpus_version, ("indexed", "phrases", "layer", "contexts", "clusters", "views")
                    )

    def _starts_small(self) -> bool:
        """Whether a corpus that needs embeddings is about to be tagged, and in this process."""
        state = self.log.state
        if "corpus" in self._parts or state.held_out or not state.rules.terms or self.is_indexed:
            return False
        return state.settings.term_finder == "estimate" and (self.is_first_part or not self.is_large)

    def warm_up(self) -> None:
        """Load what a round needs. It is done on a copy, so that nothing else waits for the lock meanwhile."""
        if "learner" in self._parts:
            return
        copy = Workspace(self.folder, first_part=self.is_first_part)
        copy.index()
        if (state := copy.log.state).rules.terms:
            copy.learner().warm_up(state.rules, state.settings)
        with self.transaction():
            if "corpus" not in self._parts and (copy.id, copy._corpus_version) == (self.id, self._corpus_version):
                self._parts |= copy._parts
