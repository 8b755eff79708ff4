"""Applying a project's rules: to its own corpus, and to new text."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice, tee

import numpy as np

from patternlearn.arrays import Floats, ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.layers import BUILT_IN, Layers, given_layers
from patternlearn.corpus.shards import annotate_shards, split_into_shards
from patternlearn.corpus.spans import Spans
from patternlearn.estimation.estimator import word_vectors
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.found import Found, Span
from patternlearn.patterns.items import Item
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import parse_pattern
from patternlearn.project.state import State
from patternlearn.project.workspace import Workspace

_SHARDS_A_BATCH = 6


def extractor(space: Workspace) -> Extractor:
    state = space.log.state
    return Extractor(state.rules, space.labeller(), space.matcher(), state.settings.common_words)


def item_spans(space: Workspace, item: Item) -> Spans:
    """Every span that accepting an item would label."""
    if item.kind == "pattern":
        return extractor(space).pattern_spans(parse_pattern(item.content), item.label)
    return space.labeller().spans_if_accepted(space.log.state.rules, item.content, item.label)


def _with_annotations(found: Found, state: State) -> Found:
    """What a person has said of one place, or of a whole document, overrules every rule."""
    places = {place: label for place, label in state.occurrences.items() if place[0] not in state.complete}
    for number, marked in state.complete.items():
        places |= {(number, *span[:2]): span.label for span in state.gold_now(marked.spans, marked.event)}
    if not places and not state.complete:
        return found
    corpus, claims = found.corpus, found.claims
    spans, exact = corpus.locate(list(places))
    label = ints(found.labels.index(name) if name in found.labels else -1 for name in places.values())[exact]
    is_open = ~np.isin(corpus.document_of(claims.start), list(state.complete))
    claims = claims[is_open & (spans.distinct().rows_of(claims.spans) < 0)]
    marks = Claims.of(spans, label, 1.0, "person: this place", True)[label >= 0]
    return Found(corpus, found.labels, marks.filled_with(claims))


def find_in_corpus(space: Workspace, rules_only: bool) -> Found:
    def vectors(encoder: str) -> Floats:
        return word_vectors(space.corpus(), space.embeddings(encoder))

    def find() -> Found:
        found = extractor(space).find(space.log.state.settings, space.learned(), None if rules_only else vectors)
        return found if rules_only else _with_annotations(found, space.log.state)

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
