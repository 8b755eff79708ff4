"""Candidate patterns from aligning a relation's annotated links, each with a few that resemble it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Ints
from patternlearn.extraction.link_weights import Pool
from patternlearn.learners.alignment.generation import Generator
from patternlearn.learners.alignment.grids import Annotations
from patternlearn.learners.alignment.links import generalisations
from patternlearn.learners.relations.cards import link_examples
from patternlearn.learners.relations.search import Candidate
from patternlearn.models.cues import combined
from patternlearn.patterns.items import POSITIVE, Evidence
from patternlearn.patterns.language import element
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.linkable import Links
from patternlearn.patterns.parser import parse_link_pattern
from patternlearn.snapshot import Snapshot

_MOST_ALIGNED, _MOST_CANDIDATES = 1000, 250
_SYMBOLS_COMPARED = 3
_COST_OF_AN_ELEMENT = tuning.LINK_PATTERN_COST / 2


def aligned_candidates(snapshot: Snapshot, pool: Pool) -> dict[Candidate, Evidence]:
    """Those that most alignments gave, each with the two links whose alignment gave it first."""
    linkable, links = pool.text.linkable, pool.links[pool.status == POSITIVE]
    links = links[:: len(links) // _MOST_ALIGNED + 1]
    xs, ys = _neighbours(pool, links)
    if not len(xs):
        return {}
    ends = [links.earlier, links.later][: pool.relation.ends]
    labelled = {name: linkable.matcher.labelled[name] for name in linkable.labels}
    annotations = Annotations(snapshot.learning.layers, labelled, snapshot.settings)
    generator = Generator(annotations, *(linkable.spans[end] for end in ends))
    counts, origins = Counter[LinkPattern](), dict[LinkPattern, list[int]]()
    for x, y, shared in zip(xs.tolist(), ys.tolist(), generator.around_ends(xs, ys), strict=True):
        targets = tuple((element("label", linkable.labels[linkable.label[end[x]]]),) for end in ends)
        if len(shared) == len(ends) + 1:
            for pattern in dict.fromkeys(
                generalisations(shared, targets, is_reversed=bool(links.first[x] > links.second[x]))
            ):
                counts[pattern] += 1
                origins.setdefault(pattern, [x, y])
    found = {}
    for pattern, _ in counts.most_common(_MOST_CANDIDATES):
        cost = max(_COST_OF_AN_ELEMENT * sum(map(len, pattern.contexts)), tuning.LINK_PATTERN_COST)
        pair = link_examples(linkable, links[np.array(origins[pattern])], np.full(2, POSITIVE))
        found[Candidate(parse_link_pattern(str(pattern)), cost)] = Evidence(aligned_links=pair)
    return found


def _neighbours(pool: Pool, links: Links) -> tuple[Ints, Ints]:
    """The links that follow each other in any of several orders, and have the same labels in the same order."""
    label = pool.text.linkable.label
    frame = combined(links.first > links.second, label[links.first], label[links.second])
    orders = [np.lexsort([*reversed(columns), frame]) for columns in _sort_keys(pool, links)]
    pairs = np.concatenate([np.column_stack([order[:-1], order[1:]]) for order in orders])
    pairs = np.unique(np.sort(pairs[frame[pairs[:, 0]] == frame[pairs[:, 1]]], axis=1), axis=0)
    return pairs[:, 0], pairs[:, 1]


def _sort_keys(pool: Pool, links: Links) -> Iterator[list[Ints]]:
    """The words that are read away from an end, inwards if there are two, and otherwise outwards."""
    symbols = pool.text.symbols
    lemma, (before, between, after) = symbols.column("lemma"), symbols.zones(links)
    forwards, backwards = (between, between) if pool.relation.ends == 2 else (after, before)
    steps = range(_SYMBOLS_COMPARED)
    yield [lemma[np.minimum(forwards.start + step, forwards.end - 1)] for step in steps]
    yield [lemma[np.maximum(backwards.end - 1 - step, backwards.start)] for step in steps]
