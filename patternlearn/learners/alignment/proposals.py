"""Contexts for a bootstrapping round, from aligning the spans of its terms."""

import numpy as np

from patternlearn.arrays import hash_ranges
from patternlearn.corpus.spans import Spans
from patternlearn.learners.alignment.generation import ANY, GAP, NOTHING, Generator, distinct_rows
from patternlearn.learners.alignment.grids import Annotations
from patternlearn.learners.alignment.neighbours import pairs_to_align
from patternlearn.patterns.language import Element, Pattern
from patternlearn.progress import silent
from patternlearn.settings.alignment import AlignmentSettings

_EXAMPLES = 1500
_REACH = 4


def aligned_contexts(annotations: Annotations, spans: Spans, settings: AlignmentSettings, limit: int) -> list[Pattern]:
    """The contexts that most alignments of two different terms gave, each around `[X]`."""
    corpus = annotations.corpus
    spans = spans[:: len(spans) // _EXAMPLES + 1]
    xs, ys = pairs_to_align(corpus, spans, np.zeros(len(spans), int), settings.neighbours)
    term = hash_ranges(corpus.column("lemma"), spans.start, spans.end)
    differ = term[xs] != term[ys]
    drafts = Generator(annotations, spans).drafts(xs[differ], ys[differ], silent)
    is_word = np.array(
        [any(kind in ("word", "lemma", "label", "layer") for kind, _ in e.constraints) for e in drafts.elements]
    )
    counted: list[tuple[int, int, list[int]]] = []
    for left in range(_REACH + 1):
        for right in range(max(2 - left, 0), _REACH + 1):
            table = np.column_stack([drafts.left[:, :left], drafts.right[:, :right]])
            ends = [column for column, used in ((left - 1, left), (-1, right)) if used]
            table = table[(table != NOTHING).all(axis=1) & ~np.isin(table[:, ends], (ANY, GAP)).any(axis=1)]
            table = table[is_word[table].sum(axis=1) >= 2]
            first, kind = distinct_rows(table)
            counted += zip((-np.bincount(kind)).tolist(), [left] * len(first), table[first].tolist(), strict=True)
    return [
        Pattern(tuple(parts[:left][::-1]), (Element(),), tuple(parts[left:]), strict=True)
        for _, left, row in sorted(counted)[:limit]
        for parts in [[drafts.elements[number] for number in row]]
    ]
