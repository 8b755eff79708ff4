"""The paper's second step: scoring the terms that the accepted patterns extract (Gupta & Manning, section 3.3)."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.bootstrap.extractions import UNLABELLED, Extractions
from patternlearn.bootstrap.facts import FactFinder
from patternlearn.bootstrap.features import Feature
from patternlearn.bootstrap.scoring import TermScores
from patternlearn.bootstrap.settings import BootstrapSettings
from patternlearn.bootstrap.slots import Slots
from patternlearn.patterns.items import Evidence, Item, Proposal, examples
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.rules import Rules

_EXAMPLES_KEPT = 8
_PATTERNS_KEPT = 20


class TermStep:
    def __init__(
        self, slots: Slots, finder: FactFinder, common: frozenset[str], features: Mapping[str, Feature]
    ) -> None:
        self.slots, self.finder, self.features = slots, finder, features
        self.is_common: Bools = np.array([key.lower() in common for key in slots.keys], bool)

    @cached_property
    def _is_learnable(self) -> Bools:
        plain = [key.replace(" ", "").replace("-", "") for key in self.slots.keys]
        is_plain: Bools = np.array([key.isalnum() and not key.isdigit() for key in plain], bool)
        return is_plain & ~self.is_common

    def score(
        self,
        rules: Rules,
        labelling: Labelling,
        label: str,
        terms: Ints,
        names: Sequence[str],
        learned: Callable[[], Extractions],
    ) -> TermScores:
        """score(e): 0 for a common word, and otherwise the mean of the features."""
        pattern_scores: Floats = np.zeros(len(terms))
        if any(self.features[name].reads_patterns for name in names):
            pattern_scores = self._pattern_scores(rules, label, learned())[terms]
        positive_slots = self.slots.within(labelling.by_label[label])
        facts = self.finder.facts(rules, label, positive_slots)(terms, pattern_scores)
        features = np.stack([self.features[name].score(facts) for name in names], axis=1)
        common = self.is_common[terms]
        return TermScores(terms, list(names), features, np.where(common, 0, features.mean(axis=1).round(9)), common)

    def propose(
        self,
        rules: Rules,
        labelling: Labelling,
        learned: Mapping[str, Extractions],
        settings: BootstrapSettings,
        *,
        with_evidence: bool,
    ) -> Proposal:
        """`learned` is what each label's accepted patterns extract now."""
        estimates = {label: self._candidates(rules, labelling, label, learned[label], settings) for label in learned}
        ranked = sorted(
            (-score, -self.slots.frequency[term], term, label, row)
            for label, scored in estimates.items()
            for row in np.argsort(-scored.score, kind="stable")[: settings.terms_per_round * len(rules.labels)].tolist()
            if (score := scored.score[row]) >= settings.term_threshold
            for term in [int(scored.terms[row])]
        )
        # A term that several labels want goes to the one that scores it highest.
        items: dict[str, list[Item]] = {label: [] for label in rules.labels}
        given = set()
        for *_, term, label, row in ranked:
            if term not in given and len(items[label]) < settings.terms_per_round:
                given.add(term)
                scored, (text,) = estimates[label], self.slots.spellings(ints([term]))
                evidence = self._evidence(rules, label, scored, row, learned[label]) if with_evidence else Evidence()
                items[label].append(
                    Item("term", label, self.slots.keys[term], text, float(scored.score[row]), evidence)
                )
        notes = {label: _why_no_terms(learned[label].size, settings) for label in rules.labels if not items[label]}
        return Proposal([item for part in items.values() for item in part], notes=notes)

    def _candidates(
        self, rules: Rules, labelling: Labelling, label: str, learned: Extractions, settings: BootstrapSettings
    ) -> TermScores:
        terms = learned.unlabelled_terms(np.ones(learned.size, bool))
        keys = [self.slots.keys[term] for term in terms.tolist()]
        is_new = np.array([key not in rules.terms and key not in rules.dropped_terms for key in keys], bool)
        terms = terms[self._is_learnable[terms] & is_new]
        return self.score(rules, labelling, label, terms, settings.term_features, lambda: learned)

    def _pattern_scores(self, rules: Rules, label: str, learned: Extractions) -> Floats:
        scores = np.array([rule.score for rule in rules.patterns.values() if rule.label == label])
        cells = learned.status == UNLABELLED
        return np.bincount(learned.term[cells], scores[learned.pattern[cells]], len(self.slots.frequency)).astype(float)

    def _evidence(self, rules: Rules, label: str, scored: TermScores, row: int, learned: Extractions) -> Evidence:
        term = int(scored.terms[row])
        cells = np.flatnonzero((learned.term == term) & (learned.status == UNLABELLED))
        everywhere = self.slots.slots_of(term)
        spread = everywhere[:: len(everywhere) // _EXAMPLES_KEPT + 1]
        shown = ints(dict.fromkeys([*learned.first_slot[cells][:3].tolist(), *spread.tolist()]))[:_EXAMPLES_KEPT]
        return Evidence(
            occurrences=len(everywhere),
            feature_names=scored.feature_names,
            features=scored.features[row].round(3).tolist(),
            patterns=finders(rules, label, learned, term),
            examples=examples(self.slots.corpus, self.slots.spans[shown], ["unlabelled"] * len(shown)),
        )


def finders(rules: Rules, label: str, learned: Extractions, term: int) -> list[tuple[str, float]]:
    """The best of the accepted patterns that extract a term."""
    accepted = [rule for rule in rules.patterns.values() if rule.label == label]
    numbers = learned.pattern[(learned.term == term) & (learned.status == UNLABELLED)]
    best = sorted((accepted[number] for number in numbers), key=lambda rule: -rule.score)
    return [(str(rule.pattern), rule.score) for rule in best[:_PATTERNS_KEPT]]


def _why_no_terms(patterns: int, settings: BootstrapSettings) -> str:
    if not patterns:
        return "Terms come from accepted patterns, and it has none yet."
    return (
        f"Its patterns find no new term that scores {settings.term_threshold:g} or more and is not a common word. "
        "Accept more patterns, or lower the settings term_threshold or common_words."
    )
