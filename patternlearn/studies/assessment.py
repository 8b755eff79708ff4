"""How good the spans and links are against gold, and whether that gold is a fair test."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from patternlearn.corpus.documents import Document
from patternlearn.corpus.marks import text_name
from patternlearn.errors import InputError
from patternlearn.extraction.found import Extracted
from patternlearn.extraction.spans import extract, extract_links
from patternlearn.models.learned import Learned
from patternlearn.progress import Progress, counted, silent
from patternlearn.snapshot import Snapshot
from patternlearn.studies.link_scores import END_TO_END, GIVEN_SPANS, score_links
from patternlearn.studies.metrics import Score, score
from patternlearn.studies.mistakes import Mistake, mistakes


class LinkAssessment(NamedTuple):
    """On the documents whose links are annotated."""

    scores: list[Score]
    """Empty if they have no links."""
    documents: int
    learned_from: int


class Assessment(NamedTuple):
    scores: list[Score]
    seeds_only: list[Score]
    mistakes: list[Mistake]
    documents: int
    learned_from: int
    """How many of the documents a learner has read, or a fix was taken from. Unless this is 0, the figures flatter."""
    links: LinkAssessment


def annotated(snapshot: Snapshot, *, held_out: bool) -> list[Document]:
    """The annotated documents that are held out, or those that are not."""
    gold = snapshot.gold_documents
    return [gold[position] for position in gold if (position in snapshot.marks.held_out) == held_out]


def evaluate(
    snapshot: Snapshot, documents: Iterable[Document] | None = None, *, rules_only: bool = False
) -> list[Score]:
    """The scores of spans, and then those of any gold links."""
    results = _results(snapshot, _to_score(snapshot, documents), rules_only, silent)
    return score(result[:2] for result in results) + _link_scores(snapshot, results, rules_only, silent)


def assess(
    snapshot: Snapshot,
    documents: Iterable[Document] | None = None,
    *,
    rules_only: bool = False,
    progress: Progress = silent,
) -> Assessment:
    gold = _to_score(snapshot, documents)
    seeds_alone = replace(snapshot, rules=snapshot.rules.seeds(), load_learned=Learned)
    results = _results(snapshot, gold, rules_only, progress)
    found = [result[:2] for result in results]
    baseline = list(counted(extract(seeds_alone, gold), "Applying the seeds alone", len(gold), progress))
    labels = {span.label for _, spans in (*found, *baseline) for span in spans}
    wrong = [mistake for result in found for mistake in mistakes(*result)]
    with_links = [document for document in gold if document.links is not None]
    links = LinkAssessment(
        _link_scores(snapshot, results, rules_only, progress), len(with_links), _learned_from(snapshot, with_links)
    )
    return Assessment(
        score(found, labels), score(baseline, labels), wrong, len(gold), _learned_from(snapshot, gold), links
    )


def _results(snapshot: Snapshot, gold: Sequence[Document], rules_only: bool, progress: Progress) -> list[Extracted]:
    """With links only if there are some to score, since their weights must be fitted first."""
    if any(document.links for document in gold):
        results = extract_links(snapshot, gold, rules_only=rules_only)
    else:
        results = (Extracted(*found, []) for found in extract(snapshot, gold, rules_only=rules_only))
    return list(counted(results, "Extracting", len(gold), progress))


def _link_scores(snapshot: Snapshot, results: Sequence[Extracted], rules_only: bool, progress: Progress) -> list[Score]:
    relations = list(snapshot.rules.relations.values())
    if not (end_to_end := score_links(END_TO_END, results, relations)):
        return []
    gold = [result.document for result in results if result.document.links is not None]
    given = extract_links(snapshot, gold, rules_only=rules_only, given_spans=True)
    return end_to_end + score_links(
        GIVEN_SPANS, counted(given, "Linking the gold's spans", len(gold), progress), relations
    )


def _to_score(snapshot: Snapshot, documents: Iterable[Document] | None) -> list[Document]:
    marks, labels = snapshot.marks, snapshot.rules.labels
    gold = annotated(snapshot, held_out=True) if documents is None else marks.other_gold(documents, labels)
    if not gold:
        raise InputError("No document is annotated. Give a file with gold spans, or hold some documents out.")
    named = {span.label for document in gold for span in document.spans or ()}
    if named and labels and named.isdisjoint(labels):
        raise InputError(
            f"The gold's labels ({', '.join(sorted(named))}) are none of the project's ({', '.join(labels)}). "
            "Rename the project's labels to match, or give other gold."
        )
    return gold


def _learned_from(snapshot: Snapshot, gold: Sequence[Document]) -> int:
    """A document that was held out or removed only after learning began has been read all the same."""
    if not gold:
        return 0
    marks, text = snapshot.marks, snapshot.text
    answered = {place.document for relation in snapshot.rules.relations.values() for place in relation.answers}
    read = {
        " ".join(document.text.split())
        for position, document in enumerate(text.all_documents)
        if position in answered
        or (position not in marks.unread and (position not in text.hidden or position < marks.documents_read))
    }
    return sum(" ".join(d.text.split()) in read or text_name(d.text) in marks.fixed_from for d in gold)
