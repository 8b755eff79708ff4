"""The spans that the learners of relations take as given."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import ints
from patternlearn.cache import fingerprint
from patternlearn.corpus.documents import GoldSpan
from patternlearn.corpus.gold import Gold
from patternlearn.extraction.batches import marked_batch
from patternlearn.extraction.chaining import rule_spans
from patternlearn.extraction.claims import Claims, who_wins
from patternlearn.extraction.extractor import Extractor
from patternlearn.models.link_zones import Symbols
from patternlearn.patterns.link_matcher import LinkMatcher
from patternlearn.patterns.linkable import Linkable
from patternlearn.patterns.matcher import Matcher
from patternlearn.snapshot import LabelledText, Snapshot


class LinkText:
    def __init__(self, matcher: Matcher, labels: list[str], _: str, *, spans: Claims) -> None:
        self.linkable = Linkable(matcher, spans.spans, spans.label, labels)
        self.matcher, self.corpus = LinkMatcher(self.linkable), matcher.corpus
        self.candidates = cache(self.linkable.candidates)

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.linkable)


def has_only_given_spans(snapshot: Snapshot) -> bool:
    """Whether links join the file's own spans, since the project has no terms to find any with."""
    return not snapshot.rules.labelled_terms and bool(snapshot.text.annotated_positions)


def link_text(snapshot: Snapshot, *, whole: bool = False) -> LinkText:
    """What the rules and a person's answers label and, in a small text, what the weights find.

    Documents that `induce` has read have their own spans. Held-out ones take part only if the `whole` is asked for.
    """
    return snapshot.derived(_link_text, snapshot.whole if whole else snapshot.learning)


def _link_text(snapshot: Snapshot, text: LabelledText) -> LinkText:
    gold = Gold.locate(text.corpus, _given_spans(snapshot))
    labels = list(dict.fromkeys([*snapshot.rules.labels, *gold.labels]))
    spans = Claims.of(gold.spans, ints(map(labels.index, gold.labels))[gold.label], 1, "")
    if not gold.is_complete.all():
        found = _found_spans(snapshot, text)
        spans = spans.filled_with(found[~gold.is_complete[found.start]])
    # Most answers change no span, and all that is known of the spans is then kept.
    name = fingerprint(spans.start, spans.end, spans.label)
    return text.cache.get(LinkText, text.plain_matcher, labels, name, spans=spans)


def _given_spans(snapshot: Snapshot) -> dict[int, tuple[GoldSpan, ...]]:
    taught = frozenset[int]().union(*(relation.taught for relation in snapshot.rules.relations.values()))
    uses_all = has_only_given_spans(snapshot)
    gold = snapshot.gold_documents if uses_all or taught else {}
    return {position: gold[position].spans or () for position in gold if uses_all or position in taught}


def weighs_its_spans(snapshot: Snapshot) -> bool:
    """Whether the text is so small that a round can wait for the weights' spans."""
    return len(snapshot.text.corpus()) <= tuning.MOST_TOKENS_WEIGHED_FOR_LINKS


def _found_spans(snapshot: Snapshot, text: LabelledText) -> Claims:
    ruled, labels, threshold = (
        rule_spans(text, snapshot.settings),
        snapshot.rules.labels,
        snapshot.settings.min_confidence,
    )
    claims, found = ruled.claims, ruled.found
    if snapshot.uses_weights and weighs_its_spans(snapshot):
        extractor = replace(Extractor.of(snapshot), rules=replace(snapshot.rules, relations={}))
        claims = text.cache.get(_weighed_claims, extractor, text.plain_matcher, text=text)
        found = who_wins(claims, threshold)
    batch = marked_batch(snapshot, text.corpus, snapshot.text.all_documents, range(len(text.corpus.texts)))
    documents, ends = batch.marked_documents, batch.ends_of_links(labels)
    # Only the documents that a person has marked need settling again.
    claims = claims[np.isin(text.corpus.document_of(claims.start), documents)]
    claims = batch.with_places(Claims.join(claims, ends[ruled.matching.is_allowed(ends)]), labels)
    elsewhere = found[~np.isin(text.corpus.document_of(found.start), documents)]
    both = Claims.join(elsewhere, who_wins(claims, threshold))
    return both[np.argsort(both.start, kind="stable")]


def _weighed_claims(extractor: Extractor, matcher: Matcher, *, text: LabelledText) -> Claims:
    return extractor.claims(matcher, text.term_index, text.text.embeddings)
