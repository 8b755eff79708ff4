"""Where the spans differ from the gold, and what would put each right."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from patternlearn.corpus.documents import Document, GoldSpan
from patternlearn.extraction.found import Span

Kind = Literal["missed", "spurious", "wrong boundary", "wrong label"]


class Mistake(NamedTuple):
    kind: Kind
    document: Document
    gold: GoldSpan | None
    found: Span | None

    def text(self, span: GoldSpan | Span | None) -> str:
        return " ".join(self.document.text[span.start : span.end].split()) if span else ""


def mistakes(document: Document, spans: Sequence[Span]) -> Iterator[Mistake]:
    """One for each wrong span, and one for each gold span that no span touches."""
    gold = sorted(set(document.spans or ()))
    right = set(gold)
    for span in spans:
        if span[:3] not in right:
            touched = [other for other in gold if other.start < span.end and span.start < other.end]
            if same := [other for other in touched if other[:2] == span[:2]]:
                yield Mistake("wrong label", document, same[0], span)
            elif touched:
                yield Mistake("wrong boundary", document, max(touched, key=lambda g: g.label == span.label), span)
            else:
                yield Mistake("spurious", document, None, span)
    for other in gold:
        if not any(other.start < span.end and span.start < other.end for span in spans):
            yield Mistake("missed", document, other, None)
