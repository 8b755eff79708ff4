"""The result of extraction."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import run_starts
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.negation import is_negated
from patternlearn.patterns.lookups import TermIndex
from patternlearn.patterns.rules import Rules


class Span(NamedTuple):
    """Offsets count code points of the text as it was given."""

    start: int
    end: int
    label: str
    rule: str
    confidence: float
    negated: bool = False
    """Whether the text denies it, as in `no rash`."""
    term: str = ""
    """The lexicon's term that it is, or is a spelling of. Empty if it is not in the lexicon."""
    sentence: tuple[int, int] = (0, 0)
    columns: Mapping[str, str] = {}
    """The other cells of that term's row in the seed list, such as its code."""

    def __hash__(self) -> int:
        return hash(self[:5])


def spans_by_document(corpus: Corpus, claims: Claims, rules: Rules, index: TermIndex) -> list[list[Span]]:
    """From claims that are in order and do not overlap."""
    places, sentences = corpus.offsets(claims.spans), corpus.offsets(corpus.sentences_around(claims.spans))
    labels = [rules.labels[number] for number in claims.label.tolist()]
    rows = zip(
        labels, claims.rule, claims.confidence.round(3).tolist(), is_negated(corpus, claims.spans).tolist(), strict=True
    )
    terms = _terms_at(claims.spans, rules, index)
    spans = [
        Span(*place[1:], *row, term, sentence[1:], columns)
        for place, row, sentence, (term, columns) in zip(places, rows, sentences, terms, strict=True)
    ]
    return [spans[first:last] for first, last in pairwise(np.searchsorted(claims.start, corpus.document_bounds))]


def _terms_at(spans: Spans, rules: Rules, index: TermIndex) -> list[tuple[str, Mapping[str, str]]]:
    """For each span, the main term and the columns of the term that fits it most closely, whatever found the span."""
    keys, matches = index.find(rules.terms.keys(), rules.terms)
    matches = matches.take(np.lexsort((matches.phrase, matches.fit, matches.spans.keys)))
    matches = matches.take(np.flatnonzero(run_starts(matches.spans.keys)))
    described = [(rules.main_term(rules.terms[key]).text, rules.columns_of(rules.terms[key])) for key in keys]
    # The last entries serve the spans that are no term.
    described.append(("", {}))
    return [described[number] for number in np.append(matches.phrase, -1)[matches.spans.rows_of(spans)].tolist()]
