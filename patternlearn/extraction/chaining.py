"""Running terms and patterns together, so that what one pattern finds counts as a `<Label>` for the next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools
from patternlearn.corpus.spans import NO_SPAN, Spans
from patternlearn.extraction.claims import Claims, who_wins
from patternlearn.extraction.matching import Matching, term_claims
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import AcceptedPattern, Rules
from patternlearn.settings.presets import Settings
from patternlearn.snapshot import LabelledText

_MAX_PASSES = 20


@dataclass(frozen=True, eq=False)
class RuleSpans:
    """What some rules make of a corpus."""

    matching: Matching
    claims: Claims
    """Overlapping ones too."""
    found: Claims
    by_patterns: Spans
    """All that the patterns claim, in order."""
    matcher: Matcher
    """One for which the sure spans stand as `<Label>`."""

    @property
    def labelled(self) -> Mapping[str, Spans]:
        return self.matcher.labelled

    def match(self, pattern: Pattern) -> Spans:
        """A target that builds on a term goes on matching it once it has become part of a longer span."""
        spans = self.matcher.match(pattern)
        if not pattern.builds_on_labels:
            return spans
        return Spans.concatenate([spans, self.matching.matcher.match(pattern)]).distinct()

    def would_be_new(self, spans: Spans, label: str) -> Bools:
        """Which of a person's pattern's spans the rules would come to report."""
        found = self.found
        has_label = np.append(found.label, NO_SPAN)[found.spans.rows_of(spans)] == self.matching.labels.index(label)
        persons = found.spans[~found.is_guess]
        return np.asarray(~has_label & (spans.spare(persons) | (self.matching.ambiguous.rows_of(spans) >= 0)))

    def spans_of(self, accepted: AcceptedPattern) -> Spans:
        """What a pattern labels among these rules, or would. Of its matches that overlap, the longer wins."""
        return self.matching.pattern_claims(accepted, self.match(accepted.as_matched)).longest().spans


def patterns_in_force(rules: Rules, threshold: float) -> list[AcceptedPattern]:
    """In an order that does not depend on when each was learned, so that ties fall alike everywhere."""
    in_force = (known for known in rules.patterns.values() if not known.is_guess or known.precision >= threshold)
    return sorted(in_force, key=lambda known: (known.label, str(known.pattern)))


def run_rules(
    matching: Matching,
    patterns: Sequence[AcceptedPattern],
    threshold: float,
    priors: Sequence[Claims] = (),
    vetted: Callable[[Claims], Claims] = lambda claims: claims,
) -> RuleSpans:
    """The patterns that name a label run again until nothing changes. `vetted` may drop some of their claims."""
    labelling, matcher = matching.labelling, matching.matcher
    of_terms = term_claims(labelling)
    of_terms = Claims.join(term_claims(labelling.without_guesses), of_terms[of_terms.is_guess])
    found = terms = who_wins(of_terms, threshold)
    by_pattern: dict[AcceptedPattern, Claims] = {}
    for _ in range(_MAX_PASSES):
        for known in patterns:
            if known not in by_pattern or known.pattern.labels:
                claims = matching.pattern_claims(known, matcher.match(known.as_matched))
                # Once `severe pain` is one span, `[X severe <Symptom>]` no longer matches it.
                keeps_earlier = known.pattern.builds_on_labels and known in by_pattern
                by_pattern[known] = Claims.join(by_pattern[known], claims) if keeps_earlier else claims
        matched = vetted(Claims.join(*by_pattern.values()))
        claims = Claims.join(matching.chosen_by_context(of_terms, matched), matched, *priors)
        before, found = found, who_wins(claims, threshold)
        is_stable = np.array_equal(before.spans.keys, found.spans.keys) and np.array_equal(before.label, found.label)
        if is_stable:
            break
        sure = found[found.confidence >= tuning.COUNTS_AS_LABEL_FROM].filled_with(terms)
        matcher = matcher.with_labels({name: sure.spans[sure.label == n] for n, name in enumerate(matching.labels)})
        if not any(known.pattern.labels for known in patterns):
            break
    claims = claims[~claims.is_guess | (claims.confidence >= threshold)]
    return RuleSpans(matching, claims, found, matched.spans.distinct(), matcher)


def rule_spans(text: LabelledText, settings: Settings) -> RuleSpans:
    """Of a text's own terms and patterns."""
    threshold = settings.min_confidence
    matching = text.cache.get(Matching, text.plain_matcher, text.labelling_from(threshold), settings.common_words)
    return text.cache.get(run_rules, matching, patterns_in_force(text.rules, threshold), threshold)


def rule_spans_within(text: LabelledText, settings: Settings, sample: Matcher) -> RuleSpans:
    """The same in just the sentences that a matcher reads."""
    if sample.is_read is None:
        return rule_spans(text, settings)
    threshold = settings.min_confidence
    matching = Matching(sample, text.labelling_from(threshold).within(sample.is_read), settings.common_words)
    return run_rules(matching, patterns_in_force(text.rules, threshold), threshold)
