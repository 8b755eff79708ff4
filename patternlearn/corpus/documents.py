"""Text as users bring it and get it back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class GoldSpan(NamedTuple):
    """An annotation that came with the text. Offsets count code points."""

    start: int
    end: int
    label: str

    def trimmed(self, text: str) -> "GoldSpan":
        """Without white space at its edges, which a selection made with a mouse often takes along."""
        inside = text[self.start : self.end]
        if not inside.strip() or inside == inside.strip():
            return self
        return self._replace(start=self.end - len(inside.lstrip()), end=self.start + len(inside.rstrip()))


Ends = tuple[tuple[int, int], ...]
"""The start and the end of a link's one or two spans, in the relation's order."""


class GoldLink(NamedTuple):
    """A link that came with the text. Each of its ends is one of the document's gold spans."""

    relation: str
    ends: Ends


@dataclass(frozen=True)
class Document:
    id: str | int
    text: str
    spans: tuple[GoldSpan, ...] | None = None
    """None if nobody has annotated it; empty if somebody has, and found nothing."""
    columns: dict[str, object] = field(default_factory=dict)
    """The file's other columns or fields."""
    is_numbered: bool = field(default=False, compare=False, repr=False)
    """Whether it came without an id, and was given its number instead."""
    links: tuple[GoldLink, ...] | None = field(default=None, kw_only=True)
    """None unless somebody has annotated its links. It then has spans too."""

    def __post_init__(self) -> None:
        if self.spans:
            trimmed = dict.fromkeys(GoldSpan(*span).trimmed(self.text) for span in self.spans)
            object.__setattr__(self, "spans", tuple(trimmed))
        if self.links is not None:
            links = (GoldLink(relation, trimmed_ends(ends, self.text)) for relation, ends in self.links)
            object.__setattr__(self, "links", tuple(dict.fromkeys(links)))
            object.__setattr__(self, "spans", self.spans or ())


def trimmed_ends(ends: Iterable[Sequence[int]], text: str) -> Ends:
    return tuple(GoldSpan(start, end, "").trimmed(text)[:2] for start, end in ends)


@dataclass
class Reading:
    """What some files held."""

    documents: list[Document] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """One line for each thing that was left out or is in doubt, with its place and the reason."""
    columns: list[str] = field(default_factory=list)
    """The names of the columns or fields that could hold the text."""
    text_columns: list[str] = field(default_factory=list)
    """Those that did. Only a reading of one table, or of a part of one, has them."""
    is_plain: bool = False
    """Whether any file was plain text, which can be split in several ways."""

    def extend(self, other: "Reading") -> None:
        self.documents += other.documents
        self.skipped += other.skipped
        self.columns += [name for name in other.columns if name not in self.columns]
        self.is_plain |= other.is_plain


def as_documents(given: Iterable[Document | str]) -> Iterator[Document]:
    """Strings are numbered."""
    for number, part in enumerate(given, 1):
        yield Document(str(number), part, is_numbered=True) if isinstance(part, str) else part
