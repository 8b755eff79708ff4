"""What a person has said of single places and of whole documents, and which documents the learners have read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from patternlearn.cache import fingerprint
from patternlearn.corpus.documents import Document, GoldSpan

Use = Literal["learn", "held-out"]
Place = tuple[int, int, int]
"""A document's position, and a start and an end in its code points."""


@dataclass(frozen=True)
class Marks:
    places: Mapping[Place, str | None] = field(default_factory=dict)
    """The label that a person gave just that place, or None if they said that it is no span."""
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
        names = dict(self.former_labels) | {label.casefold(): label for label in labels}
        return [_relabelled(document, names) for document in documents if document.spans is not None]


def _relabelled(document: Document, names: dict[str, str | None]) -> Document:
    """A label that is new joins `names`, so that `Drug` and `drug` stay one."""
    spans = [(span, names.setdefault(span.label.casefold(), span.label)) for span in document.spans or ()]
    return replace(document, spans=tuple(span._replace(label=label) for span, label in spans if label))


def text_name(text: str) -> str:
    """The same for texts that differ only in white space."""
    return fingerprint(" ".join(text.split()))
