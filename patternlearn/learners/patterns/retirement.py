"""Accepted patterns that have turned out wrong, or that no longer add anything."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from patternlearn import tuning
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.chaining import RuleSpans, rule_spans
from patternlearn.learners.counting.extractions import Extractions
from patternlearn.learners.default.prospects import is_of_one_passage
from patternlearn.learners.patterns.scores import tally_matches
from patternlearn.patterns.items import NEGATIVE, POSITIVE, Item
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.snapshot import Snapshot


class Retirement(NamedTuple):
    item: Item
    reason: str


def retirements(snapshot: Snapshot) -> list[Retirement]:
    """Only a person's answers judge. Generalising and inducing replace their own guesses, so those are left out."""
    rules = snapshot.rules.without_patterns_from_weights().without_guessed_terms()
    kept = {key: known for key, known in rules.patterns.items() if not (known.is_guess and known.pattern.strict)}
    snapshot = snapshot.with_rules(replace(rules, patterns=kept))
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
    matched = {known: ruled.spans_of(known) for known in patterns}
    every = Spans.concatenate(matched.values()).distinct()
    rows = {known: every.rows_of(spans) for known, spans in matched.items()}
    # How many rules find each span. A guess is no stand-in for a person's pattern.
    finders = (terms.rows_of(every) >= 0).astype(int)
    for known in patterns:
        finders[rows[known]] += 1
    for are_guesses in (True, False):
        own = sorted((known for known in patterns if known.is_guess == are_guesses), key=lambda k: len(rows[k]))
        staying = []
        for known in own:
            if (finders[rows[known]] > 1).all():
                finders[rows[known]] -= 1
                yield known, _why_idle(len(rows[known]))
            else:
                staying.append(known)
        for known in staying:
            finders[rows[known]] -= 1


def _why_idle(spans: int) -> str:
    return (
        f"Your terms and other patterns find all its spans ({spans:,})." if spans else "It labels nothing in this text."
    )
