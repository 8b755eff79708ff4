"""A name that is labelled once is labelled through its document (Meng et al., section 2), for any label."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Ints, hash_ranges, join, mix
from patternlearn.corpus.abbreviations import find_definitions
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans

Part = Literal["repeat", "first word", "last word", "abbreviation"]


class Spread(NamedTuple):
    label: str
    part: Part
    precision: float


def echoes(corpus: Corpus, spans: Spans, label: Ints) -> Iterator[tuple[Part, Ints, Spans]]:
    """For each part: where else in its document a span's part stands, spelled the same, with that span's row."""
    longer = np.flatnonzero(spans.end - spans.start > 1)
    definitions = find_definitions(corpus)
    defined, defining = join(spans.end, definitions.long.end)
    # `(ARF)` after `acute renal failure` names that span even if the span adds or lacks a first word.
    close = abs(spans.start[defined] - definitions.long.start[defining]) <= 1
    parts: list[tuple[Part, Ints, Spans]] = [
        ("repeat", np.arange(len(spans)), spans),
        ("first word", longer, Spans(spans.start[longer], spans.start[longer] + 1)),
        ("last word", longer, Spans(spans.end[longer] - 1, spans.end[longer])),
        ("abbreviation", defined[close], definitions.short[defining[close]]),
    ]
    spelling = corpus.column("spelling").astype(np.int64)
    places = corpus.document_of(np.arange(len(corpus))) << 32 | spelling
    order = np.argsort(places, kind="stable")
    sorted_places = places[order]
    for part, rows, pieces in parts:
        # One source for each spelling, document and label, or a name that occurs n times would give n² echoes.
        keys = hash_ranges(spelling, pieces.start, pieces.end)
        first = np.unique(mix(mix(keys, places[pieces.start]), label[rows]), return_index=True)[1]
        source, found = join(places[pieces.start[first]], sorted_places)
        source, start = first[source], order[found]
        same = Spans(start, (start + (pieces.end - pieces.start)[source]).clip(max=len(corpus)))
        alike = hash_ranges(spelling, same.start, same.end) == keys[source]
        alike &= places[same.end - 1] >> 32 == places[start] >> 32
        alike &= (start != pieces.start[source]) | (part == "abbreviation")
        alike &= corpus.keeps_units_whole(same)
        yield part, rows[source[alike]], same[alike]


def learn_spreads(gold: Gold, min_precision: float = tuning.SPREAD_PRECISION) -> list[Spread]:
    """The parts whose echoes, outside longer spans, nearly always have the same label."""
    owner = gold.spans.owners(len(gold.corpus))
    spreads = []
    for part, rows, spans in echoes(gold.corpus, gold.spans, gold.label):
        exact = gold.spans.rows_of(spans)
        counted = (exact >= 0) | (owner[spans.start] < 0) & (owner[spans.end - 1] < 0)
        counted &= gold.is_complete[spans.start]
        right = (exact >= 0) & (gold.label[exact] == gold.label[rows])
        for number, label in enumerate(gold.labels):
            outcomes = right[counted & (gold.label[rows] == number)]
            if outcomes.sum() >= tuning.SPREAD_SUPPORT and outcomes.mean() >= min_precision:
                spreads.append(Spread(label, part, round(float(outcomes.mean()), 3)))
    return spreads
