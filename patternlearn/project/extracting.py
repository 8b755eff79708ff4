"""Applying a project's rules: to its own documents, and to new text."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from patternlearn.arrays import ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.found import Found
from patternlearn.extraction.ruleset import Ruleset
from patternlearn.extraction.streaming import BATCHES_WORTH_A_POOL, Result, Stream, in_batches
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.project.state import State
from patternlearn.project.workspace import Workspace
from patternlearn.workers import map_shards


def extractor(space: Workspace) -> Extractor:
    """For matching single rules against the whole corpus."""
    state = space.state()
    found = space.part(
        "extractor",
        (space.log.last, space.matcher()),
        lambda: Extractor(state.rules, space.labeller(), space.matcher(), state.settings.common_words),
    )
    # The learner shares the matcher.
    found.matcher.set_labels(found.labelling.by_label)
    return found


def item_spans(space: Workspace, item: Item) -> Spans:
    """Every span that accepting an item would label."""
    if item.kind == "pattern":
        return extractor(space).pattern_spans(parse_pattern(item.content), item.label)
    return space.labeller().spans_if_accepted(space.log.state.rules, item.content, item.label)


def term_uses(space: Workspace) -> Counter[str]:
    """How many spans each term labels, by its key."""
    labelling = extractor(space).labelling
    return Counter(dict(zip(labelling.keys, np.bincount(labelling.term).tolist(), strict=False)))


def ruleset(space: Workspace, rules_only: bool = False) -> Ruleset:
    """Today's rules, which later decisions do not touch."""
    with space.lock:
        state = space.state()
        settings = state.settings
        made = Ruleset(
            state.rules.copy(), space.learned(), settings, settings.fuzzy, settings.common_words, space.pipeline
        )
    return made.without_weights() if rules_only else made


def _stream(space: Workspace, rules_only: bool) -> Stream:
    space.state()
    return space.part("stream", (space.log.last, rules_only), lambda: Stream(ruleset(space, rules_only), space.cache))


def find_in_corpus(
    space: Workspace, numbers: Sequence[int] | None, rules_only: bool, scheduler: str | None = None
) -> Iterator[Result]:
    """The project's documents at these positions, or all."""
    stream, documents, corpus = _stream(space, rules_only), space.documents(), space.corpus()
    remaining = iter(range(len(documents)) if numbers is None else numbers)
    batches = in_batches(documents if numbers is None else (documents[number] for number in numbers))
    positions: deque[list[int]] = deque()

    def tasks() -> Iterator[tuple[Corpus, list[Document]]]:
        for batch in batches:
            positions.append(list(islice(remaining, len(batch))))
            yield corpus.only(positions[-1]), batch

    rules = stream.ruleset
    for (part, members), claims in map_shards(
        stream.claims, tasks(), worth_a_pool=BATCHES_WORTH_A_POOL, scheduler=scheduler
    ):
        found, batch = Found(part, rules.rules.labels, claims, rules.main_terms), positions.popleft()
        with space.lock:
            found = found if rules_only else _with_annotations(found, space.log.state, batch)
        yield from zip(members, found.by_document(), strict=True)


def _with_annotations(found: Found, state: State, numbers: Sequence[int]) -> Found:
    """What a person has said of one place, or of a whole document, overrules every rule."""
    row = {number: position for position, number in enumerate(numbers)}
    complete = {row[number]: marked for number, marked in state.complete.items() if number in row}
    places = {(row[n], start, end): label for (n, start, end), label in state.occurrences.items() if n in row}
    places = {place: label for place, label in places.items() if place[0] not in complete}
    for position, marked in complete.items():
        places |= {(position, *span[:2]): span.label for span in state.gold_now(marked.spans, marked.event)}
    corpus, claims = found.corpus, found.claims
    spans, exact = corpus.locate(list(places))
    label = ints(found.labels.index(name) if name in found.labels else -1 for name in places.values())[exact]
    is_open = ~np.isin(corpus.document_of(claims.start), list(complete))
    claims = claims[is_open & (spans.distinct().rows_of(claims.spans) < 0)]
    marks = Claims.of(spans, label, 1.0, "person: this place", True)[label >= 0]
    return replace(found, claims=marks.filled_with(claims))


def find_in_new_text(
    space: Workspace, rules: Ruleset, documents: Iterable[Document], scheduler: str | None = None
) -> Iterator[Result]:
    return Stream(rules, space.cache).of_documents(documents, scheduler)
