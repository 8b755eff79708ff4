"""Proposed terms as items, with the evidence of the term model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from patternlearn.arrays import Floats, Ints, ints
from patternlearn.learners.default.pattern_evidence import evidence_patterns
from patternlearn.learners.default.spellings import Spellings
from patternlearn.models.features import BOUNDARY, PATTERNS
from patternlearn.models.span_model import embedded_words
from patternlearn.models.term_model import TermEstimate
from patternlearn.patterns.items import Evidence, Item, examples
from patternlearn.snapshot import Snapshot

EXAMPLES_KEPT, FINDS_SHOWN, LIKE_KEPT = 8, 2, 3


class TermCards:
    def __init__(self, snapshot: Snapshot, estimate: TermEstimate, spellings: Spellings) -> None:
        self._snapshot, self._estimate, self._spellings = snapshot, estimate, spellings
        self._slots, self._patterns = estimate.views.slots, evidence_patterns(snapshot.rules)
        self._found_terms = self._slots.term[estimate.finds.slot]
        labels, known = snapshot.rules.labels, estimate.known
        self._matrix: Any = estimate.views.matrices.get("Meaning", estimate.views.matrices["Context"])
        self._members = [np.flatnonzero(known.is_main & (known.of_term == n + 1)) for n in range(len(labels))]
        self._members_rows = [self._matrix[members] for members in self._members]

    def bare_item(self, term: int, spellings: Ints, label_number: int) -> Item:
        """With just what accepting it needs."""
        slots, label = self._slots, self._snapshot.rules.labels[label_number]
        text, *spelled = slots.spellings(np.append(term, spellings))
        evidence = Evidence(spellings=list(zip((slots.keys[n] for n in spellings.tolist()), spelled, strict=True)))
        if origin := self._spellings.origin_with_columns(term, label, self._snapshot.rules):
            evidence["spells"] = origin
        return Item(
            "term", label, slots.keys[term], text, round(float(self._estimate.scores(term, label_number)), 4), evidence
        )

    def item(self, term: int, spellings: Ints, label_number: int) -> Item:
        slots, estimate, bare = self._slots, self._estimate, self.bare_item(term, spellings, label_number)
        everywhere = slots.slots_of(term)
        finds = np.flatnonzero((self._found_terms == term) & (estimate.finds.label == label_number))
        spread = everywhere[:: len(everywhere) // EXAMPLES_KEPT + 1].tolist()
        shown = ints(dict.fromkeys([*estimate.finds.slot[finds[:FINDS_SHOWN]].tolist(), *spread]))[:EXAMPLES_KEPT]
        evidence = Evidence(
            occurrences=len(everywhere),
            feature_names=[*estimate.logits, PATTERNS, BOUNDARY],
            features=estimate.view_scores(ints([term]), label_number)[0].round(3).tolist(),
            reasons=estimate.reasons(term, label_number),
            patterns=self._finders(finds),
            like=self._most_like(term, label_number),
            examples=examples(slots.corpus, slots.spans[shown], ["unlabelled"] * len(shown)),
        )
        return replace(bare, evidence=bare.evidence | evidence)

    def _finders(self, finds: Ints) -> list[tuple[str, float]]:
        """The patterns that raised its score, those that match it most often first."""
        counted = Counter(self._estimate.finds.pattern[finds].tolist()).most_common()
        return [(str(self._patterns[number].pattern), self._patterns[number].score) for number, _ in counted]

    def _most_like(self, term: int, label_number: int) -> list[str]:
        row = self._matrix[term] if isinstance(self._matrix, np.ndarray) else self._matrix[[term]].toarray()[0]
        nearest = np.argsort(-(self._members_rows[label_number] @ row), kind="stable")[:LIKE_KEPT]
        return [self._slots.keys[member] for member in self._members[label_number][nearest]]


def term_vectors(snapshot: Snapshot, keys: Sequence[str]) -> Floats:
    """For each term, the direction of its words' embeddings. Without an encoder they have no dimension."""
    words = [embedded_words(key.split()) for key in keys]
    vectors = snapshot.text.embeddings(snapshot.settings.encoder).of([word for own in words for word in own])
    sums = np.zeros((len(keys), vectors.shape[1]), np.float32)
    np.add.at(sums, np.repeat(np.arange(len(keys)), ints(map(len, words))), vectors)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))
