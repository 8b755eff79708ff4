"""Rules to spans. Terms come first; patterns then label what is left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Floats, Ints, ints
from patternlearn.bootstrap.settings import Settings
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.language import common_words
from patternlearn.corpus.spans import Spans, without_overlaps
from patternlearn.patterns.labelling import Labeller, Labelling
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.phrases import Fit
from patternlearn.patterns.rules import Rules

_CONFIDENCE_OF_FIT = {Fit.WORDS: 1.0, Fit.LEMMAS: 0.95, Fit.FUZZY: 0.8}


class Span(NamedTuple):
    """Offsets count code points of the text as it was given."""

    start: int
    end: int
    label: str
    rule: str
    confidence: float


@dataclass(frozen=True, eq=False)
class Found:
    """A corpus's spans, in order and without overlaps."""

    corpus: Corpus
    spans: Spans
    rule: Ints
    """Each span's index into `reasons`."""
    confidence: Floats
    reasons: list[tuple[str, str]]
    """A label, and the rule that gives it."""

    def of_document(self, number: int) -> list[Span]:
        rows = slice(*np.searchsorted(self.spans.start, self.corpus.document_bounds[number : number + 2]))
        columns = self.corpus.offsets(self.spans[rows]), self.rule[rows].tolist(), self.confidence[rows].tolist()
        return [
            Span(start, end, self.reasons[rule][0], self.reasons[rule][1], round(confidence, 3))
            for (_, start, end), rule, confidence in zip(*columns, strict=True)
        ]

    def counts(self) -> Counter[tuple[str, str]]:
        """How many spans each label and rule gave."""
        sizes = np.bincount(self.rule, minlength=len(self.reasons)).tolist()
        return Counter({reason: size for reason, size in zip(self.reasons, sizes, strict=True) if size})

    def documents_with(self, labels: Sequence[str]) -> Sequence[int]:
        has_label = np.array([name in labels for name, _ in self.reasons], bool)[self.rule]
        numbers: list[int] = np.unique(self.corpus.document_of(self.spans.start[has_label])).tolist()
        return numbers

    def by_document(self) -> Iterator[list[Span]]:
        return map(self.of_document, range(len(self.corpus.texts)))


def term_rule(text: str) -> str:
    return f"term: {text}"


def pattern_rule(pattern: Pattern) -> str:
    return f"pattern: {pattern}"


class Extractor:
    """Applies rules to one corpus."""

    def __init__(self, rules: Rules, settings: Settings, labeller: Labeller, matcher: Matcher) -> None:
        self.rules = rules
        self.corpus = matcher.corpus
        self.matcher = matcher
        self.labelling: Labelling = labeller.label(rules)
        matcher.set_labels(self.labelling.by_label)
        common = common_words(self.corpus.language, settings.common_words)
        self._is_common = self.corpus.forms_where(
            lambda form: form.word.lower() in common or not any(map(str.isalpha, form.word))
        )

    def pattern_spans(self, pattern: Pattern, label: str) -> Spans:
        """A pattern's matches, less common words, refused terms and what a term labels differently."""
        labelling = self.labelling
        spans = self.matcher.match(pattern)
        common = (spans.end - spans.start == 1) & self._is_common[self.corpus.form[spans.start]]
        free = (spans.count(labelling.is_covered) == 0) & ~common & ~labelling.is_refused(spans, label)
        return spans[free | (labelling.by_label[label].rows_of(spans) >= 0)]

    def find(self) -> Found:
        """Where patterns overlap, the most precise wins, then the longest span, then the leftmost."""
        labelling = self.labelling
        terms = [self.rules.terms.get(key) for key in labelling.keys]
        reasons = [(term.label, term_rule(term.text)) if term else ("", "") for term in terms]
        trust = np.array([term.score if term and term.source == "auto" else 1.0 for term in terms])
        labelled = labelling.label < len(labelling.labels)
        parts, rule = [labelling.spans[labelled]], [labelling.term[labelled]]
        confidence = [trust[rule[0]] * np.array([_CONFIDENCE_OF_FIT[fit] for fit in Fit])[labelling.fit[labelled]]]
        for accepted in self.rules.patterns.values():
            parts.append(self.pattern_spans(accepted.pattern, accepted.label))
            rule.append(np.full(len(parts[-1]), len(reasons)))
            confidence.append(np.full(len(parts[-1]), accepted.precision))
            reasons.append((accepted.label, pattern_rule(accepted.pattern)))
        spans, rules, confidences = (
            Spans.concatenate(parts),
            np.concatenate([ints(), *rule]),
            np.concatenate(confidence),
        )
        best_first = np.lexsort((spans.start, spans.start - spans.end, -confidences, rules >= len(terms)))
        kept = without_overlaps(spans, best_first)
        return Found(self.corpus, spans[kept], rules[kept], confidences[kept], reasons)
