"""Things that a person can decide on, with the evidence for them."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypedDict, get_args

from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Ends
from patternlearn.corpus.marks import LinkPlace, Place, ShownSpan
from patternlearn.corpus.spans import Spans
from patternlearn.language.stored_keys import current_key
from patternlearn.patterns.language import Rename
from patternlearn.patterns.link_language import relabelled_signature
from patternlearn.patterns.parser import parse_link_pattern, parse_pattern

ItemKind = Literal["pattern", "term", "sentence", "link-pattern", "link"]
KINDS: tuple[ItemKind, ...] = get_args(ItemKind)
"""In the order of a round."""
LINK_KINDS: tuple[ItemKind, ...] = ("link-pattern", "link")
"""The label of such an item is the name of its relation."""
Status = Literal["positive", "negative", "unlabelled"]
STATUSES: tuple[Status, ...] = ("positive", "negative", "unlabelled")
POSITIVE, NEGATIVE, UNLABELLED = range(3)


UNKNOWN_PRECISION = 0.5
"""Of a pattern that was accepted without being scored."""


class Example(NamedTuple):
    """A span in its sentence. Offsets count the document's code points."""

    document: int
    """Its position in the corpus."""
    sentence_start: int
    sentence_end: int
    start: int
    end: int
    status: Status


class LinkExample(NamedTuple):
    """A link in its sentence."""

    document: int
    sentence_start: int
    sentence_end: int
    ends: Ends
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
    wording: str
    adds: dict[str, int]
    """How many spans the rules would gain, and how many terms among those that the lexicon lacks."""
    alike: list[Example]
    """Two of its matches, whose alignment shows what they share."""
    from_weights: bool
    from_sentences: bool

    # Of a pattern that was induced from annotated text, whose P and N count right and wrong matches:
    aligned: list[Example]

    # Of a term:
    occurrences: int
    features: list[float]
    patterns: list[tuple[str, float]]
    like: list[str]
    """The keys of the known terms that it is most like."""
    spellings: list[tuple[str, str]]
    """The key and text of each other spelling that is decided with it."""
    spells: str
    """The key of a known term with columns that it is a spelling of."""
    reasons: list[tuple[str, float]]
    """Parts of its score's log-odds, which add up to them."""
    chance: float
    """What the weights gave it before calibration."""
    reviews_a_guess: bool
    """Whether the lexicon had it as a guess, which is then no answer to the card."""
    sometimes: bool
    """In a rules file: it has no label in some places."""

    # Of a sentence:
    doc: str | int
    """Its document's id."""
    spans: list[ShownSpan]
    is_check: bool
    """Whether it was drawn at random."""
    # Of a link, and of a relation's pattern:
    relation: str
    """Its key."""
    links: list[LinkExample]
    signature: list[str]
    """The labels of a link's ends."""
    supports: list[str]
    """The contents of the accepted links that a pattern matches."""
    aligned_links: list[LinkExample]


@dataclass(frozen=True)
class Item:
    kind: ItemKind
    label: str
    content: str
    """A term's key, a pattern as it prints, or the place of a sentence or a link."""
    text: str
    score: float
    evidence: Evidence = field(default_factory=Evidence, compare=False, repr=False)

    @property
    def id(self) -> str:
        """The same for the same kind, label and content, in any round and any project."""
        digest = hashlib.sha256(f"{self.label}\0{self.content}".encode()).hexdigest()
        return f"{self.kind[0]}-{digest[:12]}"

    @property
    def key(self) -> str:
        """A term's key of today. Its `content` stays as it was stored, since its id comes from that."""
        return current_key(self.content, self.text)

    @property
    def spellings(self) -> dict[str, str]:
        """By key, the text of each other spelling that is decided with a term."""
        return {current_key(key, text): text for key, text in self.evidence.get("spellings", [])}

    @property
    def place(self) -> Place:
        """A sentence's document, by its position, and its start and end there."""
        document, start, end = map(int, self.content.split())
        return document, start, end

    @property
    def link(self) -> LinkPlace:
        document, *offsets = map(int, self.content.split())
        return LinkPlace(document, tuple(zip(offsets[::2], offsets[1::2], strict=True)))

    @property
    def is_of_a_relation(self) -> bool:
        return self.kind in LINK_KINDS

    @property
    def spans(self) -> list[ShownSpan]:
        """Those that a sentence had when it was proposed."""
        return list(map(ShownSpan._make, self.evidence.get("spans", [])))

    @property
    def identity(self) -> tuple[ItemKind, str, str]:
        return self.kind, self.label, self.content

    @property
    def labels(self) -> list[str]:
        """Its own, and any that its pattern names."""
        if self.is_of_a_relation:
            return (
                self.evidence["signature"] if self.kind == "link" else sorted(parse_link_pattern(self.content).labels)
            )
        return [self.label, *(sorted(parse_pattern(self.content).labels) if self.kind == "pattern" else ())]

    def relabelled(self, rename: Rename) -> "Item | None":
        """With new names for its labels, in its evidence too; or None if one of them has none."""
        if self.is_of_a_relation:
            return self._with_relabelled_ends(rename)
        label = self.label and rename(self.label)
        if label is None:
            return None
        if self.kind == "pattern":
            text = _relabelled_pattern(self.content, rename)
            return replace(self, label=label, content=text, text=text) if text else None
        evidence = self.evidence.copy()
        if self.kind == "sentence":
            evidence["spans"] = [span._replace(label=name) for span in self.spans if (name := rename(span.label))]
        if "patterns" in evidence:
            finders = [(_relabelled_pattern(text, rename), score) for text, score in evidence["patterns"]]
            evidence["patterns"] = [(text, score) for text, score in finders if text]
        return replace(self, label=label, evidence=evidence)

    def _with_relabelled_ends(self, rename: Rename) -> "Item | None":
        if self.kind == "link-pattern":
            pattern = parse_link_pattern(self.content).relabelled(rename)
            return replace(self, content=str(pattern), text=str(pattern)) if pattern else None
        if not (signature := relabelled_signature(tuple(self.labels), rename)):
            return None
        finders = [
            (parse_link_pattern(text).relabelled(rename), score) for text, score in self.evidence.get("patterns", [])
        ]
        patterns = [(str(pattern), score) for pattern, score in finders if pattern]
        return replace(self, evidence=self.evidence | {"signature": list(signature), "patterns": patterns})


def link_text_of(text: str, ends: Ends) -> str:
    return " → ".join(" ".join(text[start:end].split()) for start, end in ends)


def link_content(place: LinkPlace) -> str:
    return " ".join(map(str, [place.document, *(offset for end in place.ends for offset in end)]))


def _relabelled_pattern(text: str, rename: Rename) -> str:
    return str(parse_pattern(text).relabelled(rename) or "")


@dataclass(frozen=True)
class Proposal:
    """What a learner returns."""

    items: list[Item] = field(default_factory=list)
    thresholds: dict[str, float] = field(default_factory=dict)
    """Each label's pattern threshold, after any decay."""
    notes: dict[str, str] = field(default_factory=dict)
    """For each label with no items: why, and what to try."""
    withdrawn: list[Item] = field(default_factory=list)
    """Earlier guesses that no longer hold."""
    promise: float | None = None
    """How many points of F1 a minute of these cards is expected to gain, if the weights can tell."""


def examples(corpus: Corpus, spans: Spans, statuses: list[Status]) -> list[Example]:
    around = corpus.sentences_around(spans)
    return [
        Example(*sentence, start, end, status)
        for sentence, (_, start, end), status in zip(
            corpus.offsets(around), corpus.offsets(spans), statuses, strict=True
        )
    ]
