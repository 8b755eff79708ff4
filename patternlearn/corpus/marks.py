"""What a person has said of single places and of whole documents, and which documents the learners have read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from patternlearn.cache import fingerprint
from patternlearn.corpus.documents import Document, Ends, GoldSpan

Use = Literal["learn", "held-out"]
Place = tuple[int, int, int]
"""A document's position, and a start and an end in its code points."""


class LinkPlace(NamedTuple):
    document: int
    """Its position."""
    ends: Ends


class Prediction(NamedTuple):
    """What the weights thought of a span or a term that a person then judged."""

    chance: float
    is_persons: bool
    """Whether a person's own rule claimed it."""
    was_right: bool


class ShownSpan(NamedTuple):
    """A span on a sentence's card."""

    start: int
    end: int
    label: str
    confidence: float
    chance: float | None
    """What the weights gave it before calibration, if there were any."""
    is_persons: bool


class AnsweredSentence(NamedTuple):
    """Its spans are among the `places`, so that a later decision on one of them holds."""

    labels: frozenset[str]
    """Those that the person could choose from. It has no other spans of these. Empty if it was set aside."""
    shown: tuple[ShownSpan, ...]
    is_check: bool
    """Whether it was drawn at random, and so can measure the extractor."""

    def answers_for(self, labels: Iterable[str]) -> bool:
        """Whether the person could choose from all of these."""
        return bool(self.labels) and self.labels.issuperset(labels)


def sentence_verdict(shown: Iterable[Sequence[object]], answer: Iterable[Sequence[object]] | None) -> str:
    """Each span begins with its start, its end and its label. No answer sets the sentence aside."""
    if answer is None:
        return "reject"
    return "accept" if {tuple(span[:3]) for span in shown} == set(map(tuple, answer)) else "corrected"


@dataclass(frozen=True)
class Marks:
    places: Mapping[Place, str | None] = field(default_factory=dict)
    """The label that a person gave just that place, or None if they said that it is no span."""
    sentences: Mapping[Place, AnsweredSentence] = field(default_factory=dict)
    """Oldest first."""
    span_predictions: Sequence[Prediction] = ()
    """Of the random sentences' spans, oldest first. The others were chosen for being hard."""
    term_predictions: Sequence[Prediction] = ()
    labels_at_completion: Mapping[int, frozenset[str]] = field(default_factory=dict)
    """By position, the labels that there were when a document was marked complete."""
    uses: Mapping[int, Use] = field(default_factory=dict)
    """By position, the documents that are marked complete."""
    confirmed: Mapping[int, tuple[GoldSpan, ...]] = field(default_factory=dict)
    """All the spans of a document, as a person saw and confirmed them. They count only where its file has no gold."""
    former_labels: Mapping[str, str | None] = field(default_factory=dict)
    """For each name that a label has had, case-folded: its name today, or None if it was deleted."""
    documents_read: int = 0
    """How many documents there were when something was last learned or decided."""
    unread: frozenset[int] = frozenset()
    """The documents that were held out before that."""
    fixed_from: frozenset[str] = frozenset()
    """The `text_name` of each document in which a person saw something that they then decided."""

    @cached_property
    def held_out(self) -> frozenset[int]:
        return frozenset(position for position, use in self.uses.items() if use == "held-out")

    @cached_property
    def sentence_spans(self) -> dict[Place, list[GoldSpan]]:
        """For each answered sentence, the spans that it has."""
        return spans_within(self.places, self.sentences)

    def gold_documents(self, documents: Mapping[int, Document], labels: Sequence[str]) -> dict[int, Document]:
        """Those that have gold, under today's labels. A file's gold always stays."""
        names = {label.casefold(): label for label in labels} | dict(self.former_labels)
        annotated = {}
        for position, document in documents.items():
            if document.spans is not None:
                annotated[position] = _relabelled(document, names)
            elif position in self.confirmed:
                annotated[position] = replace(document, spans=self.confirmed[position])
        return annotated

    def other_gold(self, documents: Iterable[Document], labels: Sequence[str]) -> list[Document]:
        """The same for documents from outside the project, in which a label's name of today comes first."""
        return list(self.under_todays_labels((each for each in documents if each.spans is not None), labels))

    def under_todays_labels(self, documents: Iterable[Document], labels: Sequence[str]) -> Iterator[Document]:
        names = dict(self.former_labels) | {label.casefold(): label for label in labels}
        return (document if document.spans is None else _relabelled(document, names) for document in documents)


def spans_within(places: Mapping[Place, str | None], stretches: Iterable[Place]) -> dict[Place, list[GoldSpan]]:
    by_document: dict[int, list[GoldSpan]] = {}
    for (document, start, end), label in sorted(places.items()):
        if label:
            by_document.setdefault(document, []).append(GoldSpan(start, end, label))
    return {
        (document, start, end): [span for span in by_document.get(document, []) if start <= span.start < end]
        for document, start, end in stretches
    }


def _relabelled(document: Document, names: dict[str, str | None]) -> Document:
    """A label that is new joins `names`, so that `Drug` and `drug` stay one."""
    spans = [(span, names.setdefault(span.label.casefold(), span.label)) for span in document.spans or ()]
    return replace(document, spans=tuple(span._replace(label=label) for span, label in spans if label))


def text_name(text: str) -> str:
    """The same for texts that differ only in white space."""
    return fingerprint(" ".join(text.split()))
