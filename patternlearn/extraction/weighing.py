"""What the span model makes of every possible span, with the rules' claims as further evidence."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, find_sorted, ints, run_starts
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.claims import Claims, Standing
from patternlearn.extraction.matching import Matching
from patternlearn.models.cues import Cues
from patternlearn.models.learned import Learned
from patternlearn.models.softmax import row_max, softmax
from patternlearn.models.span_model import DescribedSpans, SpanModel
from patternlearn.patterns.rules import Rules


def parts_of_longer_terms(rules: Rules) -> frozenset[str]:
    """Words that end or begin many longer terms, as `pain` does. They often stand in ones not yet known."""
    ends = Counter(word for key in rules.terms if " " in key for word in (key.split()[0], key.split()[-1]))
    return frozenset(word for word, count in ends.items() if count >= tuning.LONGER_TERMS_FOR_A_PART)


class Weighing:
    def __init__(self, matching: Matching, claims: Claims, learned: Learned, model: SpanModel, vectors: Floats) -> None:
        """`claims` are those of the rules, overlapping ones too. `vectors` has a row for each word of the corpus."""
        self._matching, self._model = matching, model
        self._trust = 1.0 if learned.priors else tuning.TRUST_IN_GUESSES
        self._label_of_class = ints([-1, *map(matching.labels.index, model.labels)])
        is_known = np.isin(claims.label, self._label_of_class[1:])
        self._claims, self._unweighed = claims[is_known], claims[~is_known]
        self._spans = Spans.concatenate([matching.possible, self._claims.spans]).distinct()
        cues = Cues(matching.layers, model.layers)
        prior_cues = learned.priors.cues(cues, self._spans) if learned.priors else {}
        self._described = DescribedSpans(cues, vectors - model.centre, self._spans, prior_cues)
        logits = self._by_label(self._described.logits(model.model))
        # Each span and label keeps its best claim, a person's before any other.
        cells = self._cells(self._claims)
        best = np.lexsort((-self._claims.confidence, self._claims.standing, cells))
        self._best_claim = best[run_starts(cells[best])]
        self._claimed_cells = cells[self._best_claim]
        logits.reshape(-1)[self._claimed_cells] += tuning.RULE_BONUS
        self._shares = softmax(logits)
        """Spans × (no label, and then each of the project's labels)."""

    def _by_label(self, logits: Floats) -> Floats:
        """The classes of labels that were merged add up. A label that is newer than the weights has no chance."""
        merged = np.full((len(logits), len(self._matching.labels) + 1), -np.inf)
        for number, label in enumerate(self._label_of_class.tolist()):
            is_first = label not in self._label_of_class[:number]
            merged[:, label + 1] = (
                logits[:, number] if is_first else np.logaddexp(merged[:, label + 1], logits[:, number])
            )
        return merged

    def _cells(self, claims: Claims) -> Ints:
        return self._spans.rows_of(claims.spans) * (len(self._matching.labels) + 1) + claims.label + 1

    def claims(self, threshold: float, parts: frozenset[str]) -> Claims:
        """A person's claims, which all stay, and the guesses that take the place of the rules' guesses."""
        persons = self._with_likeliest_labels(self._claims[~self._claims.is_guess])
        chance = self._shares.reshape(-1)[self._cells(persons)]
        rows = np.flatnonzero(row_max(self._shares[:, 1:]) * self._trust >= threshold)
        label = self._shares[rows, 1:].argmax(axis=1)
        guesses = Claims.of(self._spans[rows], label, self._shares[rows, label + 1], "")
        terms = self._matching.labelling.without_guesses.spans
        guesses = guesses[self._matching.is_allowed(guesses) & guesses.spans.spare(terms)]
        # A longer guess takes in a person's term only if it is the likelier of the two.
        rivals = Claims.join(replace(persons, confidence=chance)[terms.rows_of(persons.spans) >= 0], guesses)
        rivals = rivals.settled(-rivals.confidence)
        guesses = rivals[rivals.is_guess]
        guesses = replace(guesses, confidence=guesses.confidence * self._trust, rule=self._rules(guesses))
        persons = replace(persons, confidence=self._confidence(persons, chance, parts))
        return Claims.join(persons, guesses, self._unweighed)

    def _with_likeliest_labels(self, persons: Claims) -> Claims:
        """The weights choose among an ambiguous term's labels, where no pattern has."""
        labelling = self._matching.labelling.without_guesses
        if not labelling.further_labels:
            return persons
        term = labelling.spans.rows_of(persons.spans)
        of_patterns = persons[persons.standing == Standing.PATTERN].spans.distinct()
        is_open = of_patterns.rows_of(persons.spans) < 0
        rows = np.flatnonzero(is_open & np.append(labelling.is_ambiguous, False)[term])
        shares = self._shares[self._spans.rows_of(persons.spans[rows]), 1:] * labelling.has_label[term[rows]]
        label = persons.label.copy()
        label[rows] = np.where(row_max(shares) > 0, shares.argmax(axis=1), label[rows])
        return replace(persons, label=label)

    def _confidence(self, persons: Claims, chance: Floats, parts: frozenset[str]) -> Floats:
        """The weights' chance where they have learned a person's span, and otherwise that of its rule."""
        likely = self._spans[row_max(self._shares[:, 1:]) >= tuning.KNOWN_TO_WEIGHTS_FROM]
        is_disputed = persons.spans.count(likely.owners(len(self._matching.corpus)) >= 0) > 0
        by_rule = persons.confidence * np.where(is_disputed, tuning.TRUST_IF_DISPUTED, 1)
        by_weights = chance * np.where(self._may_be_a_part(persons.spans, parts), self._trust, 1)
        return np.where(chance >= tuning.KNOWN_TO_WEIGHTS_FROM, by_weights, by_rule)

    def _rules(self, guesses: Claims) -> NDArray[np.object_]:
        """The rule that agrees with each guess or, if none does, the cue that speaks most for it."""
        claim = find_sorted(self._claimed_cells, self._cells(guesses))
        rules = np.empty(len(guesses), object)
        rules[claim >= 0] = self._claims.rule[self._best_claim[claim[claim >= 0]]]
        alone = guesses[claim < 0]
        classes = (self._label_of_class == alone.label[:, None]).argmax(axis=1)
        reasons = self._described.reasons(self._model.model, self._spans.rows_of(alone.spans), classes)
        rules[claim < 0] = [f"estimate: {reason}" for reason in reasons]
        return rules

    def _may_be_a_part(self, spans: Spans, parts: frozenset[str]) -> Bools:
        is_part = self._matching.corpus.where(lambda form: form.word in parts and form.spelling.islower())
        return is_part[spans.start] | is_part[spans.end - 1]
