"""Applying an extractor to any amount of text, a few shards at a time."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, tee
from typing import Any

from patternlearn.cache import Cache
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.shards import split_into_shards
from patternlearn.extraction.batches import Batch
from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.found import Extracted, Link, Span
from patternlearn.workers import map_shards

_SHARDS_A_BATCH = 4
_BATCHES_WORTH_A_POOL = 3
_Found = list[tuple[list[Span], list[Link]]]


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    given, read = tee(documents)
    shards = split_into_shards(document.text for document in read)
    while batch := list(islice(given, sum(map(len, islice(shards, _SHARDS_A_BATCH))))):
        yield batch


class Stream:
    """An extractor with the embeddings that it has needed so far. A worker that is sent one keeps it."""

    def __init__(self, extractor: Extractor, known: Cache | None = None) -> None:
        """Embeddings are read from `known`. None are stored, so that text which only passes through leaves no trace."""
        self.extractor = extractor
        self._cache = Cache(known.folder if known else None)

    @cached_property
    def _packed(self) -> bytes:
        return pickle.dumps((replace(self.extractor), self._cache))

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self._packed,)

    def _embeddings(self, encoder: str) -> Embeddings:
        return self._cache.get(Embeddings, encoder, self._cache.files, is_passing=True)

    def _of_batch(self, batch: Batch) -> _Found:
        return self.extractor.find(batch, self._embeddings)

    def _of_untagged(self, documents: list[Document]) -> _Found:
        shards = split_into_shards(document.text for document in documents)
        corpus = Corpus.concatenate(annotate(texts, self.extractor.pipeline) for texts in shards)
        return self._of_batch(Batch(corpus, documents))

    def of_batches(self, batches: Iterable[Batch], scheduler: str | None = None) -> Iterator[Extracted]:
        found = map_shards(self._of_batch, batches, worth_a_pool=_BATCHES_WORTH_A_POOL, scheduler=scheduler)
        for batch, results in found:
            yield from _extracted(batch.documents, results)

    def of_documents(self, documents: Iterable[Document], scheduler: str | None = None) -> Iterator[Extracted]:
        batches = in_batches(documents)
        found = map_shards(self._of_untagged, batches, worth_a_pool=_BATCHES_WORTH_A_POOL, scheduler=scheduler)
        for batch, results in found:
            yield from _extracted(batch, results)

    def of_texts(self, texts: Iterable[str]) -> Iterator[Extracted]:
        """In this process, as callers of a spaCy component expect."""
        for batch in in_batches(as_documents(texts)):
            yield from _extracted(batch, self._of_untagged(batch))


def _extracted(documents: Iterable[Document], found: _Found) -> Iterator[Extracted]:
    return (Extracted(document, *each) for document, each in zip(documents, found, strict=True))


_WORKERS_CACHE = Cache()


def _received(packed: bytes) -> Stream:
    return _WORKERS_CACHE.get(_unpacked, packed)


def _unpacked(packed: bytes) -> Stream:
    return Stream(*pickle.loads(packed))
