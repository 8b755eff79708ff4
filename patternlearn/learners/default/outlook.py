"""The candidate patterns of a round, by what the weights or the term model believe of the spans that they would add."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.answers.examples import answered_text
from patternlearn.arrays import Bools, Floats
from patternlearn.corpus.spans import NO_SPAN, Spans
from patternlearn.extraction.chaining import rule_spans_within
from patternlearn.learners.default.estimate import term_estimate
from patternlearn.learners.default.forecast import forecast
from patternlearn.learners.default.number_forms import number_forms
from patternlearn.learners.default.prospects import (
    OfSpans,
    damped_repeats,
    is_of_one_passage,
    pattern_search,
    sample_matcher,
)
from patternlearn.learners.mining.search import Candidate, with_odds
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.snapshot import Snapshot


class Prospect(NamedTuple):
    """What the search knows of a candidate."""

    complexity: float = 0
    odds: float = 1
    is_a_number_form: bool = False
    is_from_sentences: bool = False


class Worth(NamedTuple):
    """What a pattern would do if a person accepted it."""

    spans: Spans
    adds_spans: bool
    precision: float
    """The expected share of right spans."""
    new_precision: float
    """The same among the spans that the rules lack, or would lack in other text."""
    gain: float
    """By how many spans those beat the precision that makes a pattern worth having."""


def _chances(snapshot: Snapshot) -> OfSpans:
    found = forecast(snapshot)
    return found.chance_of if found else term_estimate(snapshot).chance_of


class Outlook:
    """The spans of a text, or of an even sample of a large one, as the rules and the models see them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._labels, self._corpus = snapshot, snapshot.rules.labels, snapshot.learning.corpus
        with ThreadPoolExecutor() as pool:
            estimating = pool.submit(_chances, snapshot)
            learning = snapshot.learning
            sample = learning.cache.get(sample_matcher, learning.plain_matcher)
            self.ruled = rule_spans_within(learning, snapshot.settings, sample)
            self._chance_of = estimating.result()
        self._sure = self.ruled.found[~self.ruled.found.is_guess]
        self._forms = number_forms(snapshot)

    def chance(self, spans: Spans) -> Floats:
        """Spans × labels."""
        chance, sure = self._chance_of(spans), self._sure
        chance[~spans.avoid(sure.spans)] *= tuning.TRUST_IN_LONGER_SPANS
        for form in self._forms:
            has_form = self.ruled.matcher.match(form.pattern).rows_of(spans) >= 0
            chance[has_form, self._labels.index(form.label)] = form.chance
        chance[~spans.spare(sure.spans)] = 0
        same = sure.spans.rows_of(spans)
        chance[same >= 0, sure.label[same[same >= 0]]] = 1
        places, is_complete = answered_text(self._snapshot)
        place = places.spans.rows_of(spans)
        answer, is_answered = np.append(places.label, NO_SPAN)[place], is_complete[spans.start] | (place >= 0)
        chance[is_answered] = answer[is_answered, None] == np.arange(len(self._labels))
        return chance

    @cached_property
    def _found_weights(self) -> Floats:
        """For each span that the rules find, and one more. A term of one passage stands for those of other text."""
        found = self.ruled.found.spans
        weights = np.where(is_of_one_passage(self._corpus, found), 1, tuning.KNOWN_TERM_WEIGHT)
        return np.append(weights * (self.ruled.by_patterns.rows_of(found) < 0), 0)

    def _weight(self, spans: Spans) -> Floats:
        """A span that the rules leave no room for counts as much as the span that is in its way."""
        first, _ = spans.overlapping(self.ruled.found.spans)
        return np.where(spans.spare(self.ruled.found.spans), 1, self._found_weights[first])

    def worth(self, label: str, pattern: Pattern, odds: float = 1) -> Worth:
        spans = self.ruled.spans_of(AcceptedPattern.as_if(label, pattern))
        chance = with_odds(self.chance(spans)[:, self._labels.index(label)], odds)
        is_new = (self._weight(spans) == 1) & self._corpus.is_evidence[spans.start]
        weight = is_new * damped_repeats(self._corpus, spans)
        return Worth(
            spans,
            adds_spans=bool(self.ruled.would_be_new(spans, label).any()),
            precision=float(chance.sum() / (len(spans) + tuning.IMAGINED_MISTAKES)),
            new_precision=float(weight @ chance / (weight.sum() + tuning.IMAGINED_MISTAKES)),
            gain=float(weight @ (chance - tuning.WORTHWHILE_PRECISION)),
        )

    def candidates(
        self, each: int, plan: tuning.SearchPlan, *, with_duplicates: bool = False
    ) -> dict[str, dict[Pattern, Prospect]]:
        """For each label, up to so many that add different spans. None is like a rejected one."""
        search = pattern_search(self._snapshot, self.ruled, self._weight, self.chance, plan)
        weight, found = search.weight, dict[str, dict[Pattern, Prospect]]()
        for number, label in enumerate(self._labels):
            search.weight = weight * ~self._is_rejected(search.table.spans, label)
            chosen: list[Candidate] = []
            others: list[Candidate] = []
            for precision in tuning.COMPARED_PRECISIONS if with_duplicates else tuning.ROUND_PRECISIONS:
                pool = [candidate for candidate in search.candidates(number, precision) if candidate.is_telling]
                for candidate in islice(search.best_first(pool, precision), each - len(chosen)):
                    chosen.append(candidate)
                    search.cover(candidate)
                others += pool if with_duplicates else []
                if len(chosen) == each and not with_duplicates:
                    break
            found[label] = {
                form.pattern: Prospect(is_a_number_form=True) for form in self._forms if form.label == label
            }
            for candidate in chosen + others:
                pattern = search.table.pattern(candidate.target, candidate.conditions)
                found[label].setdefault(pattern, Prospect(candidate.complexity, search.odds(candidate)))
        return found

    def _is_rejected(self, spans: Spans, label: str) -> Bools:
        rejected = self.ruled.matcher.match_any(self._snapshot.rules.rejected_patterns_of(label))
        return rejected.rows_of(spans) >= 0
