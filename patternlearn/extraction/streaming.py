"""Applying a ruleset to any amount of new text, a few shards at a time."""

import pickle
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice, tee
from typing import Any

from patternlearn.cache import Cache
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.shards import split_into_shards
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.found import Found, Span
from patternlearn.extraction.ruleset import Ruleset
from patternlearn.workers import map_shards

_SHARDS_A_BATCH = 4
BATCHES_WORTH_A_POOL = 3
Result = tuple[Document, list[Span]]


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    given, read = tee(documents)
    shards = split_into_shards(document.text for document in read)
    while batch := list(islice(given, sum(map(len, islice(shards, _SHARDS_A_BATCH))))):
        yield batch


class Stream:
    """A ruleset with what it remembers from batch to batch. A worker that is sent one keeps it for the next task."""

    def __init__(self, ruleset: Ruleset, known: Cache = Cache()) -> None:
        """Embeddings are read from `known`. None are stored, so that text which only passes through leaves no trace."""
        self.ruleset, self._known = ruleset, known
        self._embeddings = cache(lambda encoder: Embeddings(encoder, known, is_passing=True))

    @cached_property
    def _packed(self) -> tuple[str, bytes]:
        return uuid.uuid4().hex, pickle.dumps((replace(self.ruleset), self._known))

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, self._packed

    def _find(self, corpus: Corpus, documents: list[Document]) -> Found:
        return self.ruleset.find(corpus, documents, self._embeddings)

    def _spans(self, documents: list[Document]) -> list[list[Span]]:
        shards = split_into_shards(document.text for document in documents)
        corpus = Corpus.concatenate(annotate(texts, self.ruleset.pipeline) for texts in shards)
        return list(self._find(corpus, documents).by_document())

    def claims(self, tagged: tuple[Corpus, list[Document]]) -> Claims:
        return self._find(*tagged).claims

    def of_documents(self, documents: Iterable[Document], scheduler: str | None = None) -> Iterator[Result]:
        found = map_shards(self._spans, in_batches(documents), worth_a_pool=BATCHES_WORTH_A_POOL, scheduler=scheduler)
        for batch, spans in found:
            yield from zip(batch, spans, strict=True)

    def of_texts(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """In this process, as callers of a spaCy component expect."""
        for batch in in_batches(as_documents(texts)):
            yield from self._spans(batch)


_LATEST: dict[str, Stream] = {}


def _received(name: str, packed: bytes) -> Stream:
    if (stream := _LATEST.get(name)) is None:
        _LATEST.clear()
        stream = _LATEST[name] = Stream(*pickle.loads(packed))
    return stream
