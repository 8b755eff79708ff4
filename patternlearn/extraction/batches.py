"""Some documents to label, and what a person has said of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from patternlearn.arrays import ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.marks import LinkPlace, Place
from patternlearn.corpus.spans import NO_SPAN
from patternlearn.extraction.claims import Claims, Standing
from patternlearn.patterns.relations import AnsweredLink
from patternlearn.snapshot import Snapshot

PLACE_RULE, END_RULE, GIVEN_RULE = "person: this place", "person: an end of a link", "given: with the text"

Value = TypeVar("Value")


@dataclass(frozen=True)
class Batch:
    """Positions count within the batch."""

    corpus: Corpus
    documents: Sequence[Document] = ()
    places: Mapping[Place, str | None] = field(default_factory=dict)
    complete: Sequence[int] = ()
    """The documents that have no spans but those in `places`."""
    sentences: Mapping[Place, frozenset[str]] = field(default_factory=dict)
    """The sentences that have no other spans of these labels."""
    answers: Sequence[AnsweredLink] = ()

    @property
    def marked_documents(self) -> list[int]:
        of_places = (document for document, _, _ in (*self.places, *self.sentences))
        return [*self.complete, *of_places, *(answer.place.document for answer in self.answers)]

    def answers_of(self, relation: str) -> dict[LinkPlace, bool]:
        return {answer.place: answer.is_right for answer in self.answers if answer.key == relation}

    def ends_of_links(self, labels: Sequence[str]) -> Claims:
        """To accept a link is to say that its ends are spans."""
        ends = {
            (answer.place.document, *end): label
            for answer in self.answers
            if answer.is_right
            for end, label in zip(answer.place.ends, answer.signature, strict=True)
        }
        spans, is_exact = self.corpus.locate(list(ends))
        return Claims.of(spans, ints(map(labels.index, ends.values()))[is_exact], 1.0, END_RULE, Standing.PATTERN)

    def given_spans(self, known_labels: Sequence[str]) -> tuple[Claims, list[str]]:
        """The documents' own spans, and the labels with any that are new."""
        gold = Gold.locate(self.corpus, {row: document.spans or () for row, document in enumerate(self.documents)})
        labels = list(dict.fromkeys([*known_labels, *gold.labels]))
        label = ints(map(labels.index, gold.labels))[gold.label]
        return Claims.of(gold.spans, label, 1.0, GIVEN_RULE, Standing.PLACE), labels

    def with_places(self, claims: Claims, labels: Sequence[str]) -> Claims:
        """To call a place no span takes away that span and any guess inside it, and leaves what else overlaps it."""
        if not (self.places or self.complete or self.sentences):
            return claims
        spans, is_exact = self.corpus.locate(list(self.places))
        label = ints(labels.index(name) if name else NO_SPAN for name in self.places.values())[is_exact]
        refused = spans[label == NO_SPAN].distinct()
        is_refused = (refused.rows_of(claims.spans) >= 0) | (claims.is_guess & claims.spans.lie_inside(refused))
        is_open = ~np.isin(self.corpus.document_of(claims.start), self.complete)
        for number, name in enumerate(labels):
            answered, _ = self.corpus.locate([place for place, on_offer in self.sentences.items() if name in on_offer])
            is_open &= (claims.label != number) | ~claims.spans.touch(answered)
        places = Claims.of(spans, label, 1.0, PLACE_RULE, Standing.PLACE)[label != NO_SPAN]
        return Claims.join(places, claims[is_open & ~is_refused])


def marked_batch(snapshot: Snapshot, corpus: Corpus, documents: Sequence[Document], positions: Sequence[int]) -> Batch:
    """Some of a project's documents, with what a person has said of places and links in them."""
    marks, rows = snapshot.marks, dict[int, list[int]]()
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
    answers = [
        answer._replace(place=place._replace(document=row))
        for relation in snapshot.rules.relations.values()
        for place, answer in relation.answers.items()
        for row in rows.get(place.document, ())
    ]
    return Batch(corpus, documents, in_batch(marks.places) | confirmed, complete, sentences, answers)
