"""Accepted patterns that have turned out wrong, or that no longer add anything."""

from collections.abc import Iterator
from typing import NamedTuple

from patternlearn import tuning
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.chaining import RuleSpans, rule_spans
from patternlearn.learners.counting.extractions import NEGATIVE, POSITIVE, Extractions
from patternlearn.learners.default.prospects import is_of_one_passage
from patternlearn.learners.patterns.scores import tally_matches
from patternlearn.patterns.items import Item
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.snapshot import Snapshot


class Retirement(NamedTuple):
    item: Item
    reason: str


def retirements(snapshot: Snapshot) -> list[Retirement]:
    """Patterns from the weights are left out, since generalising replaces them. Only a person's answers judge."""
    snapshot = snapshot.with_rules(snapshot.rules.without_patterns_from_weights().without_guessed_terms())
    if not snapshot.rules.patterns:
        return []
    ruled, found = rule_spans(snapshot.learning, snapshot.settings), []
    for label in snapshot.rules.labels:
        patterns = snapshot.rules.patterns_of(label)
        _, extractions = tally_matches(snapshot, ruled.match, label, [known.as_matched for known in patterns])
        wrong = dict(_wrong(patterns, extractions))
        idle = dict(_idle(ruled, label, [known for known in patterns if known not in wrong]))
        found += [Retirement(known.item, reason) for known, reason in (wrong | idle).items()]
    return found


def _wrong(patterns: list[AcceptedPattern], extractions: Extractions) -> Iterator[tuple[AcceptedPattern, str]]:
    for known, right, wrong in zip(patterns, extractions.sizes(POSITIVE), extractions.sizes(NEGATIVE), strict=True):
        judged = right + wrong
        if judged >= tuning.FEWEST_JUDGED_TERMS and right < tuning.WRONG_PATTERN_PRECISION * judged:
            yield known, f"Of the {judged:.0f} decided terms that it matches, {wrong:.0f} are not {known.label}."


def _idle(ruled: RuleSpans, label: str, patterns: list[AcceptedPattern]) -> Iterator[tuple[AcceptedPattern, str]]:
    """The narrowest go first, so that of two patterns with the same spans one stays."""
    terms = ruled.matching.labelling.by_label[label]
    # A pattern that finds a term of one passage is likely to find unknown ones in other text.
    terms = terms[~is_of_one_passage(ruled.matching.corpus, terms) & (ruled.matching.ambiguous.rows_of(terms) < 0)]
    staying = {known: ruled.spans_of(known) for known in patterns}
    for known in sorted(patterns, key=lambda known: (not known.is_guess, len(staying[known]))):
        spans = staying[known]
        others = [staying[other] for other in staying if other != known and (known.is_guess or not other.is_guess)]
        if (Spans.concatenate([terms, *others]).distinct().rows_of(spans) >= 0).all():
            del staying[known]
            if len(spans):
                yield known, f"Your terms and other patterns find all its spans ({len(spans):,})."
            else:
                yield known, "It labels nothing in this text."
