"""A snapshot's spans and links: in its own documents, in new text, and for one item."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.extraction.batches import Batch, marked_batch
from patternlearn.extraction.chaining import rule_spans
from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.found import Extracted, Span
from patternlearn.extraction.link_weights import link_models
from patternlearn.extraction.streaming import Stream, in_batches
from patternlearn.patterns.draft import decided
from patternlearn.patterns.items import Item
from patternlearn.patterns.labelling import label_terms
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.snapshot import Snapshot

Result = tuple[Document, list[Span]]
_STREAMS_KEPT = 2
"""With links and without."""


def extract(
    snapshot: Snapshot,
    documents: Iterable[Document | str] | None = None,
    *,
    rules_only: bool = False,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Each document with its spans: of new text or, by default, of the snapshot's own."""
    extractor = Extractor.of(snapshot, rules_only=rules_only)
    return (found[:2] for found in _extracted(snapshot, extractor, documents, scheduler))


def extract_links(
    snapshot: Snapshot,
    documents: Iterable[Document | str] | None = None,
    *,
    rules_only: bool = False,
    given_spans: bool = False,
    scheduler: str | None = None,
) -> Iterator[Extracted]:
    """The same with links. With `given_spans`, the documents' own spans are taken as found."""
    if given_spans and documents is not None:
        documents = snapshot.marks.under_todays_labels(as_documents(documents), snapshot.rules.labels)
    extractor = link_extractor(snapshot, rules_only=rules_only, given_spans=given_spans)
    return _extracted(snapshot, extractor, documents, scheduler)


def in_corpus(
    snapshot: Snapshot, positions: Sequence[int], *, rules_only: bool = False, given_spans: bool = False
) -> Iterator[Result]:
    extractor = replace(Extractor.of(snapshot, rules_only=rules_only), takes_given_spans=given_spans)
    return (found[:2] for found in _at(snapshot, extractor, positions))


def links_in_corpus(snapshot: Snapshot, positions: Sequence[int], *, given_spans: bool = False) -> Iterator[Extracted]:
    return _at(snapshot, link_extractor(snapshot, given_spans=given_spans), positions)


def link_extractor(snapshot: Snapshot, *, rules_only: bool = False, given_spans: bool = False) -> Extractor:
    """One that has every relation."""
    models = {} if rules_only else link_models(snapshot)
    extractor = Extractor.of(snapshot, rules_only=rules_only)
    return replace(extractor, rules=snapshot.rules, link_models=models, takes_given_spans=given_spans)


def _extracted(
    snapshot: Snapshot, extractor: Extractor, documents: Iterable[Document | str] | None, scheduler: str | None
) -> Iterator[Extracted]:
    if documents is None:
        return _at(snapshot, extractor, snapshot.text.positions, scheduler)
    return _stream(snapshot, extractor).of_documents(as_documents(documents), scheduler)


def _at(
    snapshot: Snapshot, extractor: Extractor, positions: Sequence[int], scheduler: str | None = None
) -> Iterator[Extracted]:
    for position in positions:
        check_position(snapshot, position)
    stored = snapshot.text.documents | snapshot.gold_documents if extractor.takes_given_spans else None
    batches = _batches(snapshot, positions, stored or snapshot.text.all_documents)
    return _stream(snapshot, extractor).of_batches(batches, scheduler)


def check_position(snapshot: Snapshot, position: int) -> None:
    if not 0 <= position < snapshot.text.source.size or position in snapshot.text.hidden:
        raise InputError(f"There is no document at position {position}. Take one from `positions`.")


def _stream(snapshot: Snapshot, extractor: Extractor) -> Stream:
    shared = snapshot.text.shared
    return shared.get(Stream, extractor, shared.files, kept=_STREAMS_KEPT)


def _batches(
    snapshot: Snapshot, positions: Sequence[int], stored: Sequence[Document] | Mapping[int, Document]
) -> Iterator[Batch]:
    corpus, remaining = snapshot.text.corpus(), iter(positions)
    for documents in in_batches(stored[position] for position in positions):
        members = list(islice(remaining, len(documents)))
        yield marked_batch(snapshot, corpus.only(members), documents, members)


def item_spans(snapshot: Snapshot, item: Item) -> Spans:
    """Every span that an item labels or, if it is not accepted, would label if a person accepted it."""
    whole = snapshot.whole
    if item.is_of_a_relation:
        raise InputError("This item is of a relation, and has links in place of spans. Ask for `link_sentences`.")
    if item.kind == "sentence":
        return whole.corpus.locate([(item.place[0], span.start, span.end) for span in item.spans])[0]
    snapshot.rules.check_labels(filter(None, item.labels))
    if item.kind == "pattern":
        pattern = parse_pattern(item.content)
        known = snapshot.rules.patterns.get((item.label, pattern)) or AcceptedPattern.as_if(item.label, pattern)
        return rule_spans(whole, snapshot.settings).spans_of(known)
    return label_terms(whole.term_index, decided(snapshot.rules, [item], "accept")).spans_of(item.key)


def term_uses(snapshot: Snapshot) -> Counter[str]:
    """How often each term occurs outside longer terms, by its key."""
    labelling = snapshot.whole.labelling
    return Counter(dict(zip(labelling.keys, np.bincount(labelling.term).tolist(), strict=False)))
