"""Examples from a snapshot's text, to align by hand."""

from patternlearn.errors import InputError
from patternlearn.learners.alignment.explanation import Excerpt
from patternlearn.patterns.items import Example
from patternlearn.snapshot import Snapshot
from patternlearn.studies.trials import alignable_spans, spread_of

_EXAMPLES_OFFERED = 300


def alignable_examples(snapshot: Snapshot) -> dict[str, list[Example]]:
    """For each label that has two or more, a spread of its annotated spans or, without any, of its terms'."""
    corpus, by_label = snapshot.learning.corpus, alignable_spans(snapshot)
    return {label: spread_of(corpus, spans, _EXAMPLES_OFFERED) for label, spans in by_label.items() if len(spans) > 1}


def excerpt_of(snapshot: Snapshot, first: Example, second: Example) -> Excerpt:
    """Two examples' sentences with all their layers, ready to be aligned."""
    places = [(example.document, example.start, example.end) for example in (first, second)]
    targets, is_exact = snapshot.learning.corpus.locate(places)
    if not is_exact.all():
        raise InputError("One of these examples is in a document that is now held out or removed. Choose another.")
    return Excerpt.of_corpus(snapshot.learning.layers, alignable_spans(snapshot), targets)
