"""Applying a project's rules: to its own corpus, and to new text."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice, tee

from patternlearn.arrays import Floats
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.layers import BUILT_IN, Layers, given_layers
from patternlearn.corpus.shards import annotate_shards, split_into_shards
from patternlearn.estimation.estimator import word_vectors
from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.found import Found, Span
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.project.workspace import Workspace

_SHARDS_A_BATCH = 6


def extractor(space: Workspace) -> Extractor:
    state = space.log.state
    return Extractor(state.rules, space.labeller(), space.matcher(), state.settings.common_words)


def find_in_corpus(space: Workspace, rules_only: bool) -> Found:
    def vectors(encoder: str) -> Floats:
        return word_vectors(space.corpus(), space.embeddings(encoder))

    def find() -> Found:
        return extractor(space).find(space.log.state.settings, space.learned(), None if rules_only else vectors)

    with space.lock:
        space.state()
        return space.part("found", (space.log.last, rules_only), find)


def find_in_new_text(
    space: Workspace, documents: Iterable[Document], rules_only: bool
) -> Iterator[tuple[Document, list[Span]]]:
    with space.lock:
        state = space.state()
        rules, settings, learned = state.rules.copy(), state.settings, space.learned()
    used = {name for _, pattern in rules.patterns for name in pattern.layers}
    expected = (used | set(learned.estimator.layers if learned.estimator else ())) - {*BUILT_IN, *rules.word_lists}
    embeddings = cache(lambda encoder: space.embeddings(encoder).in_memory())

    def vectors(corpus: Corpus, encoder: str) -> Floats:
        return word_vectors(corpus, embeddings(encoder))

    given, read = tee(documents)
    shards = annotate_shards(split_into_shards(document.text for document in read), space.pipeline)
    while batch := list(islice(shards, _SHARDS_A_BATCH)):
        corpus = Corpus.concatenate(batch)
        members = list(islice(given, len(corpus.texts)))
        matcher = Matcher(corpus, Layers(corpus, rules.word_lists, given_layers(corpus, members, expected)))
        applied = Extractor(rules, Labeller(corpus, fuzzy=settings.fuzzy), matcher, settings.common_words)
        found = applied.find(settings, learned, None if rules_only else partial(vectors, corpus))
        yield from zip(members, found.by_document(), strict=True)
