"""What is known so far: the lexicon, the accepted patterns, and what was turned down."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from patternlearn.errors import InputError
from patternlearn.patterns.items import Item
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.parser import parse_pattern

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
    def is_guess(self) -> bool:
        return self.source == "auto"

    @property
    def item(self) -> Item:
        return Item("term", self.label, self.key, self.text, self.score)


class AcceptedPattern(NamedTuple):
    label: str
    pattern: Pattern
    round: int
    score: float
    source: Origin
    precision: float
    """The estimated share of its extractions that are right."""

    @property
    def is_guess(self) -> bool:
        return self.source == "auto"

    @property
    def item(self) -> Item:
        text = str(self.pattern)
        return Item("pattern", self.label, text, text, self.score, {"precision": self.precision})


@dataclass(frozen=True)
class Rules:
    """Never changed: a `Draft` makes the next ones."""

    labels: Sequence[str] = ()
    terms: Mapping[str, Term] = field(default_factory=dict)
    """By term key, in the order learned. A term has one label."""
    rejected_terms: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Negatives, by label and term key. The value is the key of the term that it was rejected with, if any."""
    dropped_terms: frozenset[str] = frozenset()
    """Keys of terms with a wrong boundary: never proposed or labelled, but not negatives."""
    patterns: Mapping[tuple[str, Pattern], AcceptedPattern] = field(default_factory=dict)
    rejected_patterns: frozenset[tuple[str, Pattern]] = frozenset()
    word_lists: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The user's own layers: term keys, by name."""
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By term key: the other cells of a seed's row, such as its code. Its spellings share them."""

    @cached_property
    def lexicon(self) -> "Rules":
        """Just what bears on labelling by terms, so that a new pattern does not make that be done again."""
        return Rules(self.labels, self.terms, self.rejected_terms, self.dropped_terms)

    @cached_property
    def named_layers(self) -> frozenset[str]:
        return frozenset(name for _, pattern in self.patterns for name in pattern.layers)

    @property
    def labelled_terms(self) -> list[Term]:
        return [term for term in self.terms.values() if term.label != NO_LABEL]

    @cached_property
    def spellings(self) -> dict[str, list[Term]]:
        """By a term's key, the terms that are its other spellings."""
        groups: dict[str, list[Term]] = {}
        for term in self.terms.values():
            if term.group:
                groups.setdefault(term.group, []).append(term)
        return groups

    def seeds(self) -> "Rules":
        """What was there before any round."""
        terms = {key: term for key, term in self.terms.items() if term.source == "seed"}
        return Rules(self.labels, terms, word_lists=self.word_lists)

    def without_guessed_terms_below(self, score: float) -> "Rules":
        terms = {key: term for key, term in self.terms.items() if not term.is_guess or term.score >= score}
        return replace(self, terms=terms)

    def keys(self) -> set[str]:
        """Of every term that bears on labelling."""
        return self.terms.keys() | self.dropped_terms | {key for _, key in self.rejected_terms}

    def check_labels(self, labels: Iterable[str]) -> None:
        if unknown := [label for label in labels if label not in self.labels]:
            raise InputError(f"There is no label {unknown[0]!r}. The labels are: {', '.join(self.labels)}.")

    def patterns_of(self, label: str) -> list[AcceptedPattern]:
        return [accepted for accepted in self.patterns.values() if accepted.label == label]

    def main_term(self, term: Term) -> Term:
        """The term that it is a spelling of, or itself."""
        return self.terms.get(term.group, term)

    def columns_of(self, term: Term) -> Mapping[str, str]:
        return self.columns.get(term.key) or self.columns.get(term.group) or {}

    def known(self, item: Item) -> Term | AcceptedPattern | None:
        """The item, if it is accepted under its label."""
        if item.kind == "pattern":
            return self.patterns.get((item.label, parse_pattern(item.content)))
        term = self.terms.get(item.key)
        return term if term and term.label == item.label else None

    def verdict(self, item: Item) -> str | None:
        """Where an item stands: accept, reject, wrong-boundary, relabel if it has another label, or None."""
        if self.known(item):
            return "accept"
        if item.kind == "pattern":
            return "reject" if (item.label, parse_pattern(item.content)) in self.rejected_patterns else None
        if item.key in self.terms:
            return "relabel"
        if item.key in self.dropped_terms:
            return "wrong-boundary"
        return "reject" if (item.label, item.key) in self.rejected_terms else None
