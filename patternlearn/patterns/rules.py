"""What is known so far: the lexicon, the accepted patterns, and what was turned down."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from patternlearn.errors import InputError
from patternlearn.patterns.earlier_language import as_read_then
from patternlearn.patterns.items import Evidence, Item
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.relations import AcceptedLinkPattern, AnsweredLink, Relation

Origin = Literal["seed", "person", "sentence", "auto"]
"""A term from a `sentence` was marked by a person in some place. That it has the label elsewhere is a guess."""
GUESSED = ("sentence", "auto")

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
        return self.source in GUESSED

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
    is_from_weights: bool = False
    """Whether it only restates what the weights know. It is then no evidence for terms."""
    has_old_reading: bool = False
    """Whether a release up to 0.3 accepted it. It goes on labelling what it labelled there."""

    @classmethod
    def as_if(cls, label: str, pattern: Pattern) -> "AcceptedPattern":
        """As a person would accept it."""
        return cls(label, pattern, round=0, score=1, source="person", precision=1)

    @property
    def as_matched(self) -> Pattern:
        return as_read_then(self.pattern) if self.has_old_reading else self.pattern

    @property
    def spares_common_words(self) -> bool:
        """Nobody has seen what a guess matches, and a loose context is full of `it` and `something`."""
        return not self.pattern.strict and (self.has_old_reading or (self.is_guess and not self.pattern.is_particular))

    @property
    def is_guess(self) -> bool:
        return self.source == "auto"

    @property
    def item(self) -> Item:
        text = str(self.pattern)
        evidence = Evidence(precision=self.precision)
        if self.is_from_weights:
            evidence["from_weights"] = True
        return Item("pattern", self.label, text, text, self.score, evidence)


Known = Term | AcceptedPattern | AcceptedLinkPattern | AnsweredLink


@dataclass(frozen=True)
class Rules:
    """Never changed: a `Draft` makes the next ones."""

    labels: Sequence[str] = ()
    terms: Mapping[str, Term] = field(default_factory=dict)
    """By term key, in the order learned, each under its first label."""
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
    further_terms: Mapping[tuple[str, str], Term] = field(default_factory=dict)
    """By label and key, the terms again under each further label that a person gave them. Context chooses."""
    sometimes_terms: frozenset[str] = frozenset()
    """Keys of a person's terms that they left without a label in some place. Context chooses here too."""
    relations: Mapping[str, Relation] = field(default_factory=dict)
    """By key."""

    @cached_property
    def lexicon(self) -> "Rules":
        """Just what bears on labelling by terms, so that a new pattern does not make that be done again."""
        return Rules(self.labels, self.terms, self.rejected_terms, self.dropped_terms, further_terms=self.further_terms)

    @cached_property
    def named_layers(self) -> frozenset[str]:
        of_links = (pattern.layers for relation in self.relations.values() for pattern in relation.own_patterns)
        return frozenset().union(*(pattern.layers for _, pattern in self.patterns), *of_links)

    @property
    def all_terms(self) -> list[Term]:
        return [*self.terms.values(), *self.further_terms.values()]

    @property
    def labelled_terms(self) -> list[Term]:
        return [term for term in self.all_terms if term.label != NO_LABEL]

    @cached_property
    def further_labels(self) -> dict[str, list[str]]:
        """By key, for the ambiguous terms and their spellings."""
        labels: dict[str, list[str]] = {}
        for label, key in self.further_terms:
            for spelling in [self.terms[key], *self.spellings.get(key, [])]:
                labels.setdefault(spelling.key, []).append(label)
        return labels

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
        terms: dict[str, Term] = {}
        further = {}
        for term in self.all_terms:
            if term.source == "seed" and terms.setdefault(term.key, term) is not term:
                further[term.label, term.key] = term
        return Rules(self.labels, terms, word_lists=self.word_lists, further_terms=further)

    def without_patterns_from_weights(self) -> "Rules":
        return replace(self, patterns={key: known for key, known in self.patterns.items() if not known.is_from_weights})

    def without_guessed_terms(self, below: float = math.inf) -> "Rules":
        terms = {key: term for key, term in self.terms.items() if not term.is_guess or term.score >= below}
        return replace(self, terms=terms)

    def keys(self) -> set[str]:
        """Of every term that bears on labelling."""
        return self.terms.keys() | self.dropped_terms | {key for _, key in self.rejected_terms}

    def check_labels(self, labels: Iterable[str]) -> None:
        if unknown := [label for label in labels if label not in self.labels]:
            raise InputError(f"There is no label {unknown[0]!r}. The labels are: {', '.join(self.labels)}.")

    @property
    def own_relations(self) -> list[Relation]:
        """Without the built-in roles."""
        return [relation for relation in self.relations.values() if not relation.is_built_in]

    def relation(self, name: str) -> Relation:
        for relation in self.relations.values():
            if relation.name.casefold() == " ".join(name.split()).casefold():
                return relation
        names = ", ".join(relation.name for relation in self.relations.values())
        raise InputError(f"There is no relation {name!r}. The relations are: {names}.")

    def rejected_patterns_of(self, label: str) -> list[Pattern]:
        return [pattern for name, pattern in self.rejected_patterns if name == label]

    def patterns_of(self, label: str) -> list[AcceptedPattern]:
        return [accepted for accepted in self.patterns.values() if accepted.label == label]

    def main_term(self, term: Term) -> Term:
        """The term that it is a spelling of, or itself."""
        return self.terms.get(term.group, term)

    def columns_of(self, term: Term) -> Mapping[str, str]:
        return self.columns.get(term.key) or self.columns.get(term.group) or {}

    def known(self, item: Item) -> Known | None:
        """The item, if it is accepted under its label."""
        if item.is_of_a_relation:
            relation = self.relations.get(item.evidence["relation"])
            return relation.known(item) if relation else None
        if item.kind == "pattern":
            return self.patterns.get((item.label, parse_pattern(item.content)))
        term = self.terms.get(item.key)
        return term if term and term.label == item.label else self.further_terms.get((item.label, item.key))

    def verdict(self, item: Item) -> str | None:
        """Where an item stands: accept, reject, wrong-boundary, relabel if it has another label, or None."""
        if item.is_of_a_relation:
            relation = self.relations.get(item.evidence["relation"])
            return relation.verdict(item) if relation else None
        term = self.terms.get(item.key) if item.kind == "term" else None
        is_open_guess = term and term.is_guess and item.evidence.get("reviews_a_guess")
        if self.known(item) and not is_open_guess:
            return "accept"
        if item.kind == "pattern":
            return "reject" if (item.label, parse_pattern(item.content)) in self.rejected_patterns else None
        if term and not is_open_guess:
            return "relabel"
        if item.key in self.dropped_terms:
            return "wrong-boundary"
        return "reject" if (item.label, item.key) in self.rejected_terms else None
