"""Examples from a snapshot's text, to align by hand."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

from patternlearn.corpus.marks import LinkPlace, Place
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.learners.alignment.explanation import Excerpt
from patternlearn.patterns.items import Example, LinkExample
from patternlearn.snapshot import Snapshot
from patternlearn.studies.link_scores import gold_links
from patternlearn.studies.trials import alignable_spans, spread_of

_EXAMPLES_OFFERED = 300


def alignable_examples(snapshot: Snapshot) -> dict[str, list[Example]]:
    """For each label that has two or more, a spread of its annotated spans or, without any, of its terms'."""
    corpus, by_label = snapshot.learning.corpus, alignable_spans(snapshot)
    return {label: spread_of(corpus, spans, _EXAMPLES_OFFERED) for label, spans in by_label.items() if len(spans) > 1}


def excerpt_of(snapshot: Snapshot, first: Example, second: Example) -> Excerpt:
    """Two examples' sentences with all their layers, ready to be aligned."""
    places = [(example.document, example.start, example.end) for example in (first, second)]
    return Excerpt.of_corpus(snapshot.learning.layers, alignable_spans(snapshot), _located(snapshot, places))


def _located(snapshot: Snapshot, places: Sequence[Place]) -> Spans:
    targets, is_exact = snapshot.learning.corpus.locate(places)
    if not is_exact.all():
        raise InputError("One of these examples is in a document that is now held out or removed. Choose another.")
    return targets


def alignable_links(snapshot: Snapshot) -> dict[str, list[LinkExample]]:
    """For each relation, a spread of the links that are annotated or accepted, and have another to align with."""
    found = {}
    for name, places in _known_links(snapshot).items():
        examples = _in_their_sentences(snapshot, places)
        examples = examples[:: len(examples) // _EXAMPLES_OFFERED + 1]
        orders = Counter(map(_order, examples))
        if offered := [example for example in examples if orders[_order(example)] > 1]:
            found[name] = offered
    return found


def alignable_with(link: LinkExample, others: Sequence[LinkExample]) -> list[LinkExample]:
    """The links with their ends in the same order, as a pattern's are. Those with as much text between come first."""
    alike = [other for other in others if other != link and _order(other) == _order(link)]
    return sorted(alike, key=lambda other: abs(_distance(other) - _distance(link)))


def _distance(link: LinkExample) -> int:
    (_, first_end), (last_start, _) = min(link.ends), max(link.ends)
    return last_start - first_end


def _order(link: LinkExample) -> tuple[int, bool]:
    return len(link.ends), _is_reversed(link)


def _is_reversed(link: LinkExample) -> bool:
    return link.ends[0] > link.ends[-1]


def _known_links(snapshot: Snapshot) -> dict[str, list[LinkPlace]]:
    """By relation. A person's answer overrules the file."""
    relations = list(snapshot.rules.relations.values())
    is_right: defaultdict[str, dict[LinkPlace, bool]] = defaultdict(dict)
    for position, document in snapshot.gold_documents.items():
        for name, ends in gold_links(document, relations):
            is_right[name][LinkPlace(position, ends)] = True
    for relation in relations:
        is_right[relation.name] |= {place: answer.is_right for place, answer in relation.answers.items()}
    return {name: [place for place in places if places[place]] for name, places in is_right.items()}


def _in_their_sentences(snapshot: Snapshot, places: Sequence[LinkPlace]) -> list[LinkExample]:
    """Without those that are held out, that cut a word, or that leave their sentence."""
    corpus = snapshot.learning.corpus
    ends = [(place.document, *end) for place in places for end in place.ends]
    spans, is_exact = corpus.locate(ends)
    sentences = dict(zip(compress(ends, is_exact), corpus.offsets(corpus.sentences_around(spans)), strict=True))
    examples = []
    for document, own_ends in places:
        first, last = (sentences.get((document, *end)) for end in (own_ends[0], own_ends[-1]))
        if first and first == last:
            examples.append(LinkExample(*first, own_ends, "positive"))
    return examples


def excerpt_of_links(snapshot: Snapshot, first: LinkExample, second: LinkExample) -> Excerpt:
    """The same for two links."""
    if _order(first) != _order(second):
        raise InputError("The ends of these links stand in different orders, so they share no pattern. Choose another.")
    in_text_order = [[(link.document, start, end) for start, end in sorted(link.ends)] for link in (first, second)]
    ends = [_located(snapshot, pair) for pair in zip(*in_text_order, strict=True)]
    layers, labelled = snapshot.learning.layers, alignable_spans(snapshot)
    return Excerpt.of_corpus(layers, labelled, *ends, is_reversed=_is_reversed(first))
