"""Proposed terms as items, with their evidence."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from patternlearn.arrays import Floats, Ints, ints
from patternlearn.learners.default.estimate import term_model
from patternlearn.learners.default.pattern_evidence import evidence_patterns
from patternlearn.learners.default.spellings import Spellings
from patternlearn.models.features import BOUNDARY, PATTERNS
from patternlearn.models.term_model import TermEstimate
from patternlearn.patterns.items import Evidence, Item, examples
from patternlearn.snapshot import Snapshot

_EXAMPLES_KEPT, _FINDS_SHOWN, _LIKE_KEPT = 8, 2, 3


class TermCards:
    def __init__(self, snapshot: Snapshot, estimate: TermEstimate, spellings: Spellings) -> None:
        self._snapshot, self._estimate, self._spellings = snapshot, estimate, spellings
        self._slots, self._patterns = estimate.views.slots, evidence_patterns(snapshot.rules)
        self._found_terms = self._slots.term[estimate.finds.slot]
        labels, known = snapshot.rules.labels, estimate.known
        self._matrix: Any = estimate.views.matrices.get("Meaning", estimate.views.matrices["Context"])
        self._members = [np.flatnonzero(known.is_main & (known.of_term == n + 1)) for n in range(len(labels))]
        self._members_rows = [self._matrix[members] for members in self._members]

    def item(self, term: int, spellings: Ints, label_number: int) -> Item:
        slots, estimate = self._slots, self._estimate
        key, label = slots.keys[term], self._snapshot.rules.labels[label_number]
        everywhere = slots.slots_of(term)
        finds = np.flatnonzero((self._found_terms == term) & (estimate.finds.label == label_number))
        spread = everywhere[:: len(everywhere) // _EXAMPLES_KEPT + 1].tolist()
        shown = ints(dict.fromkeys([*estimate.finds.slot[finds[:_FINDS_SHOWN]].tolist(), *spread]))[:_EXAMPLES_KEPT]
        text, *spelled = slots.spellings(np.append(term, spellings))
        evidence = Evidence(
            occurrences=len(everywhere),
            feature_names=[*estimate.logits, PATTERNS, BOUNDARY],
            features=estimate.view_scores(ints([term]), label_number)[0].round(3).tolist(),
            patterns=self._finders(finds),
            like=self._most_like(term, label_number),
            spellings=[(slots.keys[other], text) for other, text in zip(spellings.tolist(), spelled, strict=True)],
            examples=examples(slots.corpus, slots.spans[shown], ["unlabelled"] * len(shown)),
        )
        if origin := self._origin_with_columns(term, label_number):
            evidence["spells"] = origin
        return Item("term", label, key, text, round(float(estimate.scores(term, label_number)), 4), evidence)

    def _finders(self, finds: Ints) -> list[tuple[str, float]]:
        """The patterns that raised its score, those that match it most often first."""
        counted = Counter(self._estimate.finds.pattern[finds].tolist()).most_common()
        return [(str(self._patterns[number].pattern), self._patterns[number].score) for number, _ in counted]

    def _most_like(self, term: int, label_number: int) -> list[str]:
        row = self._matrix[term] if isinstance(self._matrix, np.ndarray) else self._matrix[[term]].toarray()[0]
        nearest = np.argsort(-(self._members_rows[label_number] @ row), kind="stable")[:_LIKE_KEPT]
        return [self._slots.keys[member] for member in self._members[label_number][nearest]]

    def _origin_with_columns(self, term: int, label_number: int) -> str:
        """The key of a seed that it is a spelling of, and whose columns it will share."""
        columns = self._snapshot.rules.columns
        for origin in self._spellings.origins(term) if columns else []:
            if self._slots.keys[origin] in columns and self._estimate.known.of_term[origin] == label_number + 1:
                return self._slots.keys[origin]
        return ""


def term_vectors(snapshot: Snapshot, items: Sequence[Item]) -> Floats | None:
    """Proposed terms by their meaning, if there is an encoder."""
    views = term_model(snapshot).views
    meaning = views.matrices.get("Meaning")
    rows = ints(views.slots.numbers[item.content] for item in items)
    return meaning[rows] if isinstance(meaning, np.ndarray) else None
