"""Things that a person can decide on, with the evidence for them."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypedDict

from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans

ItemKind = Literal["pattern", "term"]
Status = Literal["positive", "negative", "unlabelled"]


class Example(NamedTuple):
    """A span in its sentence. Offsets count the document's code points."""

    document: int
    """Its position in the corpus."""
    sentence_start: int
    sentence_end: int
    start: int
    end: int
    status: Status


class UnlabelledTerm(NamedTuple):
    text: str
    occurrences: int
    score: float
    is_common: bool
    features: list[float]


class Evidence(TypedDict, total=False):
    """Plain data, stored as it was shown. Tuples come back from storage as lists."""

    examples: list[Example]
    feature_names: list[str]

    # Of a pattern:
    measure: str
    counts: dict[str, float]
    precision: float
    positive: list[tuple[str, int]]
    negative: list[tuple[str, int]]
    unlabelled: list[UnlabelledTerm]

    # Of a term:
    occurrences: int
    features: list[float]
    patterns: list[tuple[str, float]]


@dataclass(frozen=True)
class Item:
    kind: ItemKind
    label: str
    content: str
    """A term's key, or a pattern as it prints."""
    text: str
    score: float
    evidence: Evidence = field(default_factory=Evidence, compare=False, repr=False)

    @property
    def id(self) -> str:
        """The same for the same kind, label and content, in any round and any project."""
        digest = hashlib.sha256(f"{self.label}\0{self.content}".encode()).hexdigest()
        return f"{self.kind[0]}-{digest[:12]}"


def examples(corpus: Corpus, spans: Spans, statuses: list[Status]) -> list[Example]:
    sentences = corpus.sentences
    around = Spans(sentences.start[corpus.sentence[spans.start]], sentences.end[corpus.sentence[spans.end - 1]])
    return [
        Example(*sentence, start, end, status)
        for sentence, (_, start, end), status in zip(
            corpus.offsets(around), corpus.offsets(spans), statuses, strict=True
        )
    ]
