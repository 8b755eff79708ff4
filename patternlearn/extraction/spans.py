"""A snapshot's spans: in its own documents, in new text, and for one item."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.marks import Marks, Place
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.extraction.chaining import rule_spans
from patternlearn.extraction.extractor import Batch, Extractor
from patternlearn.extraction.streaming import Result, Stream, in_batches
from patternlearn.patterns.draft import decided
from patternlearn.patterns.items import Item
from patternlearn.patterns.labelling import label_terms
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.snapshot import Snapshot

Value = TypeVar("Value")


def extract(
    snapshot: Snapshot,
    documents: Iterable[Document | str] | None = None,
    *,
    rules_only: bool = False,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Each document with its spans: of new text or, by default, of the snapshot's own."""
    if documents is None:
        return in_corpus(snapshot, snapshot.text.positions, rules_only=rules_only, scheduler=scheduler)
    return _stream(snapshot, rules_only).of_documents(as_documents(documents), scheduler)


def in_corpus(
    snapshot: Snapshot, positions: Sequence[int], *, rules_only: bool = False, scheduler: str | None = None
) -> Iterator[Result]:
    for position in positions:
        check_position(snapshot, position)
    return _stream(snapshot, rules_only).of_batches(_batches(snapshot, positions), scheduler)


def check_position(snapshot: Snapshot, position: int) -> None:
    if not 0 <= position < snapshot.text.source.size or position in snapshot.text.hidden:
        raise InputError(f"There is no document at position {position}. Take one from `positions`.")


def _stream(snapshot: Snapshot, rules_only: bool) -> Stream:
    shared = snapshot.text.shared
    return shared.get(Stream, Extractor.of(snapshot, rules_only=rules_only), shared.files)


def _batches(snapshot: Snapshot, positions: Sequence[int]) -> Iterator[Batch]:
    corpus, stored, remaining = snapshot.text.corpus(), snapshot.text.all_documents, iter(positions)
    for documents in in_batches(stored[position] for position in positions):
        members = list(islice(remaining, len(documents)))
        yield marked_batch(snapshot.marks, corpus.only(members), documents, members)


def marked_batch(marks: Marks, corpus: Corpus, documents: Sequence[Document], positions: Sequence[int]) -> Batch:
    """Some of a project's documents, with what a person has said of places in them."""
    rows: dict[int, list[int]] = {}
    for row, position in enumerate(positions):
        rows.setdefault(position, []).append(row)

    def in_batch(by_place: Mapping[Place, Value]) -> dict[Place, Value]:
        return {(row, *place[1:]): value for place, value in by_place.items() for row in rows.get(place[0], ())}

    # A file's gold is never reported as found, so only a document that came without any can be complete.
    complete = [
        row for row, position in enumerate(positions) if position in marks.confirmed and documents[row].spans is None
    ]
    confirmed = {(row, start, end): label for row in complete for start, end, label in marks.confirmed[positions[row]]}
    sentences = {place: sentence.labels for place, sentence in in_batch(marks.sentences).items()}
    return Batch(corpus, documents, in_batch(marks.places) | confirmed, complete, sentences)


def item_spans(snapshot: Snapshot, item: Item) -> Spans:
    """Every span that an item labels or, if it is not accepted, would label if a person accepted it."""
    whole = snapshot.whole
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
