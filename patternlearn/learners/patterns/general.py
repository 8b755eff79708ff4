"""The default learner's patterns: general ones, ranked by the measure and by what they add to the rules."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.chaining import rule_spans
from patternlearn.learners.counting.scoring import ScoredPatterns
from patternlearn.learners.default.asking import open_terms
from patternlearn.learners.default.effort import answered
from patternlearn.learners.default.number_forms import number_forms
from patternlearn.learners.default.outlook import Outlook, Prospect, Worth
from patternlearn.learners.patterns.by_context import aligned_contexts, why_too_few_terms
from patternlearn.learners.patterns.cards import pattern_cards
from patternlearn.learners.patterns.from_sentences import aligned_answers
from patternlearn.learners.patterns.scores import score_extractions, tally_matches
from patternlearn.patterns.items import POSITIVE, Item, Proposal
from patternlearn.patterns.language import Pattern, element
from patternlearn.patterns.rules import Rules
from patternlearn.snapshot import Snapshot

_NOTHING_TO_ADD = "No new pattern is likely to add right spans. Accept more terms, or lower min_pattern_precision."


class ListedPatterns(NamedTuple):
    patterns: Sequence[Pattern]
    prospects: Sequence[Prospect]

    @property
    def length(self) -> Floats:
        return np.array([prospect.complexity for prospect in self.prospects], float)

    @property
    def place(self) -> Ints:
        return np.arange(len(self.patterns))

    def pattern(self, row: int) -> Pattern:
        return self.patterns[row]


class _Offer(NamedTuple):
    merit: float
    label: str
    score: float
    pattern: Pattern
    worth: Worth
    is_from_sentences: bool


def score_candidates(
    snapshot: Snapshot,
    outlook: Outlook,
    each: int,
    plan: tuning.SearchPlan,
    *,
    with_duplicates: bool = False,
    attended: bool = False,
) -> dict[str, tuple[ListedPatterns, ScoredPatterns]]:
    """With their duplicates, and with those that are decided, they are all that Compare ranks."""
    rules, aligned, scored = snapshot.rules, aligned_contexts(snapshot), {}
    of_answers = aligned_answers(snapshot) if attended else {}
    for label, mined in outlook.candidates(each, plan, with_duplicates=with_duplicates).items():
        given = {
            replace(context, target=(element("layer", "phrase"),)): Prospect(len(context.elements))
            for context in aligned.get(label, [])
        }
        given |= {
            pattern: Prospect(len(pattern.elements) - 1, is_from_sentences=True)
            for pattern in of_answers.get(label, [])
        }
        decided = {pattern for name, pattern in [*rules.patterns, *rules.rejected_patterns] if name == label}
        found = mined | given
        kept = {pattern: found[pattern] for pattern in found if with_duplicates or pattern not in decided}
        slots, extractions = tally_matches(snapshot, outlook.ruled.match, label, list(kept))
        eligible = extractions.sizes(POSITIVE) >= snapshot.settings.min_positives
        eligible |= np.array([prospect.is_a_number_form for prospect in kept.values()], bool)
        listed = ListedPatterns(list(kept), list(kept.values()))
        scored[label] = listed, score_extractions(snapshot, label, slots, extractions, eligible)
    return scored


def propose(
    snapshot: Snapshot, thresholds: Mapping[str, float], *, attended: bool, with_evidence: bool, alone: bool
) -> Proposal:
    if not attended and _has_enough_guesses(snapshot):
        return Proposal(thresholds=dict(thresholds))
    total = _cards_wanted(snapshot, alone) if attended else len(snapshot.rules.labels)
    if total < 1:
        return Proposal(thresholds=dict(thresholds))
    settings, outlook = snapshot.settings, Outlook(snapshot)
    each = min(total, settings.patterns_per_round)
    with ThreadPoolExecutor() as pool:
        # The cards will need these spans of the whole text. They are cached, so another core can find them now.
        preparing = pool.submit(rule_spans, snapshot.learning, settings) if attended else None
        plan = tuning.ROUND_SEARCH if attended else tuning.UNATTENDED_SEARCH
        scored = score_candidates(
            snapshot, outlook, tuning.CANDIDATES_A_CARD * each + tuning.SPARE_CANDIDATES, plan, attended=attended
        )
        if preparing:
            preparing.result()
    offers, decayed, notes = [], {}, {}
    least_gain = _gain_of_terms(snapshot) if attended and not alone else -math.inf
    for label in scored:
        own = _offers(snapshot, outlook, label, *scored[label])
        own = [offer for offer in own if attended or offer.worth.new_precision >= tuning.GUESSED_PATTERN_PRECISION]
        if not own:
            notes[label] = why_too_few_terms(snapshot, label) or _NOTHING_TO_ADD
        own = [offer for offer in own if offer.worth.gain >= least_gain]
        best = max((offer.score for offer in own), default=None)
        decayed[label] = settings.decayed(thresholds.get(label, settings.pattern_threshold), best)
        offers += _differing([offer for offer in own if offer.score >= decayed[label]], each)
    best_rows = sorted(range(len(offers)), key=lambda row: -offers[row].merit)[:total]
    items = []
    for label in scored:
        own = [offers[row] for row in sorted(best_rows) if offers[row].label == label]
        items += _items(snapshot, label, own, attended=attended, with_evidence=with_evidence)
    return Proposal(items, decayed, notes)


def _items(snapshot: Snapshot, label: str, offers: list[_Offer], *, attended: bool, with_evidence: bool) -> list[Item]:
    """A guessed pattern is trusted as far as its new spans are, and a person's as far as all of its spans."""
    items = [Item("pattern", label, str(offer.pattern), str(offer.pattern), offer.score) for offer in offers]
    if with_evidence and offers:
        items = pattern_cards(snapshot, label, [offer.pattern for offer in offers], with_gains=attended)
    for item, offer in zip(items, offers, strict=True):
        item.evidence["precision"] = round(offer.worth.precision if attended else offer.worth.new_precision, 4)
        if offer.is_from_sentences:
            item.evidence["from_sentences"] = True
    return items


