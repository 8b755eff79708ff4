"""The spans of a text as the possible ends of links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrays import Bools, Ints, distinct, find_sorted, ints, ranges
from patternlearn.corpus.columns import FINITE_VERB_TAGS
from patternlearn.corpus.marks import LinkPlace
from patternlearn.corpus.spans import Spans
from patternlearn.patterns.language import Repeat, any_of, element
from patternlearn.patterns.link_language import ANY_LABEL, Signature
from patternlearn.patterns.lists import separator
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.occurrences import RIGHT

MOST_SPANS_APART = 30
"""A table that is read as one sentence would have a candidate for every two of its cells."""

_MODIFIERS = element("pos", "adj")._replace(repeat=Repeat(0, 2))
_ROW_BITS = 32


@dataclass(frozen=True, eq=False)
class Links:
    """Each end is a row among some spans, in the relation's order. A role's one end is both."""

    first: Ints
    second: Ints

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(self.first[rows], self.second[rows])

    @classmethod
    def concatenate(cls, parts: Iterable["Links"]) -> Self:
        parts = [cls(ints(), ints()), *parts]
        return cls(np.concatenate([part.first for part in parts]), np.concatenate([part.second for part in parts]))

    @cached_property
    def keys(self) -> Ints:
        return self.first.astype(np.int64) << _ROW_BITS | self.second

    def distinct(self) -> Self:
        """Each link once, in order."""
        return type(self)(*np.divmod(distinct(self.keys), 1 << _ROW_BITS))

    def rows_of(self, others: "Links") -> Ints:
        """The row of each of `others` among these sorted links, or -1."""
        return find_sorted(self.keys, others.keys)

    def among(self, others: "Links") -> Bools:
        return others.distinct().rows_of(self) >= 0

    @property
    def earlier(self) -> Ints:
        return np.minimum(self.first, self.second)

    @property
    def later(self) -> Ints:
        return np.maximum(self.first, self.second)


class Linkable:
    def __init__(self, matcher: Matcher, spans: Spans, label: Ints, labels: Sequence[str]) -> None:
        """The spans are in order, and do not overlap. `label` numbers each among `labels`."""
        self.corpus, self.spans, self.label, self.labels = matcher.corpus, spans, label, labels
        self.sentence = self.corpus.sentence[spans.start]
        by_label = {name: spans[label == number] for number, name in enumerate(labels)}
        self.matcher = matcher.with_labels(by_label | {ANY_LABEL: spans})

    def has_label(self, name: str) -> Bools:
        return np.array([name in (own, ANY_LABEL) for own in self.labels], bool)[self.label]

    def candidates(self, signatures: Iterable[Signature]) -> Links:
        """In order, every span, or every two in a sentence, that have the labels of one of these signatures."""
        parts = []
        for signature in signatures:
            first, second = (np.flatnonzero(self.has_label(name)) for name in (signature[0], signature[-1]))
            if len(signature) == 1:
                parts.append(Links(first, first))
                continue
            low, high = (np.searchsorted(self.sentence, self.sentence[first], side) for side in ("left", "right"))
            low, high = np.maximum(low, first - MOST_SPANS_APART), np.minimum(high, first + MOST_SPANS_APART + 1)
            rows, others = ranges(np.searchsorted(second, low), np.searchsorted(second, high))
            parts.append(Links(first[rows], second[others])[first[rows] != second[others]])
        return Links.concatenate(parts).distinct()

    def fit(self, links: Links, signatures: Iterable[Signature]) -> Bools:
        fits = np.zeros(len(links), bool)
        for signature in signatures:
            fits |= self.has_label(signature[0])[links.first] & self.has_label(signature[-1])[links.second]
        return fits

    @cached_property
    def _continues_a_list(self) -> Bools:
        """For each span, whether only a comma or a conjunction, and adjectives, part it from one of its label."""
        joiner = any_of([separator(self.corpus.language), element("word", "/")])
        rows, places = self.matcher.walk([joiner, _MODIFIERS], self.spans.end[:-1], RIGHT, True)
        origins, places = self.matcher.skip(places, RIGHT)
        following = rows[origins] + 1
        continues = np.zeros(len(self.spans), bool)
        continues[following[self.spans.start[following] == places]] = True
        continues &= (self.label == np.roll(self.label, 1)) & (self.sentence == np.roll(self.sentence, 1))
        # In `no rash, fever is high` the comma ends a clause.
        return np.asarray(continues & ~self._are_subjects_after(","))

    def _are_subjects_after(self, word: str) -> Bools:
        """Which spans follow this word, and are followed by a verb."""
        corpus, spans = self.corpus, self.spans
        is_verb = corpus.forms_where(lambda form: form.tag in FINITE_VERB_TAGS)[
            corpus.form.take(spans.end, mode="clip")
        ]
        follows = corpus.forms_where(lambda form: form.word.lower() == word)[corpus.form[spans.start - 1]]
        return np.asarray(follows & is_verb & ~corpus.breaks[spans.end])

    @cached_property
    def list_first(self) -> Ints:
        """For each span, the first of its list. A span that stands alone is a list of one."""
        return np.maximum.accumulate(np.where(self._continues_a_list, 0, np.arange(len(self.spans))))

    @cached_property
    def list_last(self) -> Ints:
        return np.searchsorted(self.list_first, self.list_first, "right") - 1

    @cached_property
    def opens_a_clause(self) -> Bools:
        """As in `I had no rash and fever was rare`. What precedes the list is then not about the span."""
        return self._are_subjects_after("and")

    def locate(self, places: Sequence[LinkPlace]) -> tuple[Links, Bools]:
        """The links at these places, and which of the places have a span at each end."""
        ends = []
        for end in (0, -1):
            spans, is_exact = self.corpus.locate([(place.document, *place.ends[end]) for place in places])
            rows = np.full(len(places), -1)
            rows[is_exact] = self.spans.rows_of(spans)
            ends.append(rows)
        is_found = (ends[0] >= 0) & (ends[1] >= 0)
        return Links(*ends)[is_found], is_found

    def places(self, links: Links) -> list[LinkPlace]:
        firsts, seconds = (self.corpus.offsets(self.spans[rows]) for rows in (links.first, links.second))
        return [
            LinkPlace(first[0], tuple(dict.fromkeys([first[1:], second[1:]])))
            for first, second in zip(firsts, seconds, strict=True)
        ]
