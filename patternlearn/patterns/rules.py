"""What is known so far: the lexicon, the accepted patterns, and what was turned down."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from patternlearn.patterns.items import Item
from patternlearn.patterns.language import Pattern

Origin = Literal["seed", "person", "auto"]

NO_LABEL = ""
"""The label of a term that belongs to none."""


class Term(NamedTuple):
    label: str
    key: str
    text: str
    round: int = 0
    score: float = 1.0
    source: Origin = "seed"
    group: str = ""
    """The key of the term that this is another spelling of."""

    @property
    def item(self) -> Item:
        return Item("term", self.label, self.key, self.text, self.score)


class Rule(NamedTuple):
    label: str
    pattern: Pattern
    round: int
    score: float
    source: Origin
    precision: float
    """The estimated share of its extractions that are right."""

    @property
    def item(self) -> Item:
        return Item(
            "pattern", self.label, str(self.pattern), str(self.pattern), self.score, {"precision": self.precision}
        )


@dataclass
class Rules:
    labels: list[str] = field(default_factory=list)
    terms: dict[str, Term] = field(default_factory=dict)
    """By term key, in the order learned. A term has one label."""
    rejected_terms: set[tuple[str, str]] = field(default_factory=set)
    """(label, term key): negatives for that label."""
    dropped_terms: set[str] = field(default_factory=set)
    """Keys of terms with a wrong boundary: never proposed or labelled, but not negatives."""
    patterns: dict[tuple[str, Pattern], Rule] = field(default_factory=dict)
    rejected_patterns: set[tuple[str, Pattern]] = field(default_factory=set)
    word_lists: dict[str, list[str]] = field(default_factory=dict)
    """The user's own layers: term keys, by name."""
    columns: dict[str, Mapping[str, str]] = field(default_factory=dict)
    """By term key: the other cells of a seed's row, such as its code. Its spellings share them."""

    def copy(self) -> "Rules":
        return Rules(**{name: copy(part) for name, part in vars(self).items()})

    def seeds(self) -> "Rules":
        """What was there before any round."""
        terms = {key: term for key, term in self.terms.items() if term.source == "seed"}
        return Rules(list(self.labels), terms, word_lists=self.word_lists)

    def relabelled(self, rename: Callable[[str], str | None]) -> "Rules":
        """With new names for the labels; one with none is dropped. In a merge, an acceptance beats a rejection."""
        new = Rules(dropped_terms=self.dropped_terms, word_lists=self.word_lists, columns=self.columns)
        new.labels = [name for name in dict.fromkeys(map(rename, self.labels)) if name]
        new.rejected_terms = {(name, key) for label, key in self.rejected_terms if (name := rename(label))}
        for term in self.terms.values():
            if (name := rename(term.label)) is not None:
                new.accept_term(term._replace(label=name))
        for label, pattern in [*self.rejected_patterns, *self.patterns]:
            if (name := rename(label)) and (changed := pattern.relabelled(rename)):
                if rule := self.patterns.get((label, pattern)):
                    new.patterns[name, changed] = rule._replace(label=name, pattern=changed)
                    new.rejected_patterns.discard((name, changed))
                else:
                    new.rejected_patterns.add((name, changed))
        return new

    def keys(self) -> set[str]:
        """Of every term that bears on labelling."""
        return self.terms.keys() | self.dropped_terms | {key for _, key in self.rejected_terms}

    def columns_of(self, term: Term) -> Mapping[str, str]:
        return self.columns.get(term.key) or self.columns.get(term.group) or {}

    def accept_term(self, term: Term) -> None:
        self.terms[term.key] = term
        self.rejected_terms.discard((term.label, term.key))
        self.dropped_terms.discard(term.key)
