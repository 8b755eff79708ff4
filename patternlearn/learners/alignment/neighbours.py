"""Which examples to align. All pairs would be too many, and most of them have little in common."""

import numpy as np

from patternlearn.arrays import Ints, hash_ranges, ints, run_starts
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans

_REACH = 3


def pairs_to_align(corpus: Corpus, targets: Spans, label: Ints, neighbours: int) -> tuple[Ints, Ints]:
    """Pairs with the same label: each example with the next few in several sort orders, or with all if that is 0."""
    examples = np.flatnonzero(corpus.is_evidence[targets.start])
    targets, label = targets[examples], label[examples]
    keys = [ints()]
    for order in _orders(corpus, targets, label) if neighbours else [np.argsort(label)]:
        for distance in range(1, min((neighbours or len(order)) + 1, len(order))):
            a, b = order[:-distance], order[distance:]
            keys.append((np.minimum(a, b) << 32 | np.maximum(a, b))[label[a] == label[b]])
    pairs = np.sort(np.concatenate(keys))
    pairs = pairs[run_starts(pairs)]
    return examples[pairs >> 32], examples[pairs & 0xFFFFFFFF]


def _orders(corpus: Corpus, targets: Spans, label: Ints) -> list[Ints]:
    """Orders that bring together examples whose contexts or targets begin alike, by lemma or by tag and shape."""
    kinds = {"lemma": corpus.column("lemma").astype(np.int64)}
    kinds["look"] = corpus.column("tag").astype(np.int64) << 32 | corpus.column("shape")

    def side(kind: str, edge: Ints, direction: int) -> list[Ints]:
        tokens = [edge + direction * distance for distance in range(1, _REACH + 1)]
        sentence = np.append(corpus.sentence, [-1] * _REACH)
        return [np.where(sentence[t] == sentence[edge], kinds[kind].take(t, mode="clip"), -1) for t in tokens]

    inside = {kind: hash_ranges(column, targets.start, targets.end) for kind, column in kinds.items()}
    last = kinds["lemma"][targets.end - 1]
    orders = []
    for kind in kinds:
        left, right = side(kind, targets.start, -1), side(kind, targets.end - 1, 1)
        both = [column for pair in zip(left, right, strict=True) for column in pair]
        for context in (left, right, both):
            orders += [[*context, inside["look"]], [context[0], inside["look"], *context[1:]]]
        orders += [[inside[kind], *both], [last, inside["look"], *left]]
    return [np.lexsort((*reversed(columns), label)) for columns in orders]
