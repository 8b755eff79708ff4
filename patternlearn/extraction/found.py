"""The result of extraction."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, run_starts
from patternlearn.corpus.documents import Document, Ends
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.numbers import read_amounts
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.linking import LinkClaims
from patternlearn.patterns.linkable import Linkable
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
    value: float | None = None
    """If it is a number, with or without a unit. Of a range, the lower end."""
    upper: float | None = None
    """The upper end of a range."""
    unit: str = ""
    """As written in the span, or just after it."""

    def __hash__(self) -> int:
        return hash(self[:5])


class Link(NamedTuple):
    relation: str
    ends: Ends
    """The start and the end of each of its one or two spans, in the relation's order."""
    rule: str
    confidence: float


class Extracted(NamedTuple):
    document: Document
    spans: list[Span]
    links: list[Link]


def links_by_document(linkable: Linkable, claims: Mapping[str, LinkClaims]) -> list[list[Link]]:
    """From the claims of each relation, by its name. They come in the order of their ends."""
    found: list[list[Link]] = [[] for _ in linkable.corpus.texts]
    for name, own in claims.items():
        rows = zip(linkable.places(own.links), own.rule, own.confidence.round(3).tolist(), strict=True)
        for (document, ends), rule, confidence in rows:
            found[document].append(Link(name, ends, rule, confidence))
    return [sorted(links, key=lambda link: (link.ends, link.relation)) for links in found]


def spans_by_document(
    layers: Layers, claims: Claims, is_negated: Bools, rules: Rules, index: TermIndex
) -> list[list[Span]]:
    """From claims that are in order and do not overlap."""
    corpus = layers.corpus
    places, sentences = corpus.offsets(claims.spans), corpus.offsets(corpus.sentences_around(claims.spans))
    labels = [rules.labels[number] for number in claims.label.tolist()]
    rows = zip(labels, claims.rule, claims.confidence.round(3).tolist(), is_negated.tolist(), strict=True)
    terms = _terms_at(claims.spans, rules, index)
    amounts = read_amounts(corpus, claims.spans, layers["number"])
    spans = [
        Span(*place[1:], *row, term, sentence[1:], columns, value, upper, unit)
        for place, row, sentence, (term, columns), (value, upper, unit) in zip(
            places, rows, sentences, terms, amounts, strict=True
        )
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
