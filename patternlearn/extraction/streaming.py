"""Applying a ruleset to any amount of new text, a few shards at a time."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, tee

from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.shards import annotate_shards, split_into_shards
from patternlearn.extraction.found import Span
from patternlearn.extraction.ruleset import Ruleset

SHARDS_A_BATCH = 6
Result = tuple[Document, list[Span]]


class Stream:
    def __init__(self, ruleset: Ruleset, known: Embeddings | None = None) -> None:
        self.ruleset = ruleset
        self._embeddings = cache(lambda encoder: known.in_memory() if known else Embeddings(encoder))

    def of_documents(self, documents: Iterable[Document]) -> Iterator[Result]:
        given, read = tee(documents)
        shards = annotate_shards(split_into_shards(document.text for document in read), self.ruleset.pipeline)
        while batch := list(islice(shards, SHARDS_A_BATCH)):
            corpus = Corpus.concatenate(batch)
            members = list(islice(given, len(corpus.texts)))
            yield from zip(members, self.ruleset.find(corpus, members, self._embeddings).by_document(), strict=True)

    def of_texts(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        return (spans for _, spans in self.of_documents(as_documents(texts)))