def _has_enough_guesses(snapshot: Snapshot) -> bool:
    """Guessed patterns keep pace with guessed terms. Until there are more of those, a search would find little new."""
    rules = snapshot.rules
    if (
        {(form.label, form.pattern) for form in number_forms(snapshot)}
        - rules.patterns.keys()
        - rules.rejected_patterns
    ):
        return False
    patterns = sum(known.is_guess and not known.is_from_weights for known in rules.patterns.values())
    terms = sum(term.source == "auto" for term in rules.terms.values())
    return patterns >= len(rules.labels) + terms / tuning.GUESSED_TERMS_A_PATTERN


def _cards_wanted(snapshot: Snapshot, alone: bool) -> int:
    """A full round until a person has decided a pattern. Then at most what keeps them at their share of cards."""
    settings, labels = snapshot.settings, len(snapshot.rules.labels)
    patterns, terms, sentences = answered(snapshot.rules, snapshot.marks)
    if alone or not patterns:
        return settings.patterns_per_round * labels
    patterns_a_card = tuning.SHARE_OF_PATTERN_CARDS / (1 - tuning.SHARE_OF_PATTERN_CARDS)
    return math.ceil(patterns_a_card * (terms + sentences + settings.terms_per_round * labels)) - patterns


def _gain_of_terms(snapshot: Snapshot) -> float:
    """What a pattern must add to the rules, to be worth the terms that could be decided in its time."""
    terms = open_terms(snapshot) if answered(snapshot.rules, snapshot.marks).patterns else None
    return terms.price * tuning.SECONDS_A_PATTERN / tuning.WORTH_OF_A_RULED_SPAN if terms and terms.price else -math.inf


def _offers(
    snapshot: Snapshot, outlook: Outlook, label: str, listed: ListedPatterns, scored: ScoredPatterns
) -> list[_Offer]:
    """Best first. Measures differ in scale, so a pattern's rank among the candidates stands for its score."""
    settings, offers = snapshot.settings, []
    scores, record = scored.scores(snapshot.measures[settings.measure]), _record(snapshot.rules, label)
    for row, score in enumerate(scores.tolist()):
        pattern, prospect = listed.patterns[scored.rows[row]], listed.prospects[scored.rows[row]]
        worth = outlook.worth(label, pattern, prospect.odds)
        # The seeds vouch for their form, even if few of them occur.
        score = max(score, settings.pattern_threshold) if prospect.is_a_number_form else score
        is_good = worth.precision >= settings.min_pattern_precision and score >= settings.lowest_threshold
        if is_good and worth.adds_spans and worth.gain > tuning.LEAST_GAIN:
            merit = (
                float(np.mean(scores <= score)) ** tuning.MEASURE_POWER
                * (worth.gain - tuning.LEAST_GAIN) ** tuning.GAIN_POWER
                * worth.new_precision**tuning.PRECISION_POWER
                * record
                * tuning.SIMPLICITY**prospect.complexity
            )
            offers.append(_Offer(merit, label, score, pattern, worth, prospect.is_from_sentences))
    return sorted(offers, key=lambda offer: -offer.merit)


def _record(rules: Rules, label: str) -> float:
    """A label whose patterns a person keeps rejecting gets fewer cards. It starts as if half had been accepted."""
    accepted = sum(not known.is_guess for known in rules.patterns_of(label))
    rejected = len(rules.rejected_patterns_of(label))
    return float(((accepted + 1) / (accepted + rejected + 2)) ** tuning.RECORD_POWER)


def _differing(offers: list[_Offer], most: int) -> list[_Offer]:
    """One for each family: a pattern is left out if better ones match most of its spans."""
    chosen: list[_Offer] = []
    covered = Spans.concatenate([])
    for offer in offers:
        if len(chosen) < most and np.mean(covered.rows_of(offer.worth.spans) >= 0) < tuning.DUPLICATE_SHARE:
            chosen.append(offer)
            covered = Spans.concatenate([covered, offer.worth.spans]).distinct()
    return chosen
