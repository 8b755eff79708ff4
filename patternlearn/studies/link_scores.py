"""How good the links are against gold links."""

from collections import Counter
from collections.abc import Iterable, Sequence

from patternlearn.corpus.documents import Document, GoldLink
from patternlearn.extraction.found import Extracted
from patternlearn.patterns.relations import Relation
from patternlearn.studies.metrics import Score, count_units, scores_at

END_TO_END, GIVEN_SPANS = "link", "link-given-spans"
"""The levels of links' scores: between the spans that are found, and between the gold's own."""


def gold_links(document: Document, relations: Sequence[Relation]) -> list[GoldLink]:
    """Under the relations' names of today. A link goes with the spans of a deleted label."""
    spans = {(span.start, span.end) for span in document.spans or ()}
    links = [link for link in document.links or () if spans.issuperset(link.ends)]
    return [link._replace(relation=_todays_name(link.relation, relations)) for link in links]


def _todays_name(name: str, relations: Sequence[Relation]) -> str:
    """A relation that has the name now comes before one that had it earlier."""
    called = [relation.name for relation in relations if relation.is_called(name)]
    return name if name in called or not called else called[0]


def score_links(level: str, results: Iterable[Extracted], relations: Sequence[Relation]) -> list[Score]:
    """All the gold's relations together, and then each. The gold says nothing of a relation that it never names."""
    annotated = [
        (set(gold_links(document, relations)), found) for document, _, found in results if document.links is not None
    ]
    names = {link.relation for gold, _ in annotated for link in gold}
    counts: Counter[tuple[str, str]] = Counter()
    for gold, found in annotated:
        count_units(counts, gold, {GoldLink(link.relation, link.ends) for link in found if link.relation in names})
    return scores_at(level, counts, names) if names else []
