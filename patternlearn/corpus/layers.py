"""Span layers that follow from the tokens alone. Patterns name them as `@name`."""

from collections.abc import Callable

import numpy as np

from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans, runs

MAX_PHRASE_TOKENS = 6


def noun_phrases(corpus: Corpus) -> Spans:
    """Runs of adjectives and nouns, hyphens included, cut back to their last noun."""
    noun = corpus.where(lambda form: form.pos == "noun") & ~corpus.is_stop
    modifier = corpus.where(lambda form: form.pos == "adj") & ~corpus.is_stop
    content = noun | modifier
    hyphen = corpus.is_inner_hyphen & np.roll(content, 1) & np.roll(content, -1)
    stretches = runs(content | hyphen, corpus.breaks)
    last_noun = np.maximum.accumulate(np.where(noun, np.arange(len(corpus)), -1))
    phrases = Spans(stretches.start, last_noun[stretches.end - 1] + 1)
    return phrases[(phrases.end > phrases.start) & (phrases.end - phrases.start <= MAX_PHRASE_TOKENS)]


LAYERS: dict[str, Callable[[Corpus], Spans]] = {"noun_phrase": noun_phrases}
