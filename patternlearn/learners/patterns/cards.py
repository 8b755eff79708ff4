"""Patterns as items, with their evidence."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from patternlearn.arrays import number_keys
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.chaining import rule_spans
from patternlearn.learners.counting.scoring import ScoredPatterns
from patternlearn.learners.patterns.scores import score_extractions, tally_matches
from patternlearn.patterns.items import Item, examples
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.patterns.wording import commonest_wording
from patternlearn.snapshot import Snapshot


def pattern_cards(snapshot: Snapshot, label: str, patterns: Sequence[Pattern], *, with_gains: bool) -> list[Item]:
    """Any patterns, with their evidence from the whole corpus."""
    learning = snapshot.learning
    match = rule_spans(learning, snapshot.settings).match if with_gains else learning.matcher.match
    slots, extractions = tally_matches(snapshot, match, label, patterns)
    scored = score_extractions(snapshot, label, slots, extractions, np.ones(len(patterns), bool))
    scores = scored.scores(snapshot.measures[snapshot.settings.measure]).clip(0).tolist()
    return [card(snapshot, label, *each, scored, with_gains=with_gains) for each in zip(patterns, scores, count())]


def card(
    snapshot: Snapshot,
    label: str,
    pattern: Pattern,
    score: float,
    row: int,
    scored: ScoredPatterns,
    *,
    with_gains: bool,
) -> Item:
    """What a pattern would add is for a person who has yet to accept it. It takes a run of all the rules."""
    learning, evidence = snapshot.learning, scored.evidence(row, snapshot.settings.measure)
    if with_gains:
        ruled = rule_spans(learning, snapshot.settings)
        matcher, spans = ruled.matcher, ruled.spans_of(AcceptedPattern.as_if(label, pattern))
        answered, _ = learning.corpus.locate(
            [place for place, each in snapshot.marks.sentences.items() if label in each.labels]
        )
        new = spans[ruled.would_be_new(spans, label) & ~spans.touch(answered)]
        unlisted = new[learning.labelling.spans.rows_of(new) < 0]
        evidence["adds"] = {"spans": len(new), "terms": len(_first_of_each_term(learning.corpus, unlisted))}
    else:
        matcher, spans = learning.matcher, learning.matcher.match(pattern)
    evidence["wording"] = commonest_wording(matcher, pattern, spans)
    positive = spans[learning.labelling.by_label[label].rows_of(spans) >= 0]
    if len(alike := _first_of_each_term(learning.corpus, Spans.concatenate([positive, spans]))[:2]) == 2:
        evidence["alike"] = examples(learning.corpus, alike, ["positive", "positive"])
    return Item("pattern", label, str(pattern), str(pattern), score, evidence)


def _first_of_each_term(corpus: Corpus, spans: Spans) -> Spans:
    return spans[number_keys(corpus.word_hashes(spans))[0]]
