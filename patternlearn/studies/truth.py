"""Whether a learned term is right: by gold spans, by a gold list, or by a person's judgement."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from patternlearn.arrays import ints
from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.documents import Document
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.phrases import PhraseFinder, PhraseTrie
from patternlearn.corpus.spans import Spans
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.rules import NO_LABEL

Truth = Mapping[tuple[str, str], bool]
"""By label and term key. A term that it lacks is unjudged."""
WRONG, WRONG_BOUNDARY = "reject", "wrong-boundary"


class GoldJudge:
    """Answers as the annotated documents would."""

    def __init__(self, gold: Gold) -> None:
        self.gold = gold
        self._owner = gold.spans.owners(len(gold.corpus))
        self._finder = PhraseFinder(gold.corpus, fuzzy=False)

    @classmethod
    def of_documents(cls, documents: Iterable[Document], language: str) -> "GoldJudge":
        annotated = [document for document in documents if document.spans is not None]
        corpus = untagged([document.text for document in annotated], language)
        return cls(Gold.locate(corpus, {number: document.spans or () for number, document in enumerate(annotated)}))

    def terms(self, keys: Sequence[str]) -> dict[str, tuple[str | None, str]]:
        """For each of these distinct terms that occurs: its label or None, and a verdict.

        A term has a label if at least half of its uses outside longer gold spans are gold spans.
        """
        gold, found = self.gold, self._finder.find(PhraseTrie(keys))
        found = found.take(np.flatnonzero((found.fit == 0) & gold.is_complete[found.start]))
        spans, size = found.spans, len(gold.labels)
        exact, first = gold.spans.rows_of(spans), self._owner[spans.start]
        is_nested = (exact < 0) & (first >= 0) & (first == self._owner[spans.end - 1])
        faults = np.where(is_nested, size + 2, size + (spans.count(self._owner >= 0) > 0))
        outcome = np.where(exact >= 0, np.append(gold.label, 0)[exact], faults)
        votes = np.bincount(found.phrase * (size + 3) + outcome, minlength=len(keys) * (size + 3)).reshape(-1, size + 3)
        answers: dict[str, tuple[str | None, str]] = {}
        for key, (*labelled, wrong, crossing, nested) in zip(keys, votes.tolist(), strict=True):
            if sum(labelled) >= max(wrong + crossing, 1):
                answers[key] = gold.labels[labelled.index(max(labelled))], "accept"
            elif wrong + crossing + nested:
                answers[key] = None, WRONG if wrong >= max(crossing, 1) else WRONG_BOUNDARY
        return answers

    def precision(self, spans: Spans, label: str) -> float | None:
        """The share of these spans, in the annotated text, that are gold with this label."""
        spans = spans[self.gold.is_complete[spans.start]]
        right = self.gold.by_label.get(label, Spans(ints(), ints())).rows_of(spans) >= 0
        return float(right.mean()) if len(spans) else None

    def truth(self, terms: Iterable[tuple[str, str]]) -> Truth:
        """A label that the gold never uses is not judged."""
        labels = {label.casefold() for label in self.gold.labels}
        terms = [(label, key) for label, key in terms if label.casefold() in labels]
        answers = self.terms(sorted({key for _, key in terms}))
        return {
            (label, key): (answers[key][0] or "").casefold() == label.casefold()
            for label, key in terms
            if key in answers
        }


def listed_truth(listed: Iterable[tuple[str, str]], terms: Iterable[tuple[str, str]], language: str) -> Truth:
    """A list of right terms alone is taken as complete. One that also names wrong terms leaves the rest unjudged."""
    right = {(label.casefold(), term_key(text, language)) for label, text in listed}
    labels, keys = {label for label, _ in right}, {key for _, key in right}
    return {
        (label, key): (label.casefold(), key) in right
        for label, key in terms
        if key in keys or (NO_LABEL not in labels and label.casefold() in labels)
    }
