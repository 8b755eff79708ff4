"""Setting up a search for patterns: the spans that they could match, and how much each counts."""

from collections.abc import Callable

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, mix, number_keys
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.chaining import RuleSpans
from patternlearn.learners.mining.search import Search
from patternlearn.learners.mining.table import Table
from patternlearn.learners.mining.targets import Open, Target, targets
from patternlearn.learners.mining.traits import Traits
from patternlearn.models.span_model import embedded_words
from patternlearn.patterns.language import Element
from patternlearn.patterns.matcher import Matcher
from patternlearn.snapshot import Snapshot

OfSpans = Callable[[Spans], Floats]

_DRAWS = 1 << 16


def pattern_search(
    snapshot: Snapshot, ruled: RuleSpans, weight_of: OfSpans, chance_of: OfSpans, plan: tuning.SearchPlan
) -> Search:
    """Over the likely spans, and a sample that stands for the others. `chance_of` gives spans × labels."""
    learning, settings, corpus = snapshot.learning, snapshot.settings, snapshot.learning.corpus
    found = {
        target: _spans_of(target, ruled.matcher)
        for target in targets(snapshot.rules.labels, phrases=settings.targets == "phrases")
    }
    # Most spans serve several targets, and are judged once.
    every = Spans.concatenate(found.values())
    _, first, row = np.unique(every.keys, return_index=True, return_inverse=True)
    weight, chance = weight_of(every[first]), chance_of(every[first])
    interest = np.where(weight > 0, chance.max(axis=1) + tuning.INTEREST_IN_UNLIKELY_SPANS, 0)
    rate = _rates(interest[row], plan.rows)
    # A span is drawn by its place, and so for all its targets or for none.
    is_drawn = mix(np.zeros(len(every), np.int64), every.start) % _DRAWS < rate * _DRAWS
    parts = np.split(is_drawn, np.cumsum([len(spans) for spans in found.values()])[:-1])
    rows = {target: spans[part] for (target, spans), part in zip(found.items(), parts, strict=True)}
    table = Table(learning.layers, learning.cache.get(Traits, corpus), ruled.labelled, rows, settings.max_context)

    def vectors(tokens: Ints) -> Floats:
        words = [corpus.forms[form].word for form in corpus.form[tokens].tolist()]
        return learning.text.embeddings(settings.encoder).of(embedded_words(words))

    return Search(table, weight[row[is_drawn]] / rate[is_drawn], chance[row[is_drawn]], plan, vectors)


def sample_matcher(matcher: Matcher) -> Matcher:
    """One that reads every second, third or later sentence of a large corpus."""
    corpus = matcher.corpus
    if len(corpus) <= tuning.SEARCHED_WHOLE_TOKENS:
        return matcher
    return matcher.within(corpus.sentence % (len(corpus) // tuning.SAMPLE_TOKENS) == 0)


def _spans_of(target: Target, matcher: Matcher) -> Spans:
    """A target's open word is a content word. With `of` and `it` the rows would double, and teach nothing."""
    corpus, spans = matcher.corpus, matcher.match(target.pattern)
    spans = spans[corpus.is_evidence[spans.start]]
    if Element() not in target.elements:
        return spans
    return spans[~corpus.is_stop[spans.start if target.open == Open.FIRST_WORD else spans.end - 1]]


def _rates(interest: Floats, total: int) -> Floats:
    """Chances of being drawn that follow the interest, and add up to the total or a little less."""
    if np.count_nonzero(interest) <= total:
        return (interest > 0).astype(float)
    return np.asarray((interest * total / interest.sum()).clip(max=1))


def damped_repeats(corpus: Corpus, spans: Spans) -> Floats:
    """A weight for each span, which is less the more of them have its words."""
    _, term = number_keys(corpus.word_hashes(spans))
    return np.asarray(np.bincount(term)[term] ** -tuning.REPEAT_DAMPING)


def is_of_one_passage(corpus: Corpus, spans: Spans) -> Bools:
    """For each span, whether all that have its words lie in one document, and near each other."""
    first, term = number_keys(corpus.word_hashes(spans))
    document, origin = corpus.document_of(spans.start), first[term]
    is_elsewhere = (document != document[origin]) | (spans.start - spans.start[origin] > tuning.PASSAGE_TOKENS)
    return np.asarray(np.bincount(term, is_elsewhere, len(first))[term] == 0)
