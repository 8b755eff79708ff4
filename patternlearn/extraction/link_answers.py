"""What is known of a relation's candidates: a person's answers, and the gold that `induce` has read."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from patternlearn.arrays import Bools, Ints
from patternlearn.corpus.marks import LinkPlace
from patternlearn.extraction.link_text import link_text
from patternlearn.patterns.items import NEGATIVE, POSITIVE, UNLABELLED
from patternlearn.patterns.linkable import Links
from patternlearn.patterns.relations import Relation
from patternlearn.snapshot import Snapshot


class LinkAnswers:
    def __init__(self, snapshot: Snapshot, relation: Relation) -> None:
        self.text, self.relation = link_text(snapshot), relation
        linkable, relations = self.text.linkable, snapshot.rules.relations
        self._accepted = linkable.locate(list(_accepted_places(snapshot, relation)))[0].distinct()
        rejected = [place for place, answer in relation.answers.items() if not answer.is_right]
        for other in (relations[key] for key in relation.excludes if key in relations):
            for place in _accepted_places(snapshot, other):
                rejected += [place, place._replace(ends=place.ends[::-1])]
        self._rejected = linkable.locate(rejected)[0].distinct()
        self._is_taught = np.isin(linkable.corpus.document_of(linkable.spans.start), list(relation.taught))

    @cached_property
    def candidates(self) -> Links:
        """In order. A sentence that repeats an earlier one has none, unless a person has answered there."""
        linkable = self.text.linkable
        links = self.text.candidates(self.relation.signatures)
        return links[linkable.corpus.is_evidence[linkable.spans.start[links.first]] | self._is_answered(links)]

    def _is_answered(self, links: Links) -> Bools:
        return (self._accepted.rows_of(links) >= 0) | (self._rejected.rows_of(links) >= 0)

    def status(self, links: Links) -> Ints:
        is_negative = self._is_taught[links.first] | (self._rejected.rows_of(links) >= 0)
        return np.where(self._accepted.rows_of(links) >= 0, POSITIVE, np.where(is_negative, NEGATIVE, UNLABELLED))


def link_answers(snapshot: Snapshot, relation: Relation) -> LinkAnswers:
    return snapshot.derived(LinkAnswers, relation)


def _accepted_places(snapshot: Snapshot, relation: Relation) -> Iterator[LinkPlace]:
    yield from (place for place, answer in relation.answers.items() if answer.is_right)
    for position in relation.taught:
        for name, ends in snapshot.text.all_documents[position].links or ():
            # A person's answer overrules the file.
            if relation.is_called(name) and (place := LinkPlace(position, ends)) not in relation.answers:
                yield place
