"""Candidate patterns from aligning the spans that a person has confirmed."""

from dataclasses import replace

import numpy as np

from patternlearn import tuning
from patternlearn.answers.examples import answered_text
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.patterns.language import Pattern, element
from patternlearn.snapshot import Snapshot


def aligned_answers(snapshot: Snapshot) -> dict[str, list[Pattern]]:
    """By label, the contexts that most alignments of two of them gave."""
    places = answered_text(snapshot).places
    by_label = {label: places.spans[places.label == number] for number, label in enumerate(snapshot.rules.labels)}
    return _aligned(snapshot, by_label)


def load_aligner(snapshot: Snapshot) -> None:
    """Align any two spans, so that the first answered sentences do not wait for the compiled code."""
    _aligned(snapshot, {label: spans[:2] for label, spans in snapshot.learning.labelling.by_label.items()})


def _aligned(snapshot: Snapshot, by_label: dict[str, Spans]) -> dict[str, list[Pattern]]:
    by_label = {label: spans for label, spans in by_label.items() if len(spans) > 1}
    if not by_label:
        return {}
    from patternlearn.learners.alignment.grids import Annotations
    from patternlearn.learners.alignment.proposals import aligned_contexts

    # Only their own sentences need grids.
    corpus = snapshot.learning.corpus
    sentences = corpus.sentences_around(Spans.concatenate(by_label.values())).distinct()
    excerpt = corpus.excerpt(sentences, [corpus.texts[number] for number in corpus.document_of(sentences.start)])
    shift = excerpt.document_bounds[:-1] - sentences.start
    moved = {}
    for label, spans in by_label.items():
        own = shift[np.searchsorted(sentences.start, spans.start, "right") - 1]
        moved[label] = Spans(spans.start + own, spans.end + own)
    annotations = Annotations(Layers(excerpt, snapshot.rules.word_lists), moved, snapshot.settings)
    target = (element("layer", "phrase"),)
    return {
        label: [
            replace(context, target=target)
            for context in aligned_contexts(annotations, spans, snapshot.settings, tuning.ALIGNED_CANDIDATES)
        ]
        for label, spans in moved.items()
    }
