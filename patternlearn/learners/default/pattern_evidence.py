"""What the accepted patterns say of the candidate terms."""

from collections.abc import Sequence

import numpy as np

from patternlearn.arrays import Ints, ints
from patternlearn.models.term_model import Finds
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import AcceptedPattern, Rules
from patternlearn.patterns.slots import Slots


def evidence_patterns(rules: Rules) -> list[AcceptedPattern]:
    return [known for known in rules.patterns.values() if not known.is_from_weights]


def finds(slots: Slots, matcher: Matcher, patterns: Sequence[AcceptedPattern], labels: Sequence[str]) -> Finds:
    found: list[Ints] = []
    for known in patterns:
        rows = slots.spans.rows_of(matcher.match(known.as_matched))
        found.append(rows[rows >= 0])
    pattern = np.repeat(np.arange(len(patterns)), ints(map(len, found)))
    trust = np.array([known.precision if known.is_guess else 1 for known in patterns])
    label = ints(labels.index(known.label) for known in patterns)
    return Finds(pattern, np.concatenate([ints(), *found]), label[pattern], trust[pattern])
