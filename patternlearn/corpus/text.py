"""A fixed set of documents, tagged on first use."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol, Self

from patternlearn.cache import Cache, fingerprint
from patternlearn.corpus.annotation import language_of
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.shards import ANNOTATION_VERSION, index_corpus, split_into_shards
from patternlearn.errors import InputError
from patternlearn.progress import Progress, silent


class DocumentSource(Protocol):
    """Documents that never change, by position. Two sources are equal if they hold the same."""

    @property
    def size(self) -> int: ...

    @property
    def digest(self) -> str:
        """With the size, it stands for the texts."""

    def texts(self) -> Iterator[str]: ...

    def text(self, position: int) -> str: ...

    def documents(self) -> list[Document]: ...

    def with_layers(self) -> list[tuple[int, Document]]:
        """At least those that came with layers of spans."""

    def annotated(self) -> list[int]:
        """The positions of those that came with gold."""


@dataclass(frozen=True, eq=False)
class GivenDocuments:
    """A source in memory."""

    given: Sequence[Document]
    digest: str

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        return cls(documents, fingerprint([document.text for document in documents]))

    @property
    def size(self) -> int:
        return len(self.given)

    def texts(self) -> Iterator[str]:
        return (document.text for document in self.given)

    def text(self, position: int) -> str:
        return self.given[position].text

    def documents(self) -> list[Document]:
        return list(self.given)

    def with_layers(self) -> list[tuple[int, Document]]:
        return list(enumerate(self.given))

    def annotated(self) -> list[int]:
        return [position for position, document in enumerate(self.given) if document.spans is not None]


def first_shards(source: DocumentSource, shards: int) -> list[str]:
    return list(chain.from_iterable(islice(split_into_shards(source.texts()), shards)))


class Text:
    """Documents by position. A hidden one counts as empty, so that the others keep their positions."""

    def __init__(
        self, source: DocumentSource, pipeline: str, shared: Cache, hidden: frozenset[int] = frozenset()
    ) -> None:
        self.source, self.pipeline, self.hidden = source, pipeline, hidden
        self.language = language_of(pipeline)
        self.fingerprint = fingerprint(ANNOTATION_VERSION, source.digest, source.size, pipeline, sorted(hidden))
        self.shared = shared
        """For what does not depend on which documents are hidden: their tags, and embeddings."""
        self.cache = shared.part(self.fingerprint)
        """For what does."""

    def without(self, positions: frozenset[int]) -> "Text":
        if positions <= self.hidden:
            return self
        return self.cache.get(Text, self.source, self.pipeline, self.shared, self.hidden | positions)

    @property
    def positions(self) -> list[int]:
        """Of the documents that are not hidden."""
        return [position for position in range(self.source.size) if position not in self.hidden]

    @property
    def all_documents(self) -> Sequence[Document]:
        """By position, hidden ones too."""
        return self.shared.get(_loaded, self.source)

    @property
    def documents(self) -> dict[int, Document]:
        """By position, those that are not hidden."""
        stored = self.all_documents
        return {position: stored[position] for position in self.positions}

    @property
    def annotated_positions(self) -> list[int]:
        """Of the documents that came with gold spans, hidden ones too. The others are not loaded for this."""
        return self.shared.get(_annotated, self.source)

    def positions_of(self, ids: Iterable[str | int]) -> list[int]:
        """Of every document that has one of these ids."""
        wanted = dict.fromkeys(map(str, ids))
        found = {
            position: str(document.id) for position, document in self.documents.items() if str(document.id) in wanted
        }
        if missing := wanted.keys() - found.values():
            raise InputError(
                f"No document has the id {min(missing)!r}.", for_commands="Take ids from `patternlearn extract`."
            )
        return list(found)

    @property
    def is_loaded(self) -> bool:
        return self.shared.holds(_tagged, self.source, self.pipeline)

    def corpus(self, progress: Progress = silent, scheduler: str | None = None) -> Corpus:
        whole = self.shared.get(
            _tagged, self.source, self.pipeline, cache=self.shared.files, progress=progress, scheduler=scheduler
        )
        return self.cache.get(Corpus.without, whole, self.hidden) if self.hidden else whole

    def at(self, position: int) -> str:
        """One document's text. It does not wait for the corpus, so stored cards show at once."""
        if self.is_loaded and 0 <= position < self.source.size and position not in self.hidden:
            return self.corpus().texts[position]
        return self.source.text(position)

    def embeddings(self, encoder: str) -> Embeddings:
        return self.shared.get(Embeddings, encoder, self.shared.files)


def _loaded(source: DocumentSource) -> list[Document]:
    return source.documents()


def _annotated(source: DocumentSource) -> list[int]:
    return source.annotated()


def _tagged(
    source: DocumentSource, pipeline: str, *, cache: Cache, progress: Progress, scheduler: str | None
) -> Corpus:
    return index_corpus(list(source.texts()), pipeline, cache, progress, scheduler)
