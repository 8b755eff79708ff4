"""The kinds of event, each with what it records. A label is written by the name that it had at the time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, Literal

from patternlearn.corpus.marks import Use
from patternlearn.patterns.link_language import ANY_LABEL
from patternlearn.patterns.rules import Origin
from patternlearn.project.log.rulings import Ruling, SentenceAnswer

StepKind = Literal["pattern", "term", "sentence", "link-pattern", "link", "aligned", "weights"]


@dataclass(frozen=True)
class Change:
    kind: ClassVar[str]

    @property
    def data(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @property
    def label_names(self) -> Iterable[str]:
        """The labels that it needs, and makes if they do not exist."""
        return ()


@dataclass(frozen=True)
class Configured(Change):
    kind = "settings"
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class BackgroundGiven(Change):
    kind = "background"
    counts: Mapping[str, int]


@dataclass(frozen=True)
class Seeded(Change):
    kind = "seeds"
    terms: Sequence[tuple[str, str, str]]
    """Each seed's label, key and text."""
    labels: Sequence[str] = ()
    columns: Sequence[tuple[Mapping[str, str], Sequence[str]]] = ()
    """Rows of the seed list, each with the keys of its synonyms."""
    warnings: Sequence[str] = ()
    is_of_version_2: bool = False

    @cached_property
    def label_names(self) -> list[str]:
        return list(dict.fromkeys([*self.labels, *(label for label, _, _ in self.terms)]))


@dataclass(frozen=True)
class WordListGiven(Change):
    kind = "word_list"
    name: str
    keys: Sequence[str]


@dataclass(frozen=True)
class Renamed(Change):
    kind = "label"
    label: str
    name: str | None
    """Another label's name merges the two, and None deletes it."""


@dataclass(frozen=True)
class StepTaken(Change):
    kind = "step"
    round: int
    step_kind: StepKind
    size: int
    thresholds: Mapping[str, float]
    notes: Mapping[str, str]
    settings: Mapping[str, Any]
    is_unattended: bool = False
    promise: float | None = None


@dataclass(frozen=True)
class Decided(Change):
    kind = "decisions"
    source: Origin
    decisions: Sequence[Mapping[str, Any]]
    """Each is a `Ruling.entry`."""
    replaces: Sequence[tuple[int, str]] = ()
    """The earlier corrections that these take the place of, each by its event and its item's id."""
    is_of_version_2: bool = False

    @classmethod
    def of(cls, source: Origin, rulings: Iterable[Ruling], replaces: Sequence[tuple[int, str]] = ()) -> "Decided":
        return cls(source, [ruling.entry for ruling in rulings], replaces)

    @cached_property
    def rulings(self) -> list[Ruling]:
        return [Ruling.of_entry(entry) for entry in self.decisions]

    @cached_property
    def label_names(self) -> list[str]:
        accepted = (ruling.accepted for ruling in self.rulings)
        return list(dict.fromkeys(label for item in accepted if item for label in item.labels))


@dataclass(frozen=True)
class Generalised(Change):
    kind = "generalisation"
    learned: str
    """The name of the stored priors and weights."""


@dataclass(frozen=True)
class Refitted(Change):
    """First weights that were learned unasked, as curation went on."""

    kind = "refit"
    learned: str


@dataclass(frozen=True)
class SentencesAnswered(Change):
    kind = "sentences"
    sentences: Sequence[Mapping[str, Any]]
    """Each has the fields of a `SentenceAnswer`."""

    @cached_property
    def answers(self) -> list[SentenceAnswer]:
        return [SentenceAnswer(**entry) for entry in self.sentences]

    @cached_property
    def label_names(self) -> list[str]:
        return list(dict.fromkeys(label for answer in self.answers for _, _, label in answer.spans or ()))


@dataclass(frozen=True)
class Induced(Change):
    kind = "induction"
    learned: str
    labels: Sequence[str]
    examples: int
    left_out: int
    curve: Sequence[Sequence[float]]

    @property
    def label_names(self) -> Sequence[str]:
        return self.labels


@dataclass(frozen=True)
class PlaceMarked(Change):
    kind = "occurrence"
    document: int
    start: int
    end: int
    label: str | None
    key: str = ""
    """Of its words as a term. Versions up to 3 stored none."""

    @property
    def label_names(self) -> list[str]:
        return [self.label] if self.label else []


@dataclass(frozen=True)
class Related(Change):
    """Examples of a relation. The first ones make it."""

    kind = "relation"
    key: str
    name: str
    signatures: Sequence[Sequence[str]]
    links: Sequence[tuple[int, Sequence[Sequence[int]], str, Sequence[str]]] = ()
    """Each one's document, ends, text and signature."""
    pairs: Sequence[Sequence[str]] = ()
    labels: Sequence[str] = ()
    """Those of the file's spans, if links join those."""

    @property
    def label_names(self) -> list[str]:
        named = (label for signature in self.signatures for label in signature if label != ANY_LABEL)
        return list(dict.fromkeys([*named, *self.labels]))


@dataclass(frozen=True)
class RelationRenamed(Change):
    kind = "relation_name"
    key: str
    old_name: str
    name: str | None
    """None deletes it."""


@dataclass(frozen=True)
class Excluded(Change):
    kind = "exclusion"
    keys: Sequence[str]
    names: Sequence[str]
    """Of two relations."""
    holds: bool


@dataclass(frozen=True)
class LinksTaught(Change):
    kind = "link_induction"
    keys: Sequence[str]
    documents: Sequence[int]


@dataclass(frozen=True)
class Completed(Change):
    kind = "complete"
    document: int
    use: Use | None
    spans: Sequence[tuple[int, int, str]] | None = None
    """As the person saw and confirmed them; None if only the document's use changes."""


@dataclass(frozen=True)
class Added(Change):
    kind = "documents"
    count: int
    first: int | None = None
    """The position of the first. Documents that version 1 added have none, and count as there from the beginning."""
    digest: str = ""
    """Of all the stored texts, up to the last of these."""
    given_ids: Mapping[str, str | int] = field(default_factory=dict)
    """By position, the id that a document came with, if it had to get another."""


@dataclass(frozen=True)
class Removed(Change):
    kind = "removal"
    documents: Sequence[int]


@dataclass(frozen=True)
class Returned(Change):
    kind = "rewind"
    step: int
    kept: Sequence[str]
    """The kinds of later event that stay in force."""


@dataclass(frozen=True)
class Undone(Change):
    kind = "undo"
    action: str


@dataclass(frozen=True)
class Redone(Change):
    kind = "redo"
    action: str


_KINDS = {change.kind: change for change in Change.__subclasses__()}


def read_change(kind: str, data: Mapping[str, Any]) -> Change:
    return _KINDS[kind](**data)
