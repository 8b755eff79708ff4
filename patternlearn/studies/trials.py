"""Trying terms and patterns out, before any decision."""

from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Floats
from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.columns import Corpus, Form
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.extraction.spans import item_spans
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.diagnosis import why_no_match
from patternlearn.patterns.items import Example, Item, examples
from patternlearn.snapshot import Snapshot

_FEWEST_TO_PLACE = 3


class Suggestions(NamedTuple):
    items: list[Item]
    places: Floats
    """Two coordinates for each item; alike terms lie close together."""


class Match(NamedTuple):
    doc: str | int
    start: int
    end: int


def term_item(label: str, text: str, language: str) -> Item:
    if not (key := term_key(text, language)):
        raise InputError("The term is empty. Type a word or a phrase.")
    return Item("term", label, key, " ".join(text.split()), 1.0)


def pattern_item(snapshot: Snapshot, label: str, text: str) -> Item:
    from patternlearn.learners.patterns.cards import pattern_cards

    snapshot.rules.check_labels([label])
    return pattern_cards(snapshot, label, [snapshot.vocabulary.parse(text)], with_gains=True)[0]


def matches(snapshot: Snapshot, item: Item) -> list[Match]:
    documents, places = snapshot.text.all_documents, snapshot.text.corpus().offsets(item_spans(snapshot, item))
    return [Match(documents[position].id, start, end) for position, start, end in places]


def sentences(snapshot: Snapshot, item: Item, limit: int) -> list[Example]:
    """They are shown to a person who is deciding, so none is from a held-out document."""
    corpus, spans = snapshot.text.corpus(), item_spans(snapshot, item)
    return spread_of(corpus, spans[~np.isin(corpus.document_of(spans.start), list(snapshot.marks.held_out))], limit)


def spread_of(corpus: Corpus, spans: Spans, limit: int) -> list[Example]:
    shown = spans[:: len(spans) // limit + 1]
    return examples(corpus, shown, ["unlabelled"] * len(shown))


def words(sentence: str, pipeline: str) -> list[Form]:
    """How the tagger reads a sentence."""
    corpus = annotate([sentence], pipeline)
    return [corpus.forms[number] for number in corpus.form]


def try_pattern(snapshot: Snapshot, text: str, sentence: str) -> tuple[list[str], str]:
    pattern = snapshot.vocabulary.parse(text)
    matcher = Snapshot.of([sentence], snapshot.rules, snapshot.settings, snapshot.text.pipeline).whole.matcher
    found = matcher.corpus.spellings(matcher.match(pattern))
    return found, "" if found else why_no_match(matcher, pattern)


def search(snapshot: Snapshot, pattern: str, limit: int) -> tuple[int, list[Example]]:
    labelled = alignable_spans(snapshot)
    matcher = snapshot.learning.plain_matcher.with_labels(labelled)
    vocabulary = snapshot.vocabulary._replace(labels=list(dict.fromkeys([*snapshot.rules.labels, *labelled])))
    spans = matcher.match(vocabulary.parse(pattern))
    return len(spans), spread_of(matcher.corpus, spans, limit)


def alignable_spans(snapshot: Snapshot) -> dict[str, Spans]:
    """By label, the annotated spans or, without any, those of the terms."""
    return snapshot.derived(_alignable_spans)


def _alignable_spans(snapshot: Snapshot) -> dict[str, Spans]:
    learning = snapshot.learning
    gold = Gold.locate(learning.corpus, snapshot.training_spans)
    return gold.by_label or learning.labelling.by_label


def suggestions(snapshot: Snapshot, each: int) -> Suggestions:
    return snapshot.derived(_suggestions, each)


def _suggestions(snapshot: Snapshot, each: int) -> Suggestions:
    from patternlearn.learners.rounds import propose_terms

    items = propose_terms(snapshot.with_settings(terms_per_round=each)).items if snapshot.rules.labels else []
    if len(items) < _FEWEST_TO_PLACE:
        return Suggestions(items, np.zeros((len(items), 2)))
    vectors = _descriptions(snapshot, items)
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return Suggestions(items, np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2])


def _descriptions(snapshot: Snapshot, items: list[Item]) -> Floats:
    """Terms by their meaning or, without an encoder, by their features."""
    from patternlearn.learners.default.cards import term_vectors

    if snapshot.settings.term_finder == "patterns":
        return np.array([item.evidence["features"] for item in items])
    vectors = term_vectors(snapshot, [item.key for item in items])
    return vectors if vectors.size else np.array([[part for _, part in item.evidence["reasons"]] for item in items])
